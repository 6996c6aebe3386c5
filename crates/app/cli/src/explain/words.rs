//! The command to explain, from one quoted word or from many bare ones.

use crate::input;
use model::text::{one_line, shell_quoted, without_bom};
use model::{Problem, Result};
use std::ffi::OsString;
use std::path::Path;

const STDIN: &str = "-";

#[derive(clap::Args)]
pub(crate) struct ExplainArguments {
    /// The command, in quotes if it has operators, globs or variables; `-` reads stdin
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

impl ExplainArguments {
    /// As a shell would be given it.
    pub(super) fn command(&self) -> Result<String> {
        let command = match self.command.as_slice() {
            // A file saved on Windows would have the shell see `main\r`, which is no protected branch.
            [only] if only == STDIN => without_bom(&input::read(STDIN.as_ref())?).replace("\r\n", "\n"),
            [whole] => whole.clone(),
            // Taken for a program's name, it would pass whatever it says.
            [first, second, ..] if is_whole(first) && assignment(first).is_none() && !Path::new(first).is_file() => {
                let fault = format!("`{}` follows a command that is already whole", one_line(second, 60));
                return Err(Problem::new(fault).help("put all of the command in quotes, or none of it"));
            }
            words => joined(words),
        };
        if command.trim().is_empty() {
            return Err(Problem::new("the command is empty").help("give one: interlock explain git push origin main"));
        }
        Ok(command)
    }
}

fn is_whole(word: &str) -> bool {
    word == STDIN || word.contains(char::is_whitespace)
}

fn assignment(word: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    word.split_once('=').filter(|(name, _)| is_name(name))
}

/// The user's shell has split and expanded the words, so each stays one literal word.
fn joined(words: &[String]) -> String {
    let quoted = |word: &String| match assignment(word) {
        // With its name in the quotes, it would assign nothing.
        Some((name, value)) if !value.is_empty() => format!("{name}={}", shell_quoted(value)),
        _ => shell_quoted(word).into_owned(),
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// The parser gives the command everything from its first word on, so Interlock's flags are moved in front of that.
pub(crate) fn with_own_flags_first(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let noun = next_operand(&arguments, 0).filter(|at| arguments.get(*at).is_some_and(|noun| noun == "explain"));
    let Some(start) = noun.and_then(|noun| next_operand(&arguments, noun)) else { return arguments };
    let mut command = arguments.split_off(start);
    let own_flags = match command.as_slice() {
        [first, flags @ ..] if is_whole(&first.to_string_lossy()) && next_operand(&command, 0).is_none() => flags.len(),
        // A command's own `--json` hardly ever changes its verdict.
        [_, .., last] if last == "--json" => 1,
        _ => 0,
    };
    command.rotate_right(own_flags);
    [arguments, command].concat()
}

/// The position of the first word after `position` that is no flag of Interlock's. None if a `--` comes first.
fn next_operand(arguments: &[OsString], position: usize) -> Option<usize> {
    let mut words = arguments.iter().map(|word| word.to_string_lossy()).enumerate().skip(position + 1);
    loop {
        let (position, word) = words.next()?;
        match &*word {
            "--" => return None,
            "--checkout" => _ = words.next(),
            "--json" | "--help" | "-h" => {}
            flag if flag.starts_with("--checkout=") => {}
            _ => return Some(position),
        }
    }
}
