//! Lists the code that everyday calls run, which `build.rs` has the linker put side by side.

use crate::bench::cases::{self, Case};
use crate::bench::{agents, masking};
use crate::{Result, workspace};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;

const HEADER: &str = "# Written by `cargo xtask hot-code`. An entry that no longer matches costs only speed.\n";
const RUNS_PER_CASE: usize = 150;
/// What at least this share of a case's runs needs comes first, so that most runs touch no later page.
const TIERS: [f64; 3] = [0.5, 0.1, 0.02];

pub fn write(binaries: &Path, commands: &Path) -> Result {
    let names = Names::new()?;
    let (mut list, mut listed) = (String::from(HEADER), BTreeSet::new());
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
            list.extend(due.map(|(entry, _)| format!("{entry}\n")));
        }
    }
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

/// Turns a symbol into a pattern that holds for other builds and machines.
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
            None => self.hashes.is_match(symbol).then(|| self.hashes.replace_all(symbol, "*").into()),
        }
    }
}
