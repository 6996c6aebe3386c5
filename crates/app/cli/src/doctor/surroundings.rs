//! What the hooks depend on: their programs, the policy, the state folder and git.

use config::NoteStatus;
use model::text::counted;
use model::{Checkup, Health};
use policies::Policies;
use std::path::Path;
use store::Checkout;
use system::{Lock, Machine, files, process};

pub(super) fn check(policies: &Policies, machine: &Machine, checkup: &mut Checkup) {
    installer::kept_copy::check(machine, checkup);
    policy(policies, checkup);
    crate::approvals::notify::check(policies, machine, checkup);
    match machine.environment.state_folder().and_then(|folder| try_state_folder(&folder).map(|()| folder)) {
        Ok(folder) => checkup.ok(format!("the state folder is writable: {}", folder.display())),
        Err(problem) => checkup.add(
            Health::Problem,
            format!(
                "no request can be recorded in the state folder, so a hold becomes the agent's own prompt, or a refusal: {}",
                problem.message
            ),
            "make it a writable folder, or point XDG_STATE_HOME at one",
        ),
    }
    let locate = |checkout: Checkout| {
        checkout.read()?.position(&policies::Policies::load_for(&checkout, machine).workflow.flows).map(drop)
    };
    if let Some(Err(problem)) = Checkout::of(machine).map(locate) {
        checkup.add(
            Health::Warning,
            format!("{}, so writes to the project are refused", problem.message),
            problem.help.unwrap_or_default(),
        );
    }
    if process::version_of("git").is_none() {
        checkup.add(Health::Warning, "git wasn't found, so there are no stakes and few snapshots", "install git");
    }
}

fn policy(policies: &Policies, checkup: &mut Checkup) {
    for note in policies.notes_with(NoteStatus::Invalid) {
        let cure = match note.file.as_os_str() == model::MANAGED_POLICY {
            true => "tell your administrator, since this is the managed policy",
            false => "correct it, and run `interlock policy check`",
        };
        checkup.add(Health::Warning, format!("part of the policy is skipped: {note}"), cure);
    }
    for note in policies.notes_with(NoteStatus::Untrusted) {
        checkup.add(
            Health::Warning,
            format!("part of the policy isn't trusted: {note}"),
            "read the file, and run `interlock trust`",
        );
    }
    if policies.notes_with(NoteStatus::Invalid).is_empty() {
        checkup.ok(format!("the policy has {} and no mistake", counted(policies.notes.len(), "setting")));
    }
}

fn try_state_folder(folder: &Path) -> model::Result<()> {
    files::make_private_folder(folder)?;
    let _lock = Lock::take(folder)?;
    let inner =
        ["repositories", "sessions", "audit"].map(|name| folder.join(name)).into_iter().filter(|path| path.exists());
    inner
        .chain([folder.into()])
        .map(|folder| folder.join("doctor"))
        .try_for_each(|file| files::write(&file, "writable").and_then(|()| files::remove(&file)))
}
