//! `interlock replay`: past tool calls through today's guard. Nothing is run or recorded.

mod tally;

use crate::policy;
use crate::report::Report;
use claude_code::transcript::{CallRow, locate};
use indicatif::ProgressBar;
use model::{Call, Problem, Result};
use policies::{Owner, Policies, PolicyFile, Situation};
use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use system::Machine;
use system::files::cannot;
use tally::ReplayTally;

#[derive(clap::Args)]
pub(crate) struct ReplayArguments {
    /// Transcripts, or folders to search for them; by default, this project's
    #[arg(value_name = "TRANSCRIPT or DIR")]
    paths: Vec<PathBuf>,
    /// Try this file, as if trusted, in place of the project's policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

pub(crate) fn run(arguments: &ReplayArguments, machine: &Machine) -> Result<Report> {
    let policies = match &arguments.policy {
        Some(file) if !file.exists() => return Err(cannot("read", file)("there is no such file")),
        Some(file) => Policies::load_files(
            PolicyFile::all(machine).filter(|it| it.owner != Owner::Project).chain([PolicyFile::named(file.clone())]),
            machine,
        ),
        None => Policies::load(machine),
    };
    let transcripts = find_transcripts(&arguments.paths, machine)?;
    let progress = crate::report::progress(
        transcripts.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum(),
    );
    let mut replay = Replay { machine, policies, seen: HashSet::new(), tally: ReplayTally::default() };
    let problems: Vec<Problem> =
        transcripts.iter().filter_map(|path| replay.transcript(path, &progress).err()).collect();
    progress.finish_and_clear();
    match problems.first() {
        Some(problem) if problems.len() == transcripts.len() => Err(problem.clone()),
        _ => {
            let warnings = problems
                .iter()
                .map(|problem| format!("warning: {}", problem.message))
                .chain(policy::warnings(&replay.policies));
            Ok(replay.tally.report(transcripts.len() - problems.len(), warnings.collect()))
        }
    }
}

fn find_transcripts(named: &[PathBuf], machine: &Machine) -> Result<Vec<PathBuf>> {
    if let Some(missing) = named.iter().find(|path| !path.exists()) {
        return Err(cannot("read", missing)("there is no such file or folder"));
    }
    let mut found = if named.is_empty() { locate::of_project(machine)? } else { Vec::new() };
    for path in named {
        found.extend(if path.is_dir() { locate::below(path)? } else { vec![path.clone()] });
    }
    found.sort();
    if found.is_empty() {
        let places: Vec<String> = named.iter().map(|path| path.display().to_string()).collect();
        let place = match places.is_empty() {
            true => format!("of a session in {}", machine.project.root.display()),
            false => format!("in {}", places.join(", ")),
        };
        return Err(Problem::new(format!("found no transcript {place}"))
            .help(format!("name a .jsonl file, or a folder such as ~/{}/projects", machine.client().folders.own)));
    }
    Ok(found)
}

struct Replay<'a> {
    machine: &'a Machine,
    policies: Policies,
    /// The calls' ids, since a resumed or forked session repeats its predecessor's rows.
    seen: HashSet<String>,
    tally: ReplayTally,
}

impl Replay<'_> {
    fn transcript(&mut self, path: &Path, progress: &ProgressBar) -> Result<()> {
        let file = std::fs::File::open(path).map_err(cannot("read", path))?;
        let mut started_in = None;
        let (mut rows, mut skipped) = (0, 0);
        for line in BufReader::new(progress.wrap_read(file)).split(b'\n') {
            let line = line.map_err(cannot("read", path))?;
            let Some(row) = CallRow::parse(&line) else {
                skipped += usize::from(!line.trim_ascii().is_empty());
                continue;
            };
            rows += 1;
            started_in = started_in.or_else(|| row.cwd.clone());
            self.row(&row, started_in.as_deref().unwrap_or(&self.machine.folder))?;
        }
        if rows == 0 && skipped > 0 {
            return Err(cannot("replay", path)("no line of it is a transcript's row")
                .help("give Claude Code's own .jsonl files, uncompressed"));
        }
        self.tally.skipped += skipped;
        Ok(())
    }

    fn row(&mut self, row: &CallRow, started_in: &Path) -> Result<()> {
        for (id, call) in row.calls() {
            if id.is_some_and(|id| !self.seen.insert(id.to_owned())) {
                continue;
            }
            // The client, too, refuses a malformed call before any hook sees it.
            let Ok(intent) = call.intent() else {
                self.tally.skipped += 1;
                continue;
            };
            let folder = row.cwd.as_deref().unwrap_or(started_in);
            let then = Machine::recalling(started_in, folder, row.branch(), self.machine.environment.clone())?;
            let call = Call::new(call.name, intent, &then.folder);
            let outcome = Situation::of_the_past(&self.policies, &then).decide(&call)?;
            self.tally.add(&call.intent, outcome.judgement());
        }
        Ok(())
    }
}
