//! Finds the client's transcripts: a session's, or a project's.

use super::folder::{folder_name, folder_prefix, started_in};
use super::is_transcript;
use model::{Problem, Result, SessionId};
use std::cmp::Reverse;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use system::{Machine, Project, files};

pub fn of_session(session: &SessionId, machine: &Machine) -> Option<PathBuf> {
    let folders = client_folders(machine).ok()?;
    folders.iter().map(|folder| folder.join(format!("{session}.jsonl"))).find(|path| path.is_file())
}

/// That of the agent's own session or, in a terminal, the project's latest.
pub fn current(machine: &Machine) -> Result<PathBuf> {
    if let Some(agent) = machine.environment.other_agent {
        return Err(Problem::new(format!("this reads Claude Code's transcripts, and the session is {agent}'s")));
    }
    let found = match machine.environment.session()? {
        Some(session) => of_session(&session, machine),
        None => latest(machine)?,
    };
    found.ok_or_else(|| Problem::new("found no transcript of this session or project").help("pass `--transcript FILE`"))
}

/// Those of the sessions that started anywhere in the project, and of their subagents.
pub fn of_project(machine: &Machine) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for folder in likely_folders(machine)? {
        found.extend(below(&folder)?.into_iter().filter(|path| is_of_project(path, &folder, machine)));
    }
    Ok(found)
}

pub fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in files::list(folder)? {
        // A linked folder could lead in a circle.
        if path.is_dir() && !path.is_symlink() {
            found.extend(below(&path)?);
        } else if is_transcript(&path) {
            found.push(path);
        }
    }
    Ok(found)
}

fn latest(machine: &Machine) -> Result<Option<PathBuf>> {
    let mut sessions = Vec::new();
    for folder in likely_folders(machine)? {
        let paths = files::list(&folder)?.into_iter().filter(|path| is_transcript(path));
        sessions.extend(paths.map(|path| (path, folder.clone())));
    }
    sessions.sort_by_cached_key(|(path, _)| Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    Ok(sessions.into_iter().find(|(path, folder)| is_of_project(path, folder, machine)).map(|(path, _)| path))
}

fn client_folders(machine: &Machine) -> Result<Vec<PathBuf>> {
    let Some(config) = &machine.environment.client_config else { return Ok(Vec::new()) };
    files::list(&config.join("projects"))
}

fn likely_folders(machine: &Machine) -> Result<Vec<PathBuf>> {
    let prefix = folder_prefix(&machine.project.root);
    let is_likely = |folder: &PathBuf| {
        folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix)) && folder.is_dir()
    };
    Ok(client_folders(machine)?.into_iter().filter(is_likely).collect())
}

/// The name of its `folder` can't settle it: `shop/admin` and `shop-admin` share one.
fn is_of_project(path: &Path, folder: &Path, machine: &Machine) -> bool {
    let is_named_after = |place: &Path| folder.ends_with(folder_name(place));
    match File::open(path).ok().and_then(|file| started_in(BufReader::new(file))) {
        Some(start) if contains(&machine.project, &files::real_path(&start)) => true,
        Some(start) if is_named_after(&start) => false,
        // It doesn't say, or it was moved here with the project.
        _ => {
            machine.folder.ancestors().take_while(|place| place.starts_with(&machine.project.root)).any(is_named_after)
        }
    }
}

/// Its own worktrees count, but not another repository that lies inside it.
fn contains(project: &Project, folder: &Path) -> bool {
    let nearest = Project::containing(folder);
    let is_other_repository = nearest.shared_git_folder().is_some() && nearest.repository() != project.repository();
    folder.starts_with(&project.root) && !is_other_repository
}
