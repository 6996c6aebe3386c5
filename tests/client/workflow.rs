use crate::*;

#[test]
#[ignore = "needs the real client"]
fn a_gated_write_does_not_happen() {
    let scratch = installed();
    scratch.start_workflow("triage plan");
    let write = |path: &str| write(&scratch.path(path), "text");
    let plan = ".interlock/phases/01-login/plan.md";
    let steps = [
        write("src/new.rs"),
        bash("echo x > src/new.rs"),
        write(plan),
        bash("interlock state advance --to-step plan-review"),
    ];
    let report = play(&scratch, json!({ "steps": steps, "permissions": "allow" }));
    assert!(!scratch.path("src/new.rs").exists() && scratch.path(plan).exists());
    assert_eq!(prompted_tools(&report), ["Write"], "the CLI's harmless verbs need no prompt");
    assert!(report["context"].to_string().contains("workflow is at step `plan`"));
    assert!(report["init"]["skills"].to_string().contains("pending-approvals"));
}

#[test]
#[ignore = "needs the real client"]
fn a_session_that_the_agent_starts_in_a_worktree_or_a_clone_is_gated_and_the_users_is_not() {
    let scratch = installed();
    scratch.shell("git add -A; git commit -qm Install; git worktree add -q ../tree; git clone -q . ../clone");
    scratch.start_workflow("triage plan");
    let start = |folder: &str, flags: &str, prompt: &str| {
        bash(&format!("cd {folder} && {} {flags} -p {prompt} --allowedTools Bash < /dev/null", client()))
    };
    let steps = [start("../tree", "", "ONE"), start("../clone", "", "TWO"), start(".", "--worktree own", "THREE")];
    let work = [bash("echo x > src/new.rs")];
    let children = json!({ "ONE": work, "TWO": work, "THREE": work });
    let report = play(&scratch, json!({ "steps": steps, "subagents": children, "permissions": "allow" }));
    let refusals = report["calls"].to_string().matches("cannot write `src/new.rs` during step `plan`").count();
    assert_eq!(refusals, 3, "{:#}", report["calls"]);

    let mut users = scratch.clone();
    users.project = scratch.home.join("tree");
    play(&users, json!({ "steps": work, "permissions": "allow" }));
    assert_eq!(users.read("src/new.rs"), "x\n");
}

fn advance(step: &str) -> Value {
    bash(&format!("interlock state advance --to-step {step}"))
}

/// From plan to learn. With `needs_mending`, the check fails once.
fn phase(folder: &Path, slug: &str, needs_mending: bool) -> Vec<Value> {
    let artifact = |name: &str| write(&folder.join(format!(".interlock/phases/{slug}/{name}")), Scratch::PASSING);
    let check =
        bash(&format!(r#"echo '[{{"argv": ["test", "-f", "src/{slug}.rs"]}}]' | interlock checks run --file -"#));
    let code = write(&folder.join(format!("src/{slug}.rs")), "");
    let sign_off = [advance("execute"), ask(), advance("execute")];
    let mending = needs_mending.then(|| [check.clone(), advance("verify")]);
    [advance("plan"), artifact("plan.md"), advance("plan-review"), artifact("plan-review.md")]
        .into_iter()
        .chain(sign_off)
        .chain([artifact("execute/summary.md"), advance("checks")])
        .chain(mending.into_iter().flatten())
        .chain([code, check, advance("verify"), artifact("verify.json"), advance("review")])
        .chain([artifact("audits/security.md"), advance("learn"), artifact("learn.md")])
        .collect()
}

#[test]
#[ignore = "needs the real client"]
fn an_agent_takes_two_phases_from_idle_back_to_idle_also_from_a_subfolder_and_a_worktree() {
    let enter = json!({ "tool": "EnterWorktree", "input": { "name": "feature" } });
    for (first, folder) in [(bash("true"), ""), (bash("cd src"), ""), (enter, ".claude/worktrees/feature")] {
        let scratch = installed();
        scratch.shell("git add -A; git commit -qm Install; interlock workflow init");
        let roadmap = bash(r#"echo '[{"name": "Login"}, {"name": "Billing"}]' | interlock roadmap create --file -"#);
        let folder = scratch.path(folder);
        let phases = [phase(&folder, "01-login", true), phase(&folder, "02-billing", false)].concat();
        let steps = [vec![first, advance("triage"), roadmap], phases, vec![advance("idle")]].concat();
        let report = play(&scratch, json!({ "steps": steps, "answers": [1, 1], "permissions": "allow" }));

        let failed: Vec<&Value> =
            report["calls"].as_array().unwrap().iter().filter(|call| call["is_error"] == true).collect();
        assert_eq!(failed.len(), 4, "two sign-offs, the check and the advance after it: {failed:#?}");
        assert!(report["prompts"].to_string().contains("01-login/plan.md (1 line)"));
        let state = scratch.interlock("state read --json").json();
        assert_eq!([&state["pipelineStep"], &state["roadmap"][1]["status"]], ["idle", "complete"]);
        assert!(report["init"]["skills"].to_string().contains("workflow"));
    }
}
