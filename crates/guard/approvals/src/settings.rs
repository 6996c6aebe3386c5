use config::{Direction, Mistake, PolicyEntry, PolicyValue, Reading};
use std::path::PathBuf;

/// `[approvals]` in the policy.
#[derive(Debug, Default)]
pub struct ApprovalSettings {
    /// A held call gets the client's own yes/no prompt, and no request.
    pub uses_client_prompt: bool,
    /// The audit log takes passing calls too.
    pub logs_passes: bool,
    /// One from each file that names one, so that no file silences another's.
    pub notifiers: Vec<Notifier>,
}

/// A program that is told of a request which nobody can be asked about.
#[derive(Debug)]
pub struct Notifier {
    pub program: String,
    pub arguments: Vec<String>,
    /// The policy that names it.
    pub file: PathBuf,
}

impl ApprovalSettings {
    pub fn read(&mut self, reading: &mut Reading, section: &PolicyEntry) -> Result<(), Mistake> {
        reading.each(section.table()?, |reading, entry| {
            let description = match entry.key.as_str() {
                "mode" => {
                    self.uses_client_prompt = entry.choice(&[("dialog", false), ("prompt", true)])?;
                    format!("approvals.mode = {:?}", entry.text()?.to_lowercase())
                }
                "log_passes" => {
                    self.logs_passes |= entry.boolean()?;
                    format!("approvals.log_passes = {}", entry.boolean()?)
                }
                "notify" => return self.read_notifier(reading, entry),
                _ => return Err(entry.unknown_key(&["mode", "log_passes", "notify"])),
            };
            reading.admits(entry, Direction::Keeps, description);
            Ok(())
        });
        Ok(())
    }

    fn read_notifier(&mut self, reading: &mut Reading, entry: &PolicyEntry) -> Result<(), Mistake> {
        let mistake = || entry.must_be("a list of a program and its arguments, each in quotes; no shell runs it");
        // An argument keeps its blanks, and may be empty.
        let word = |item: &PolicyEntry| match &item.value {
            PolicyValue::Text(word) => Ok(word.clone()),
            _ => Err(mistake()),
        };
        let words: Vec<String> = entry.list().map_err(|_| mistake())?.iter().map(word).collect::<Result<_, _>>()?;
        let (program, arguments) = words.split_first().filter(|(it, _)| !it.trim().is_empty()).ok_or_else(mistake)?;
        let is_known = self.notifiers.iter().any(|known| known.program == *program && known.arguments == arguments);
        // It runs a program that the guard never sees.
        if reading.admits(entry, Direction::Loosens, format!("approvals.notify = {words:?}")) && !is_known {
            let file = reading.file().to_owned();
            self.notifiers.push(Notifier { program: program.clone(), arguments: arguments.to_vec(), file });
        }
        Ok(())
    }
}
