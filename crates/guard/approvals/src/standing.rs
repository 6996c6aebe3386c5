//! A grant for the rest of the session: the same rules on the same branch or context, or else the same call.

use crate::{Grant, HeldCall, Moment, Request, RequestState};
use model::text::one_line;
use model::{Observation, Problem, Result, Timestamp, Witness};

/// What a grant for the session takes in.
#[derive(Debug, PartialEq)]
pub enum SessionScope {
    /// Any call that the same rules hold in these places.
    Rules(Vec<String>),
    /// The same command in the same folder.
    SameCall,
}

impl SessionScope {
    pub fn describe(&self, call: &HeldCall) -> String {
        match self {
            Self::Rules(places) => format!("{} on {}", call.rule, one_line(&places.join(", "), 200)),
            Self::SameCall => format!("{} in this folder", call.action()),
        }
    }
}

impl HeldCall {
    /// None if the call can't have a grant for the session.
    pub fn session_scope(&self, seen: &[Observation]) -> Option<SessionScope> {
        let same_call = self.routine_steps.as_ref().map(|_| SessionScope::SameCall);
        self.places(seen).map(SessionScope::Rules).or(same_call)
    }

    /// Where a grant for the call's rules would apply.
    fn places(&self, seen: &[Observation]) -> Option<Vec<String>> {
        if self.repeatable_rules.is_none() || self.disables_sandbox {
            return None;
        }
        let places_of = |observation: &Observation| match &observation.witness {
            Witness::Push(push) => {
                let branch = |(_, target): &(String, String)| {
                    format!("{}/{}", push.remote, target.trim_start_matches("refs/heads/"))
                };
                let is_elsewhere = push.folder != self.project;
                let folder = if is_elsewhere { format!(" from {}", push.folder.display()) } else { String::new() };
                push.updates.iter().map(|update| branch(update) + &folder).collect()
            }
            Witness::KubeContext { config, .. } => {
                let config = config.as_ref().map(|file| format!(" of {}", file.display())).unwrap_or_default();
                vec![format!("kube context {}{config}", observation.value.as_deref().unwrap_or("(none)"))]
            }
            _ => Vec::new(),
        };
        // An earlier part may switch the context, as `aws eks update-kubeconfig` does.
        let may_move =
            |it: &Observation| self.changes_first && matches!(it.witness, Witness::KubeContext { named: None, .. });
        if seen.iter().any(may_move) {
            return None;
        }
        let places: Vec<String> = seen.iter().flat_map(places_of).collect();
        if places.is_empty() { None } else { Some(places) }
    }
}

impl Request {
    pub fn stands_for(&self, moment: &Moment) -> bool {
        matches!(&self.state, RequestState::Standing(grant) if grant.serves(&moment.session) && !grant.has_run_out(moment.now))
    }

    /// Grants it to the session that asked, for the rest of that session, on a person's word in a terminal.
    pub fn grant_standing(&mut self, seen: Vec<Observation>, now: Timestamp) -> Result<()> {
        self.require_pending(now)?;
        if self.call.session_scope(&seen).is_none() {
            return Err(Problem::new(format!("request {} can only be approved once", self.id())));
        }
        let moment = Moment { session: self.session.clone(), event: None, now };
        self.state = RequestState::Standing(Grant { seconds: Self::LIFE.as_secs(), ..Grant::new(seen, &moment) });
        Ok(())
    }

    /// What its standing grant takes in, if it has one.
    pub fn standing_scope(&self) -> Option<SessionScope> {
        let RequestState::Standing(grant) = &self.state else { return None };
        self.call.session_scope(&grant.seen)
    }

    /// Whether its standing grant takes in the call of `other`, of which `seen` is the world now.
    pub fn covers(&self, other: &Self, seen: &[Observation]) -> bool {
        let RequestState::Standing(grant) = &self.state else { return false };
        let (allowed, wanted) = (&self.call, &other.call);
        let has_same_rules = includes(&allowed.repeatable_rules, &wanted.repeatable_rules)
            && includes(&allowed.places(&grant.seen), &wanted.places(seen));
        let is_same_call = self.key == other.key
            && includes(&allowed.routine_steps, &wanted.routine_steps)
            && seen.iter().all(|now| has_same_target(&grant.seen, now));
        has_same_rules || is_same_call
    }
}

fn includes<T: PartialEq>(allowed: &Option<Vec<T>>, wanted: &Option<Vec<T>>) -> bool {
    let lists = allowed.as_ref().zip(wanted.as_ref());
    lists.is_some_and(|(allowed, wanted)| wanted.iter().all(|item| allowed.contains(item)))
}

/// A repeated command is meant to meet new commits and files, but not another branch, cluster, account or plan.
fn has_same_target(earlier: &[Observation], now: &Observation) -> bool {
    let mut same_witness = earlier.iter().filter(|then| then.witness == now.witness);
    match now.witness {
        Witness::Push(_) => same_witness.next().is_some(),
        // Its value covers the files too, and its stake only the workspace.
        Witness::Terraform { .. } => same_witness.any(|then| then.stake == now.stake),
        Witness::KubeContext { .. } | Witness::CloudProfile { .. } | Witness::Plan(_) => {
            !now.is_unknown && same_witness.any(|then| then.value == now.value)
        }
        Witness::Branch(_)
        | Witness::Contents(_)
        | Witness::Loss(_)
        | Witness::Branches { .. }
        | Witness::Stash { .. } => true,
    }
}
