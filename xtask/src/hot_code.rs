//! Lists the code that everyday calls run, which `build.rs` has the linker put side by side.

use crate::bench::cases::{self, Case};
use crate::bench::{agents, masking};
use crate::{Result, workspace};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

const HEADER: &str = "# Written by `cargo xtask hot-code`. An entry that no longer matches costs only speed.";
const RUNS_PER_CASE: usize = 150;
/// What at least this share of a case's runs needs comes first, so that most runs touch no later page.
const TIERS: [f64; 4] = [0.9, 0.5, 0.1, 0.02];

/// Builds the programs as for a release, but with the two hooks' symbols. Another profile would give them other names.
pub fn build() -> Result<PathBuf> {
    let folder = crate::build("release")?;
    for hook in ["pre-tool-use", "post-tool-use"] {
        let arguments = ["rustc", "--locked", "--release", "--bin", hook, "--", "-Cstrip=none"];
        if !Command::new(env!("CARGO")).args(arguments).current_dir(workspace()).status()?.success() {
            return Err("the build failed".into());
        }
    }
    Ok(folder)
}

pub fn write(binaries: &Path, commands: &Path) -> Result {
    let names = Names::new()?;
    let (mut exact, mut listed) = (Vec::new(), BTreeSet::new());
    let mut cases = cases::everyday(binaries, Some(commands))?;
    cases.extend(masking::cases(binaries, masking::SIZES[0])?);
    cases.extend(cases::gated_writes(binaries)?);
    cases.extend(agents::cases(&cases::installed(binaries), None)?);
    // It runs the least code, which would otherwise lie scattered among the judge's.
    cases.sort_by_key(|case| case.programs[0].words[0] != "post-tool-use");
    for case in cases {
        let shares = shares(&case, &names)?;
        for tier in TIERS {
            let due = shares.iter().filter(|(entry, share)| **share >= tier && listed.insert((*entry).clone()));
            exact.extend(due.map(|(entry, _)| entry.clone()));
        }
    }
    // A pattern also takes in every other copy of a generic function, so it only stands in where the name has changed.
    let patterns = exact.iter().map(|entry| names.pattern(entry)).filter(|pattern| listed.insert(pattern.clone()));
    let list: String =
        [HEADER.into()].into_iter().chain(exact.iter().cloned()).chain(patterns).map(|line| line + "\n").collect();
    Ok(std::fs::write(workspace().join("hot-code.txt"), list)?)
}

/// Each entry, with the share of the case's runs that need it.
fn shares(case: &Case, names: &Names) -> Result<BTreeMap<String, f64>> {
    let sample: Vec<&String> = case.payloads.iter().step_by(case.payloads.len().div_ceil(RUNS_PER_CASE)).collect();
    let profile = case.scratch.root.join("profile");
    let output = format!("--callgrind-out-file={}", profile.display());
    let flags = ["--tool=callgrind", "--demangle=no", "--compress-strings=no", "--separate-recs=1"];
    let words = case.programs[0].words.iter().map(String::as_str);
    let arguments: Vec<&str> = flags.into_iter().chain([output.as_str()]).chain(words).collect();
    let mut shares = BTreeMap::new();
    for payload in &sample {
        case.scratch.run("valgrind", &arguments, payload);
        let text = std::fs::read_to_string(&profile)?;
        let entries: BTreeSet<String> =
            text.lines().filter_map(|line| names.entry(line.strip_prefix("fn=")?)).collect();
        entries.into_iter().for_each(|entry| *shares.entry(entry).or_default() += 1.0 / sample.len() as f64);
    }
    Ok(shares)
}

/// Turns a symbol into an entry of the list.
struct Names {
    hashes: Regex,
    processor_variant: Regex,
    libc_objects: HashMap<String, String>,
}

impl Names {
    fn new() -> Result<Self> {
        let output = |command: &mut Command| -> Result<String> { Ok(String::from_utf8(command.output()?.stdout)?) };
        let libc = output(Command::new("cc").arg("-print-file-name=libc.a"))?;
        let symbols = output(Command::new("nm").args(["-A", "--defined-only", libc.trim()]))?;
        let object = |line: &str| Some((line.rsplit(' ').next()?.into(), line.split(':').nth(1)?.into()));
        Ok(Self {
            hashes: Regex::new(r"(?-u)17h[0-9a-f]{16}E[.0-9a-z]*$|Cs[0-9A-Za-z]{9,11}_|\.[0-9]+$")?,
            processor_variant: Regex::new(r"(?-u)-(avx|sse)[0-9a-z_-]*\.o$")?,
            libc_objects: symbols.lines().filter_map(object).collect(),
        })
    }

    fn entry(&self, symbol: &str) -> Option<String> {
        match self.libc_objects.get(symbol) {
            Some(object) => Some(self.processor_variant.replace(object, "-[ae]v*.o").into()),
            None => self.hashes.is_match(symbol).then(|| symbol.into()),
        }
    }

    /// Holds for other compilers and sources too.
    fn pattern(&self, entry: &str) -> String {
        self.hashes.replace_all(entry, "*").into()
    }
}
