//! What a notifier adds to a hold, and the inbox of a person with many repositories.

use super::cases::{Case, Program, case, installed};
use crate::Result;
use scratch::Scratch;
use std::path::Path;
use std::time::Duration;

const PUSH: &str = "git push origin main";
const REPOSITORIES: usize = 200;
const CLOSED_IN_EACH: usize = 4;
/// Each round leaves a notifier behind, or reads a thousand records.
const MOST_RUNS: usize = 100;

pub fn run(binaries: &Path, runs: usize) -> Result {
    let runs = runs.min(MOST_RUNS);
    for (name, notify) in [
        ("no notifier", ""),
        ("a notifier that takes 2 s", "notify = ['sleep', '2']"),
        ("a notifier that fails", "notify = ['false']"),
        ("a missing notifier", "notify = ['/no/such/program']"),
    ] {
        let scratch = installed(binaries).unattended();
        scratch.write("../.config/interlock/policy.toml", &format!("[approvals]\n{notify}"));
        let hold =
            case("pre-tool-use", &format!("a new unattended hold, {name}"), &scratch, [scratch.bash_call(PUSH)])?;
        super::measure(&Case { prepare: forget_requests, ..hold }, runs)?;
    }
    super::measure(&inbox(binaries)?, runs)
}

/// A request is told of only once. The pause lets the last round's notifier start, and leave the cores free.
fn forget_requests(scratch: &Scratch, _: usize) {
    std::thread::sleep(Duration::from_millis(50));
    let files = scratch.files("../.local/state/interlock/repositories");
    let requests = files.iter().filter(|file| file.parent().is_some_and(|folder| folder.ends_with("requests")));
    requests.for_each(|file| drop(std::fs::remove_file(file)));
}

fn inbox(binaries: &Path) -> Result<Case> {
    let scratch = Scratch::new(binaries);
    for number in 0..REPOSITORIES {
        let repository = scratch.in_folder(format!("../repository-{number}"));
        repository.shell("git init -q -b main");
        for _ in 0..CLOSED_IN_EACH {
            repository.interlock(&format!("approvals reject {}", repository.bash(PUSH).request())).succeeded();
        }
        repository.bash(PUSH).request();
    }
    let listed = scratch.interlock("approvals list --all").succeeded().stdout.lines().count();
    if listed != REPOSITORIES {
        return Err(format!("{listed} of {REPOSITORIES} requests are listed").into());
    }
    Ok(Case {
        name: format!("{REPOSITORIES} repositories, each with an open request and {CLOSED_IN_EACH} closed today"),
        scratch,
        payloads: vec![String::new()],
        programs: vec![Program::new("`interlock approvals list --all`", ["interlock", "approvals", "list", "--all"])],
        baseline: None,
        prepare: |_, _| {},
    })
}
