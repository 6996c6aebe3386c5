//! A held push and the world around it, which each test varies.

use interlock_approvals::{DialogResult, HeldCall, Moment, Request};
use model::Fingerprint;
use model::{Nonce, Observation, Push, Risk, SessionId, Timestamp, Witness};

pub const DAY: u64 = 24 * 60 * 60;
pub const APPROVE: &str = "Approve -- git push origin main [P-8072af80]";
pub const APPROVE_FOR_SESSION: &str = "Approve for this session -- git.push on origin/main [P-8072af80]";

pub fn second(seconds: u64) -> Timestamp {
    Timestamp(seconds * 1000)
}

pub fn session(name: &str) -> SessionId {
    name.to_owned().try_into().unwrap()
}

/// An event of the session `ours`.
pub fn moment(event: &str, seconds: u64) -> Moment {
    Moment { session: session("ours"), event: Some(Fingerprint::of([event])), now: second(seconds) }
}

pub fn in_other_session(moment: Moment) -> Moment {
    Moment { session: session("theirs"), ..moment }
}

pub fn call(command: &str) -> HeldCall {
    HeldCall {
        tool: "Bash".into(),
        command: command.into(),
        folder: "/project".into(),
        project: "/project".into(),
        held_parts: vec![command.into()],
        chain: None,
        words: command.split(' ').map(Into::into).collect(),
        spelling: None,
        verb: "push".into(),
        family: "git".into(),
        rule: "git.push".into(),
        managed: None,
        whys: vec!["publishes commits".into()],
        risk: Risk::Medium,
        scope: "the remote".into(),
        rollback: "push a revert".into(),
        advice: String::new(),
        instead: None,
        is_single: true,
        disables_sandbox: false,
        witnesses: Vec::new(),
        changes_first: false,
        repeatable_rules: Some(vec!["git.push".into()]),
        routine_steps: None,
    }
}

pub fn push() -> HeldCall {
    call("git push origin main")
}

/// A pending request for the push, whose nonce starts with `digits`.
pub fn request(digits: &str, moment: &Moment) -> Request {
    let nonce = Nonce::try_from(format!("{digits:0<32}")).unwrap();
    Request::new(nonce, Fingerprint::of(["key"]), push(), moment)
}

/// `P-8072af80`, held at second 0.
pub fn pending() -> Request {
    request("8072af80", &moment("hold", 0))
}

/// The same request, after the person chose `label` at second 0.
pub fn answered(label: &str, seen: Vec<Observation>) -> Request {
    let mut request = pending();
    request.show(seen, &moment("dialog", 0)).unwrap();
    answer(&mut request, label, &moment("dialog", 0)).unwrap();
    request
}

pub fn answer(request: &mut Request, label: &str, moment: &Moment) -> Option<DialogResult> {
    request.answer(|_| Some(label), moment)
}

pub fn observed(witness: Witness, value: &str) -> Observation {
    Observation { witness, value: Some(value.into()), stake: None, is_unknown: false }
}

pub fn on_branch(name: &str) -> Observation {
    observed(Witness::Branch("/project".into()), name)
}

pub fn pushing(branch: &str, commit: &str) -> Observation {
    let updates = vec![("HEAD".into(), format!("refs/heads/{branch}"))];
    let push = Push { folder: "/project".into(), remote: "origin".into(), updates, forces: false };
    Observation { stake: Some("sends 1 commit".into()), ..observed(Witness::Push(push), commit) }
}
