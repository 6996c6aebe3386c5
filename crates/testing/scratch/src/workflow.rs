//! Takes the project through its workflow.

use crate::{Finished, Scratch};

impl Scratch {
    /// Valid as any artifact.
    pub const PASSING: &str = r#"{"status": "PASS", "criteria": [{"criterionId": "ac-1", "description": "Works", "met": true, "evidence": "Tried it", "blocking": true}]}"#;

    /// A team's flow, as the docs show it.
    pub const DOCS_FLOW: &str = r#"[[flows.docs.steps]]
name = "draft"
writes = ["docs/**"]
artifact = "outline.md"
[[flows.docs.steps]]
name = "ship"
writes = ["code"]
sign_off = true
checks = "pass"
back = ["draft"]
"#;

    /// Starts a workflow with the phases Login and Billing, and takes it through `steps`.
    pub fn start_workflow(&self, steps: &str) {
        self.interlock("workflow init").succeeded();
        let roadmap = r#"[{"name": "Login"}, {"name": "Billing", "deps": ["Login"]}]"#;
        self.interlock_with("roadmap create", roadmap).succeeded();
        self.advance(steps);
    }

    /// Leaves each step with its evidence.
    pub fn advance(&self, steps: &str) {
        for step in steps.split_whitespace() {
            self.supply_evidence();
            self.interlock(&format!("state advance --to-step {step}")).succeeded();
        }
    }

    pub fn step(&self) -> String {
        self.interlock("state read --json").succeeded().json()["pipelineStep"].as_str().unwrap().into()
    }

    pub fn supply_evidence(&self) {
        let name = match self.step().as_str() {
            "idle" | "triage" => return,
            "checks" => return drop(self.run_checks("true").succeeded()),
            "discuss" => "context.md".into(),
            "execute" => "execute/summary.md".into(),
            "verify" => "verify.json".into(),
            "review" => "audits/code-review.md".into(),
            step => format!("{step}.md"),
        };
        // An artifact that is written with no hook around counts only if its text is new.
        let earlier = std::fs::read_to_string(self.path(self.artifact_path(&name))).unwrap_or_default();
        self.write_artifact(&name, &format!("{}{}", Self::PASSING, " ".repeat(earlier.len())));
    }

    /// With one program as the only check.
    pub fn run_checks(&self, program: &str) -> Finished {
        self.interlock_with("checks run", serde_json::json!([{ "argv": [program] }]))
    }

    pub fn write_artifact(&self, name: &str, text: &str) {
        self.write(self.artifact_path(name), text);
    }

    fn artifact_path(&self, name: &str) -> String {
        format!("{}/{name}", self.interlock("phase current --json").json()["dir"].as_str().unwrap())
    }
}
