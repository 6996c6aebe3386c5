//! Lists the code that everyday calls run, which `build.rs` has the linker put side by side.

use crate::bench::cases::{self, Case};
use crate::bench::{agents, masking};
use crate::{Result, workspace};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

const HEADER: &str = "# Written by `cargo xtask hot-code`. An entry that no longer matches costs only speed.";
const HOOKS: [&str; 2] = ["pre-tool-use", "post-tool-use"];
const RUNS_PER_CASE: usize = 200;
/// Shares of a case's runs. The functions that reach one lie before those that only reach the next.
const COMMON: [f64; 3] = [0.8, 0.3, 0.1];
const RARE: [f64; 2] = [0.03, 0.0];
/// Every run starts in these, and callgrind doesn't name them.
const START_UP: [&str; 3] = ["_start", "__libc_start_main", "frame_dummy"];

/// Functions in the order of their first calls, each with the share of a case's runs that need it.
type Shares = Vec<(String, f64)>;

/// Builds the programs as for a release, but with the two hooks' symbols. Another profile would give them other names.
pub fn build() -> Result<PathBuf> {
    let folder = crate::build("release")?;
    for hook in HOOKS {
        let arguments = ["rustc", "--locked", "--release", "--bin", hook, "--", "-Cstrip=none"];
        if !Command::new(env!("CARGO")).args(arguments).current_dir(workspace()).status()?.success() {
            return Err("the build failed".into());
        }
    }
    Ok(folder)
}

pub fn write(binaries: &Path, commands: &Path) -> Result {
    let mut cases = cases::everyday(binaries, Some(commands))?;
    cases.extend(masking::cases(binaries, masking::SIZES[0])?);
    cases.extend(cases::gated_writes(binaries)?);
    cases.extend(agents::cases(&cases::installed(binaries), None)?);
    let mut lines = vec![HEADER.to_owned()];
    let compiler = String::from_utf8(Command::new("rustc").arg("-vV").output()?.stdout)?;
    lines.extend(compiler.lines().map(|line| format!("# {line}")));
    for hook in HOOKS {
        let own = cases.iter().filter(|case| case.programs[0].words[0] == hook);
        lines.push(format!("[{hook}]"));
        lines.extend(in_order(&own.map(shares).collect::<Result<Vec<_>>>()?));
    }
    Ok(std::fs::write(workspace().join("hot-code.txt"), lines.join("\n") + "\n")?)
}

/// What the first case commonly needs, a blank line, what the other cases do, and then the rest.
fn in_order(cases: &[Shares]) -> Vec<String> {
    let (mut lines, mut listed) = (START_UP.map(String::from).to_vec(), BTreeSet::new());
    for (cases, bounds) in [(&cases[..1], &COMMON[..]), (cases, &COMMON[2..]), (cases, &RARE[..])] {
        let reaching = |least: f64| cases.iter().flatten().filter(move |(_, share)| *share >= least);
        for (function, _) in bounds.iter().copied().flat_map(reaching) {
            if listed.insert(function) {
                lines.push(function.clone());
                lines.extend(for_newer_processors(function));
            }
        }
        lines.push(String::new());
    }
    lines.pop();
    lines
}

/// valgrind hides AVX-512, with which glibc picks another version of its string functions.
fn for_newer_processors(function: &str) -> Option<String> {
    let (name, variant) = function.split_once("_avx").filter(|_| function.starts_with("__"))?;
    Some(format!("{name}_evex{}", variant.trim_start_matches('2')))
}

fn shares(case: &Case) -> Result<Shares> {
    let sample: Vec<&String> = case.payloads.iter().step_by(case.payloads.len().div_ceil(RUNS_PER_CASE)).collect();
    let profile = case.scratch.root.join("profile");
    let output = format!("--callgrind-out-file={}", profile.display());
    let flags = ["--tool=callgrind", "--demangle=no", "--separate-recs=1"];
    let words = case.programs[0].words.iter().map(String::as_str);
    let arguments: Vec<&str> = flags.into_iter().chain([output.as_str()]).chain(words).collect();
    // For each run that needs the function, how far through that run's functions it comes.
    let mut places = BTreeMap::<String, Vec<f64>>::new();
    for payload in &sample {
        case.scratch.run("valgrind", &arguments, payload);
        let text = std::fs::read_to_string(&profile)?;
        let functions = by_first_call(&text);
        for (place, function) in functions.iter().enumerate() {
            places.entry((*function).into()).or_default().push(place as f64 / functions.len() as f64);
        }
    }
    let mean = |places: &[f64]| places.iter().sum::<f64>() / places.len() as f64;
    let mut functions = Vec::from_iter(places);
    functions.sort_by(|(_, first), (_, second)| mean(first).total_cmp(&mean(second)));
    Ok(functions.into_iter().map(|(name, places)| (name, places.len() as f64 / sample.len() as f64)).collect())
}

/// callgrind numbers functions as it meets them, and spells out each name once: `fn=(12) name`.
fn by_first_call(profile: &str) -> Vec<&str> {
    let named = profile.lines().filter_map(|line| line.trim_start_matches('c').strip_prefix("fn=(")?.split_once(") "));
    let numbered: BTreeMap<u32, &str> = named.filter_map(|(number, name)| Some((number.parse().ok()?, name))).collect();
    numbered.into_values().filter(|name| !name.starts_with(['(', '0'])).collect()
}
