//! `install --managed`, and what `doctor` says of it and of the managed policy.

use crate::{assert_contains, scratch};
use scratch::Scratch;

#[test]
#[ignore = "needs unshare"]
fn the_drop_in_is_printed_written_and_removed() {
    let scratch = scratch().with_private_etc();
    let printed = scratch.interlock("install --managed --print").succeeded().json();
    let guard = &printed["hooks"]["PreToolUse"][0]["hooks"][0];
    assert_eq!(guard["command"].as_str(), scratch.binaries.join("pre-tool-use").to_str());
    assert!(!scratch.path(Scratch::DROP_IN).exists());
    for flags in [
        "--print",
        "--user --print",
        "--managed --user",
        "--managed --full",
        "--managed --agent pi",
        "--managed --print --agent all",
    ] {
        scratch.interlock(&format!("install {flags}")).error();
    }

    let as_user = "mkdir -m 555 /etc/claude-code; unshare --map-user=1000 interlock install --managed";
    let refused = scratch.run("sh", &["-ec", as_user], "").succeeded();
    assert_eq!(refused.json(), printed);
    assert_contains(&refused.stderr, &["nothing is installed", "as root"]);

    let modes =
        "rmdir /etc/claude-code; umask 077; interlock install --managed >&2; find /etc/claude-code -printf '%m '";
    assert_eq!(scratch.shell(modes), "755 755 644 ");
    assert_eq!(scratch.read_json(Scratch::DROP_IN), printed);
    assert_eq!(scratch.interlock("install --managed --json").succeeded().json()["written"], serde_json::json!([]));
    assert_eq!(scratch.shell("git status --porcelain"), "");

    assert_contains(&scratch.interlock("uninstall --managed").succeeded().stdout, &["removed  /etc/claude-code"]);
    assert_contains(&scratch.interlock("uninstall --managed").succeeded().stdout, &["isn't installed"]);
}

const OTHERS: [(&str, &str); 5] = [
    ("codex", "/etc/codex/hooks.json"),
    ("gemini", "/etc/gemini-cli/settings.json"),
    ("copilot", "/etc/github-copilot/policy.d/interlock.json"),
    ("opencode", "/etc/opencode/interlock.ts"),
    ("cursor", "/etc/cursor/hooks.json"),
];

#[test]
#[ignore = "needs unshare"]
fn another_agents_managed_file_is_printed_written_checked_guarded_and_removed() {
    for (agent, file) in OTHERS {
        let scratch = scratch().with_private_etc().with("GEMINI_CLI_TRUST_WORKSPACE", "true");
        let (flags, folder) = (format!("--managed --agent {agent}"), file.rsplit_once('/').unwrap().0);
        let printed = scratch.interlock(&format!("install {flags} --print")).succeeded().stdout;
        assert_eq!(scratch.bash(&format!("sudo rm -f {file}")).verdict(), "hold", "{agent}");

        scratch.shell(&format!("umask 077; interlock install {flags}"));
        assert_eq!(scratch.shell(&format!("stat -c %a {folder} {file}; cat {file}")), format!("755\n644\n{printed}"));
        let again = scratch.interlock(&format!("install {flags} --json")).succeeded().json();
        assert_eq!((again["scope"].as_str(), &again["written"]), (Some("managed"), &serde_json::json!([])));
        let held = format!("{file}: run as registered, it holds");
        assert_contains(&scratch.interlock("doctor").succeeded().stdout, &[&held]);
        for command in [format!("sudo rm -f {file}"), format!("sudo mv {folder} /tmp")] {
            assert_contains(&scratch.bash(&command).reason(), &["guard.managed"]);
        }

        scratch.interlock("uninstall --managed --agent all").succeeded();
        assert_eq!(scratch.shell(&format!("ls -A {folder}; ls -A ~/.local/share || :; git status --porcelain")), "");
        let as_user = format!("chmod 555 {folder}; unshare --map-user=1000 interlock install {flags}");
        assert_contains(&scratch.run("sh", &["-ec", &as_user], "").error(), &["as root"]);
    }
}

#[test]
#[ignore = "needs unshare"]
fn an_administrators_own_settings_are_kept() {
    for (agent, file, text) in [
        ("gemini", "gemini-cli/settings.json", "{\n  // Ours\n  \"hooks\": {\"BeforeTool\": [{\"hooks\": []}]}\n}\n"),
        ("opencode", "opencode/opencode.json", "\u{feff}{\r\n\t// Ours\r\n\t\"plugin\": [\"audit\"]\r\n}"),
        ("opencode", "opencode/opencode.json", "{ \"plugin\": [] } // Ours"),
        ("opencode", "opencode/opencode.json", "{ \"share\": \"disabled\" } // Ours"),
    ] {
        let (scratch, file) = (scratch().with_private_etc(), format!("../../etc/{file}"));
        scratch.write(&file, text);
        scratch.interlock(&format!("install --managed --agent claude,{agent}")).succeeded();
        assert_contains(&scratch.read(&file), &["// Ours", "interlock"]);
        scratch.interlock("uninstall --managed --agent all").succeeded();
        assert_eq!(scratch.read(&file), text);
        assert!(!scratch.path(Scratch::DROP_IN).exists());
    }
    let scratch = scratch().with_private_etc();
    scratch.write("../../etc/opencode/opencode.json", r#"{"plugin": "audit"}"#);
    assert_contains(&scratch.interlock("install --managed --agent opencode").error(), &["`plugin` is not a list"]);
    assert_eq!(scratch.files("../../etc/opencode").len(), 1);
}

#[test]
#[ignore = "needs unshare"]
fn doctor_finds_what_weakens_another_agents_managed_hooks() {
    for (agent, change, code, said) in [
        ("codex", "true", 0, "put `hooks = true` under `[features]`"),
        ("codex", "mkdir ~/.codex; echo features.hooks=false > ~/.codex/config.toml", 1, "`features.hooks = false`"),
        ("codex", "chmod 600 /etc/codex/hooks.json", 1, "the managed hooks can't load"),
        ("gemini", "export GEMINI_CLI_SYSTEM_SETTINGS_PATH=/none", 1, "`GEMINI_CLI_SYSTEM_SETTINGS_PATH`"),
        ("opencode", "rm /etc/opencode/opencode.json", 1, "only if `plugin` in /etc/opencode/opencode.json lists it"),
        ("cursor", "rm /etc/cursor/*; interlock install --user --agent cursor", 0, "--agent cursor --managed`"),
    ] {
        let scratch = scratch().with_private_etc();
        scratch.write(Scratch::MANAGED_POLICY, "");
        let script = format!("{{ interlock install --managed --agent {agent}; {change}; }} >&2; interlock doctor");
        let checkup = scratch.run("sh", &["-ec", &script], "");
        assert_contains(&checkup.stdout, &[said]);
        assert_eq!(checkup.code, Some(code), "{change}: {checkup:#?}");
    }
}

#[test]
#[ignore = "needs unshare"]
fn doctor_warns_of_another_agents_managed_programs_that_a_user_can_replace() {
    for (agent, _) in OTHERS {
        let scratch = scratch().with_private_etc().with("GEMINI_CLI_TRUST_WORKSPACE", "true");
        let copy = r#"P="/etc/our tools"; mkdir -m 777 "$P"; find "$(dirname "$(command -v interlock)")" -maxdepth 1 \
            -type f -perm -100 -exec sh -c 'ln "$0" "$1" || cp "$0" "$1"' {} "$P" ';'"#;
        scratch.shell(&format!(r#"{copy}; "$P/interlock" install --managed --agent {agent}"#));
        assert_contains(
            &scratch.interlock("doctor").stdout,
            &["can replace the managed hooks, through /etc/our tools"],
        );
    }
}

#[test]
#[ignore = "needs unshare"]
fn doctor_checks_the_policy_and_the_drop_in() {
    for (change, code, said) in [
        ("true", 0, "interlock.json: run as registered, it holds"),
        ("true", 0, "the managed policy, /etc/interlock/policy.toml, applies 1 setting"),
        ("rm $D; interlock install", 0, "the managed settings run none"),
        ("echo '{}' > $D; interlock install", 0, "registers no hook"),
        ("echo '{' > $D", 1, "cannot parse"),
        ("sed -i 's,/pre-tool-use,/gone/pre-tool-use,' $D; interlock install", 1, "which is missing"),
        ("echo '{\"disableAllHooks\": true}' > $D.json", 1, "`disableAllHooks`"),
        ("chmod 600 $D", 1, "the managed hooks can't load"),
        ("chmod 777 $(dirname $D)", 0, "can change the managed settings"),
        ("chmod 700 /etc/interlock", 1, "/etc/interlock is closed to other users"),
        ("chmod 666 /etc/interlock/policy.toml", 0, "can change the managed policy"),
        ("mkdir .interlock; echo 'secrets.mask = false' > .interlock/policy.toml", 0, "overrules"),
    ] {
        let scratch = scratch().with_private_etc();
        scratch.write(Scratch::MANAGED_POLICY, "secrets.mask = true");
        let drop_in = "/etc/claude-code/managed-settings.d/interlock.json";
        scratch.shell(&format!("chmod -R go+rX /etc/interlock; interlock install --managed; D={drop_in}; {change}"));
        let checkup = scratch.interlock("doctor");
        assert_contains(&checkup.stdout, &[said]);
        assert_eq!(checkup.code, Some(code), "{change}: {checkup:#?}");
    }
}

#[test]
#[ignore = "needs unshare"]
fn no_agent_changes_either_file() {
    let scratch = scratch().with_private_etc().with("TMPDIR", "/etc");
    scratch.write(Scratch::MANAGED_POLICY, "");
    scratch
        .write("../.config/interlock/policy.toml", "verdicts.'*' = 'pass'\n[[rule]]\npath = '/etc'\nverdict = 'pass'");
    scratch.shell("interlock install --managed; ln -s /etc/interlock link");
    for (command, verdict) in [
        ("echo | sudo tee -a /etc/interlock/policy.toml", "deny"),
        ("sudo sed -i s/deny/pass/ /etc/interlock/*.toml", "deny"),
        ("cd /etc && sudo rm -r interlock", "deny"),
        ("sudo cp policy.toml /etc/interlock/", "deny"),
        ("sudo ln -sf /dev/null /etc/interlock/policy.toml", "deny"),
        ("sudo chmod 0 /etc/interlock/policy.toml", "deny"),
        ("echo > link/policy.toml", "deny"),
        ("sudo mv /etc/claude-code /tmp", "deny"),
        ("sudo truncate -s 0 /etc/claude-code/managed-settings.d/interlock.json", "deny"),
        ("sudo interlock install --managed", "deny"),
        ("sudo interlock uninstall --managed", "deny"),
        ("cp /etc/interlock/policy.toml draft.toml", "pass"),
        ("sudo cp hosts /etc/", "pass"),
        ("interlock install --managed --print > drop-in.json", "pass"),
    ] {
        assert_eq!(scratch.bash(command).verdict(), verdict, "{command}");
    }
    assert_eq!(scratch.write_tool("/etc/interlock/policy.toml").verdict(), "deny");
}
