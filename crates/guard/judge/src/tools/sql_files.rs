//! Files of SQL that a client is given, or told to include.

use super::databases::{LOSES_DATA, values_given};
use super::script_files;
use super::targets::names_test;
use crate::languages::outline::Database;
use crate::languages::sql::Session;
use crate::table::{Run, Tool};
use crate::value::{EMPTY, Value};
use crate::walk::Source;
use model::text::excerpt;
use std::rc::Rc;

/// More statements than this tell a person nothing new about a file.
const MOST_SHOWN: usize = 5;
const MOST_INCLUDES: usize = 64;

/// The files that `words` name, and those that are the run's input.
pub(super) fn open_all(run: &mut Run, words: &[String]) -> Vec<Rc<Source>> {
    let files: Vec<String> =
        words.iter().filter(|it| *it != "-").flat_map(|it| run.walker.files_named(it, &run.scope)).collect();
    let mut sources: Vec<_> = files.iter().filter_map(|it| script_files::open(run, it)).collect();
    sources.extend(script_files::open_input(run));
    sources
}

/// Each statement that loses data is a part of its own, unless the database `is_disposable`.
pub(super) fn judge(run: &mut Run, source: &Rc<Source>, is_disposable: bool) {
    let (scope, program) = (run.scope.clone(), run.program);
    let losses = Session::default().losses(&source.text);
    let statements = losses.into_iter().filter_map(|span| Some((span.start, source.text.get(span)?)));
    let held: Vec<_> = statements.filter(|(_, it)| !spares(run, it, is_disposable)).take(MOST_SHOWN).collect();
    run.walker.in_source(source, &scope, |walker| {
        for (offset, statement) in held {
            walker.at_offset(offset, &scope, |walker| {
                walker.set_words(&shown(statement), &[]);
                walker.part().category = model::Category::Mutative;
                walker.report(&LOSES_DATA, None, &scope);
                Value::default()
            });
        }
        for (offset, line) in client_commands(&source.text) {
            walker.at_offset(offset, &scope, |walker| {
                let mut run = Run::new(walker, scope.clone(), &Tool::CLI, program, &[], EMPTY);
                run_client_command(&mut run, line, Some(source), is_disposable);
                Value::default()
            });
        }
        Value::unknown()
    });
}

const INCLUDES: [&str; 7] = [r"\i ", r"\include ", r"\. ", "source ", ".read ", ":r ", "!source "];
/// These look beside the file that they stand in.
const INCLUDES_NEIGHBOUR: [&str; 2] = [r"\ir ", r"\include_relative "];
const RUNS_SHELL: [&str; 3] = [r"\! ", ".shell ", ".system "];

fn after<'t>(line: &'t str, commands: &[&str]) -> Option<&'t str> {
    let rest =
        |command: &&str| line.split_at_checked(command.len()).filter(|(start, _)| start.eq_ignore_ascii_case(command));
    commands.iter().find_map(rest).map(|(_, rest)| rest.trim())
}

/// The client's own commands that include a file or start a shell, each with where it starts.
pub(super) fn client_commands(text: &str) -> Vec<(usize, &str)> {
    let (mut commands, mut offset) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let is_include = |piece: &&str| after(piece, &INCLUDES).or(after(piece, &INCLUDES_NEIGHBOUR)).is_some();
        // A column may be called `source`.
        let names_file = |piece: &&str| !piece.starts_with(['s', 'S']) || piece.contains(['.', '/']);
        if after(line.trim_start(), &RUNS_SHELL).is_some() {
            commands.push((offset, line.trim()));
        } else if !line.trim_start().starts_with("--") {
            commands
                .extend(line.split(';').map(str::trim).filter(is_include).filter(names_file).map(|it| (offset, it)));
        }
        offset += line.len();
    }
    commands.truncate(MOST_INCLUDES);
    commands
}

pub(super) fn run_client_command(run: &mut Run, line: &str, within: Option<&Rc<Source>>, is_disposable: bool) {
    if let Some(text) = after(line, &RUNS_SHELL) {
        run.run_text(text);
        return;
    }
    let neighbour = after(line, &INCLUDES_NEIGHBOUR);
    let Some(file) = neighbour.or(after(line, &INCLUDES)).map(|file| file.trim_matches(['\'', '"'])) else { return };
    let folder = within.and_then(|source| source.file.parent()).filter(|_| neighbour.is_some());
    let file = folder.map_or(file.to_owned(), |folder| folder.join(file).to_string_lossy().into());
    if let Some(source) = script_files::open(run, &file) {
        judge(run, &source, is_disposable);
    }
}

/// `DROP DATABASE` names its own target.
pub(super) fn spares(run: &Run, statement: &str, is_disposable: bool) -> bool {
    let words: Vec<String> = statement.split_whitespace().take(6).map(str::to_lowercase).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["drop", "database", "if", "exists", name, ..] | ["drop", "database", name, ..] => names_test(run, &[*name]),
        _ => is_disposable,
    }
}

pub(super) fn shown(statement: &str) -> String {
    excerpt(&statement.split_whitespace().take(20).collect::<Vec<_>>().join(" "), 60)
}

/// `prisma db execute`.
pub(super) fn run_prisma(run: &mut Run) {
    if run.is("db execute") {
        let address: Vec<String> = values_given(run, "--url");
        let database = Database { is_embedded: false, address: address.into_iter().map(Value::derived).collect() };
        let is_disposable = super::script_steps::is_disposable(run, &database, false);
        for source in open_all(run, &values_given(run, "--file")) {
            judge(run, &source, is_disposable);
        }
    }
}
