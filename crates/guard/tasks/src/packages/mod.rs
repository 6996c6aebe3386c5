//! The scripts in a package's manifest, and the programs that run them.

mod bun;
mod composer;
mod concurrently;
mod deno;
mod filter;
mod lerna;
mod manifest;
mod npm;
mod nx;
mod placeholders;
mod pnpm;
mod run_all;
mod scripts;
mod turbo;
mod wireit;
mod workspace;
mod yarn;

use crate::trail::Trail;
use crate::{Caller, Invocation, Outcome};

/// None for any other program, too.
pub(crate) fn follow(call: &Invocation, caller: &mut dyn Caller) -> Option<Outcome> {
    let read = match call.program {
        "npm" => npm::follow,
        "node" => npm::follow_node,
        "pnpm" => pnpm::follow,
        "yarn" | "yarnpkg" => yarn::follow,
        "bun" => bun::follow,
        "turbo" => turbo::follow,
        "run-s" | "run-p" | "npm-run-all" | "npm-run-all2" => run_all::follow,
        "concurrently" | "conc" => concurrently::follow,
        "lerna" => lerna::follow,
        "nx" => nx::follow,
        "deno" => deno::follow,
        "composer" => composer::follow,
        _ => return None,
    };
    Trail::follow(caller, |trail| read(call, trail))
}
