//! What format 1 stored must open whole in every later version. The samples in `tests/formats/1` are never rewritten.

use crate::{assert_contains, pending_list, request_files, scratch};
use scratch::Scratch;
use serde_json::json;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The samples were made in this second, in `/home/dev/project`, at this commit.
const MOMENT: &str = "1798268455";
const COMMIT: &str = "acf1dcba1c0b42184df68923861aa5683e294dcd";

/// A machine that holds the samples as if they were its own, and new. Returns its folder of handoffs too.
fn thawed() -> (Scratch, String) {
    let scratch = scratch();
    scratch.start_workflow("triage");
    scratch.bash("npm publish").request();
    std::fs::remove_file(pending_list(&scratch)).unwrap();
    let request = request_files(&scratch).remove(0);
    std::fs::remove_file(&request).unwrap();
    let (repository, baseline) = (request.ancestors().nth(2).unwrap(), scratch.files(".interlock/baselines").remove(0));
    let (state, text) = (scratch.home.join(".local/state/interlock"), |path: &Path| path.to_str().unwrap().to_owned());
    let temp = text(&scratch.root.join(format!("tmp/interlock-{}", scratch.shell("id -u").trim())));
    let (now, head) = (scratch.shell("date +%s"), scratch.shell("git rev-parse HEAD"));
    let places = [
        ("state/repositories/REPOSITORY", text(repository)),
        ("state", text(&state)),
        ("project/baselines/CHECKOUT.json", text(&baseline)),
        ("project", ".interlock".into()),
        ("claude", ".claude".into()),
        ("temp", temp.clone()),
    ];
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1");
    for sample in scratch.files(&samples) {
        let name = text(sample.strip_prefix(&samples).unwrap());
        let place = places.iter().find_map(|(old, new)| Some(format!("{new}{}", name.strip_prefix(old)?))).unwrap();
        if name.ends_with(".tar") {
            move_archive(&sample, &place, &scratch);
            continue;
        }
        let moved = scratch.read(&sample).replace("/home/dev", &text(&scratch.home)).replace(COMMIT, head.trim());
        let renewed = moved.replace(&format!(": {MOMENT}"), &format!(": {}", now.trim()));
        scratch.write(place, &renewed.replace("/home/tmp/interlock-0", &temp));
    }
    (scratch, temp)
}

fn move_archive(sample: &Path, place: &str, scratch: &Scratch) {
    scratch.write(place, "");
    let mut copy = tar::Builder::new(std::fs::File::create(place).unwrap());
    for entry in tar::Archive::new(std::fs::File::open(sample).unwrap()).entries().unwrap().map(Result::unwrap) {
        let path = entry.path().unwrap().to_str().unwrap().replace("/home/dev", scratch.home.to_str().unwrap());
        copy.append_data(&mut entry.header().clone(), path, entry).unwrap();
    }
}

#[track_caller]
fn shows(scratch: &Scratch, arguments: &str, parts: &[&str]) {
    assert_contains(&scratch.interlock(arguments).succeeded().stdout, parts);
}

#[test]
fn the_state_folder_opens() {
    let (scratch, _) = thawed();
    let mut statuses: Vec<String> = Vec::new();
    for file in request_files(&scratch) {
        let id = scratch.read_json(file)["nonce"].as_str().unwrap().to_owned();
        statuses
            .push(scratch.interlock(&format!("approvals show {id} --json")).succeeded().json()["status"].to_string());
    }
    statuses.sort();
    assert_eq!(statuses.concat(), r#""granted""pending""rejected""spent""spent""standing""#);
    assert_contains(
        &scratch.in_session("later").session_start("startup").to_agent(),
        &["1 request", "terraform destroy"],
    );
    assert_eq!(scratch.bash("kubectl apply -f app.yaml").verdict(), "allow");
    assert!(scratch.bash("helm uninstall api").is_silent(), "the policy is still trusted");
    shows(&scratch, "log", &["terraform destroy", "approve", "reject", "allow"]);
    shows(&scratch, "log --summary --rule files", &["1 undone", "files.delete-elsewhere"]);
    shows(&scratch, "session show session-one", &["Fix the login form", "Add a test"]);
    shows(&scratch, "mode status --session explorer", &["explore"]);
    shows(&scratch, "memory audit finish --session explorer", &["page-2"]);
    assert_contains(&scratch.send(&scratch.call("Agent", json!({}))).reason(), &["max_concurrent_children"]);
    let read = scratch.call("Read", json!({ "file_path": scratch.path("src/main.rs") }));
    let cache = scratch.home.join(".local/state/interlock/reads/session-one.json");
    let stored = scratch.read_json(&cache)["reads"][0].clone();
    scratch.send_changed(&read, json!({ "hook_event_name": "PostToolUse" }));
    assert!(scratch.read_json(&cache)["reads"].as_array().unwrap().contains(&stored));
}

#[test]
fn a_request_that_names_no_client_is_claude_codes_and_can_be_resumed() {
    let (scratch, _) = thawed();
    let approved = scratch.in_folder(&scratch.home).interlock_in_terminal("approve", "y").succeeded();
    assert_contains(&approved.stderr, &["terraform destroy", "of Claude Code"]);
    assert_contains(&approved.stdout, &[&format!("cd {} && claude --resume session-one", scratch.project.display())]);
}

#[test]
fn a_snapshot_keeps_its_id_and_its_fields_and_restores_whole() {
    for arguments in ["undo --last --json", "undo S-0cf06160 --json"] {
        let (scratch, _) = thawed();
        let listed = scratch.interlock("undo --json").succeeded().json()["snapshots"][0].clone();
        let fields = json!({
            "id": "S-0cf06160", "command": "git reset --hard", "cwd": scratch.project, "files": 1, "bytes": 24, "leftOut": 0,
        });
        fields.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(&listed[name], value, "{name}"));
        assert!(listed["createdAt"].is_string());
        let restore = scratch.interlock(arguments).succeeded().json();
        assert_eq!((&restore["restored"], &restore["saved"]["files"]), (&listed, &json!(1)));
        assert_eq!(scratch.read("src/main.rs"), "fn main() { unsaved() }\n");
        assert_eq!(scratch.path("src/main.rs").metadata().unwrap().mode() & 0o7777, 0o644);
    }
}

/// Stores a snapshot of files in the project as format 1 did. Returns its archive.
pub(crate) fn write_tar_snapshot(scratch: &Scratch, files: &[(&str, &str)]) -> PathBuf {
    const DIGITS: &str = "0cf06160825fe5ceae1e1ef361b74f06";
    scratch.bash("npm publish").request();
    let archive = request_files(scratch)[0].ancestors().nth(2).unwrap().join(format!("snapshots/{DIGITS}.tar"));
    let created = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() * 1000;
    let record = json!({ "version": 1, "digits": DIGITS, "created": created, "command": "git clean -f", "folder": scratch.project });
    scratch.write(archive.with_extension("json"), &record.to_string());
    let mut builder = tar::Builder::new(std::fs::File::create(&archive).unwrap());
    for (name, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_mode(0o644);
        header.set_size(text.len() as u64);
        builder.append_data(&mut header, format!("present{}", scratch.path(name).display()), text.as_bytes()).unwrap();
    }
    builder.finish().unwrap();
    archive
}

#[test]
fn a_truncated_archive_is_named_and_the_rest_comes_back() {
    // Between two files, in the second's header, and in its contents.
    for length in [1024, 1100, 1538] {
        let scratch = scratch();
        let archive = write_tar_snapshot(&scratch, &[("a.md", "alpha"), ("b.md", "beta")]);
        std::fs::File::options().write(true).open(&archive).unwrap().set_len(length).unwrap();
        let restore = scratch.interlock("undo --last");
        assert_eq!(restore.code, Some(1), "{length}: {restore:?}");
        assert_contains(&restore.error(), &[archive.to_str().unwrap()]);
        assert_eq!((scratch.read("a.md").as_str(), scratch.path("b.md").exists()), ("alpha", false));
    }
}

#[test]
fn the_workflow_opens() {
    let (scratch, _) = thawed();
    shows(&scratch, "roadmap read", &["Login", "Billing"]);
    shows(&scratch, "todo list --json", &["Retry uploads", "Twice"]);
    shows(&scratch, "preferences read", &["trunk"]);
    shows(&scratch, "memory audit start --apply --resume", &["page-2"]);
    assert_contains(&scratch.prompt("#terse").to_agent(), &["One line."]);

    std::fs::remove_dir_all(scratch.path(".claude")).unwrap();
    let logs = [".interlock/ledger.jsonl", ".interlock/phases/01-login/confidence.jsonl"];
    let before = logs.map(|log| scratch.read(log));
    scratch.interlock("confidence log --score 1 --stage verify --rationale Sure").succeeded();
    scratch.write("src/late.rs", "");
    assert_contains(&scratch.stop().to_user(), &["src/late.rs"]);
    std::fs::remove_file(scratch.path("src/late.rs")).unwrap();
    scratch.write(".interlock/state.json", &scratch.read(".interlock/state.json").replace("\"verify\"", "\"checks\""));
    scratch.interlock("state advance --to-step verify").succeeded();
    assert!(logs.iter().zip(before).all(|(log, before)| scratch.read(log).starts_with(&before)));
}

#[test]
fn the_numbers_that_were_given_out_open() {
    let (scratch, _) = thawed();
    assert_eq!(scratch.interlock("node create --map search --title Again").succeeded().stdout, "003\n");
    scratch.interlock("plan new plan --title Again").succeeded();
    assert_eq!(scratch.read_json(".interlock/ids.json")["highest"]["2026-12-26-plan"], 2);
    shows(&scratch, "todo add --title Tidy", &["tidy-2"]);
}

#[test]
fn handoffs_the_anchor_and_the_manifest_open() {
    let (scratch, temp) = thawed();
    let ack = scratch.files(&temp).into_iter().find(|file| file.extension().unwrap() == "ack").unwrap();
    let handoff = ack.with_extension("").display().to_string();
    scratch.shell(&format!("touch -t 202001010000 {handoff}"));
    shows(&scratch, &format!("handoff watch --timeout 0 --file {handoff}"), &["declined", "Not mine"]);
    assert_contains(&scratch.in_session("receiver").bash("ls").reason(), &["handoff-billing"]);
    assert_contains(&scratch.session_start("compact").to_agent(), &["Keep the retry test."]);
    scratch.write(".claude/settings.json", r#"{"permissions": {"allow": ["Bash(interlock doctor:*)"]}}"#);
    scratch.interlock("uninstall").succeeded();
    assert!(!scratch.path(".claude/settings.json").exists());
}

#[test]
fn a_manifest_says_how_much_an_upgrade_installs() {
    let (scratch, _) = thawed();
    scratch.interlock("install --local").succeeded();
    assert_eq!(scratch.files(".claude/skills").len(), 3);
    scratch.interlock("install").succeeded();
    assert!(scratch.path(".claude/skills/workflow").exists());
}

#[test]
fn a_flow_its_failed_checks_and_a_sessions_own_worktree_open() {
    let scratch = scratch();
    let head = scratch.shell("git worktree add -q .claude/worktrees/a; git rev-parse HEAD");
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/flows");
    for (name, place) in [
        ("state.json", ".interlock/state.json"),
        ("checks.json", ".interlock/checks.json"),
        ("session.json", "../.local/state/interlock/sessions/session-one.json"),
    ] {
        let text = scratch.read(samples.join(name)).replace("/home/dev", scratch.home.to_str().unwrap());
        scratch.write(place, &text.replace(COMMIT, head.trim()));
    }
    shows(&scratch, "state read", &["flow:  tdd", "step:  red", "next:  green, refactor"]);
    let worktree = scratch.in_folder(".claude/worktrees/a");
    assert_eq!([&worktree.in_session("other"), &worktree].map(|it| it.bash("touch a.py").verdict()), ["deny", "pass"]);
    scratch.shell("echo .claude >> .git/info/exclude");
    shows(&scratch, "state advance", &["step:  green"]);
}

#[test]
fn where_a_session_started_and_the_gates_that_its_child_took_over_open() {
    let scratch = scratch();
    scratch.shell("git worktree add -q ../b");
    scratch.start_workflow("triage plan");
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/child-session");
    for (name, place) in [("parent.json", "sessions/parent.json"), ("restraints.json", "restraints/child.json")] {
        let text = scratch.read(samples.join(name)).replace("/home/dev", scratch.home.to_str().unwrap());
        scratch.write(format!("../.local/state/interlock/{place}"), &text);
    }
    let worktree = scratch.in_folder("../b");
    worktree.in_session("new").with("INTERLOCK_PARENT_SESSION", "parent").session_start("startup").succeeded();
    let verdicts = ["child", "new", "other"].map(|id| worktree.in_session(id).bash("touch a.py").verdict());
    assert_eq!(verdicts, ["deny", "deny", "pass"]);
}

#[test]
fn an_artifact_that_was_written_again_and_the_changes_during_the_checks_open() {
    let scratch = scratch();
    let flow = "[[flows.notes.steps]]\nname = 'draft'\nartifact = 'outline.md'\nwrites = ['code']\nchecks = 'pass'\n\
        [[flows.notes.steps]]\nname = 'ship'\nback = ['draft']\n";
    scratch.write("../.config/interlock/policy.toml", flow);
    scratch.write(".interlock/phases/01-guide/outline.md", "outline\n");
    let head = scratch.shell("echo 11120 > coverage.txt; touch lock; echo late > src/main.rs; git rev-parse HEAD");
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/evidence");
    for name in ["state.json", "checks.json"] {
        let text = scratch.read(samples.join(name)).replace("/home/dev", scratch.home.to_str().unwrap());
        let text = text.replace("b3da89b20352428a11bf7ed07f3cee3a82b91193", head.trim());
        scratch.write(format!(".interlock/{name}"), &text);
    }
    assert_contains(&scratch.interlock("state advance").stderr, &["since the checks passed (src/main.rs)"]);
    let run = scratch.interlock_with("checks run", r#"[{"argv": ["sh", "-c", "echo again > coverage.txt"]}]"#);
    assert!(!run.succeeded().stdout.contains("ran again"), "the file is known as the checks' own");
    shows(&scratch, "state advance", &["step:  ship"]);
}
