use crate::of_project;
use config::NoteStatus;
use interlock_policies::{FileLimits, PolicyFile};
use store::trust::Trusted;

const PASS: &str = "[verdicts]\n\"git.clean\" = \"pass\"\n";
const RULE: &str = "[[rule]]\npath = \"cache\"\nverdict = \"pass\"\n";
const LAUNCHER: &str = "handoff.launcher = [\"run\", \"{prompt}\"]";
const AGENT: &str = "[agents.explore]\ntools = [\"Read\"]\n";
const FLOW: &str = "[[flows.docs.steps]]\nname = \"draft\"\nwrites = [\"docs\"]\nsign_off = true\n";

/// The lines of `after` that wait for trust, once `before` was trusted.
fn waiting(before: &str, after: &str) -> Vec<usize> {
    let notes = of_project(before, &Trusted::default).notes;
    assert!(notes.iter().any(|note| note.status == NoteStatus::Untrusted), "{before}");
    let trusted = || {
        let mut trusted = Trusted::default();
        let loosening: Vec<_> = notes.iter().filter_map(|note| Some((note, note.loosening.as_deref()?))).collect();
        trusted.entries.extend(loosening.iter().map(|(_, entry)| (*entry).to_owned()));
        trusted.limits = FileLimits::read(&PolicyFile::named("project.toml".into()), before).of(&loosening);
        trusted
    };
    let policies = of_project(after, &trusted);
    assert!(policies.notes_with(NoteStatus::Invalid).is_empty(), "{:?}", policies.notes);
    policies.notes_with(NoteStatus::Untrusted).iter().filter_map(|note| note.line).collect()
}

#[test]
fn a_change_that_loosens_nothing_more_voids_nothing() {
    for (before, after) in [
        (PASS, format!("# Why\n\n{PASS} # because")),
        (PASS, format!("preset = \"strict\"\n{PASS}\"docker.*\" = \"deny\"")),
        (PASS, format!("{PASS}[[rule]]\ncommand = \"make db\"\nverdict = \"hold\"")),
        (PASS, "\u{feff}[Verdicts]\r\ngit.clean = 'PASS'\r\n".into()),
        (&format!("{PASS}{RULE}"), format!("{RULE}{PASS}")),
        (&format!("{PASS}{RULE}"), RULE.into()),
        (RULE, "rule = [{ Verdict = 'Pass', reason = 'Rebuilt', path = 'cache' }]".into()),
        (LAUNCHER, "[handoff]\nlauncher = [\n  'run', # the tool\n  '{prompt}',\n]".into()),
        ("approvals.notify = ['curl', 'a']", "[approvals]\nmode = 'prompt'\nnotify = [\"curl\", \"a\"]".into()),
        (FLOW, format!("# Ours\n{FLOW}[workflow]\nflows = ['docs']")),
        (FLOW, "flows.docs.steps = [{ sign_off = true, writes = ['docs'], name = 'draft' }]".into()),
        ("workflow.oversight = 'autopilot'", "[workflow]\noversight = \"Autopilot\"".into()),
    ] {
        assert_eq!(waiting(before, &after), [0; 0], "{after}");
    }
}

#[test]
fn a_new_or_changed_entry_waits_and_the_others_stay() {
    for (before, after, line) in [
        (PASS, format!("{PASS}\"docker.*\" = \"pass\""), 3),
        (PASS, PASS.replace("git.clean", "git.*"), 2),
        (RULE, format!("{RULE}on = \"any\""), 1),
        (RULE, RULE.replace("cache", "Cache"), 1),
        (RULE, RULE.replace("path", "command"), 1),
        (LAUNCHER, LAUNCHER.replace("run", "RUN"), 1),
        (LAUNCHER, LAUNCHER.replace("\"run\"", "\"run\", \"-x\""), 1),
        ("approvals.notify = ['curl', 'a']", "approvals.notify = ['curl', 'a ']".into(), 1),
        (FLOW, FLOW.replace("true", "false"), 1),
        (FLOW, FLOW.replace("[\"docs\"]", "[\"code\"]"), 1),
        (FLOW, format!("{FLOW}[[flows.docs.steps]]\nname = \"more\""), 1),
        (FLOW, format!("{FLOW}{}", FLOW.replace("flows.docs", "flows.other")), 5),
        ("workflow.tests = ['spec']", "workflow.tests = ['**']".into(), 1),
        (AGENT, format!("{AGENT}read_only = false"), 1),
        (AGENT, format!("{AGENT}prompt = \"Push\""), 1),
        ("undo.days = 30", "undo.days = 1".into(), 1),
        ("undo.days = 30", "undo.max_megabytes = 30".into(), 1),
        ("undo.days = 30", "undo.days = 30\nsecrets.mask = false".into(), 2),
        ("planning.remove_words = ['data']", "planning.remove_words = ['data', 'password']".into(), 1),
        ("workflow.always_writable = ['a']", "workflow.always_writable = ['a', 'src']".into(), 1),
    ] {
        assert_eq!(waiting(before, &after), [line], "{after}");
    }
}

#[test]
fn a_pass_waits_again_once_what_narrowed_it_is_gone() {
    let entry = |subject: &str, verdict: &str| match subject.split_once('=') {
        Some((key, text)) => format!("[[rule]]\n{key} = '{text}'\nverdict = '{verdict}'\n"),
        None => format!("verdicts.'{subject}' = '{verdict}'\n"),
    };
    for (pass, limit, is_narrowed) in [
        ("git.*", "git.push-force", true),
        ("*", "terraform.*", true),
        ("kubectl.*", "command=kubectl --context prod", true),
        ("terraform.apply", "command=./deploy.sh prod", true),
        ("files.*", "path=~/notes", true),
        ("mcp.*", "tool=mcp__billing", true),
        ("command=git push *", "git.push-force", true),
        ("command=docker *", "command=docker volume", true),
        ("command=rm *", "path=data/**", true),
        ("path=/srv/**", "path=/srv/data/**", true),
        ("tool=mcp__*", "tool=mcp__billing", true),
        ("git.*", "docker.*", false),
        ("git.clean", "command=make db-*", false),
        ("helm.*", "path=migrations/**", false),
        ("command=docker *", "command=git push", false),
        ("path=cache/**", "path=migrations/**", false),
    ] {
        let pass = entry(pass, "pass");
        let with = |verdict: &str| match (pass.starts_with('['), entry(limit, verdict)) {
            (true, limit) => format!("{limit}{pass}"),
            (false, limit) => format!("{pass}{limit}"),
        };
        assert_eq!(waiting(&with("deny"), &pass).len(), usize::from(is_narrowed), "{pass} without {limit}");
        assert_eq!(waiting(&with("hold"), &with("deny")), [0; 0], "{pass} with {limit}");
    }
    let narrowed = "[verdicts]\n'git.*' = 'pass'\n'git.push-force' = 'deny'";
    assert_eq!(waiting(narrowed, &narrowed.replace("push-force", "push*")), [0; 0]);
}
