use crate::{policies, verdict};
use config::NoteStatus;

const BEFORE: &str = "[verdicts]\n\"terraform.destroy\" = \"deny\"\n";
const AFTER: &str =
    "\n[workflow]\nchecks = [\n  [\"make\", \"test\"],\n]\n[[rule]]\ncommand = \"seeder\"\nverdict = \"hold\"\n";

#[test]
fn a_broken_managed_file_keeps_its_valid_entries() {
    // The damage, the line that is reported, and a call with its verdict.
    for (damage, line, call, expected) in [
        ("\"git.cleen\" = \"deny\"", 3, "ls", "pass"),
        ("\"npm.*\" = deny\n\"helm.*\" = \"deny\"", 3, "helm uninstall a", "deny"),
        ("\"npm.* = \"deny\n\"helm.*\" = \"pass\"", 3, "helm uninstall a", "pass"),
        ("<<<<<<< HEAD\n\"helm.*\" = \"deny\"\n=======\n>>>>>>> main", 3, "helm uninstall a", "deny"),
        ("\"terraform.destroy\" = \"pass\"", 3, "ls", "pass"),
        ("[verdicts]\n\"helm.*\" = \"deny\"", 3, "helm uninstall a", "deny"),
        ("[[rule]\ncommand = \"wipe\"\nverdict = \"deny\"", 3, "wipe", "deny"),
        ("[[rule]]\ncommand = \"wipe\"\nverdict = \"deny\"\nreason = \"open", 6, "wipe", "deny"),
        ("[[rule]]\ncommand = \"helm *\"\nverdict = \"pass\"\nunless prod", 6, "helm uninstall a", "hold"),
        ("[[rule]]\ncommand = \"wipe\nverdict = \"deny\"", 4, "wipe", "pass"),
        ("[handoff]\nlauncher = [\"a\",", 4, "ls", "pass"),
        ("[validate]\ntest = 7\n[muninn]\nvault = \"A B\"", 4, "ls", "pass"),
        ("\u{fffd}\u{0}", 3, "ls", "pass"),
    ] {
        for ending in ["\n", "\r\n"] {
            let text = format!("{BEFORE}{damage}{AFTER}").replace('\n', ending);
            let policies = policies(&text, "verdicts.'terraform.*' = 'pass'");
            let verdicts = ["terraform destroy", "seeder", "cargo test", call].map(|call| verdict(&policies, call));
            assert_eq!(verdicts, ["deny", "hold", "pass", expected], "{damage}");
            let mistakes = policies.notes_with(NoteStatus::Invalid);
            assert!(mistakes.iter().any(|note| note.line == Some(line)), "{damage}: {mistakes:#?}");
            assert_eq!(policies.workflow.checks.len(), 1, "{damage}");
            assert!(!policies.validate.has_mistake && policies.muninn.bad_vault.is_none(), "{damage}");
        }
    }
}

#[test]
fn no_cut_of_the_file_stops_ordinary_work_or_loses_what_came_before() {
    let text = format!("{BEFORE}{AFTER}");
    for end in BEFORE.len()..text.len() {
        let policies = policies(&text[..end], "");
        assert_eq!(["terraform destroy", "cargo test"].map(|call| verdict(&policies, call)), ["deny", "pass"], "{end}");
        assert!(policies.workflow.require_readable_checks().is_ok(), "{end}");
    }
}

#[test]
fn a_table_that_is_written_in_pieces_stays_whole() {
    let policies = policies("agents.a.tools = ['Write']\nnonsense\nagents.a.max_steps = 3", "");
    let [agent] = policies.agents.defined.as_slice() else { panic!("{:?}", policies.agents) };
    assert!(agent.may_use("Write").is_ok() && agent.max_steps == Some(3));
}

#[test]
fn a_flow_is_kept_whole_or_not_at_all() {
    let flow = "[[flows.docs.steps]]\nname = 'plan'\n[[flows.docs.steps]]\nname = 'draft'\nsign_off = true\n";
    let read = |text: &str| policies(text, "").workflow.flows.find("docs").ok().map(|flow| format!("{flow:?}"));
    assert!(read(flow).is_some());
    assert_eq!(read(&format!("nonsense\n{flow}")), read(flow));
    assert_eq!(read(&flow.replace("= true", "= tru")), None);
}
