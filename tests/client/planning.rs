use crate::*;

fn failures(report: &Value) -> Vec<&Value> {
    report["calls"].as_array().unwrap().iter().filter(|call| call["is_error"] == true).collect()
}

/// The id of that kind which the agent was shown last.
fn shown_id(suffix: &str) -> String {
    format!(r"{{{{id:   (\d+-\d+-\d+-\d+{suffix})\n}}}}")
}

#[test]
#[ignore = "needs the real client"]
fn an_agent_plans_a_task_from_scope_to_tasks() {
    let scratch = installed();
    scratch.start_workflow("triage plan");
    let new = |kind: &str, flags: String| bash(&format!("interlock plan new {kind} --title 'Retry webhooks' {flags}"));
    let path = r"{{path: (\S+)}}";
    let units =
        "### Phase 1: Store\n#### Unit 1: Record attempts\n### Phase 2: Send\n#### Unit 2: Back off\n## Alternative";
    let options = ["Create", "Review", "No"].map(|label| json!({ "label": label, "description": label }));
    let question =
        json!({ "question": "Make these todos?", "header": "Tasks", "options": options, "multiSelect": false });
    let steps = [
        json!({ "tool": "Skill", "input": { "skill": "plan-work", "args": "Retry webhooks" } }),
        new("scope", "--mode smart".into()),
        bash("interlock plan learnings 'Retry webhooks' --domains webhooks"),
        bash("interlock plan risk 'Retry webhooks, with a schema migration' --patterns 2"),
        new("research", format!(r"--from {} --risk {{{{risk: +([A-Z]+)}}}}", shown_id("-scope"))),
        bash(
            r#"echo '{"risk_level": "HIGH", "patterns": 2}' | interlock plan pause --phase research --mode smart --file -"#,
        ),
        new("design", format!("--from {} --complexity LOW", shown_id("-research"))),
        new("plan", format!("--from {} --preference fast", shown_id("-design"))),
        json!({ "tool": "Read", "input": { "file_path": path } }),
        json!({ "tool": "Edit", "input": { "file_path": path, "old_string": "## Alternative", "new_string": units } }),
        bash(&format!("interlock plan check {path}")),
        json!({ "tool": "AskUserQuestion", "input": { "questions": [question] } }),
        bash(&format!("interlock plan tasks {}", shown_id(""))),
        write(
            &scratch.path(".interlock/phases/01-login/plan.md"),
            &format!("---\nplan-id: {}\n---\nPlan\n", shown_id("")),
        ),
        bash("interlock state advance --to-step plan-review"),
    ];
    let report = play(&scratch, json!({ "steps": steps, "answers": [0], "permissions": "allow" }));

    assert!(failures(&report).is_empty(), "{:#?}", failures(&report));
    assert!(!prompted_tools(&report).contains(&"Bash"), "planning's verbs need no prompt");
    assert!(report["context"].to_string().contains("# Plan a task"));
    let result = |call: usize| report["calls"][call]["result"].as_str().unwrap();
    assert!(result(5).contains("pause:     yes") && result(8).contains("tier: standard"));
    let todos = scratch.interlock("todo list --json").json();
    assert_eq!([&todos["todos"][0]["title"], &todos["total"]], [&json!("Record attempts"), &json!(2)]);
    assert_eq!(scratch.step(), "plan-review");
}

#[test]
#[ignore = "needs the real client"]
fn an_agent_settles_a_map_in_two_rounds_that_the_client_accepts() {
    let scratch = installed();
    let create = |flags: &str, file: Value| {
        bash(&format!("interlock node create --map search {flags} --file - <<'NODE'\n{file}\nNODE"))
    };
    let choice = |body: &str| json!({ "body": body, "options": ["Plain", "Fancy"], "recommended": "Fancy" });
    let charting = [
        bash("interlock node create --map search --title Search"),
        create("--title 'Which?' --answers 1", choice("")),
        create("--title 'Which?' --answers 1", choice(&"🙂".repeat(1500))),
        create("--title 'Ranking?' --answers 2 --blocked-by 2,3", choice("Odd \u{1b}[2J text")),
    ];
    let report = play(&scratch, json!({ "steps": charting, "permissions": "allow" }));
    assert!(failures(&report).is_empty(), "{:#?}", failures(&report));

    for (nodes, reply, answer) in
        [(&["002", "003"][..], json!(0), "Fancy (Recommended)"), (&["004"], json!("My own"), "My own")]
    {
        let round = scratch.interlock("node round --map search").succeeded().json();
        let record =
            |id: &&str| bash(&format!(r#"interlock node update {id} --map search --answer '{{{{"="([^"]+)"}}}}'"#));
        let ask = json!({ "tool": "AskUserQuestion", "input": round });
        let steps: Vec<Value> = [ask].into_iter().chain(nodes.iter().map(record)).collect();
        let report = play(&scratch, json!({ "steps": steps, "answers": [reply] }));

        assert!(failures(&report).is_empty(), "{:#?}", failures(&report));
        assert_eq!(report["prompts"][0]["input"]["questions"], round["questions"]);
        assert_eq!(round["questions"].as_array().unwrap().len(), nodes.len());
        let walk = scratch.interlock("node walk --map search").stdout;
        assert_eq!(walk.matches(&format!("[resolved, hitl] → {answer}")).count(), nodes.len(), "{walk}");
    }
    assert_eq!(scratch.interlock("node frontier --map search").stdout, "Nothing is ready.\n");
}
