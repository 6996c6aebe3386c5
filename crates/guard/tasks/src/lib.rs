//! Reads task files, to tell which commands a call of a task runner would run. It never runs the runner to ask.

mod budget;
mod caller;
mod command_line;
mod document;
mod interpreter;
mod just;
mod make;
mod marks;
mod mise;
mod packages;
mod rails;
mod taskfile;
mod trail;
mod wildcard;

pub use caller::{Caller, Invocation, Outcome, Step, UNKNOWN, is_known};
pub use rails::{RailsDatabase, rails_databases};

/// Hands each command that the call would run to `caller`, in order. None if the call runs no task.
pub fn follow(call: &Invocation, caller: &mut dyn Caller) -> Option<Outcome> {
    match call.program {
        "make" | "gmake" => make::follow(call, caller),
        "just" => just::follow(call, caller),
        "task" | "go-task" => taskfile::follow(call, caller),
        "mise" | "rtx" => mise::follow(call, caller),
        _ => packages::follow(call, caller),
    }
}
