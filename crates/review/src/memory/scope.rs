//! What may be done to MuninnDB while an audit is open: reading, and changing tiers.

use super::Audit;
use model::Problem;
use model::text::one_line;

const FORBIDDEN: [&str; 11] = [
    "remember",
    "remember_batch",
    "remember_tree",
    "forget",
    "consolidate",
    "evolve",
    "link",
    "state",
    "decide",
    "add_child",
    "restore",
];

pub struct MuninnCall<'a> {
    /// Such as `trust`.
    verb: &'a str,
    arguments: &'a [(String, String)],
}

#[derive(Debug, PartialEq)]
pub enum Scope {
    Within,
    NeedsApproval,
    Outside(Problem),
}

impl<'a> MuninnCall<'a> {
    /// Under whatever name the user has given the server.
    pub fn of(tool: &'a str, arguments: &'a [(String, String)]) -> Option<Self> {
        tool.rsplit_once("__muninn_").map(|(_, verb)| Self { verb, arguments })
    }

    fn argument(&self, name: &str) -> Option<&str> {
        self.arguments.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

impl Audit {
    pub fn scope_of(&self, call: &MuninnCall) -> Scope {
        let judged = self.judged.iter().find(|memory| call.argument("id") == Some(&memory.id));
        let trust = call.argument("trust").unwrap_or_default();
        let fault = match call.verb {
            verb if FORBIDDEN.contains(&verb) => format!("only changes tiers, and never calls muninn_{verb}"),
            verb if verb != "trust" => return Scope::Within,
            _ if self.start.dry_run => "is a dry run, and changes no tier".into(),
            _ if call.argument("vault").unwrap_or("default") != self.start.vault => {
                format!("is of the vault `{}`", self.start.vault)
            }
            _ if !["verified", "inferred"].contains(&trust) => "assigns only the tiers verified and inferred".into(),
            _ => match judged.filter(|memory| memory.proposed_trust.is_none_or(|proposed| proposed.name() != trust)) {
                Some(memory) => format!("judged `{}` otherwise: {}", one_line(&memory.id, 60), memory.rationale),
                // One that was never judged has skipped the citation check.
                None if self.is_automatic && judged.is_some() => return Scope::Within,
                None => return Scope::NeedsApproval,
            },
        };
        Scope::Outside(
            Problem::new(format!("the open memory audit {fault}"))
                .help("put it in your report instead; `interlock memory audit finish` ends the audit"),
        )
    }

    pub fn note_result(&mut self, call: &MuninnCall, has_succeeded: bool) {
        let changed = self.judged.iter_mut().filter(|memory| {
            call.verb == "trust" && call.argument("id") == Some(&memory.id) && memory.change().is_some()
        });
        changed.for_each(|memory| memory.is_applied = Some(has_succeeded));
    }
}
