//! A [`World`] in memory, for testing policies as tables.

use crate::{Client, ClientFolders, ClientVariables, Entry, Places, ShellChoice, World};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub const FAKE_CLIENT: Client = Client {
    id: "agent",
    name: "Agent",
    shell_tool: "Shell",
    dialog_tool: Some("Ask"),
    has_prompt: true,
    has_skills: true,
    tells_if_unattended: true,
    variables: ClientVariables {
        inside_agent: "AGENT",
        session: "AGENT_SESSION",
        attended: "AGENT_ATTENDED",
        project: "AGENT_PROJECT",
        config: "AGENT_CONFIG",
        plugin: "AGENT_PLUGIN",
        shell: "AGENT_SHELL",
    },
    folders: ClientFolders {
        own: ".agent",
        skills: ".agent/skills",
        agents: ".agent/agents",
        worktrees: ".agent/worktrees",
        request_copies: ".agent/approvals",
        plugin_marker: ".agent-plugin",
        generated: &[".agent/worktrees"],
    },
    switch_files: &["settings.json"],
    shell: ShellChoice::UsersOrBash,
    shell_snapshots: Some("shells"),
    resume: &["agent", "resume", "{session}", "{prompt}"],
};

/// A user at `/home/dev`, with a small git project on `main`. Relative paths are in that project.
#[derive(Clone, Debug)]
pub struct FakeWorld {
    pub places: Places,
    pub branch: Option<String>,
    pub refs: Vec<String>,
    pub git_settings: Vec<(String, String)>,
    pub shell: String,
    pub ignored: Vec<PathBuf>,
    pub conflicted: Vec<PathBuf>,
    pub programs: Vec<String>,
    pub variables: BTreeMap<String, String>,
    files: BTreeMap<PathBuf, String>,
    links: BTreeMap<PathBuf, PathBuf>,
}

impl FakeWorld {
    pub const PROJECT: &str = "/home/dev/project";

    pub fn path(path: &str) -> PathBuf {
        Path::new(Self::PROJECT).join(path)
    }

    #[must_use]
    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.files.insert(Self::path(path), text.to_owned());
        self
    }

    #[must_use]
    pub fn link(mut self, path: &str, target: &str) -> Self {
        self.links.insert(Self::path(path), target.into());
        self
    }

    #[must_use]
    pub fn with_client(mut self, client: &'static Client) -> Self {
        self.places.client = client;
        self.places.client_config = self.places.home.as_ref().map(|home| home.join(client.folders.own));
        self
    }

    #[must_use]
    pub fn on_branch(self, branch: &str) -> Self {
        Self { branch: Some(branch.to_owned()), ..self }
    }
}

impl Default for FakeWorld {
    fn default() -> Self {
        let places = Places {
            home: Some("/home/dev".into()),
            project: Some(Self::PROJECT.into()),
            temp: Some("/tmp/dev".into()),
            state: Some("/home/dev/.local/state/interlock".into()),
            user_policy: Some("/home/dev/.config/interlock/policy.toml".into()),
            client: &FAKE_CLIENT,
            client_config: Some("/home/dev/.agent".into()),
            find_binaries: || Some("/home/dev/.cargo/bin".into()),
            plugin: None,
            kube_configs: vec!["/home/dev/.kube/config".into()],
        };
        let empty = Self {
            places,
            branch: Some("main".to_owned()),
            refs: vec!["refs/heads/main".to_owned(), "refs/heads/topic".to_owned()],
            git_settings: Vec::new(),
            shell: "bash".to_owned(),
            ignored: vec![Self::path("target")],
            conflicted: Vec::new(),
            programs: vec!["git".to_owned()],
            variables: BTreeMap::new(),
            files: BTreeMap::new(),
            links: BTreeMap::new(),
        };
        empty.file(".git/HEAD", "").file("src/main.rs", "")
    }
}

impl World for FakeWorld {
    fn places(&self) -> &Places {
        &self.places
    }

    fn entry(&self, path: &Path) -> Entry {
        match self.links.get(path) {
            Some(target) => Entry::Link(target.clone()),
            None if self.files.contains_key(path) => Entry::File,
            None if self.files.keys().chain(self.links.keys()).any(|file| file.starts_with(path)) => Entry::Folder,
            None if path == Path::new("/tmp") || self.places.temp.as_deref() == Some(path) => Entry::Folder,
            None => Entry::Missing,
        }
    }

    fn list(&self, folder: &Path, most: usize) -> Vec<(String, Entry)> {
        let below = self.files.keys().chain(self.links.keys()).filter_map(|path| path.strip_prefix(folder).ok());
        let names: BTreeSet<_> = below.filter_map(|path| path.iter().next()).collect();
        let with_entry = |name: &OsStr| (name.to_string_lossy().into_owned(), self.entry(&folder.join(name)));
        names.into_iter().take(most).map(with_entry).collect()
    }

    fn shell(&self) -> &str {
        &self.shell
    }

    fn text(&self, path: &Path) -> Option<String> {
        self.files.get(path).cloned()
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        (self.entry(path) != Entry::Missing).then_some(SystemTime::UNIX_EPOCH)
    }

    fn program(&self, name: &str) -> Option<PathBuf> {
        let path = Path::new("/usr/bin").join(name);
        (self.programs.iter().any(|program| program == name) || self.entry(&path) != Entry::Missing).then_some(path)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).cloned()
    }

    fn branch(&self, folder: &Path) -> Option<String> {
        self.branch.clone().filter(|_| folder.starts_with(Self::PROJECT))
    }

    fn default_branch(&self, _: &Path, _: &str) -> Option<String> {
        self.text(&Self::path(".git/default-branch"))
    }

    fn git_settings(&self, _: &Path) -> Option<Vec<(String, String)>> {
        Some(self.git_settings.clone())
    }

    fn refs(&self, _: &Path) -> Option<Vec<String>> {
        Some(self.refs.clone())
    }

    fn has_unsent_tags(&self, _: &Path, _: &str, _: &str) -> bool {
        self.refs.iter().any(|name| name.starts_with("refs/tags/"))
    }

    fn blocks_switch(&self, _: &Path, _: &str) -> bool {
        !self.conflicted.is_empty()
    }

    fn has_edits(&self, _: &Path, _: &[String]) -> bool {
        false
    }

    fn drops_others_commits(&self, _: &Path, _: &str, _: &str, _: Option<&str>) -> bool {
        true
    }

    fn has_sole_copy(&self, _: &Path, _: &str, _: &[String]) -> bool {
        true
    }

    fn untracked(&self, _: &Path, _: &[String]) -> Option<Vec<String>> {
        Some(Vec::new())
    }

    fn has_ref(&self, _: &Path, name: &str) -> bool {
        self.refs.iter().any(|known| known == name)
    }

    fn is_ignored(&self, path: &Path) -> bool {
        self.ignored.iter().any(|ignored| path.starts_with(ignored))
    }

    fn has_conflicts(&self, path: &Path) -> bool {
        self.conflicted.iter().any(|conflicted| conflicted == path)
    }
}
