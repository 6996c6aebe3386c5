//! A user's and a project's install together.

use super::table::{self, Agent, shell};
use super::{HELD, RESET, for_each_agent, install, play_headless, user, user_approves};
use crate::scratch;

for_each_agent!(a_call_is_answered_once: codex = super::table::CODEX, gemini = super::table::GEMINI,
    copilot = super::table::COPILOT, opencode = super::table::OPENCODE, pi = super::table::PI);

fn a_call_is_answered_once(agent: &Agent) {
    let scratch = scratch();
    for scope in ["--user", "--project"] {
        install(&scratch, &format!("--agent {} {scope}", agent.id));
    }
    scratch.write(".env", "API_KEY=made-up-key-4c1d9e7b\n");
    scratch.write("debug.txt", "sent made-up-key-4c1d9e7b\n");
    // The first hook gives its `cd` an `|| exit`.
    let rewritten = shell(&format!("set -e; mkdir -p $(cat where)/old; cd build; rm -r ./*; {RESET}"));
    let steps = [
        ("secret", shell("cat debug.txt")),
        ("work", user("echo build > where; echo '// More' >> src/main.rs")),
        ("held", rewritten.clone()),
        ("approval", user_approves()),
        ("approved", rewritten),
    ];
    let played = play_headless(&scratch, agent, &steps);
    assert_eq!(played.result("secret").matches("sent [masked:API_KEY]").count(), 1, "{:#?}", played.results);
    played.shows("held", HELD);
    played.shows("approved", "HEAD is now at");
}
