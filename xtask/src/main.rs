//! `cargo xtask`: the project's own chores.

#![expect(clippy::print_stdout, clippy::indexing_slicing, reason = "a developer's tool, not a hook")]

mod bench;
mod demo;
mod dist;
mod docs;
mod hot_code;

use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::Command;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Play the approval loop, the gate and the nudge through the real binaries, in a scratch home
    Demo,
    /// Write docs/rules.md and docs/policy.schema.json from the rule tables
    Docs,
    /// Time each hook beside `cat`
    Bench(bench::Options),
    #[command(hide = true)]
    PeakMemory {
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Write hot-code.txt from what the hooks run on everyday calls; needs valgrind and glibc
    HotCode {
        /// JSON lines with a `command` each, as for `bench`
        commands: PathBuf,
        /// Use the programs in this folder, which must have their symbols, and build nothing
        #[arg(long, value_name = "DIR")]
        binaries: Option<PathBuf>,
    },
    /// Build an archive of the programs, which is also a Claude Code plugin and marketplace, and the npm packages
    Dist {
        #[arg(long, default_value = "release")]
        profile: String,
    },
}

fn main() -> Result {
    match Task::parse() {
        Task::Demo => demo::play(&build("dev")?),
        Task::Docs => docs::write(),
        Task::Bench(options) => {
            bench::run(&options.binaries.clone().map_or_else(|| build("release"), Ok)?.canonicalize()?, &options)
        }
        Task::PeakMemory { words } => bench::memory::print_peak(&words),
        Task::HotCode { commands, binaries } => {
            hot_code::write(&binaries.map_or_else(hot_code::build, Ok)?.canonicalize()?, &commands)
        }
        Task::Dist { profile } => dist::pack(&build_with(&profile, &[("INTERLOCK_BUILD_ALL_STATIC", "1")])?),
    }
}

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Builds the binaries, and returns their folder.
fn build(profile: &str) -> Result<PathBuf> {
    build_with(profile, &[])
}

fn build_with(profile: &str, variables: &[(&str, &str)]) -> Result<PathBuf> {
    let arguments = ["build", "--locked", "--package", "interlock", "--profile", profile];
    if !Command::new(env!("CARGO"))
        .args(arguments)
        .envs(variables.to_vec())
        .current_dir(workspace())
        .status()?
        .success()
    {
        return Err("the build failed".into());
    }
    let target = std::env::current_exe()?.ancestors().nth(2).ok_or("xtask is not in a target folder")?.to_owned();
    Ok(target.join(if profile == "dev" { "debug" } else { profile }))
}
