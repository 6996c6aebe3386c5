//! For the commands that only a person may run.

use model::text::visible;
use model::{Problem, Result};
use std::io::{self, IsTerminal, Write};
use system::Machine;

/// `deed` completes "only a person can …".
pub(crate) fn require(deed: &str, machine: &Machine) -> Result<()> {
    let cause = match machine.environment.is_inside_agent {
        true => "this is an agent's shell",
        false if !io::stdin().is_terminal() => "this is no terminal",
        false => return Ok(()),
    };
    Err(Problem::new(format!("only a person can {deed}, and {cause}")))
}

pub(crate) fn confirms(question: &str) -> Result<bool> {
    Ok(matches!(answer(&format!("{question} [y/N]"))?.as_deref(), Some("y" | "yes")))
}

/// What the person types, in lower case; None after Ctrl-D. It asks on stderr, so that stdout stays one JSON document.
pub(crate) fn answer(question: &str) -> Result<Option<String>> {
    let mut answer = String::new();
    let asked = write!(io::stderr(), "{} ", visible(question)).and_then(|()| io::stdin().read_line(&mut answer));
    let length = asked.map_err(|error| Problem::new(format!("cannot ask: {error}")))?;
    Ok((length > 0).then(|| answer.trim().to_lowercase()))
}
