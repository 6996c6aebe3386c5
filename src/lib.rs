//! The hooks that run once a turn, or in the background, leave their work to `interlock`. Each would otherwise carry its
//! own copy of the rule tables, which reading a policy needs.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

/// Becomes the `interlock` beside this program, under the hook's name.
pub fn hand_over(hook: &str) -> ExitCode {
    let error = match std::env::current_exe() {
        Ok(own) => Command::new(own.with_file_name("interlock")).arg0(hook).args(std::env::args_os().skip(1)).exec(),
        Err(error) => error,
    };
    let _ = writeln!(
        io::stderr(),
        "Interlock: `{hook}` can't start the `interlock` beside it: {error}. Install Interlock again."
    );
    ExitCode::FAILURE
}
