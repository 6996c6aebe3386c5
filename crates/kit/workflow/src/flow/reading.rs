//! A team's flow, from the policy. One mistake costs the whole flow, since a step without it might gate less.

use super::{Ending, Flow, IDLE, Step, Writes};
use crate::{artifacts, globs};
use config::{Mistake, PolicyEntry, Reading, nearest};
use model::text::one_line;

const STEP_KEYS: [&str; 6] = ["name", "writes", "artifact", "sign_off", "checks", "back"];
const LONGEST_NAME: usize = 40;

/// None if it has mistakes, which are all noted.
pub(super) fn flow(reading: &mut Reading, entry: &PolicyEntry) -> Option<Flow> {
    let mut reader = FlowReader { reading, steps: Vec::new(), names: Vec::new(), is_valid: true };
    reader.check(entry, require_name(&entry.key));
    let rows = reader.rows(entry)?;
    reader.names = rows.iter().filter_map(|row| name_of(row)?.text().ok()).map(str::to_lowercase).collect();
    for row in rows {
        let step = reader.step(row);
        reader.steps.push(step);
    }
    reader.is_valid.then(|| Flow::in_line(&entry.key, reader.steps))
}

/// All that a person who trusts the flow agrees to.
pub(super) fn summary(flow: &Flow) -> String {
    let described = |step: &Step| {
        let facts = [
            step.needs_sign_off.then(|| "signed off".into()),
            Some(format!("writes {}", step.writes)),
            step.needed_artifact().map(|artifact| format!("needs {artifact}")),
            step.checks.map(|ending| format!("checks must {}", if ending == Ending::Pass { "pass" } else { "fail" })),
            (!step.back.is_empty()).then(|| format!("back to {}", step.back.join(", "))),
        ];
        format!("{} ({})", step.name, facts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    };
    format!("flows.{} = {}", flow.name, flow.steps.iter().map(described).collect::<Vec<_>>().join(" → "))
}

struct FlowReader<'a, 'r> {
    reading: &'a mut Reading<'r>,
    /// Those before the one that is being read.
    steps: Vec<Step>,
    /// Of all the steps.
    names: Vec<String>,
    is_valid: bool,
}

impl FlowReader<'_, '_> {
    fn check<T>(&mut self, entry: &PolicyEntry, outcome: Result<T, Mistake>) -> Option<T> {
        self.is_valid &= outcome.is_ok();
        outcome.map_err(|mistake| self.reading.reject(entry, mistake)).ok()
    }

    fn reject(&mut self, entry: &PolicyEntry, mistake: Mistake) {
        self.check::<()>(entry, Err(mistake));
    }

    fn rows<'e>(&mut self, flow: &'e PolicyEntry) -> Option<&'e [PolicyEntry]> {
        let header = format!("`[[flows.{}.steps]]`", one_line(&flow.key, LONGEST_NAME));
        let mut rows: &[PolicyEntry] = &[];
        for field in self.check(flow, flow.table().map_err(|_| format!("write each step under {header}")))? {
            if field.key == "steps" {
                rows = self.check(field, field.list().map_err(|_| format!("write each step under {header}")))?;
            } else {
                self.reject(field, field.unknown_key(&["steps"]));
            }
        }
        if rows.is_empty() && self.is_valid {
            self.reject(flow, format!("a flow needs at least one {header}"));
        }
        Some(rows)
    }

    fn step(&mut self, row: &PolicyEntry) -> Step {
        let mut step = Step::default();
        let Some(fields) = self.check(row, row.table()) else { return step };
        if name_of(row).is_none() {
            self.reject(row, "a step needs a `name`".into());
        }
        for field in fields {
            let outcome = self.read_field(field, &mut step);
            self.check(field, outcome);
        }
        if let Some(field) = fields.iter().find(|field| field.key == "checks") {
            self.check(field, self.require_possible_checks(&step));
        }
        step.plan = self.steps.iter().rev().find_map(Step::needed_artifact).map(Into::into);
        step
    }

    fn read_field(&mut self, field: &PolicyEntry, step: &mut Step) -> Result<(), Mistake> {
        match field.key.as_str() {
            "name" => step.name = self.new_name(field)?,
            "writes" => step.writes = self.writes(field)?,
            "artifact" => step.artifacts = vec![self.artifact(field)?],
            "sign_off" => step.needs_sign_off = field.boolean()?,
            "checks" => step.checks = Some(field.choice(&[("pass", Ending::Pass), ("fail", Ending::Fail)])?),
            "back" => {
                for item in field.list()? {
                    step.back.extend(self.check(item, self.earlier_step(item)));
                }
            }
            _ => return Err(field.unknown_key(&STEP_KEYS)),
        }
        Ok(())
    }

    fn new_name(&self, field: &PolicyEntry) -> Result<String, Mistake> {
        let name = field.text()?.to_lowercase();
        require_name(&name)?;
        if name == IDLE {
            return Err("every flow starts from `idle` and ends in it, so no step may have that name".into());
        }
        if self.steps.iter().any(|step| step.name == name) {
            return Err(format!("duplicate name: an earlier step is also called `{name}`"));
        }
        Ok(name)
    }

    fn writes(&mut self, field: &PolicyEntry) -> Result<Writes, Mistake> {
        let mut words = Vec::new();
        for item in field.list()? {
            let word =
                item.text().and_then(|word| globs::validate(word.strip_prefix('!').unwrap_or(word)).map(|()| word));
            words.extend(self.check(item, word));
        }
        let is_whole = words.len() == field.list()?.len();
        match Writes::of(words) {
            writes if is_whole && writes.is_nothing() && writes.has_exceptions() => {
                Err("`writes` has only exceptions; add \"code\" for everything else".into())
            }
            writes => Ok(writes),
        }
    }

    fn artifact(&self, field: &PolicyEntry) -> Result<String, Mistake> {
        let path = field.text()?.trim_start_matches("./");
        if !artifacts::is_usable(path) {
            return Err(field.must_be("the path of one file inside the phase's folder, such as \"outline.md\""));
        }
        let is_inside = |one: &str, other: &str| one.to_lowercase().starts_with(&format!("{}/", other.to_lowercase()));
        let mut earlier = self.steps.iter().filter_map(Step::needed_artifact);
        match earlier.find(|other| is_inside(path, other) || is_inside(other, path)) {
            Some(other) => Err(format!("`{path}` and the earlier artifact `{other}` can't both be files")),
            None => Ok(path.into()),
        }
    }

    /// A way back to a later step would pass by the evidence and the sign-offs between.
    fn earlier_step(&self, item: &PolicyEntry) -> Result<String, Mistake> {
        let name = item.text()?.to_lowercase();
        let shown = one_line(&name, LONGEST_NAME);
        if name == IDLE || self.steps.iter().any(|step| step.name == name) {
            Ok(name)
        } else if self.names.contains(&name) {
            Err(format!("`back` must name an earlier step, which `{shown}` isn't"))
        } else {
            let closest = one_line(nearest(&name, self.names.iter().map(String::as_str)), LONGEST_NAME);
            Err(format!("unknown step `{shown}`; did you mean `{closest}`?"))
        }
    }

    /// The same files can't both pass and fail.
    fn require_possible_checks(&self, step: &Step) -> Result<(), Mistake> {
        let latest = self.steps.iter().rev().find(|earlier| earlier.checks.is_some() || !earlier.writes.is_nothing());
        match (latest, step.checks) {
            (Some(Step { name, checks: Some(earlier), .. }), Some(own))
                if *earlier != own && step.writes.is_nothing() =>
            {
                Err(format!(
                    "the checks can't end otherwise than in step `{name}`, since no step after it writes files"
                ))
            }
            _ => Ok(()),
        }
    }
}

fn name_of(row: &PolicyEntry) -> Option<&PolicyEntry> {
    row.table().ok()?.iter().find(|field| field.key == "name")
}

/// A name goes into commands without quotes.
fn require_name(name: &str) -> Result<(), Mistake> {
    let is_plain =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if is_plain && name.chars().count() <= LONGEST_NAME {
        return Ok(());
    }
    Err(format!("`{}` is not a name: use up to {LONGEST_NAME} letters, digits, `-` and `_`", one_line(name, 60)))
}
