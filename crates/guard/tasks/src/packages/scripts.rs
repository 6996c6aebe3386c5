//! How each package manager runs one script of one package.

use super::manifest::Package;
use super::wireit;
use crate::Step;
use crate::command_line::{Flags, appended};
use crate::document::Node;
use crate::trail::{Trail, Variables};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manager {
    Npm,
    Pnpm,
    Yarn,
    /// Yarn 2 and later.
    Berry,
    Bun,
    Deno,
    /// `node --run`.
    Node,
}

impl Manager {
    pub fn program(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pnpm => "pnpm",
            Self::Yarn | Self::Berry => "yarn",
            Self::Bun => "bun",
            Self::Deno => "deno",
            Self::Node => "node",
        }
    }

    /// The one that a package asks for by name.
    pub fn named_by(package: &Package) -> Option<Self> {
        match package.manifest.get("packageManager").text()?.split_once('@')? {
            ("npm", _) => Some(Self::Npm),
            ("pnpm", _) => Some(Self::Pnpm),
            ("yarn", version) if version.starts_with("1.") => Some(Self::Yarn),
            ("yarn", _) => Some(Self::Berry),
            ("bun", _) => Some(Self::Bun),
            _ => None,
        }
    }

    /// The one that a tool such as turbo would take.
    pub fn of(trail: &Trail, root: &Package) -> Self {
        let signs = [
            ("pnpm-workspace.yaml", Self::Pnpm),
            (".yarnrc.yml", Self::Berry),
            ("yarn.lock", Self::Yarn),
            ("bun.lock", Self::Bun),
        ];
        let by_files = || signs.into_iter().find(|(file, _)| trail.exists(&root.folder.join(file)));
        Self::named_by(root).or_else(|| by_files().map(|(_, manager)| manager)).unwrap_or(Self::Npm)
    }
}

/// What a call says of how its scripts are run.
#[derive(Clone)]
pub(super) struct Launch {
    pub manager: Manager,
    pub arguments: Vec<String>,
    pub variables: Variables,
    pub env_files: Vec<PathBuf>,
    /// `--ignore-scripts`, if the call has a word on it.
    pub ignores_scripts: Option<bool>,
    pub may_be_missing: bool,
}

impl Launch {
    pub fn new(manager: Manager, started_in: &Path, flags: &Flags, arguments: &[String]) -> Self {
        let variables = match manager {
            Manager::Node | Manager::Deno => Vec::new(),
            // The real value is the manager's path, which scripts use to call it.
            _ => vec![
                ("npm_execpath".into(), manager.program().into()),
                ("INIT_CWD".into(), started_in.to_string_lossy().into_owned()),
            ],
        };
        Self {
            manager,
            arguments: arguments.to_vec(),
            variables,
            env_files: Vec::new(),
            ignores_scripts: flags.setting("--ignore-scripts"),
            may_be_missing: flags.has("--if-present"),
        }
    }

    /// Runs the script in each package that has it. It is unread if none does.
    pub fn run_in<'a>(&self, trail: &mut Trail, packages: impl IntoIterator<Item = &'a Package>, name: &str) {
        let mut was_found = false;
        for package in packages {
            was_found |= self.run(trail, package, name);
        }
        if !was_found && (!self.may_be_missing || !crate::is_known(name)) {
            trail.give_up();
        }
    }

    /// Runs the script between its `pre` and `post` scripts. False if the package lacks it.
    pub fn run(&self, trail: &mut Trail, package: &Package, name: &str) -> bool {
        let script = package.scripts().get(name);
        let Some(text) = script.text().or_else(|| self.default_script(trail, package, name)) else { return false };
        let (before, after) = (format!("pre{name}"), format!("post{name}"));
        let runs_hooks = (package.has(&before) || package.has(&after)) && self.runs_hooks(trail, package);
        if runs_hooks {
            self.run_alone(trail, package, &before);
        }
        self.step(trail, package, name, text, &self.arguments);
        if runs_hooks {
            self.run_alone(trail, package, &after);
        }
        true
    }

    /// Runs those that the package has of the scripts that belong to a verb such as `install`.
    pub fn run_lifecycle(&self, trail: &mut Trail, package: &Package, names: &str) {
        let mut names = names.split_whitespace().filter(|name| package.has(name)).peekable();
        if names.peek().is_some() && !self.ignores_scripts(trail, package) {
            names.for_each(|name| self.run_alone(trail, package, name));
        }
    }

    fn run_alone(&self, trail: &mut Trail, package: &Package, name: &str) {
        if let Some(text) = package.scripts().get(name).text() {
            let arguments = if self.manager == Manager::Deno { self.arguments.as_slice() } else { &[] };
            self.step(trail, package, name, text, arguments);
        }
    }

    fn step(&self, trail: &mut Trail, package: &Package, name: &str, text: &str, arguments: &[String]) {
        if wireit::is_started_by(package.scripts().get(name)) {
            wireit::run(trail, self, package, name, arguments);
        } else {
            trail.run(self.step_of(package, name, appended(text, arguments)));
        }
    }

    pub fn step_of(&self, package: &Package, name: &str, text: String) -> Step {
        let mut variables = self.variables.clone();
        if self.manager == Manager::Node {
            variables.push(("NODE_RUN_SCRIPT_NAME".into(), name.into()));
        } else {
            variables.extend(package.variables());
            variables.push(("npm_lifecycle_event".into(), name.into()));
        }
        Step {
            file: package.file(),
            line: package.scripts().get(name).or(&package.manifest).line,
            folder: package.folder.clone(),
            variables,
            env_files: self.env_files.clone(),
            text,
            ..Step::default()
        }
    }

    fn default_script(&self, trail: &Trail, package: &Package, name: &str) -> Option<&'static str> {
        match (self.manager, name) {
            (Manager::Npm | Manager::Pnpm | Manager::Yarn, "start") => {
                trail.exists(&package.folder.join("server.js")).then_some("node server.js")
            }
            (Manager::Npm, "restart") => Some("npm stop --if-present && npm start"),
            (Manager::Npm, "env") => Some("env"),
            _ => None,
        }
    }

    fn runs_hooks(&self, trail: &mut Trail, package: &Package) -> bool {
        match self.manager {
            Manager::Npm => !self.ignores_scripts(trail, package),
            Manager::Pnpm if self.ignores_scripts == Some(true) => false,
            Manager::Pnpm => pnpm_setting(trail, &package.folder, "enablePrePostScripts") != Some(false),
            Manager::Yarn | Manager::Bun | Manager::Deno => true,
            Manager::Berry | Manager::Node => false,
        }
    }

    fn ignores_scripts(&self, trail: &mut Trail, package: &Package) -> bool {
        let from_settings = || match self.manager {
            Manager::Npm => npm_ignores_scripts(trail, &package.folder),
            Manager::Pnpm => pnpm_setting(trail, &package.folder, "ignoreScripts"),
            _ => None,
        };
        self.ignores_scripts.or_else(from_settings) == Some(true)
    }
}

fn npm_ignores_scripts(trail: &mut Trail, folder: &Path) -> Option<bool> {
    let variables = ["npm_config_ignore_scripts", "NPM_CONFIG_IGNORE_SCRIPTS"];
    if let Some(value) = variables.iter().find_map(|name| trail.caller.variable(name)) {
        return Some(value == "true");
    }
    let settings = trail.caller.world().text(&folder.join(".npmrc"))?;
    let mut pairs = model::text::without_bom(&settings).lines().filter_map(|line| line.split_once('='));
    pairs.rfind(|(key, _)| key.trim() == "ignore-scripts").map(|(_, value)| value.trim() == "true")
}

fn pnpm_setting(trail: &mut Trail, folder: &Path, key: &str) -> Option<bool> {
    let (_, settings) = trail.read_first(folder.ancestors(), &["pnpm-workspace.yaml"], Node::from_yaml).ok()??;
    settings.get(key).text().map(|value| value == "true")
}
