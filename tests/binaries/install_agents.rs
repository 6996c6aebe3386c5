//! `install` and `uninstall` for the agents other than Claude Code.

use crate::{assert_contains, scratch};
use scratch::{Finished, Scratch};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Each agent's scopes, with the file from the project's root.
pub const PLACES: [(&str, &str, &str); 13] = [
    ("codex", "", ".codex/hooks.json"),
    ("codex", "--user", "../.codex/hooks.json"),
    ("gemini", "", ".gemini/settings.json"),
    ("gemini", "--user", "../.gemini/settings.json"),
    ("copilot", "", ".github/hooks/interlock.json"),
    ("copilot", "--local", ".github/copilot/settings.local.json"),
    ("copilot", "--user", "../.copilot/hooks/interlock.json"),
    ("cursor", "", ".cursor/hooks.json"),
    ("cursor", "--user", "../.cursor/hooks.json"),
    ("opencode", "", ".opencode/plugins/interlock.ts"),
    ("opencode", "--user", "../.config/opencode/plugins/interlock.ts"),
    ("pi", "", ".pi/extensions/interlock.ts"),
    ("pi", "--user", "../.pi/agent/extensions/interlock.ts"),
];
pub const CODEX: &str = ".codex/hooks.json";
pub const GEMINI: &str = ".gemini/settings.json";
const PI: &str = ".pi/extensions/interlock.ts";

/// With no agent on PATH, whatever this machine has.
pub fn without_agents() -> Scratch {
    let scratch = scratch();
    scratch.shell("mkdir ../../bin; for name in git sh sed mv; do ln -s $(command -v $name) ../../bin; done");
    scratch.with("PATH", format!("{}:{}/bin", scratch.binaries.display(), scratch.root.display()))
}

fn contents(scratch: &Scratch) -> Vec<(PathBuf, Vec<u8>)> {
    scratch.files("..").into_iter().map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn each_scope_is_written_once_and_uninstalls_without_a_trace() {
    for (agent, flag, file) in PLACES {
        let scratch = scratch();
        let (before, listing) = (contents(&scratch), scratch.shell("ls -A"));
        let said = scratch.in_folder("src").interlock(&format!("install --agent {agent} {flag} --json")).succeeded();
        assert_eq!((&said.json()["agent"], said.json()["written"].as_array().unwrap().len()), (&json!(agent), 1));
        let installed = contents(&scratch);
        scratch.interlock(&format!("install --agent {agent} {flag}")).succeeded();
        assert!(contents(&scratch) == installed, "{file}: a second run changes nothing");
        assert_eq!(scratch.read(file).contains(scratch.binaries.to_str().unwrap()), !flag.is_empty(), "{file}");
        assert_eq!(scratch.shell("git status --porcelain").is_empty(), !flag.is_empty(), "{file}");

        scratch.interlock(&format!("uninstall --agent {agent} {flag}")).succeeded();
        assert!(contents(&scratch) == before, "{file}");
        assert_eq!(scratch.shell("ls -A"), listing);
        let again = scratch.interlock(&format!("uninstall --agent {agent} {flag}")).succeeded();
        assert_contains(&again.stdout, &["isn't installed"]);
    }
}

#[test]
fn each_agent_gets_its_own_events_and_fields() {
    let scratch = scratch();
    scratch.interlock("install --agent codex,gemini --agent Copilot,cursor").succeeded();
    for (file, events, field, value) in [
        (
            CODEX,
            "PreToolUse PostToolUse SessionStart SubagentStart UserPromptSubmit Stop",
            "/hooks/0/onFailure",
            json!("block"),
        ),
        (GEMINI, "BeforeTool AfterTool SessionStart BeforeAgent AfterAgent", "/hooks/0/timeout", json!(10_000)),
        (
            PLACES[4].2,
            "PreToolUse PostToolUse PostToolUseFailure SessionStart UserPromptSubmit Stop",
            "/timeoutSec",
            json!(10),
        ),
        (
            PLACES[7].2,
            "preToolUse postToolUse postToolUseFailure sessionStart beforeSubmitPrompt stop",
            "/failClosed",
            json!(true),
        ),
    ] {
        let hooks = scratch.read_json(file)["hooks"].as_object().unwrap().clone();
        assert!(hooks.keys().eq(events.split(' ')), "{file}");
        assert_eq!(hooks.values().next().unwrap()[0].pointer(field), Some(&value), "{file}");
    }
}

#[test]
fn comments_and_layout_are_kept_and_come_back_byte_for_byte() {
    let theirs = "// Mine\n{\n\t\"theme\": \"a//b\", /* dark */\n\t\"big\": 1.50e3,\n\t\"hooks\": {\n\t\t// Lint\n\t\t\"AfterTool\": [\n\t\t\t{\"hooks\": [{\"command\": \"./lint\"}]} // é\n\t\t]\n\t}\n}\n";
    for original in
        [theirs.to_owned(), format!("\u{feff}{}", theirs.replace('\n', "\r\n")), "// Soon\n".into(), "{}".into()]
    {
        let scratch = scratch();
        scratch.write(GEMINI, &original);
        scratch.interlock("install --agent gemini").succeeded();
        let installed = scratch.read(GEMINI);
        let kept = [
            "// Mine",
            "\t\"theme\": \"a//b\", /* dark */",
            "1.50e3",
            "// Lint",
            "{\"command\": \"./lint\"}]}",
            "// é",
            "// Soon",
        ];
        assert_contains(&installed, &kept.into_iter().filter(|part| original.contains(part)).collect::<Vec<_>>());
        assert_eq!(
            installed.matches('\r').count(),
            if original.contains('\r') { installed.matches('\n').count() } else { 0 }
        );
        assert_eq!(scratch.shell("git status --porcelain -uall"), format!("?? {GEMINI}\n"));
        scratch.with("GEMINI_CLI_TRUST_WORKSPACE", "true").interlock("doctor").succeeded();
        scratch.interlock("uninstall --agent gemini").succeeded();
        assert_eq!((scratch.read(GEMINI), scratch.files(".gemini").len()), (original, 1));
    }

    let scratch = scratch();
    scratch.write(GEMINI, theirs);
    scratch.interlock("install --agent gemini").succeeded();
    scratch.write(GEMINI, &scratch.read(GEMINI).replace("dark", "light"));
    assert_contains(&scratch.interlock("uninstall --agent gemini").stdout, &["left", "interlock-backup"]);
    assert_eq!(scratch.read(GEMINI), theirs.replace("dark", "light"));
}

#[test]
fn other_peoples_codex_hooks_keep_their_positions() {
    let scratch = scratch();
    let group = |command: &str| json!({ "hooks": [{ "type": "command", "command": command }] });
    scratch.write(CODEX, &json!({ "hooks": { "Stop": [group("./first")] } }).to_string());
    scratch.interlock("install --agent codex").succeeded();
    let mut file = scratch.read_json(CODEX);
    file["hooks"]["Stop"].as_array_mut().unwrap().push(group("./third"));
    file["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap().push(group("./beside")["hooks"][0].clone());
    scratch.write(CODEX, &file.to_string().replace("IFS=:", "older"));
    scratch.interlock("install --agent codex").succeeded();
    assert_eq!(scratch.read_json(CODEX), file);

    assert_contains(&scratch.interlock("uninstall --agent codex").stdout, &["PreToolUse hook", "trust it again"]);
    let left = scratch.read_json(CODEX)["hooks"].clone();
    assert_eq!(left["Stop"], json!([group("./first"), { "hooks": [] }, group("./third")]));
    assert_eq!((&left["PreToolUse"][0]["hooks"], left.as_object().unwrap().len()), (&group("./beside")["hooks"], 2));
    assert!(!scratch.home.join(".codex").exists(), "no trust is written");
}

#[test]
fn a_hook_that_was_added_since_keeps_the_files_version() {
    let (scratch, file) = (scratch(), PLACES[7].2);
    scratch.interlock("install --agent cursor").succeeded();
    let mut hooks = scratch.read_json(file);
    hooks["hooks"]["stop"].as_array_mut().unwrap().push(json!({ "command": "./mine" }));
    scratch.write(file, &hooks.to_string());
    scratch.interlock("uninstall --agent cursor").succeeded();
    assert_eq!(scratch.read_json(file), json!({ "version": 1, "hooks": { "stop": [{ "command": "./mine" }] } }));
}

#[test]
fn a_variable_moves_the_users_folder_and_a_named_folder_stays() {
    for (agent, variable, file) in [
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("copilot", "COPILOT_HOME", "hooks/interlock.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/interlock.ts"),
        ("pi", "PI_CODING_AGENT_DIR", "extensions/interlock.ts"),
    ] {
        let scratch = scratch();
        let folder = scratch.home.join("else where");
        let scratch = scratch.with(variable, &folder);
        scratch.interlock(&format!("install --user --agent {agent}")).succeeded();
        assert_eq!(scratch.files(&folder), [folder.join(file)]);
        scratch.interlock(&format!("uninstall --user --agent {agent}")).succeeded();
        assert_eq!(std::fs::read_dir(folder).unwrap().count(), 0);
    }
}

#[test]
fn what_cannot_be_done_is_named_and_nothing_changes() {
    for (arguments, file, text, cause) in [
        ("codex --local", CODEX, "{}", "Codex has no settings for you in this project alone"),
        ("codex", CODEX, "{\n// Codex reads no comment\n}", "line 2 column 1"),
        ("gemini", GEMINI, "/* é */ {\n\"a\": 1,\n}", "line 3 column 1"),
        ("gemini", GEMINI, r#"{"hooks": {"AfterAgent": {}}}"#, "`hooks.AfterAgent` is not a list"),
        ("pi", PI, "export default () => {};", "isn't Interlock's"),
    ] {
        let scratch = scratch();
        scratch.write(file, text);
        let before = contents(&scratch);
        assert_contains(&scratch.interlock(&format!("install --agent {arguments}")).error(), &[cause, "help: "]);
        scratch.interlock(&format!("uninstall --agent {arguments}"));
        assert!(contents(&scratch) == before, "{cause}");
    }
}

#[test]
fn edits_to_a_shim_are_kept_beside_it() {
    let scratch = scratch();
    scratch.interlock("install --agent pi").succeeded();
    let written = scratch.read(PI);
    scratch.write(PI, &written.replace('\n', "\r\n"));
    assert_eq!(scratch.interlock("install --agent pi --json").json()["written"], json!([]));

    let edited = written.replace("10_000", "20_000");
    scratch.write(PI, &edited);
    assert_contains(&scratch.interlock("install --agent pi").stdout, &["had been edited"]);
    assert_eq!(scratch.read(PI), written);
    scratch.interlock("uninstall --agent pi").succeeded();
    assert_eq!(scratch.files(".pi").iter().map(|file| scratch.read(file)).collect::<Vec<_>>(), [edited]);
}

#[test]
fn an_earlier_versions_shim_is_upgraded_with_no_backup() {
    let scratch = scratch();
    let older = "// An earlier text";
    scratch.write(PI, &format!("{older}\n// interlock {}\n", model::Fingerprint::of([older])));
    assert_contains(&scratch.interlock("doctor").stdout, &["another version of Interlock wrote"]);
    scratch.interlock("install --agent pi").succeeded();
    assert_contains(&scratch.read(PI), &[r#"const BINARIES: string = "";"#]);
    assert_eq!(scratch.files(".pi").len(), 1);
}

#[test]
fn all_means_the_agents_that_are_found_and_one_failure_stops_no_other() {
    let scratch = without_agents();
    let agents = |said: Finished| -> Vec<Value> {
        said.json()["agents"].as_array().unwrap().iter().map(|it| it["agent"].clone()).collect()
    };
    assert_contains(&scratch.interlock("install --agent all").error(), &["no agent was found"]);
    for file in ["../.claude/history.jsonl", "../.codex/config.toml", "../../bin/gemini"] {
        scratch.write(file, "");
    }
    scratch.write(CODEX, "{");
    let said = scratch.interlock("install --agent all --json");
    assert_eq!((said.code, said.json()["agents"][1]["error"].is_object()), (Some(1), true));
    assert_eq!(agents(said), ["claude", "codex", "gemini"]);

    scratch.interlock("install --agent pi").succeeded();
    assert_eq!(agents(scratch.interlock("uninstall --agent all --json").succeeded()), ["claude", "gemini", "pi"]);
    assert_eq!(scratch.shell("git status --porcelain -uall"), format!("?? {CODEX}\n"));
}
