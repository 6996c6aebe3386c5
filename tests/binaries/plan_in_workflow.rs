//! Planning picks the flow, and writes the workflow's own files.

use crate::plan_artifacts::{edit, new};
use crate::{assert_contains, scratch};
use scratch::Scratch;

const PHASE: &str = ".interlock/phases/01-login";

/// Puts a unit in place of each of the template's comments.
fn fill_in(scratch: &Scratch, path: &str) {
    let text = scratch.read(path).replace("status: pending", "status: complete");
    let lines = text.lines().map(|line| if line.starts_with("<!--") { "- Cookie" } else { line });
    scratch.write(path, &lines.collect::<Vec<_>>().join("\r\n"));
}

#[test]
fn the_size_of_a_task_picks_a_flow_that_the_agent_may_start() {
    for (allowed, complexity, risk, flow) in [
        ("'full', 'quick', 'tdd'", "TRIVIAL", "LOW", "quick"),
        ("'full', 'quick', 'tdd'", "LOW", "MEDIUM", "tdd"),
        ("'full', 'quick', 'tdd'", "MEDIUM", "LOW", "full"),
        ("'full', 'quick', 'tdd'", "TRIVIAL", "HIGH", "full"),
        ("'full', 'tdd'", "TRIVIAL", "LOW", "tdd"),
        ("'full', 'quick'", "LOW", "MEDIUM", "full"),
        ("'tdd', 'quick'", "HIGH", "CRITICAL", "tdd"),
    ] {
        let agent = scratch().as_agent();
        agent.write(".interlock/policy.toml", &format!("[workflow]\nflows = [{allowed}]"));
        let arguments = format!("plan tier --complexity {complexity} --risk {risk}");
        assert_contains(&agent.interlock(&arguments).stdout, &[&format!("\nflow:        {flow}\n")]);
        assert_eq!(agent.interlock(&format!("{arguments} --json")).json()["flow"], flow);
        agent.interlock(&format!("workflow start Task --flow {flow}")).succeeded();
    }
}

#[test]
fn research_and_plan_are_the_phases_own_files_and_no_template_opens_the_gate() {
    let scratch = scratch();
    scratch.start_workflow("triage research");
    let (research, path) = new(&scratch.in_folder("src"), "research --title Sessions --mode detailed --risk HIGH");
    assert_eq!(scratch.path(&path), scratch.path(format!("{PHASE}/research.md")));
    assert_contains(&scratch.read(&path), &["## Out of Scope", "## Local Patterns"]);
    assert_contains(&scratch.interlock("state advance --to-step plan").error(), &["research.md", "isn't finished"]);
    fill_in(&scratch, &path);
    assert_eq!(scratch.interlock(&format!("plan check {research}")).stdout.lines().count(), 1, "with no warning");
    scratch.interlock("state advance --to-step plan").succeeded();

    let (plan, path) = new(&scratch, "plan --title Sessions --complexity LOW");
    assert_eq!(scratch.path(&path), scratch.path(format!("{PHASE}/plan.md")));
    assert_contains(&scratch.read(&path), &[&research, "detailed", "tier: standard", "## Acceptance Criteria"]);
    assert_contains(&scratch.interlock("state advance").error(), &["plan.md", "isn't finished"]);
    fill_in(&scratch, &path);
    for (right, wrong, fault) in [
        ("tier: standard", "tier: fast", "risk floor"),
        ("## Acceptance", "## Other", "`Acceptance Criteria` is missing"),
    ] {
        edit(&scratch, &path, right, wrong);
        assert_contains(&scratch.interlock("state advance").error(), &[fault]);
        edit(&scratch, &path, wrong, right);
    }
    scratch.interlock("state advance").succeeded();
    scratch.advance("execute");

    assert_eq!(scratch.interlock(&format!("plan tasks {plan}")).stdout, "added  cookie  Cookie\n");
    let listed = scratch.interlock("plan list --json").json();
    assert_eq!([&listed["plans"][0]["id"], &listed["plans"][1]["phase"]], [&*plan, "01-login"]);
    assert!(!scratch.path("docs").exists());
}

#[test]
fn a_phases_plan_is_replaced_only_on_request_and_only_in_its_step() {
    let scratch = scratch();
    scratch.start_workflow("triage plan");
    scratch.write_artifact("plan.md", "By hand");
    assert_contains(&scratch.interlock("plan new plan --title Again").error(), &["already", "plan.md", "--reuse"]);
    scratch.write_artifact("plan.md", "");
    let (id, path) = new(&scratch, "plan --title First --complexity LOW");
    assert_eq!(new(&scratch, &format!("plan --title Second --reuse {id}")), (id.clone(), path.clone()));
    assert_contains(&scratch.read(format!(".interlock/replaced/{id}.1.md")), &["# First"]);
    fill_in(&scratch, &path);
    scratch.interlock("state advance").succeeded();
    assert_contains(&scratch.interlock(&format!("plan new plan --title Third --reuse {id}")).error(), &["own step"]);
    assert_contains(&scratch.read(&path), &["# Second", "## Acceptance Criteria"]);
}

#[test]
fn a_chain_that_began_in_docs_stays_there_and_is_told_of_the_workflows_file() {
    let scratch = scratch();
    scratch.start_workflow("triage research");
    let scope = scratch.interlock("plan new scope --title Other --json").succeeded();
    assert_contains(&scope.stderr, &["beside the workflow", "01-login/research.md"]);
    let (_, path) = new(&scratch, &format!("research --title Other --from {}", scope.json()["id"].as_str().unwrap()));
    assert_contains(&path, &["docs/plans/.research"]);
    scratch.interlock("workflow pause").succeeded();
    assert_contains(&new(&scratch, "research --title Hotfix").1, &["docs/plans/.research"]);
}

#[test]
fn the_gate_lets_the_steps_own_file_be_started_where_docs_are_gated() {
    let scratch = scratch();
    scratch.start_workflow("triage research");
    scratch.write(".interlock/policy.toml", "[workflow]\nalways_writable = []");
    let verdict = |words: &str| scratch.bash(&format!("interlock plan new {words} --title T")).verdict();
    let commands = ["research", "research --from 2026-07-03-001-scope", "plan"];
    assert_eq!(commands.map(verdict), ["pass", "deny", "deny"]);
}

#[test]
fn in_a_worktree_the_file_is_written_where_the_agent_can_edit_it() {
    let scratch = scratch();
    scratch.start_workflow("triage plan");
    scratch.shell("git worktree add -q .claude/worktrees/side");
    let side = scratch.in_folder(".claude/worktrees/side");
    let home = format!("--checkout {}", scratch.project.display());
    let (_, path) = new(&side, &format!("plan --title Sessions --complexity LOW {home}"));
    assert_eq!(scratch.path(&path), side.folder.join(PHASE).join("plan.md"));
    assert_contains(&side.interlock(&format!("state advance {home}")).error(), &["isn't finished"]);
    fill_in(&scratch, &path);
    side.interlock(&format!("state advance {home}")).succeeded();
}
