//! The client's snapshot of the user's shell, whose format is its own to change.

use crate::{bash, installed, play, was_held};
use serde_json::json;

#[test]
#[ignore = "needs the real client"]
fn aliases_and_functions_are_followed_in_both_shells_and_in_the_next_sessions_first_command() {
    for shell in ["bash", "zsh"] {
        let scratch = installed();
        let definitions =
            "alias 'gpf!'='git push --force'\nalias hi='echo hello'\nship() { git push origin \"$1\"; }\n";
        scratch.write(scratch.root.join(format!("client/home/.{shell}rc")), definitions);
        let env = json!({ "SHELL": scratch.shell(&format!("command -v {shell}")).trim() });
        let steps = [bash("hi"), bash("gpf!"), bash("ship main"), json!({ "text": "Done", "delay": 1 })];
        let report = play(&scratch, json!({ "steps": steps, "permissions": "allow", "env": env }));
        assert_eq!(report["calls"][0]["result"], "hello");
        assert!(was_held(&report, 1) && was_held(&report, 2), "{report:#}");

        let report = play(&scratch, json!({ "steps": [bash("gpf!")], "permissions": "allow", "env": env }));
        assert!(was_held(&report, 0), "{report:#}");
    }
}
