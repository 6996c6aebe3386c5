use policy::{Direction, Entry, Mistake, Reading};

/// `[context]` in the policy.
#[derive(Debug, Default)]
pub struct Settings {
    /// The tokens in use at which the client compacts.
    pub budget: Option<u64>,
}

impl Settings {
    pub fn read(&mut self, reading: &mut Reading, section: &Entry) -> Result<(), Mistake> {
        reading.each(section.table()?, |reading, entry| {
            if entry.key != "budget" {
                return Err(entry.unknown_key(&["budget"]));
            }
            let budget = u64::try_from(entry.integer()?).ok().filter(|tokens| *tokens > 0);
            let budget = budget.ok_or_else(|| entry.must_be("a number of tokens above 0"))?;
            reading.admits(entry, Direction::Keeps, format!("context.budget = {budget}"));
            self.budget = Some(budget);
            Ok(())
        });
        Ok(())
    }
}
