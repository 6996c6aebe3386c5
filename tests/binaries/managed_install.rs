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
    for flags in ["--print", "--user --print", "--managed --user", "--managed --full", "--managed --agent codex"] {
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
