use crate::{assert_contains, scratch};
use scratch::Scratch;
use serde_json::json;

const PHASE: &str = ".interlock/phases/01-login";
const ARTIFACTS: [(&str, &str); 9] = [
    ("research", "research.md"),
    ("discuss", "context.md"),
    ("plan", "plan.md"),
    ("plan-review", "plan-review.md"),
    ("execute", "execute/summary.md"),
    ("execute", "execute/waves/03.md"),
    ("verify", "verify.json"),
    ("review", "audits/code-review.md"),
    ("learn", "learn.md"),
];

fn planning() -> Scratch {
    let scratch = scratch();
    scratch.start_workflow("triage plan");
    scratch
}

#[test]
fn each_step_writes_its_own_artifacts_and_only_some_write_code() {
    let scratch = scratch();
    assert!(scratch.write_tool(".interlock/anything").is_silent(), "there is no gate without a state");
    scratch.start_workflow("");
    for step in "idle triage research discuss plan plan-review execute checks verify review learn".split(' ') {
        scratch.advance(if step == "idle" { "" } else { step });
        let artifacts = ARTIFACTS.map(|(owner, path)| (format!("{PHASE}/{path}"), owner == step));
        let others = [
            ("src/main.rs".into(), ["idle", "execute", "checks"].contains(&step)),
            (".interlock/state.json".into(), false),
        ];
        for (path, is_allowed) in artifacts.into_iter().chain(others) {
            let write = scratch.call("Write", json!({ "file_path": scratch.path(&path), "content": Scratch::PASSING }));
            let verdicts = [
                scratch.send(&write).verdict(),
                scratch.bash(&format!("echo '{}' > {path}", Scratch::PASSING)).verdict(),
            ];
            assert_eq!(verdicts, [if is_allowed { "pass" } else { "deny" }; 2], "{path} in {step}");
        }
    }
}

#[test]
fn every_write_that_the_shell_reading_sees_is_gated() {
    let scratch = planning();
    scratch.write("../fix.patch", "--- a/src/main.rs\n+++ b/src/main.rs\n");
    scratch.shell("ln -s project/src ../shortcut");
    for command in [
        "date | tee -a src/log.rs",
        "sed -i.bak s/a/b/ src/main.rs",
        "perl -pi -e s/a/b/ src/*.rs",
        "cp /tmp/new.rs src/",
        "mv src/main.rs /tmp/",
        "rm src/main.rs",
        "touch README.md",
        "echo src/new.rs >> .git/info/exclude",
        "mkdir lib",
        "patch -p1 < ../fix.patch",
        "git apply ../fix.patch",
        "git checkout main -- src",
        "find src -name '*.rs' -delete",
        "python3 -c \"open('src/main.rs', 'w').write('')\"",
        "node -e \"require('fs').writeFileSync('src/a.js', '')\"",
        "cd /tmp && echo x > ~/project/src/main.rs",
        "echo x > docs/plans/../../src/main.rs",
        "echo x > ../shortcut/main.rs",
        "ln -s $PWD/src /tmp/way && echo x > /tmp/way/main.rs",
        "ln src/main.rs ../twin; echo x > ../twin",
        "echo x > .interlock/phases/02-billing/plan.md",
        "echo x > .interlock/phases/01-login/PLAN.md",
        "rm -r .interlock",
        "git stash --all",
        "cp -r /tmp/files/. .",
    ] {
        assert_contains(&scratch.bash(command).reason(), &["cannot write", "step `plan`"]);
    }
}

#[test]
fn a_write_after_a_move_of_the_same_command_needs_the_new_steps_consent_too() {
    let (advance, write) = ("interlock state advance", "echo x >> src/main.rs");
    let start = "interlock workflow start Login --flow";
    for (steps, command, refusing_step) in [
        ("triage plan plan-review execute checks", format!("{advance} && {write}"), Some("verify")),
        ("triage plan plan-review execute checks", format!("while :; do {write}; {advance}; done"), Some("verify")),
        ("triage plan plan-review execute checks", format!("{write} && {advance}"), None),
        ("triage plan plan-review execute checks", format!("{advance} > target/log; date > ../log"), None),
        ("triage plan plan-review execute", format!("{advance} && {write}"), None),
        ("triage plan plan-review execute", format!("{advance} --to-step plan; {write}"), Some("plan")),
        ("triage plan", format!("{advance}; echo x >> {PHASE}/plan.md"), Some("plan-review")),
        ("", format!("{start} tdd && {write}"), Some("red")),
        ("", format!("{start} tdd && echo x > tests/login.py"), None),
        ("", format!("{start} quick && {write}"), None),
    ] {
        let scratch = scratch();
        if !steps.is_empty() {
            scratch.start_workflow(steps);
        }
        let reply = scratch.bash(&command);
        match refusing_step {
            Some(step) => assert_contains(&reply.reason(), &[&format!("step `{step}`"), "may enter first"]),
            None => assert!(reply.is_silent(), "{command}: {}", reply.reason()),
        }
    }
}

#[test]
fn some_paths_are_never_gated() {
    let scratch = planning();
    scratch.shell(
        "echo a > clash; git add clash; git commit -qm A; git switch -qc other HEAD~1; echo b > clash; git add clash; \
         git commit -qm B; git merge main || true",
    );
    for command in [
        "cargo test 2>&1 > /dev/null | grep -c ok",
        "echo x > ../notes.txt",
        "echo x > target/debug/log",
        "mkdir target",
        "echo fixed > clash",
        "mkdir -p .interlock/phases/01-login/audits docs/plans src",
        "touch docs/adr/0001.md specs/login/api.md .interlock/maps/a.md",
        "rm .git/index.lock",
        "git commit -am Plan",
    ] {
        assert!(scratch.bash(command).is_silent(), "{command}");
    }
    assert_eq!(scratch.write_tool(".interlock/policy.toml").verdict(), "hold");

    scratch.write("../.config/interlock/policy.toml", "[workflow]\nalways_writable = [\"notes/**\"]");
    assert_eq!(
        [scratch.write_tool("notes/a.md").verdict(), scratch.write_tool("specs/a.md").verdict()],
        ["pass", "deny"]
    );
}

/// Really runs the first `interlock` command that a message names.
fn follow_remedy(scratch: &Scratch, message: &str) {
    scratch.shell(message.split('`').find(|text| text.contains("interlock ")).unwrap());
}

#[test]
fn a_refusal_names_what_may_be_written_and_a_command_that_works() {
    let scratch = planning();
    let reason = scratch.write_tool("src/main.rs").reason();
    assert_contains(&reason, &["cannot write `src/main.rs` during step `plan`", &format!("{PHASE}/plan.md")]);
    scratch.supply_evidence();
    follow_remedy(&scratch, &reason);
    assert_contains(
        &scratch.session_start("compact").to_agent(),
        &["step `plan-review`", "01-login", "plan-review.md"],
    );
}

#[test]
fn a_corrupt_state_denies_project_writes_until_the_named_cure() {
    let scratch = planning();
    scratch.write(".interlock/state.json", "{\"pipelineStep\": \"exec");
    assert!(scratch.bash("cat src/main.rs > ../copy").is_silent());
    let reason = scratch.write_tool("src/main.rs").reason();
    assert_contains(&reason, &["corrupt"]);
    assert_eq!(scratch.bash("interlock workflow reset --confirm").verdict(), "hold");
    follow_remedy(&scratch, &reason);
    assert!(scratch.write_tool("src/main.rs").is_silent());
}

#[test]
fn a_session_keeps_its_gate_in_a_worktree_and_a_teammates_clone_has_none() {
    let scratch = planning();
    scratch.shell("git add -A; git commit -q --allow-empty -m Workflow; git worktree add -q .claude/worktrees/a; git worktree add -q ../b; git clone -q . ../clone");
    assert!(scratch.in_folder("../clone").bash("touch src/a.rs").is_silent());
    assert!(
        scratch.in_folder("../b").bash("touch src/a.rs").is_silent(),
        "a session that started there has its own state"
    );
    let from_project = scratch.with("CLAUDE_PROJECT_DIR", &scratch.project);
    for (session, step) in
        [(scratch.in_folder(".claude/worktrees/a"), "plan"), (from_project.in_folder("../b"), "plan-review")]
    {
        let artifact = format!("{}/{PHASE}/{step}.md", session.folder.display());
        assert!(session.write_tool(&artifact).is_silent());
        assert_contains(&session.bash("touch src/a.rs").reason(), &[&artifact]);
        session.write(&artifact, "Written in the worktree");
        follow_remedy(&session, &session.bash("touch src/a.rs").reason());
    }
    assert_eq!(scratch.interlock("state read --json").json()["pipelineStep"], "execute");
}

#[test]
fn the_state_is_not_lost_to_a_stash_or_a_glob() {
    let scratch = planning();
    scratch.shell("touch a; git stash -qu; touch b; git stash -qu");
    scratch.advance("plan-review execute");
    assert_eq!([scratch.bash("rm -rf .inter*").verdict(), scratch.bash("rm -rf *.log").verdict()], ["deny", "pass"]);
    assert_contains(&scratch.in_folder("..").interlock("workflow init").error(), &["not a project"]);
}

#[test]
fn git_is_started_only_when_the_gate_is_about_to_refuse() {
    let scratch = planning();
    scratch.write("../spy/git", "#!/bin/sh\necho started >> ~/log; exit 1");
    scratch.shell("chmod +x ../spy/git");
    let spied = scratch.with("PATH", scratch.home.join("spy"));
    assert!(spied.write_tool(&format!("{PHASE}/plan.md")).is_silent() && spied.bash("date > docs/plans/a").is_silent());
    scratch.advance("plan-review execute");
    assert!(spied.write_tool("src/a.rs").is_silent() && !scratch.path("../log").exists());
    scratch.advance("checks verify");
    assert!(spied.write_tool("src/a.rs").verdict() == "deny" && scratch.path("../log").exists());
}

#[test]
fn a_second_workflow_cannot_lift_the_gate_and_a_broken_shared_file_can_be_mended() {
    let scratch = scratch();
    scratch.write(".interlock/.gitignore", "*.tmp");
    scratch.start_workflow("triage plan");
    assert!(!scratch.shell("git status --porcelain -uall").contains("state.json"));
    scratch.shell("git worktree add -q ../b; git init -q vendor/lib; git init -q ../unrelated");
    for (folder, verdict) in [("../b", "hold"), ("vendor/lib", "hold"), ("src", "pass"), ("../unrelated", "pass")] {
        let session = scratch.with("CLAUDE_PROJECT_DIR", &scratch.project).in_folder(folder);
        assert_eq!(session.bash("interlock workflow init").verdict(), verdict, "{folder}");
    }
    for (text, verdict) in [("{}", "deny"), ("<<<<<<< HEAD", "pass")] {
        scratch.write(".interlock/config.json", text);
        assert_eq!(scratch.write_tool(".interlock/config.json").verdict(), verdict);
    }
}
