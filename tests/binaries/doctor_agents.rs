//! `doctor` for the agents other than Claude Code. The trust and the switches are as the real clients obey them.

use crate::assert_contains;
use crate::install_agents::{PLACES, without_agents};
use scratch::Scratch;

/// What Codex 0.177.3 recorded for a project's hooks. If they change, every user has to trust the hooks again.
const CODEX_HASHES: [(&str, &str); 6] = [
    ("pre_tool_use", "6d5053d06579c4bdfefa81b0fa645a855cb8e0f32da0259eed3399838d11a200"),
    ("post_tool_use", "a56634ff7d3652acf4bf09febdb3265395d23ee1e873c20430267d1d48fb2182"),
    ("session_start", "b0e4dcbd0b481a24fa568daf1eba867a7c3ef6ebdb4df0173b3880c2d5be2660"),
    ("subagent_start", "070ce2fe755aba77e8af24e44fdeee1cdf2df0ded81e34f3319cfce15bb2d480"),
    ("user_prompt_submit", "20c5f32e7a170fd62a8eebc3f064acace6b6f2034cd56dfd8234b3ad1d99b82e"),
    ("stop", "3b1a5c94fff1f446aad569b9104c275cee6982af0fab0895cd7c21f9004aa272"),
];

/// As a person would, who answers each client's questions about the project.
fn trust_everywhere(scratch: &Scratch) {
    let project = scratch.project.display();
    let record = |(event, hash): (&str, &str)| {
        format!("[hooks.state.\"{project}/.codex/hooks.json:{event}:0:0\"]\ntrusted_hash = \"sha256:{hash}\"\n")
    };
    let records = CODEX_HASHES.map(record).concat();
    scratch.write("../.codex/config.toml", &format!("[projects.\"{project}\"]\ntrust_level = \"trusted\"\n{records}"));
    scratch.write("../.gemini/trustedFolders.json", &format!(r#"{{"{project}": "TRUST_FOLDER"}}"#));
    scratch.write("../.copilot/config.json", &format!("// Managed\n{{\"trustedFolders\": [\"{project}\"]}}"));
    scratch.write("../.pi/agent/trust.json", &format!(r#"{{"{project}": true}}"#));
}

#[track_caller]
fn diagnosis(scratch: &Scratch, arguments: &str, code: i32) -> String {
    let outcome = scratch.interlock(&format!("doctor {arguments}"));
    assert_eq!(outcome.code, Some(code), "{outcome:#?}");
    outcome.stdout
}

#[test]
fn each_scope_is_found_and_run_and_fails_until_it_is_trusted() {
    for (agent, flag, _) in PLACES {
        let scratch = without_agents();
        let cure = format!("cure: run `interlock install --agent {agent}`");
        assert_contains(&diagnosis(&scratch, &format!("--agent {agent}"), 1), &["isn't installed", &cure]);
        let said = scratch.interlock(&format!("install --agent {agent} {flag}")).succeeded().stdout;
        let is_free = matches!((agent, flag), ("opencode" | "cursor", _) | ("copilot" | "pi", "--user"));
        assert_eq!(said.contains("trust"), !is_free || (agent, flag) == ("cursor", ""), "{said}");
        assert_contains(&diagnosis(&scratch, "", (!is_free).into()), &["run as registered, it holds"]);

        trust_everywhere(&scratch);
        let before = scratch.files("..");
        // Trust in a project's hooks is none in the user's.
        diagnosis(&scratch, "", ((agent, flag) == ("codex", "--user")).into());
        assert_eq!(scratch.files(".."), before);
        let is_root_only = flag.is_empty() && ["gemini", "pi", "cursor"].contains(&agent);
        assert_eq!(
            scratch.in_folder("src").interlock("doctor").stdout.contains("subfolder isn't guarded"),
            is_root_only
        );
    }
}

#[test]
fn a_switch_or_a_fault_counts_only_where_the_client_obeys_it() {
    let write = |file: &str, text: &str| format!("echo '{text}' >> {file}");
    let edit = |file: &str, change: &str| format!("sed -i.old '{change}' {file}");
    let (codex, hooks, gemini) = ("../.codex/config.toml", ".codex/hooks.json", "../.gemini/trustedFolders.json");
    let (off, on) = ("[features]\nhooks = false", "[features]\nhooks = true");
    let disabled = r#"{"disableAllHooks": true}"#;
    let unlisted = r#"{"extensions": ["-~/.pi/agent/extensions/interlock.ts"]}"#;
    let fine = "0 problems";
    for (install, damage, said, code) in [
        ("codex", write(codex, off), "`features.hooks = false`", 1),
        ("codex", write(".codex/config.toml", "features.codex_hooks = false"), "codex_hooks", 1),
        ("codex", [write(codex, off), write(".codex/config.toml", on)].join("; "), fine, 0),
        ("codex", write(codex, "enabled = false"), "are disabled (Stop)", 0),
        ("codex", write(codex, "[oops"), "cannot parse", 1),
        ("codex", edit(codex, r#"s|project"]|"]|"#), "Codex doesn't trust", 1),
        ("codex", edit(hooks, r#"s/"PreToolUse": \[/&{"hooks": []},/"#), "haven't trusted (PreToolUse)", 1),
        ("codex", edit(hooks, "s/: 10/: 20/"), "have changed since", 1),
        ("codex", edit(hooks, "s/onFailure/other/"), "without `onFailure`", 1),
        ("codex", edit(hooks, r#"1s/{/{"notes": 1,/"#), "its key `notes`", 1),
        ("codex", edit(hooks, "1s/^/\u{feff}/"), "byte order mark", 1),
        (
            "gemini",
            write("../.gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#),
            "hooksConfig.enabled",
            1,
        ),
        (
            "gemini --user",
            write(".gemini/settings.json", r#"{"hooksConfig": {"disabled": ["interlock"]}}"#),
            ".disabled",
            1,
        ),
        ("gemini --user", write(".gemini/settings.json", r#"{"hooksConfig": {"disabled": ["lint"]}}"#), fine, 0),
        ("gemini", edit(gemini, r#"s|": "TRUST_FOLDER|/src": "TRUST_PARENT|"#), fine, 0),
        ("gemini", edit(gemini, r#"s|"TRUST_FOLDER"|"DO_NOT_TRUST", "/": "TRUST_FOLDER"|"#), "doesn't trust", 1),
        ("gemini", edit(".gemini/settings.json", "s/10000/10/"), "`timeout`", 1),
        ("gemini", edit(".gemini/settings.json", r#"s/"\*"/"replace"/"#), "matcher `replace`", 1),
        ("gemini", edit(".gemini/settings.json", "s/--agent gemini/--agent codex/"), "it let `git push", 1),
        ("copilot --user", write(".claude/settings.local.json", disabled), "`disableAllHooks`", 1),
        ("copilot --user", write(".claude/settings.json", disabled) + "; mv ../.copilot/config.json ..", fine, 0),
        ("copilot --user", write("../.copilot/settings.json", disabled), fine, 0),
        ("copilot", edit(".github/hooks/interlock.json", r#"1s/{/{"disableAllHooks": true,/"#), "`disableAllHooks`", 1),
        ("copilot", write(".github/hooks/interlock.json", "// No comments"), "cannot parse", 1),
        (
            "cursor --user",
            edit("../.cursor/hooks.json", "s/preToolUse/other/"),
            "no hook is registered (preToolUse)",
            1,
        ),
        ("pi", write(".pi/settings.json", r#"{"extensions": ["!*.ts"]}"#), "`extensions`", 1),
        ("pi", write(".pi/settings.json", r#"{"extensions": ["!*.ts", "+extensions/interlock.ts"]}"#), fine, 0),
        ("pi", write(".pi/extensions/index.ts", ""), "in place of the other files", 1),
        (
            "pi --user",
            write("../.pi/agent/settings.json", r#"{"extensions": ["-extensions/interlock.ts"]}"#),
            "`extensions`",
            1,
        ),
        ("pi --user", write(".pi/settings.json", unlisted), fine, 0),
        (
            "pi --user",
            write(".pi/settings.json", &unlisted.replace('[', r#"["~/.pi/agent/extensions", "#)),
            "`extensions`",
            1,
        ),
        ("opencode", write(".opencode/plugins/interlock.ts", "}"), "was edited", 1),
        ("opencode", "interlock install --agent opencode --user".into(), "duplicated", 0),
    ] {
        let scratch = without_agents();
        trust_everywhere(&scratch);
        for folder in [".claude", ".gemini", ".pi"] {
            std::fs::create_dir(scratch.path(folder)).unwrap();
        }
        scratch.shell(&format!("interlock install --agent {install}; {damage}"));
        assert_contains(&diagnosis(&scratch, "", code), &[said]);
    }
}

#[test]
fn variables_give_trust_and_switch_hooks_off() {
    for (install, name, value, code) in [
        ("gemini", "GEMINI_CLI_TRUST_WORKSPACE", "true", 0),
        ("copilot", "COPILOT_ALLOW_ALL", "true", 0),
        ("copilot", "COPILOT_ALLOW_ALL", "1", 1),
        ("opencode --user", "OPENCODE_PURE", "1", 1),
        ("opencode --user", "OPENCODE_DISABLE_PROJECT_CONFIG", "true", 0),
        ("opencode", "OPENCODE_DISABLE_PROJECT_CONFIG", "true", 1),
        ("opencode", "PATH", "/nowhere", 1),
    ] {
        let scratch = without_agents();
        scratch.interlock(&format!("install --agent {install}")).succeeded();
        diagnosis(&scratch.with(name, value), "", code);
    }
}

#[test]
fn in_a_linked_worktree_codex_goes_by_the_main_checkout() {
    let scratch = without_agents();
    trust_everywhere(&scratch);
    scratch.shell("git worktree add -q ../linked");
    let linked = scratch.in_folder("../linked");
    assert_contains(&linked.interlock("install --agent codex").stdout, &["in the main checkout too"]);
    diagnosis(&linked, "", 1);
    scratch.interlock("install --agent codex").succeeded();
    diagnosis(&linked, "", 0);
}

#[test]
fn a_teammates_agent_fails_nobody_who_lacks_it_and_all_finds_the_unguarded() {
    let scratch = without_agents();
    scratch.interlock("install --agent claude,codex").succeeded();
    assert_contains(&diagnosis(&scratch, "", 0), &["Codex isn't on this machine"]);
    diagnosis(&scratch, "--agent codex", 1);
    scratch.write("../../bin/codex", "");
    diagnosis(&scratch, "", 1);
    diagnosis(&scratch, "--agent claude", 0);

    trust_everywhere(&scratch);
    diagnosis(&scratch, "", 0);
    assert_contains(&diagnosis(&scratch, "--agent all", 1), &["isn't installed in Gemini CLI"]);
}
