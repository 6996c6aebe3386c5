//! Reads `preset`, `[verdicts]` and `[[rule]]` into a [`Policy`].

mod spelling;

use crate::pattern::listed;
use crate::policy::user_rule::{AccessKind, Subject, UserRule};
use crate::policy::{Override, Policy};
use crate::{Level, Preset, Rule};
use config::{Direction, Mistake, PolicyEntry, PolicyValue, Reading};
use model::Verdict;
use model::text::one_line;
use spelling::{command_globs, path_glob, tool_glob};

const VERDICTS: &[(&str, Verdict)] = &[("pass", Verdict::Pass), ("hold", Verdict::Hold), ("deny", Verdict::Deny)];
/// What other guards call the verdicts. The nearest spelling would send `block` to `hold`.
const SYNONYMS: &[(&str, Verdict)] = &[
    ("allow allowed permit ignore skip off", Verdict::Pass),
    ("ask prompt confirm warn", Verdict::Hold),
    ("block blocked forbid forbidden reject refuse never", Verdict::Deny),
];
const RULE_KEYS: &[&str] = &["command", "tool", "path", "on", "verdict", "reason"];

impl Policy {
    pub fn read_preset(&mut self, reading: &mut Reading, entry: &PolicyEntry) -> Result<(), Mistake> {
        let preset = entry.choice(&[Preset::Standard, Preset::Strict].map(|preset| (preset.name(), preset)))?;
        reading.admits(entry, Direction::Keeps, format!("preset = {:?}", preset.name()));
        (self.preset, self.has_preset) = (self.preset.max(preset), true);
        Ok(())
    }

    /// `of_checks` are the rules that the policy may name beside the tables'.
    pub fn read_verdicts(
        &mut self,
        reading: &mut Reading,
        of_checks: &[&'static Rule],
        section: &PolicyEntry,
    ) -> Result<(), Mistake> {
        reading
            .each(section.table()?, |reading, entry| self.read_override(reading, of_checks, entry, entry.key.clone()));
        Ok(())
    }

    fn read_override(
        &mut self,
        reading: &mut Reading,
        of_checks: &[&'static Rule],
        entry: &PolicyEntry,
        ids: String,
    ) -> Result<(), Mistake> {
        // Without quotes, TOML reads `git.push-force` as a table.
        if let PolicyValue::Table(entries) = &entry.value {
            reading.each(entries, |reading, inner| {
                self.read_override(reading, of_checks, inner, format!("{ids}.{}", inner.key))
            });
            return Ok(());
        }
        if let Some(mistake) = entry.misplaced() {
            return Err(mistake);
        }
        let verdict = read_verdict(entry)?;
        if of_checks.iter().any(|rule| rule.id == ids && rule.is_fixed) {
            return Err(format!("`{ids}` has a fixed verdict, which no policy changes"));
        }
        let rules = || crate::tools::all_rules().chain(of_checks.iter().copied().filter(|rule| !rule.is_fixed));
        let matching = || rules().filter(|rule| fast_glob::glob_match(&ids, rule.id));
        if matching().next().is_none() {
            let closest = config::nearest(&ids, rules().map(|rule| rule.id));
            return Err(format!("no rule is called `{}`; did you mean `{closest}`?", one_line(&ids, 60)));
        }
        if verdict < Verdict::Deny && matching().all(|rule| rule.level == Level::Deny) {
            return Err(format!("`{ids}` is a built-in deny, which no policy lifts"));
        }
        let description = format!("verdicts.{ids:?} = \"{verdict}\"");
        if matching().all(|rule| self.requirement(rule).is_some_and(|required| required.verdict > verdict)) {
            reading.overrule(entry, description);
        } else if reading.admits(entry, direction(verdict), description) {
            self.overrides.push(Override { ids, verdict, origin: reading.place_of(entry) });
        }
        Ok(())
    }

    pub fn read_rules(&mut self, reading: &mut Reading, section: &PolicyEntry) -> Result<(), Mistake> {
        let rules = section.list().map_err(|_| section.must_be("written `[[rule]]`, with double brackets"))?;
        reading.each(rules, |reading, entry| self.read_entry(reading, entry));
        Ok(())
    }

    fn read_entry(&mut self, reading: &mut Reading, entry: &PolicyEntry) -> Result<(), Mistake> {
        let fields = entry.table()?;
        let unknown = fields.iter().filter(|field| !RULE_KEYS.contains(&field.key.as_str()));
        let mut slips: Vec<FieldMistake> = unknown.map(|field| (field, field.unknown_key(RULE_KEYS))).collect();
        let outcome = match read_rule(entry, reading.place_of(entry), &mut slips) {
            // A slip may have been meant to narrow a pass, but is no reason to drop a protection.
            Ok((rule, _)) if rule.verdict == Verdict::Pass && !slips.is_empty() => "the rule is skipped",
            Ok((rule, description)) => {
                if reading.admits(entry, direction(rule.verdict), description) {
                    self.rules.push(rule);
                }
                "the rule applies without this line"
            }
            Err((field, mistake)) => {
                // A key that is missing is explained by the misspelled one.
                slips.extend((slips.is_empty() || !std::ptr::eq(field, entry)).then_some((field, mistake)));
                "the rule is skipped"
            }
        };
        slips.into_iter().for_each(|(field, mistake)| reading.reject(field, format!("{mistake} ({outcome})")));
        Ok(())
    }
}

/// A field, and what is wrong with it.
type FieldMistake<'a> = (&'a PolicyEntry, Mistake);

fn read_verdict(entry: &PolicyEntry) -> Result<Verdict, Mistake> {
    let given = entry.text()?.to_lowercase();
    match SYNONYMS.iter().find(|(names, _)| listed(*names, &given)) {
        Some((_, verdict)) => Err(format!("`{given}` is not one of pass, hold, deny; did you mean `{verdict}`?")),
        None => entry.choice(VERDICTS),
    }
}

fn direction(verdict: Verdict) -> Direction {
    if verdict == Verdict::Pass { Direction::Loosens } else { Direction::Keeps }
}

/// The rule and its description, or the field without which there is none. Mistakes in other fields go to `slips`.
fn read_rule<'a>(
    entry: &'a PolicyEntry,
    origin: String,
    slips: &mut Vec<FieldMistake<'a>>,
) -> Result<(UserRule, String), FieldMistake<'a>> {
    let at = |field| move |mistake: Mistake| (field, mistake);
    let fields = entry.table().map_err(at(entry))?;
    let field = |key: &str| fields.iter().find(|field| field.key == key);
    let verdict = field("verdict").ok_or_else(|| at(entry)("a rule needs a `verdict`: pass, hold or deny".into()))?;
    let verdict = read_verdict(verdict).map_err(at(verdict))?;
    let subjects: Vec<&PolicyEntry> = ["command", "tool", "path"].into_iter().filter_map(field).collect();
    let [named] = subjects.as_slice() else {
        return Err(at(entry)("a rule needs exactly one of `command`, `tool` and `path`".into()));
    };

    let reason = field("reason").and_then(|it| it.text().map_err(|mistake| slips.push((it, mistake))).ok());
    let read_on = |on: &PolicyEntry| match named.key.as_str() {
        "path" => on.choice(&[("write", AccessKind::Write), ("read", AccessKind::Read), ("any", AccessKind::Any)]),
        _ => Err("`on` belongs to a rule with a `path`".into()),
    };
    let on = field("on").and_then(|it| read_on(it).map_err(|mistake| slips.push((it, mistake))).ok());

    let text = named.text().map_err(at(named))?;
    let subject = match named.key.as_str() {
        "path" => path_glob(text).map(|glob| Subject::Path { glob, on: on.unwrap_or(AccessKind::Write) }),
        "tool" => tool_glob(text).map(Subject::Tool),
        _ => command_globs(text).map(|(program, words)| Subject::Command { program, words }),
    };
    let (subject, reason) = (subject.map_err(at(named))?, reason.map(Into::into));
    let accesses = match on {
        Some(AccessKind::Write) => " on \"write\"",
        Some(AccessKind::Read) => " on \"read\"",
        Some(AccessKind::Any) => " on \"any\"",
        None => "",
    };
    let description = format!("rule: {} = {text:?} is \"{verdict}\"{accesses}", named.key);
    Ok((UserRule { subject, verdict, reason, origin, is_managed: false }, description))
}
