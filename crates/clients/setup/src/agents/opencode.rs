//! OpenCode loads every file in its plugin folders, and asks for no trust.

use crate::agent::{Agent, Form, UserFolder};
use crate::obstacle::Obstacle;
use crate::plugin_list::{self, PluginList};
use crate::registration::Registration;
use installer::InstallScope;
use model::Result;
use others::opencode::{CLIENT, SHIM};
use system::Environment;

const MANAGED_SHIM: &str = match cfg!(target_os = "macos") {
    true => "/Library/Application Support/opencode/interlock.ts",
    false => "/etc/opencode/interlock.ts",
};

pub(super) const AGENT: Agent = Agent {
    client: &CLIENT,
    programs: &["opencode"],
    // `OPENCODE_CONFIG_DIR` only adds a folder, so this one is loaded with it or without.
    user_folder: UserFolder { at_home: ".config/opencode", variables: &[("XDG_CONFIG_HOME", "opencode")] },
    files: &[
        (InstallScope::Project, ".opencode/plugins/interlock.ts"),
        (InstallScope::User, "plugins/interlock.ts"),
        (InstallScope::Managed, MANAGED_SHIM),
    ],
    looks_upwards: true,
    form: Form::Shim(SHIM),
    obstacles,
    answer: ["/decision", "/reason"],
};

fn obstacles(place: &Registration) -> Result<Vec<Obstacle>> {
    let of_project = (place.scope == InstallScope::Project).then_some("OPENCODE_DISABLE_PROJECT_CONFIG");
    let is_on = |name: &&str| {
        let value = Environment::client_variable(name).unwrap_or_default().to_lowercase();
        ["1", "true", "yes", "on"].contains(&value.as_str())
    };
    let switches = ["OPENCODE_PURE"].into_iter().chain(of_project).filter(is_on).map(Obstacle::variable);
    let is_unlisted = PluginList::of(place)?.is_some_and(|list| !list.has_script());
    Ok(switches.chain(is_unlisted.then(|| Obstacle::fatal(plugin_list::instruction(place), place.cure()))).collect())
}
