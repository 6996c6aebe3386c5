use crate::files::{self, cannot, real_path, real_path_below};
use crate::{Environment, Project, git};
use model::{Client, Entry, Fingerprint, Places, Problem, Result, World};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The real [`World`], seen from one working directory.
#[derive(Clone, Debug)]
pub struct Machine {
    pub environment: Environment,
    /// The working directory, with its symlinks resolved.
    pub folder: PathBuf,
    pub project: Project,
    /// The checkout whose workflow `--checkout` asks for.
    pub named_checkout: Option<PathBuf>,
    places: Places,
    recalled_branch: Option<String>,
}

impl Machine {
    /// In `folder`, or in this process's own.
    pub fn at(folder: Option<&Path>, environment: Environment) -> Result<Self> {
        let folder = folder.filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let home = environment.home.as_deref().map(real_path);
        // Nearly all of these lie in the home folder, and every hook resolves them.
        let real_path = |path: &Path| {
            let below_home = environment.home.as_ref().and_then(|home| path.strip_prefix(home).ok());
            home.as_ref().zip(below_home).map_or_else(|| real_path(path), |(home, rest)| real_path_below(home, rest))
        };
        let folder = real_path(&std::path::absolute(folder).map_err(cannot("find the working directory", folder))?);
        let project = Project::containing(&folder);
        let is_too_wide =
            project.root.parent().is_none() || home.as_ref().is_some_and(|home| home.starts_with(&project.root));
        let places = Places {
            project: (!is_too_wide).then(|| project.root.clone()),
            temp: environment.temp.as_deref().map(real_path),
            state: environment.state_folder().ok().as_deref().map(real_path),
            user_policy: environment.user_policy.as_deref().map(real_path),
            client: environment.client,
            client_config: environment.client_config.as_deref().map(real_path),
            find_binaries: || Some(std::env::current_exe().ok()?.parent()?.to_owned()),
            plugin: environment.plugin.as_deref().map(real_path),
            kube_configs: environment.kube_configs.clone(),
            home: home.clone(),
        };
        Ok(Self { environment, folder, project, named_checkout: None, places, recalled_branch: None })
    }

    /// As it was when a transcript was written, though its folders may be gone.
    pub fn recalling(
        started_in: &Path,
        folder: &Path,
        branch: Option<String>,
        environment: Environment,
    ) -> Result<Self> {
        let is_gone = !folder.exists() && folder.starts_with(started_in);
        let machine = Self::at(Some(if is_gone { started_in } else { folder }), environment)?;
        Ok(Self { folder: real_path(folder), recalled_branch: branch, ..machine })
    }

    /// As the managed policy sees it. `TMPDIR` could name any folder, and what is in a temp folder is free to change.
    #[must_use]
    pub fn with_system_temp(&self) -> Self {
        const SYSTEM_TEMP: [&str; 6] =
            ["/tmp", "/var/tmp", "/run/user", "/private/tmp", "/private/var/tmp", "/private/var/folders"];
        let mut machine = self.clone();
        machine.places.temp.take_if(|temp| !SYSTEM_TEMP.iter().any(|folder| temp.starts_with(folder)));
        machine
    }

    /// The repository's own folder inside the state folder. It may not exist yet.
    pub fn state_folder(&self) -> Result<PathBuf> {
        let name = Fingerprint::of([self.project.repository().as_os_str().as_encoded_bytes()]);
        Ok(self.environment.repositories_folder()?.join(name.to_string()))
    }

    pub fn client(&self) -> &'static Client {
        self.environment.client
    }

    /// The client's folders in which it looks for the project's skills and agents, the nearest first.
    pub fn project_client_folders(&self) -> Vec<PathBuf> {
        let here = self.folder.ancestors().take_while(|folder| folder.starts_with(&self.project.root));
        here.chain(self.environment.session_project.as_deref())
            .map(|folder| folder.join(self.client().folders.own))
            .collect()
    }

    /// The project's root, unless that is the home folder or above it.
    pub fn require_project(&self) -> Result<&Path> {
        self.places.project.as_deref().ok_or_else(|| {
            Problem::new(format!("{} is not a project", self.project.root.display()))
                .help("run this in a project's folder")
        })
    }
}

fn entry_of(path: &Path, kind: fs::FileType) -> Entry {
    if kind.is_symlink() {
        fs::read_link(path).map_or(Entry::Missing, Entry::Link)
    } else if kind.is_dir() {
        Entry::Folder
    } else {
        Entry::File
    }
}

impl World for Machine {
    fn places(&self) -> &Places {
        &self.places
    }

    fn entry(&self, path: &Path) -> Entry {
        fs::symlink_metadata(path).map_or(Entry::Missing, |found| entry_of(path, found.file_type()))
    }

    fn list(&self, folder: &Path, most: usize) -> Vec<(String, Entry)> {
        let named = |found: fs::DirEntry| {
            let entry = entry_of(&found.path(), found.file_type().ok()?);
            Some((found.file_name().to_string_lossy().into_owned(), entry))
        };
        fs::read_dir(folder).into_iter().flatten().flatten().take(most).filter_map(named).collect()
    }

    fn shell(&self) -> &str {
        self.environment.shell()
    }

    fn text(&self, path: &Path) -> Option<String> {
        files::read_lossy(path).ok().flatten()
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        fs::metadata(path).and_then(|found| found.modified()).ok()
    }

    fn program(&self, name: &str) -> Option<PathBuf> {
        self.environment.search_path.iter().map(|folder| folder.join(name)).find(|path| path.is_file())
    }

    fn variable(&self, name: &str) -> Option<String> {
        Environment::client_variable(name)
    }

    fn branch(&self, folder: &Path) -> Option<String> {
        self.recalled_branch.clone().or_else(|| git::branch(folder))
    }

    fn default_branch(&self, folder: &Path, remote: &str) -> Option<String> {
        git::default_branch(folder, remote)
    }

    fn git_settings(&self, folder: &Path) -> Option<Vec<(String, String)>> {
        let mut settings = git::settings(folder, &self.environment)?;
        // Today's branches and remotes say nothing about a past push.
        settings.retain(|(key, _)| self.recalled_branch.is_none() || key.starts_with("alias."));
        Some(settings)
    }

    fn refs(&self, folder: &Path) -> Option<Vec<String>> {
        git::refs(folder)
    }

    fn has_unsent_tags(&self, folder: &Path, remote: &str, commit: &str) -> bool {
        git::has_unsent_tags(folder, remote, commit)
    }

    fn blocks_switch(&self, folder: &Path, commit: &str) -> bool {
        self.recalled_branch.is_none() && git::blocks_switch(folder, commit)
    }

    fn has_edits(&self, folder: &Path, pathspecs: &[String]) -> bool {
        git::has_edits(folder, pathspecs)
    }

    fn drops_others_commits(&self, folder: &Path, tracking: &str, old: &str, new: Option<&str>) -> bool {
        git::drops_others_commits(folder, tracking, old, new).unwrap_or(true)
    }

    fn has_sole_copy(&self, folder: &Path, branch: &str, unreliable: &[String]) -> bool {
        git::has_sole_copy(folder, branch, unreliable).unwrap_or(true)
    }

    fn untracked(&self, folder: &Path, words: &[String]) -> Option<Vec<String>> {
        git::untracked(folder, words)
    }

    fn has_ref(&self, folder: &Path, name: &str) -> bool {
        git::has_ref(folder, name)
    }

    fn is_ignored(&self, path: &Path) -> bool {
        git::is_ignored(path)
    }

    fn has_conflicts(&self, path: &Path) -> bool {
        git::has_conflicts(path)
    }
}
