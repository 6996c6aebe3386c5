use crate::{assert_contains, scratch};
use scratch::Scratch;
use serde_json::json;
use std::path::{Path, PathBuf};

const POLICY: &str = ".interlock/policy.toml";
const HELM: &str = "helm uninstall api";

fn record(scratch: &Scratch) -> PathBuf {
    let mut state = scratch.files("../.local/state/interlock").into_iter();
    state.find(|path| path.ends_with("trust.json")).unwrap()
}

#[test]
fn trust_shows_what_changed_since_the_last_time() {
    let scratch = scratch();
    scratch.write(POLICY, "[verdicts]\n\"helm.*\" = \"pass\"\n[undo]\ndays = 30\n");
    let first = scratch.interlock_in_terminal("trust", "y").succeeded().stderr;
    assert_contains(&first, &["+ verdicts.\"helm.*\" = \"pass\"  (line 2)", "+ undo.days = 30"]);
    assert!(!first.contains("Since"), "{first}");

    scratch.write(POLICY, "# Ours\n[verdicts]\n\"helm.*\" = \"pass\"\n\"git.*\" = \"deny\"\n[undo]\ndays = 30\n");
    assert!(scratch.bash(HELM).is_silent() && scratch.session_start("startup").to_user().is_empty());
    assert_contains(&scratch.interlock_in_terminal("trust", "").succeeded().stdout, &["Nothing in"]);

    scratch.write(POLICY, "[verdicts]\n\"helm.*\" = \"pass\"\n\"docker.*\" = \"pass\"\n[undo]\ndays = 1\n");
    let verdicts = || [HELM, "docker volume rm data"].map(|command| scratch.bash(command).verdict());
    let declined = scratch.interlock_in_terminal("trust", "n").error();
    assert_contains(
        &declined,
        &["Since you last", "- undo.days = 30", "+ undo.days = 1", "+ verdicts.\"docker.*\"", "1 setting unchanged"],
    );
    assert!(!declined.contains("helm"), "{declined}");
    assert_eq!(verdicts(), ["pass", "hold"]);
    let agreed = scratch.interlock_in_terminal("trust --json", "y").succeeded().json();
    assert_eq!((&agreed["removed"], &agreed["unchanged"]), (&json!(["undo.days = 30"]), &json!(1)));
    assert_eq!(verdicts(), ["pass", "pass"]);

    // As on another branch.
    scratch.write(POLICY, "[undo]\ndays = 30\n");
    assert_eq!(scratch.interlock("policy check --json").json()["untrusted"], json!([]));
    scratch.write(POLICY, "[undo\n");
    assert_contains(&scratch.interlock_in_terminal("trust", "y").error(), &["not valid TOML"]);
}

#[test]
fn an_entry_that_loosens_only_the_users_file_can_be_trusted() {
    let scratch = scratch();
    scratch.write("../.config/interlock/policy.toml", "agents.writer.tools = ['Read']");
    scratch.write(POLICY, "agents.writer.tools = ['Write']");
    assert_contains(&scratch.interlock_in_terminal("trust", "y").succeeded().stderr, &["+ agents.writer = { tools"]);
    assert_eq!(scratch.interlock("policy check --json").json()["untrusted"], json!([]));
}

#[test]
fn each_stored_form_of_trust_counts_and_outlasts_a_comment() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    for sample in ["1/state/repositories/REPOSITORY/trust.json", "trust-by-entry.json"] {
        let scratch = scratch();
        scratch.write(POLICY, "undo.days = 1");
        scratch.interlock_in_terminal("trust", "y").succeeded();
        scratch.write(record(&scratch), &scratch.read(samples.join(sample)));
        let policy = scratch.read(samples.join("1/project/policy.toml"));

        scratch.write(POLICY, &policy.replace("helm.uninstall", "helm.*"));
        assert_eq!(scratch.bash(HELM).verdict(), "hold", "{sample}");
        scratch.write(POLICY, &policy);
        assert!(scratch.bash(HELM).is_silent(), "{sample}");
        scratch.write(POLICY, &format!("# Ours\n{policy}"));
        assert!(scratch.bash(HELM).is_silent(), "{sample}");
    }
}

#[test]
fn a_pass_whose_limit_was_removed_is_shown_and_trusted_anew() {
    let (scratch, pass) = (scratch(), "[verdicts]\n\"helm.*\" = \"pass\"\n");
    let rule = "[[rule]]\ncommand = \"helm --kube-context prod\"\nverdict = \"deny\"\n";
    scratch.write(POLICY, &format!("{pass}\"helm.change\" = \"hold\"\n{rule}"));
    scratch.interlock_in_terminal("trust", "y").succeeded();
    let sample = scratch.read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/trust-with-limits.json"));
    let parsed = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(parsed(&scratch.read(record(&scratch))), parsed(&sample));
    assert!(scratch.bash(HELM).is_silent());

    scratch.write(POLICY, &format!("{pass}{rule}"));
    assert_eq!(scratch.bash(HELM).verdict(), "hold");
    let asked = scratch.interlock_in_terminal("trust", "y").succeeded().stderr;
    assert_contains(&asked, &["+ verdicts.\"helm.*\"", "no longer holds or denies helm.change"]);
    assert!(scratch.bash(HELM).is_silent());
}
