use model::{Client, Problem, Result, SessionId, ShellChoice};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tracing::level_filters::LevelFilter;

/// Names the session whose shell this is, to a session that is started there. That one replaces the client's variable.
pub const PARENT_SESSION: &str = "INTERLOCK_PARENT_SESSION";

/// The environment variables that Interlock reads.
#[derive(Clone, Debug)]
pub struct Environment {
    /// The client whose variables these are.
    pub client: &'static Client,
    pub home: Option<PathBuf>,
    pub temp: Option<PathBuf>,
    state: Option<PathBuf>,
    pub user_policy: Option<PathBuf>,
    /// Whether `INTERLOCK_POLICY` named that file, in which case it has to exist.
    pub is_policy_named: bool,
    pub client_config: Option<PathBuf>,
    pub kube_configs: Vec<PathBuf>,
    /// Set for the hooks of a plugin.
    pub plugin: Option<PathBuf>,
    pub search_path: Vec<PathBuf>,
    /// The shells that are asked for, the first choice first.
    shells: [Option<String>; 2],
    /// `INTERLOCK_CONTEXT_PRESSURE_DIR`.
    pub quiet_folder: Option<PathBuf>,
    /// Where the session started. Only hooks are told.
    pub session_project: Option<PathBuf>,
    session: Option<String>,
    /// Whether nobody is at a terminal, as in a `-p` run.
    pub is_unattended: bool,
    pub is_inside_agent: bool,
    /// The name of the agent whose shell this is, if that isn't `client`.
    pub other_agent: Option<&'static str>,
    pub is_inside_tmux: bool,
    pub is_inside_herdr: bool,
    pub herdr_workspace: Option<String>,
    /// Makes a debug build panic, to prove what a hook does then.
    pub injects_panic: bool,
}

/// What selects a cloud's account, or Terraform's workspace.
pub struct CloudVariables {
    pub terraform_workspace: Option<String>,
    pub aws_profile: Option<String>,
    pub has_aws_keys: bool,
    pub google_project: Option<String>,
    pub google_configuration: Option<String>,
    pub google_config: Option<PathBuf>,
    pub azure_config: Option<PathBuf>,
}

#[expect(clippy::disallowed_methods, reason = "this is the one place that reads the environment")]
fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn text(name: &str) -> Option<String> {
    variable(name).map(|value| value.to_string_lossy().into_owned())
}

/// A relative folder would move with every `cd`; the XDG specification says to ignore one.
fn folder(name: &str) -> Option<PathBuf> {
    variable(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

impl Environment {
    pub fn read(client: &'static Client) -> Self {
        let list = |name: &str| variable(name).map(|paths| std::env::split_paths(&paths).collect::<Vec<_>>());
        let home = folder("HOME");
        let at_home = |path: &str| home.as_ref().map(|home| home.join(path));
        let named_policy = variable("INTERLOCK_POLICY").map(PathBuf::from);
        let config = folder("XDG_CONFIG_HOME").or_else(|| at_home(".config"));
        let session_project = folder(client.variables.project);
        Self {
            client,
            temp: folder("TMPDIR"),
            state: folder("XDG_STATE_HOME").or_else(|| at_home(".local/state")).map(|state| state.join("interlock")),
            is_policy_named: named_policy.is_some(),
            user_policy: named_policy
                .and_then(|file| std::path::absolute(session_project.clone().unwrap_or_default().join(file)).ok())
                .or_else(|| config.map(|config| config.join("interlock/policy.toml"))),
            client_config: folder(client.variables.config).or_else(|| at_home(client.folders.own)),
            kube_configs: list("KUBECONFIG").unwrap_or_else(|| at_home(".kube/config").into_iter().collect()),
            plugin: folder(client.variables.plugin),
            search_path: list("PATH").unwrap_or_default(),
            shells: [text(client.variables.shell), text("SHELL")],
            quiet_folder: variable("INTERLOCK_CONTEXT_PRESSURE_DIR").map(PathBuf::from),
            session_project,
            session: text(client.variables.session),
            is_unattended: text(client.variables.attended).as_deref() == Some("0"),
            is_inside_agent: variable(client.variables.inside_agent).is_some(),
            other_agent: None,
            is_inside_tmux: variable("TMUX").is_some(),
            is_inside_herdr: text("HERDR_ENV").as_deref() == Some("1"),
            herdr_workspace: text("HERDR_WORKSPACE_ID"),
            injects_panic: cfg!(debug_assertions) && variable("INTERLOCK_TEST_PANIC").is_some(),
            home,
        }
    }

    /// Only a held call needs them, so they aren't read beforehand.
    pub fn clouds(&self) -> CloudVariables {
        let at_home = |path: &str| self.home.as_ref().map(|home| home.join(path));
        CloudVariables {
            terraform_workspace: text("TF_WORKSPACE"),
            aws_profile: text("AWS_PROFILE").or_else(|| text("AWS_DEFAULT_PROFILE")),
            has_aws_keys: variable("AWS_ACCESS_KEY_ID").is_some(),
            google_project: text("CLOUDSDK_CORE_PROJECT"),
            google_configuration: text("CLOUDSDK_ACTIVE_CONFIG_NAME"),
            google_config: folder("CLOUDSDK_CONFIG").or_else(|| at_home(".config/gcloud")),
            azure_config: folder("AZURE_CONFIG_DIR").or_else(|| at_home(".azure")),
        }
    }

    /// For the CLI, which any agent's shell may run.
    pub fn heed_shell_of(&mut self, other: &Client) {
        if variable(other.variables.inside_agent).is_some() {
            self.other_agent = self.other_agent.or((!self.is_inside_agent).then_some(other.name));
            self.is_inside_agent = true;
            self.session = self.session.take().or_else(|| text(other.variables.session));
        }
    }

    /// For a hook, whose variables may name no session, or the one that started its client.
    pub fn enter_session(&mut self, id: &str) {
        id.clone_into(self.session.get_or_insert_default());
    }

    /// A variable of the client's that is seldom needed, and so isn't read beforehand.
    pub fn client_variable(name: &str) -> Option<String> {
        text(name)
    }

    /// Every variable whose name and value are text.
    pub fn variables() -> impl Iterator<Item = (String, String)> {
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
    }

    /// The variables that decide where the client and Interlock find their settings and records, set or not.
    pub fn place_variables(client: &Client) -> [(&'static str, Option<String>); 8] {
        [
            "HOME",
            "TMPDIR",
            client.variables.config,
            "XDG_CONFIG_HOME",
            "XDG_STATE_HOME",
            "INTERLOCK_POLICY",
            "INTERLOCK_CONTEXT_PRESSURE_DIR",
            PARENT_SESSION,
        ]
        .map(|name| (name, text(name)))
    }

    pub fn state_folder(&self) -> Result<PathBuf> {
        self.state
            .clone()
            .ok_or_else(|| Problem::new("there is no state folder: neither HOME nor XDG_STATE_HOME is set"))
    }

    /// Holds a folder for each repository.
    pub fn repositories_folder(&self) -> Result<PathBuf> {
        Ok(self.state_folder()?.join("repositories"))
    }

    /// The shell that the client runs commands in.
    pub fn shell(&self) -> &str {
        if self.client.shell == ShellChoice::Bash {
            return "bash";
        }
        let is_usable = |shell: &&String| shell.contains("bash") || shell.contains("zsh");
        if let Some(shell) = self.shells.iter().flatten().find(is_usable) {
            return shell;
        }
        let has_zsh =
            || self.search_path.iter().any(|folder| folder.join("zsh").exists()) || Path::new("/bin/zsh").exists();
        if self.client.shell == ShellChoice::UsersOrZsh && has_zsh() { "zsh" } else { "bash" }
    }

    /// The session whose agent started this process, if one did.
    pub fn session(&self) -> Result<Option<SessionId>> {
        self.session.clone().map(SessionId::try_from).transpose()
    }

    /// Sends diagnostics to stderr if `INTERLOCK_LOG` is set. Otherwise nothing is set up, which saves time.
    pub fn start_logging() {
        if let Some(level) = text("INTERLOCK_LOG") {
            let level = level.parse().ok().filter(|_| level != "1").unwrap_or(LevelFilter::DEBUG);
            tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr).init();
        }
    }
}
