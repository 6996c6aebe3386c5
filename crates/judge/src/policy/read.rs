//! Reads `preset`, `[verdicts]` and `[[rule]]`.

use super::user_rule::{On, Subject, UserRule};
use super::{Override, Policy, Preset};
use crate::Level;
use model::Verdict;
use model::text::one_line;
use policy::{Direction, Entry, Mistake, Reading, Value};

const VERDICTS: &[(&str, Verdict)] = &[("pass", Verdict::Pass), ("hold", Verdict::Hold), ("deny", Verdict::Deny)];
const RULE_KEYS: &[&str] = &["command", "tool", "path", "on", "verdict", "reason"];

impl Policy {
    pub fn read_preset(&mut self, reading: &mut Reading, entry: &Entry) -> Result<(), Mistake> {
        let preset = entry.choice(&[Preset::Standard, Preset::Strict].map(|preset| (preset.name(), preset)))?;
        reading.admits(entry, Direction::Keeps, format!("preset = {:?}", preset.name()));
        self.preset = self.preset.max(preset);
        Ok(())
    }

    pub fn read_verdicts(&mut self, reading: &mut Reading, section: &Entry) -> Result<(), Mistake> {
        reading.each(section.table()?, |reading, entry| self.read_override(reading, entry, entry.key.clone()));
        Ok(())
    }

    fn read_override(&mut self, reading: &mut Reading, entry: &Entry, ids: String) -> Result<(), Mistake> {
        // Without quotes, TOML reads `git.push-force` as a table.
        if let Value::Table(entries) = &entry.value {
            reading.each(entries, |reading, inner| self.read_override(reading, inner, format!("{ids}.{}", inner.key)));
            return Ok(());
        }
        let verdict = entry.choice(VERDICTS)?;
        let mut matching = crate::tools::all_rules().filter(|rule| fast_glob::glob_match(&ids, rule.id)).peekable();
        if matching.peek().is_none() {
            let closest = policy::nearest(&ids, crate::tools::all_rules().map(|rule| rule.id));
            return Err(format!("no rule is called `{}`; did you mean `{closest}`?", one_line(&ids, 60)));
        }
        if verdict < Verdict::Deny && matching.all(|rule| rule.level == Level::Deny) {
            return Err(format!("`{ids}` is a built-in deny, which no policy lifts"));
        }
        if reading.admits(entry, direction(verdict), format!("verdicts.{ids:?} = \"{verdict}\"")) {
            self.overrides.push(Override { ids, verdict, origin: reading.place_of(entry) });
        }
        Ok(())
    }

    pub fn read_rules(&mut self, reading: &mut Reading, section: &Entry) -> Result<(), Mistake> {
        let rules = section.list().map_err(|_| section.must_be("written `[[rule]]`, with double brackets"))?;
        reading.each(rules, |reading, entry| {
            match read_rule(entry, reading.place_of(entry)) {
                Ok((rule, description)) if reading.admits(entry, direction(rule.verdict), description.clone()) => {
                    self.rules.push(rule)
                }
                Ok(_) => {}
                Err((field, mistake)) => reading.reject(field, mistake),
            }
            Ok(())
        });
        Ok(())
    }
}

fn direction(verdict: Verdict) -> Direction {
    if verdict == Verdict::Pass { Direction::Loosens } else { Direction::Keeps }
}

/// The rule and its description, or the field that is wrong.
fn read_rule(entry: &Entry, origin: String) -> Result<(UserRule, String), (&Entry, Mistake)> {
    let at = |field| move |mistake: Mistake| (field, mistake);
    let fields = entry.table().map_err(at(entry))?;
    if let Some(unknown) = fields.iter().find(|field| !RULE_KEYS.contains(&field.key.as_str())) {
        return Err(at(unknown)(unknown.unknown_key(RULE_KEYS)));
    }
    let field = |key: &str| fields.iter().find(|field| field.key == key);
    let verdict = field("verdict").ok_or_else(|| at(entry)("a rule needs a `verdict`: pass, hold or deny".into()))?;
    let verdict = verdict.choice(VERDICTS).map_err(at(verdict))?;
    let reason = field("reason").map(|reason| reason.text().map_err(at(reason))).transpose()?.map(Into::into);
    let on = field("on")
        .map(|on| on.choice(&[("write", On::Write), ("read", On::Read), ("any", On::Any)]).map_err(at(on)))
        .transpose()?;

    let subjects: Vec<&Entry> = ["command", "tool", "path"].into_iter().filter_map(field).collect();
    let [named] = subjects.as_slice() else {
        return Err(at(entry)("a rule needs exactly one of `command`, `tool` and `path`".into()));
    };
    let text = named.text().map_err(at(named))?;
    let subject = match (named.key.as_str(), on) {
        ("path", on) => Subject::Path {
            glob: text.trim_start_matches("./").trim_end_matches('/').into(),
            on: on.unwrap_or(On::Write),
        },
        (_, Some(_)) => return Err(at(entry)("`on` belongs to a rule with a `path`".into())),
        ("tool", None) => Subject::Tool(text.to_lowercase()),
        (_, None) => Subject::Command(command_globs(text).map_err(at(named))?),
    };
    Ok((UserRule { subject, verdict, reason, origin }, format!("rule: {} = {text:?} is \"{verdict}\"", named.key)))
}

fn command_globs(text: &str) -> Result<Vec<String>, Mistake> {
    let mut globs: Vec<String> = text.split_whitespace().map(|word| word.trim_matches(['\'', '"']).into()).collect();
    if globs.iter().any(|word| ["&&", "||", "|", ";"].contains(&word.as_str())) {
        return Err("`command` matches one simple command, so it can't hold `&&`, `|` or `;`".into());
    }
    // Programs are matched by name, wherever they are run from.
    if let Some(program) = globs.first_mut() {
        *program = program.rsplit('/').next().unwrap_or_default().to_owned();
    }
    Ok(globs)
}
