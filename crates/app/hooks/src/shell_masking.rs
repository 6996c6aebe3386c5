//! `post-tool-use` as the agent's own shell runs it, for the output that no hook's reply can replace.

use adapter::LARGEST_PAYLOAD;
use claude_code::{CLIENT, failed_output, monitor_output};
use policies::Policies;
use secrets::OpenKey;
use std::io::{self, Read, Write};
use std::process::ExitCode;
use store::known_secrets::{self, Uncommitted};
use store::{BySession, Restraints};
use system::{Environment, Machine, files, relay};

/// With which a failing command's shell runs it.
pub const MASK_OUTPUT: &str = "--mask-output";
/// With which it takes the place of a Monitor's shell.
pub const MASK_LINES: &str = "--mask-lines";

/// Whatever it printed would join the command's output, so it fails in silence, and leaves it to the hook after the
/// call to warn the user.
pub fn mask_output() -> ExitCode {
    let mask = || {
        let (path, mut bytes) = (failed_output::file()?, Vec::new());
        files::open(&path).ok()??.take(LARGEST_PAYLOAD + 1).read_to_end(&mut bytes).ok()?;
        let machine = unless_approved().filter(|_| bytes.len() as u64 <= LARGEST_PAYLOAD)?;
        // In place, since the client and the command's children have the file open.
        std::fs::write(&path, masked(&String::from_utf8_lossy(&bytes), &mut Uncommitted::default(), &machine)?).ok()
    };
    mask();
    ExitCode::SUCCESS
}

/// Ends as the Monitor's command does.
pub fn mask_lines() -> ExitCode {
    let (machine, mut uncommitted, mut key) = (unless_approved(), Uncommitted::default(), OpenKey::default());
    let mask = |lines: &[u8]| {
        let lines = String::from_utf8_lossy(lines);
        let lead = key.lead_for(&lines);
        let text = masked(&format!("{lead}{lines}"), &mut uncommitted, machine.as_ref()?)?;
        Some(text.strip_prefix(lead).unwrap_or(&text).to_owned())
    };
    let shell = monitor_output::shell().ok_or_else(|| io::Error::other("it needs a shell and a script"));
    match shell.and_then(|shell| relay::run(shell, mask)) {
        Ok(code) => code.into(),
        Err(error) => {
            let _ = writeln!(io::stderr(), "Interlock couldn't run this command with its output masked: {error}");
            ExitCode::FAILURE
        }
    }
}

/// None if the user has approved this command to show a secret.
fn unless_approved() -> Option<Machine> {
    let environment = Environment::read(&CLIENT);
    let restraints = || BySession::<Restraints>::of(&environment).ok()?.read(&environment.session().ok()??).ok();
    let is_revealing = restraints().is_some_and(|restraints| restraints.is_revealing);
    Machine::at(None, environment).ok().filter(|_| !is_revealing)
}

/// None if the output stays as it is.
fn masked(text: &str, uncommitted: &mut Uncommitted, machine: &Machine) -> Option<String> {
    let mut known = known_secrets::gather(machine);
    known_secrets::add_mentioned(&mut known, &[text], machine);
    let has_secrets = !uncommitted.confirm(&mut known, [text], machine).is_empty();
    (has_secrets && Policies::load_for_results(machine).secrets.masks).then(|| known.mask(text))
}
