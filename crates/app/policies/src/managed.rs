//! The managed policy's settings, and what they leave to the other files. Its verdicts are the judge's business.

use crate::Policies;
use config::{Note, NoteStatus, PolicyValue, Setting};
use judge::Finding;
use model::{MANAGED_POLICY, Result};
use std::path::Path;
use std::sync::{Arc, LazyLock};
use system::files;
use workflow::rules::SIGNS_OFF;

const OVERSIGHT: &str = "workflow.oversight";

/// Each pair is the start of a managed key, and a key with which another file could take its force away.
const UNDERMINING: [(&str, &str); 6] = [
    ("validate.", "validate.ignore"),
    ("planning.add_words.", "planning.remove_words"),
    ("workflow.flows", "workflow.always_writable"),
    ("workflow.flows", "workflow.tests"),
    ("flows.", "workflow.always_writable"),
    ("flows.", "workflow.tests"),
];

/// A hook may load the policies several times, but looks for this file once. A stray byte costs only its own line.
pub(crate) fn text() -> Result<Option<String>> {
    static TEXT: LazyLock<Result<Option<String>>> = LazyLock::new(|| files::read_lossy(Path::new(MANAGED_POLICY)));
    TEXT.clone()
}

#[derive(Debug, Default)]
pub(crate) struct Managed {
    settings: Vec<Setting>,
    requires_sign_off: bool,
}

impl Managed {
    /// Whether another file may not give `key` this value.
    pub fn overrules(&self, key: &str, value: &PolicyValue) -> bool {
        let undermines = |own: &Setting| UNDERMINING.iter().any(|(start, it)| key == *it && own.key.starts_with(start));
        let loosens_setting = match self.settings.iter().rfind(|own| own.key == key) {
            Some(own) => !is_as_strict(key, value, &own.value),
            None => self.settings.iter().any(undermines),
        };
        loosens_setting || (self.requires_sign_off && key == OVERSIGHT && is_word(value, "autopilot"))
    }
}

/// A key that isn't listed keeps its managed value, so a new setting is safe without a line here.
fn is_as_strict(key: &str, value: &PolicyValue, managed: &PolicyValue) -> bool {
    let spelled = |value: &PolicyValue| Setting { key: String::new(), value: value.clone() }.spelled("");
    match (key, value, managed) {
        // These add up, or their readers keep the stricter of two values.
        ("preset" | "rule" | "workflow.checks" | "workflow.flows" | "approvals.notify", ..) => true,
        _ if key.starts_with("verdicts.") || key.starts_with("planning.add_words.") => true,
        (_, PolicyValue::Integer(most), PolicyValue::Integer(limit)) if key.starts_with("delegation.") => most <= limit,
        ("validate.coverage_floor", PolicyValue::Integer(floor), PolicyValue::Integer(least)) => floor >= least,
        ("secrets.mask" | "approvals.log_passes", PolicyValue::Boolean(true), _) => true,
        ("handoff.self_invoke", PolicyValue::Boolean(false), _) => true,
        (OVERSIGHT, ..) if is_word(value, "sign-off") => true,
        ("workflow.always_writable", PolicyValue::List(globs), PolicyValue::List(allowed)) => {
            globs.iter().all(|glob| allowed.iter().any(|known| spelled(&known.value) == spelled(&glob.value)))
        }
        _ => spelled(value) == spelled(managed),
    }
}

fn is_word(value: &PolicyValue, word: &str) -> bool {
    matches!(value, PolicyValue::Text(text) if text.trim().eq_ignore_ascii_case(word))
}

impl Policies {
    /// Takes all that has been read so far for the managed policy.
    pub(crate) fn make_managed(&mut self) {
        let judge = Arc::make_mut(&mut self.judge);
        // A user's `pass` for the rule would otherwise skip the sign-off that the setting asks for.
        if let Some(place) = place_in_force(&self.notes, OVERSIGHT).filter(|_| !self.workflow.is_autopilot) {
            judge.hold(&SIGNS_OFF, place);
        }
        judge.make_managed();
        self.managed = Managed {
            settings: self.notes.iter().filter_map(|note| note.setting.clone()).collect(),
            requires_sign_off: !self.workflow.is_autopilot && self.judge.requirement(&SIGNS_OFF).is_some(),
        };
        // A user can't mend this file, so its mistakes stop none of their work.
        self.validate.has_mistake = false;
        self.muninn.bad_vault = None;
    }

    /// Marks a check's finding as the managed policy's, if that file's entry for `key` is the one in force.
    pub fn attribute(&self, finding: Finding, key: &str) -> Finding {
        match place_in_force(&self.notes, key) {
            Some(place) => Finding { origin: Some(place), is_managed: true, ..finding },
            None => finding,
        }
    }
}

/// The file and line of the managed entry for `key`, unless a later file has made it stricter.
fn place_in_force(notes: &[Note], key: &str) -> Option<String> {
    let is_for_key = |note: &&Note| note.setting.as_ref().is_some_and(|setting| setting.key == key);
    let mut applied = notes.iter().filter(|note| note.status == NoteStatus::Applied).filter(is_for_key);
    let own = applied.next().filter(|note| note.file == Path::new(MANAGED_POLICY))?;
    applied.all(|later| later.text == own.text).then_some(format!("{MANAGED_POLICY}:{}", own.line?))
}
