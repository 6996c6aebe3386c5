//! What makes a registration unfit for everyone on the machine.

use model::Health;
use std::path::Path;
use system::machine_wide;

pub const PROGRAMS_CURE: &str = "put the programs in a folder of root's, such as /usr/local/bin, and run `sudo interlock install --managed` from there";

/// What makes a hook's place unfit for every user's guard.
pub fn program_faults(program: &Path) -> impl Iterator<Item = String> + use<> {
    let closed = machine_wide::closed_part(program)
        .map(|part| format!("{} is closed to other users, so every call of theirs is refused", part.display()));
    let changeable = machine_wide::changeable_part(program)
        .map(|part| format!("a user other than root can replace the managed hooks, through {}", part.display()));
    let passing = crate::programs::is_npms(program)
        .then(|| "the programs are in a folder of npm's, and every call is refused once npm removes it".to_owned());
    closed.into_iter().chain(changeable).chain(passing)
}

/// The same for an install from this folder, each with its cure.
pub fn program_warnings(folder: &Path) -> Vec<String> {
    program_faults(&folder.join("pre-tool-use")).map(|fault| format!("{fault}; {PROGRAMS_CURE}")).collect()
}

/// Those of the file that registers the hooks, each with its cure.
pub fn file_faults(file: &Path) -> impl Iterator<Item = (Health, String, &'static str)> + use<> {
    let closed = machine_wide::closed_part(file).map(|part| {
        let fault = format!("{} is closed to other users, so the managed hooks can't load for them", part.display());
        (Health::Problem, fault, "let everyone read it")
    });
    let changeable = machine_wide::changeable_part(file).map(|part| {
        let fault = format!("a user other than root can change the managed settings, through {}", part.display());
        (Health::Warning, fault, "let only root write it")
    });
    closed.into_iter().chain(changeable)
}
