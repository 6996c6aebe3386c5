use policy::{Direction, Entry, Mistake, Reading};

/// `[workflow]` in the policy.
#[derive(Debug, Default)]
pub struct Settings {
    always_writable: Option<Vec<String>>,
}

const ALWAYS_WRITABLE: [&str; 4] = ["docs/plans/**", "docs/learn/**", "docs/adr/**", "specs/**"];

impl Settings {
    /// Globs for the paths that no step gates.
    pub fn always_writable(&self) -> Vec<&str> {
        self.always_writable
            .as_ref()
            .map_or(ALWAYS_WRITABLE.to_vec(), |globs| globs.iter().map(String::as_str).collect())
    }

    pub fn read(&mut self, reading: &mut Reading, section: &Entry) -> Result<(), Mistake> {
        reading.each(section.table()?, |reading, entry| {
            if entry.key != "always_writable" {
                return Err(entry.unknown_key(&["always_writable"]));
            }
            let globs = entry
                .list()?
                .iter()
                .map(|item| Ok(item.text()?.trim_start_matches("./").trim_end_matches('/').to_owned()));
            let globs: Vec<String> = globs.collect::<Result<_, Mistake>>()?;
            let adds_paths = globs.iter().any(|glob| !self.always_writable().contains(&glob.as_str()));
            let direction = if adds_paths { Direction::Loosens } else { Direction::Keeps };
            if reading.admits(entry, direction, format!("workflow.always_writable = {globs:?}")) {
                self.always_writable = Some(globs);
            }
            Ok(())
        });
        Ok(())
    }
}
