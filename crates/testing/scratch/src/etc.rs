//! A private `/etc`, for what an administrator keeps there. It needs Linux and `unshare`.

use crate::Scratch;
use std::path::PathBuf;
use std::process::Command;

impl Scratch {
    /// The managed policy as the test sees it, from the project.
    pub const MANAGED_POLICY: &str = "../../etc/interlock/policy.toml";
    pub const DROP_IN: &str = "../../etc/claude-code/managed-settings.d/interlock.json";

    /// From here on, each program runs in a mount namespace of its own, where `etc` in the root stands for `/etc`.
    #[must_use]
    pub fn with_private_etc(&self) -> Self {
        self.shell(
            "mkdir -p ../../etc; for name in passwd group hosts alternatives ld.so.cache; do \
             [ ! -e /etc/$name ] || cp -RP /etc/$name ../../etc; done",
        );
        Self { etc: Some(self.root.join("etc")), ..self.clone() }
    }

    pub(crate) fn behind_etc(&self, program: PathBuf) -> Command {
        let Some(etc) = &self.etc else { return Command::new(program) };
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", r#"mount --bind "$0" /etc && exec "$@""#]);
        command.arg(etc).arg(program);
        command
    }
}
