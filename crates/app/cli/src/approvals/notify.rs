//! Tells the policy's notifiers of a request, and lets `doctor` try them.

use super::listing::described;
use super::opened::Opened;
use crate::report::Report;
use approvals::{Notifier, messages};
use model::text::one_line;
use model::{Checkup, Health, Result, World};
use policies::{Policies, PolicyFile};
use secrets::Known;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use store::{NotifierFailure, known_secrets};
use system::{Machine, detached};

const LONGEST_RUN: Duration = Duration::from_secs(30);
/// A person is waiting for `doctor`.
const LONGEST_TRIAL: Duration = Duration::from_secs(5);

pub(super) fn run(opened: &Opened) -> Result<Report> {
    let (machine, now) = (&opened.machine, system::now());
    let notifiers = Policies::load(machine).approvals.notifiers;
    let is_due = !notifiers.is_empty() && opened.neighbours.change(&opened.request, |it| Ok(it.take_notice(now)))?;
    if !is_due {
        return Ok(Report::new("", json!({ "notified": false })));
    }
    let known = known_secrets::gather(machine).values_only();
    let notice = notice(opened, &known);
    let tell_and_note = |notifier: &Notifier| {
        let failure = tell(notifier, &notice, LONGEST_RUN, machine).err().map(|cause| NotifierFailure {
            at: now,
            request: opened.request.id().to_string(),
            cause,
        });
        NotifierFailure::note(failure, notifier, machine)
    };
    // Side by side, so that one that hangs delays no other.
    std::thread::scope(|threads| {
        for notifier in &notifiers {
            threads.spawn(|| tell_and_note(notifier));
        }
    });
    Ok(Report::new("", json!({ "notified": true })))
}

fn notice(opened: &Opened, known: &Known) -> Value {
    let mut request = opened.request.clone();
    let mut seen = messages::masked_stakes(&opened.observe());
    // The command had the project's secrets masked when it was held. These texts come from files and from git.
    let stakes = seen.iter_mut().filter_map(|observation| observation.stake.as_mut());
    stakes.chain(&mut request.call.whys).chain([&mut request.call.verb]).for_each(|text| *text = known.mask(text));
    let notice = Report::new("", described(&request, system::now()));
    notice.with("stakes", request.call.stakes(&seen)).with("text", messages::notice(&request, &seen)).json
}

/// The error says what went wrong, without secrets.
fn tell(notifier: &Notifier, notice: &Value, limit: Duration, machine: &Machine) -> Result<(), String> {
    let folder = folder_of(notifier, machine);
    let program = match notifier.program.strip_prefix("~/").zip(machine.places().home.as_ref()) {
        Some((rest, home)) => home.join(rest),
        None if notifier.program.contains('/') => folder.join(&notifier.program),
        None => notifier.program.clone().into(),
    };
    let mut command = Command::new(program);
    command.args(&notifier.arguments).current_dir(folder);
    detached::feed(&mut command, &format!("{notice}\n"), limit).map_err(|problem| {
        let cause = known_secrets::gather(machine).values_only().mask(&problem.message);
        secrets::mask_text(&cause).text
    })
}

/// Only a project's own notifier runs in it, where an interpreter would load whatever code the checkout holds.
fn folder_of(notifier: &Notifier, machine: &Machine) -> PathBuf {
    if notifier.file == PolicyFile::of_project(machine).path {
        return machine.project.root.clone();
    }
    machine.places().home.as_deref().filter(|home| home.is_dir()).unwrap_or(Path::new("/")).to_owned()
}

/// Runs each notifier on a test notice. A run without a person may lack what this one has, such as a desktop, so its
/// last failure is reported too.
pub(crate) fn check(policies: &Policies, machine: &Machine, checkup: &mut Checkup) {
    let notice = json!({
        "test": true,
        "id": "P-00000000",
        "command": "interlock doctor",
        "cwd": machine.folder.to_string_lossy(),
        "project": machine.project.root.to_string_lossy(),
        "stakes": [],
        "text": "This is a test by `interlock doctor`. Nothing is waiting for your approval.",
    });
    for notifier in &policies.approvals.notifiers {
        // Its arguments may hold a webhook's secret.
        let name = format!("the notifier `{}`", one_line(&notifier.program, 200));
        let cure = format!("mend it, or correct `notify` in {}", notifier.file.display());
        match tell(notifier, &notice, LONGEST_TRIAL, machine) {
            Ok(()) => checkup.ok(format!("{name} took a test notice")),
            Err(cause) => checkup.add(Health::Warning, format!("{name} doesn't work: {cause}"), cure),
        }
        if let Some(NotifierFailure { at, request, cause }) = NotifierFailure::last_of(notifier, machine) {
            checkup.add(
                Health::Warning,
                format!("{name} didn't deliver {request}, {} ago: {cause}", at.age(system::now())),
                "see what waits with `interlock approvals list --all`; the next delivery clears this",
            );
        }
    }
}
