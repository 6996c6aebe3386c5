//! Flows that a policy defines.

use crate::{assert_contains, scratch};
use scratch::Scratch;

const POLICY: &str = ".interlock/policy.toml";
const ADVANCE: &str = "interlock state advance";

fn drafting() -> Scratch {
    let scratch = scratch();
    scratch.write(POLICY, Scratch::DOCS_FLOW);
    scratch.interlock_in_terminal("trust", "y").succeeded();
    scratch.interlock("workflow start Guide --flow docs").succeeded();
    scratch
}

#[test]
fn a_teams_flow_gates_writes_needs_its_evidence_and_ends_in_idle() {
    let scratch = drafting();
    for (command, verdict) in [
        ("mkdir -p docs/new && echo x > docs/new/a.md", "pass"),
        ("echo x > .interlock/phases/01-guide/outline.md", "pass"),
        ("echo x > .interlock/phases/01-guide/plan.md", "deny"),
        ("echo x > src/main.rs", "deny"),
        ("rm -r docs/..", "deny"),
    ] {
        assert_eq!(scratch.bash(command).verdict(), verdict, "{command}");
    }
    assert_contains(
        &scratch.write_tool("README.md").reason(),
        &["01-guide/outline.md` and `docs/**`", "--to-step ship"],
    );
    assert_contains(&scratch.bash(ADVANCE).reason(), &["outline.md` is missing"]);
    scratch.write_artifact("outline.md", "# Installing");
    assert_contains(&scratch.dialog(ADVANCE), &["step `ship` of flow `docs`", "01-guide/outline.md", "Installing"]);
    scratch.approve(ADVANCE);
    scratch.write_artifact("outline.md", "# Something else");
    assert_eq!(scratch.bash(ADVANCE).verdict(), "hold");

    scratch.shell("interlock state advance; interlock state advance --to-step draft");
    assert_contains(&scratch.interlock("state advance").error(), &["hasn't been written since"]);
    scratch.write_artifact("outline.md", "# Again");
    scratch.interlock("state advance").succeeded();
    assert!(scratch.write_tool("src/main.rs").is_silent());
    assert_contains(&scratch.interlock("state advance").error(), &["checks haven't been run"]);
    scratch.run_checks("true");
    assert_eq!(scratch.interlock("state advance --json").json()["pipelineStep"], "idle");
}

#[test]
fn a_projects_flow_needs_trust_however_its_file_was_saved() {
    let scratch = scratch();
    let text = Scratch::DOCS_FLOW.replace("docs.steps", "Docs.Steps").replace("\"ship\"", "\"Ship\"");
    scratch.write(POLICY, &format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")));
    let listed = scratch.interlock("policy check").succeeded().stdout;
    assert_contains(
        &listed,
        &["flows.docs = draft (writes `docs/**`; needs outline.md) → ship (signed off", "ignored"],
    );
    assert_contains(&scratch.interlock("workflow start Guide --flow docs").error(), &["interlock trust"]);
    scratch.interlock_in_terminal("trust", "y").succeeded();
    scratch.interlock("workflow start Guide --flow docs").succeeded();
}

#[test]
fn no_start_chain_or_loop_gets_past_a_sign_off() {
    let scratch = scratch();
    let policy = "[flows]\nfirst.steps = [{ name = \"a\", sign_off = true }]\n\
        third.steps = [{ name = \"a\" }, { name = \"b\" }, { name = \"c\", sign_off = true }]";
    scratch.write("../.config/interlock/policy.toml", policy);
    let start = "interlock workflow start Job --flow third";
    for (command, verdict) in [
        ("interlock workflow start Job --flow first".into(), "hold"),
        (format!("{start} && {ADVANCE}"), "pass"),
        (format!("{start} && {ADVANCE} && {ADVANCE}"), "hold"),
        (format!("{start}; while {ADVANCE}; do true; done"), "hold"),
    ] {
        assert_eq!(scratch.bash(&command).verdict(), verdict, "{command}");
    }
}

#[test]
fn a_sign_off_for_the_session_covers_no_other_step() {
    let scratch = scratch();
    let policy =
        "flows.twice.steps = [{ name = \"a\" }, { name = \"b\", sign_off = true }, { name = \"c\", sign_off = true }]";
    scratch.write("../.config/interlock/policy.toml", policy);
    scratch.interlock("workflow start Job --flow twice").succeeded();
    scratch.choose(&scratch.bash(ADVANCE).request(), 2);
    assert_eq!([(); 2].map(|()| scratch.bash(ADVANCE).verdict()), ["allow"; 2]);
    scratch.interlock("state advance").succeeded();
    assert_eq!(scratch.bash(ADVANCE).verdict(), "hold");
}

#[test]
fn each_mistake_is_named_with_its_line_and_costs_the_whole_flow() {
    let scratch = scratch();
    for (old, new, expected) in [
        ("[\"draft\"]", "[\n  \"drat\",\n]", "11: unknown step `drat`; did you mean `draft`?"),
        ("[\"draft\"]", "[\"ship\"]", "10: `back` must name an earlier step"),
        ("name = \"ship\"", "name = \"Draft\"", "6: duplicate name"),
        ("name = \"ship\"", "name = \"idle\"", "6: every flow starts from `idle`"),
        ("name = \"ship\"", "name = \"ship it\"", "6: `ship it` is not a name"),
        ("name = \"ship\"", "", "5: a step needs a `name`"),
        ("docs/**", "docs/[a-", "3: `docs/[a-` is a bad glob"),
        ("docs/**", "*.{md,rst", "3: `*.{md,rst` is a bad glob"),
        ("docs/**", "../docs/**", "3: `../docs/**` is a bad glob: it leads out"),
        ("docs/**", "!docs/**", "3: `writes` has only exceptions"),
        ("[\"code\"]", "\"code\"", "7: `writes` must be a list"),
        ("outline.md", "../state.json", "4: `artifact` must be the path of one file"),
        ("sign_off", "signoff", "8: unknown key `signoff`; did you mean `sign_off`?"),
        ("\"pass\"", "\"green\"", "9: `green` is not one of pass, fail"),
        (".docs.", ".quick.", "1: flow `quick` is built in"),
        (".steps", ".step", "1: unknown key `step`"),
    ] {
        scratch.write("../.config/interlock/policy.toml", &Scratch::DOCS_FLOW.replace(old, new));
        let checked = scratch.interlock("policy check");
        assert_contains(&checked.stdout, &[&format!("policy.toml:{expected}"), "1 mistake,"]);
        assert_contains(&scratch.interlock("workflow start Guide --flow docs").error(), &["policy check"]);
    }
    scratch.write("../.config/interlock/policy.toml", &Scratch::DOCS_FLOW.replace("\"pass\"", "1"));
    scratch.interlock("workflow start Fix --flow quick").succeeded();
    scratch.run_checks("true").succeeded();
}

#[test]
fn one_file_may_list_anothers_flow_but_not_redefine_it() {
    let scratch = scratch();
    scratch.write(
        "../.config/interlock/policy.toml",
        "[workflow]\nflows = [\"docs\",\n\"quik\"]\n[[flows.own.steps]]\nname = \"a\"",
    );
    scratch.write(POLICY, &format!("{}[[flows.own.steps]]\nname = \"b\"", Scratch::DOCS_FLOW));
    let faults = [":3: unknown flow `quik`; did you mean `quick`?", ":11: duplicate name: flow `own`", "2 mistakes"];
    assert_contains(&scratch.interlock("policy check").stdout, &faults);
}

#[test]
fn a_flow_that_vanishes_keeps_the_gate_shut_and_names_ways_out_that_work() {
    let renamed = Scratch::DOCS_FLOW.replace("draft", "write");
    let edited = Scratch::DOCS_FLOW.replace("docs/**", "**");
    let broken = Scratch::DOCS_FLOW.replace("sign_off", "signoff");
    for (policy, is_trusted, cause, way_out) in [
        ("", true, "there is no flow `docs`", "phase skip"),
        (&renamed, true, "no such step", "workflow start Guide --flow quick"),
        (&edited, false, "interlock trust", "workflow reset --confirm"),
        (&broken, true, "has a mistake", "workflow pause"),
    ] {
        let scratch = drafting();
        scratch.write(POLICY, policy);
        if is_trusted {
            scratch.interlock_in_terminal("trust", "y").succeeded();
        }
        let told = [
            scratch.write_tool("src/main.rs").reason(),
            scratch.interlock("state advance").error(),
            scratch.interlock("status").stdout,
            scratch.interlock("state read").stdout,
            scratch.session_start("startup").to_agent(),
        ];
        for text in told {
            assert_contains(&text, &["step `draft` of flow `docs`", cause, "interlock phase skip", "workflow start"]);
        }
        assert_eq!(scratch.write_tool(POLICY).verdict(), "hold");
        assert_eq!(scratch.bash(&format!("interlock {way_out}")).verdict(), "hold");
        scratch.interlock(way_out).succeeded();
        assert!(scratch.write_tool("src/main.rs").is_silent(), "{way_out}");
    }
}
