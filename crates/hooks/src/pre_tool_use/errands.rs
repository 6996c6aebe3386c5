//! Completes the judgement of Interlock's own commands with what only the workflow knows.

use judge::{Errand, GOES_BACK, Judgement, LEAVES, Part, Rule, SIGNS_OFF};
use model::{Access, Action, Target, Witness};
use review::cleanup::Cleanup;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use store::Checkout;
use system::{Machine, Project};
use workflow::{Oversight, Reason, Settings, artifacts};

/// By the checkout that holds the state.
type Followed = BTreeMap<PathBuf, Oversight>;

pub(super) fn settle(judgement: &mut Judgement, settings: &Settings, machine: &Machine) {
    let mut followed = Followed::new();
    for part in &mut judgement.parts {
        match part.errand.clone() {
            Some(Errand::Advance { place, to }) => {
                // From a folder that can't be worked out, the session's own workflow is the one at risk.
                let (folder, named) = place.unwrap_or((machine.folder.clone(), None));
                let checkout = Checkout::find_from(&Project::containing(&folder), named.as_ref().unwrap_or(&folder));
                advance(part, checkout, to.as_deref(), settings, &mut followed);
            }
            Some(Errand::Cleanup { folder, finding }) => {
                let root = Project::containing(folder.as_ref().unwrap_or(&machine.folder)).root;
                part.effects.extend(cleanup_effects(&root, finding.as_deref(), machine));
            }
            _ => {}
        }
    }
}

fn advance(
    part: &mut Part,
    checkout: Option<Checkout>,
    to: Option<&str>,
    settings: &Settings,
    followed: &mut Followed,
) {
    // Without a state that can be read, the command itself refuses.
    let Some((state, checkout)) = checkout.and_then(|checkout| Some((checkout.read().ok()?, checkout))) else {
        return part.lift(&[]);
    };
    let oversight = followed.entry(checkout.root.clone()).or_insert_with(|| Oversight::new(state.clone(), settings));
    let reasons = oversight.reasons(to.and_then(|step| step.parse().ok()));
    part.lift(&reasons.iter().map(|reason| rule(*reason)).collect::<Vec<_>>());
    if reasons.contains(&Reason::SignOff) {
        part.witnesses.extend(checkout.artifact_path(&state, artifacts::PLAN).map(Witness::Plan));
    }
}

const fn rule(reason: Reason) -> &'static Rule {
    match reason {
        Reason::SignOff => &SIGNS_OFF,
        Reason::WayBack => &GOES_BACK,
        Reason::Exit => &LEAVES,
    }
}

/// A finding that can't be read yet could name any file.
fn cleanup_effects(root: &Path, finding: Option<&str>, machine: &Machine) -> Vec<Access> {
    let cleanup = finding.and_then(|finding| Cleanup::parse(finding, root, machine).ok());
    let anything = || vec![Access { action: Action::Write, target: Target::Path(root.into()), recursive: true }];
    cleanup.map_or_else(anything, |cleanup| cleanup.effects(root))
}
