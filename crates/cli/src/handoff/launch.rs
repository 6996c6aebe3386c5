//! `interlock handoff launch`

use crate::report::Report;
use context::handoff::{Decision, Receiver};
use model::text::{counted, one_line, shell_quoted, some_of};
use model::{Problem, Result};
use serde_json::json;
use std::io::{Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use store::{Handoff, Parties, Policies};
use system::{Deadline, Machine, files, git};

const AGENT: [&str; 4] = ["claude", "--session-id", "{session_id}", "{prompt}"];
/// A terminal that stays open has started, once it has lasted this long.
const SETTLING: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The handoff
    #[arg(long)]
    file: PathBuf,
    /// Start it in a new worktree and branch of this name
    #[arg(long, value_name = "NAME")]
    worktree: Option<String>,
}

pub(super) fn run(arguments: &Arguments, machine: &Machine) -> Result<Report> {
    let (handoff, session) = (Handoff::open(&arguments.file)?, system::new_session_id()?);
    let root = &machine.project.root;
    let mut warnings = Vec::from_iter(arguments.worktree.as_ref().and_then(|_| left_behind(root)));
    let is_taken = handoff.ack().is_some_and(|ack| ack.decision == Decision::Accept);
    warnings.extend(is_taken.then(|| "another session has accepted this handoff already".into()));
    let folder = arguments.worktree.as_ref().map_or(Ok(root.clone()), |name| add_worktree(root, name))?;
    let values = [
        ("{prompt}", Receiver::Fresh.prompt(&handoff.file)),
        ("{session_id}", session.to_string()),
        ("{cwd}", folder.to_string_lossy().into()),
        ("{file}", handoff.file.to_string_lossy().into()),
        ("{name}", arguments.worktree.clone().unwrap_or("handoff".into())),
    ];
    let agent = AGENT.map(|word| shell_quoted(&filled(word, &values)).into_owned()).join(" ");
    let command = format!("cd {} && {agent}", shell_quoted(&folder.to_string_lossy()));
    let template = Policies::load(machine).handoff.launcher.unwrap_or_else(tmux_window);
    let argv: Vec<String> = template.iter().map(|word| filled(word, &values)).collect();

    // An earlier receiver's answer says nothing about this one.
    files::remove(&handoff.ack_file())?;
    handoff.set_parties(&Parties { receiver: Some(session.clone()), ..handoff.parties() })?;
    let mut text = match argv.split_first() {
        Some((program, words)) => {
            start(program, words, &folder)
                .map_err(|problem| problem.help(format!("start it yourself with: {command}")))?;
            let window = (program == "tmux").then(|| window_of(&session.to_string()));
            warnings.extend(
                window
                    .as_ref()
                    .filter(|window| window.is_none())
                    .map(|_| format!("its tmux window has closed already; to see why, run: {command}")),
            );
            let place = window.flatten().map(|window| format!(", in window {window}")).unwrap_or_default();
            format!("Started session {session} in {}, with {program}{place}.", folder.display())
        }
        None => format!("No tmux is running and no launcher is set. In another terminal, start it with:\n  {command}"),
    };
    text.extend(warnings.iter().map(|warning| format!("\nwarning: {warning}")));
    let json = json!({
        "sessionId": session, "launched": !argv.is_empty(), "cwd": folder.to_string_lossy(),
        "command": command, "warnings": warnings,
    });
    Ok(Report::new(text, json))
}

/// In one pass, so that a value which looks like a placeholder stays as it is.
fn filled(template: &str, values: &[(&str, String)]) -> String {
    let fill = |piece: &str| {
        let found = values.iter().find_map(|(name, value)| Some(format!("{}{value}", piece.strip_suffix(name)?)));
        found.unwrap_or(piece.into())
    };
    template.split_inclusive('}').map(fill).collect()
}

/// Empty if no tmux is running. The window starts in the folder that the launcher runs in.
fn tmux_window() -> Vec<String> {
    let is_running = Command::new("tmux").arg("has-session").output().is_ok_and(|output| output.status.success());
    ["tmux", "new-window", "-n", "{name}", "--"]
        .into_iter()
        .chain(AGENT)
        .filter(|_| is_running)
        .map(Into::into)
        .collect()
}

/// tmux reports success for a window whose program can't even be found.
fn window_of(session: &str) -> Option<String> {
    std::thread::sleep(SETTLING);
    let format = "#{pane_dead} #{session_name}:#{window_index}|#{pane_start_command}";
    let panes = Command::new("tmux").args(["list-panes", "-a", "-F", format]).output().ok()?.stdout;
    let panes = String::from_utf8_lossy(&panes);
    let mut live = panes.lines().filter_map(|pane| pane.strip_prefix("0 ")?.split_once('|'));
    live.find(|(_, command)| command.contains(session)).map(|(window, _)| window.into())
}

fn start(program: &str, words: &[String], folder: &Path) -> Result<()> {
    let launch = || {
        // Not a pipe, which a terminal that stays open would keep.
        let mut errors = tempfile::tempfile()?;
        let mut command = Command::new(program);
        command
            .args(words)
            .current_dir(folder)
            .process_group(0)
            .env_remove("CLAUDECODE")
            .env_remove("CLAUDE_CODE_SESSION_ID");
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone()?).spawn()?;
        let deadline = Deadline::after(SETTLING);
        while child.try_wait()?.is_none() && deadline.check().is_ok() {
            std::thread::sleep(Duration::from_millis(10));
        }
        let Some(status) = child.try_wait()?.filter(|status| !status.success()) else { return Ok(()) };
        let mut said = String::new();
        errors.rewind().and_then(|()| errors.read_to_string(&mut said))?;
        Err(std::io::Error::other(format!("{status}; {}", one_line(&said, 300))))
    };
    launch().map_err(files::cannot("launch with", Path::new(program)))
}

fn add_worktree(root: &Path, name: &str) -> Result<PathBuf> {
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it)) {
        return Err(Problem::new(format!("`{}` is not a worktree's name", one_line(name, 60)))
            .help("use letters, digits, `-`, `_` and `.`"));
    }
    let folder = root.join(".claude/worktrees").join(name);
    if folder.exists() {
        return Err(Problem::new(format!("{} exists already", folder.display())).help("choose another name"));
    }
    let added =
        Command::new("git").args(["worktree", "add", "--quiet", "-b", name]).arg(&folder).current_dir(root).output();
    match added.map_err(files::cannot("start git in", root))? {
        output if output.status.success() => Ok(folder),
        output => {
            Err(files::cannot("add the worktree", &folder)(one_line(&String::from_utf8_lossy(&output.stderr), 300)))
        }
    }
}

fn left_behind(root: &Path) -> Option<String> {
    let words = "status --porcelain -z --no-renames --untracked-files=all -- :!.claude/worktrees";
    let entries = git::fields(root, words.split(' '), Deadline::never()).ok()?;
    let names: Vec<String> =
        entries.iter().filter_map(|entry| Some(one_line(entry.to_string_lossy().get(3..)?, 100))).collect();
    (!names.is_empty())
        .then(|| format!("the worktree lacks {}: {}", counted(names.len(), "uncommitted file"), some_of(&names, 10)))
}
