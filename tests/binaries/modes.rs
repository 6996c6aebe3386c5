use crate::{assert_contains, scratch};
use serde_json::json;

#[test]
fn a_mode_refuses_code_for_its_own_session_until_a_person_ends_it() {
    for (on, off) in [
        ("explore", "explore OFF"),
        ("explore the cache", "plan-mode exit"),
        ("plan-mode", "plan-mode off"),
        ("plan-mode on", "explore exit"),
    ] {
        let scratch = scratch();
        let entered = scratch.send(&scratch.typed_skill(on));
        assert_eq!(entered.json()["continue"] == false, on.starts_with("plan"), "only /plan-mode needs no model");
        assert_contains(&scratch.write_tool("src/a.rs").reason(), &["cannot write `src/a.rs`", " off`"]);
        assert_eq!(
            scratch.send_changed(&scratch.bash_call("sed -i s/a/b/ src/*.rs"), json!({ "agent_id": "a1" })).verdict(),
            "deny"
        );
        assert!(
            scratch.bash("cargo test; touch docs/plans/a.md specs/b .interlock/maps/c target/d /tmp/e").is_silent()
        );
        assert!(scratch.in_session("two").write_tool("src/a.rs").is_silent());
        for told in [scratch.prompt("Build it"), scratch.session_start("compact")] {
            assert_contains(&told.to_agent(), &["writes no code"]);
        }
        scratch.prompt(&format!("/{off}"));
        assert_eq!(scratch.send(&scratch.call("CronCreate", json!({ "prompt": format!("/{off}") }))).verdict(), "deny");
        assert_eq!(scratch.write_tool("src/a.rs").verdict(), "deny");

        let told = scratch.send(&scratch.typed_skill(off)).to_agent() + &scratch.prompt("Build it").to_agent();
        assert_eq!(told.matches("has ended").count(), 1);
        assert!(scratch.write_tool("src/a.rs").is_silent() && scratch.prompt("More").is_silent());
    }
}

#[test]
fn only_an_attended_lead_enters_by_itself_and_its_leaving_is_held() {
    let scratch = scratch();
    let (enter, unattended) =
        (scratch.bash_call("interlock mode explore"), scratch.as_agent().with("CLAUDE_CODE_SESSION_ATTENDED", "0"));
    let verdicts =
        [scratch.send(&enter), scratch.send_changed(&enter, json!({ "agent_id": "a1" })), unattended.send(&enter)];
    assert_eq!(verdicts.map(|outcome| outcome.verdict()), ["pass", "deny", "deny"]);
    assert_contains(&unattended.interlock("mode explore").error(), &["nobody attends"]);
    scratch.as_agent().interlock("mode explore").succeeded();
    assert_eq!([scratch.write_tool("a").verdict(), scratch.bash("interlock mode off").verdict()], ["deny", "hold"]);

    let record = "../.local/state/interlock/restraints/session-one.json";
    let mut aged = scratch.read_json(record);
    aged["mode"]["since"] = (aged["mode"]["since"].as_u64().unwrap() - 13 * 3_600_000).into();
    scratch.write(record, &aged.to_string());
    assert!(scratch.write_tool("a").is_silent());
}

#[test]
fn a_teams_own_skill_or_a_wrong_word_switches_nothing() {
    let scratch = scratch();
    scratch.write(".claude/skills/explore/SKILL.md", "Our own way to explore");
    assert!(scratch.send(&scratch.typed_skill("explore")).is_silent());
    assert_contains(&scratch.send(&scratch.typed_skill("plan-mode of")).stdout, &["Nothing was changed"]);
    assert!(scratch.write_tool("src/a.rs").is_silent());
}

#[test]
fn a_mode_allows_the_pages_that_the_skills_write() {
    let pages = [
        "docs/glossary.md",
        "GLOSSARY.md",
        "doc/terms/Glossary.md",
        "docs/adr/0001.md",
        "CLAUDE.md",
        "AGENTS.md",
        "tests/README.md",
        "src/api/README.md",
    ];
    for mode in ["explore", "plan-mode"] {
        let scratch = scratch();
        scratch.send(&scratch.typed_skill(mode));
        for page in pages {
            assert!(scratch.write_tool(page).is_silent(), "{page}");
            assert!(scratch.bash(&format!("echo Term >> {page}")).is_silent(), "{page}");
        }
        assert!(scratch.bash("mkdir -p docs && interlock docs new readme src").is_silent());
        for code in ["src/glossary.rs", "README.md", "docs/conf.py", "src/README.md.rs"] {
            assert_contains(&scratch.write_tool(code).reason(), &["cannot write", "glossary"]);
        }
        assert_eq!(scratch.bash("touch docs/README.md src/a.rs").verdict(), "deny");
    }
    let scratch = scratch();
    scratch.start_workflow("triage research discuss");
    assert!(scratch.write_tool("docs/glossary.md").is_silent(), "the step discuss settles terms");
}
