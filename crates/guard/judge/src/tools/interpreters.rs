//! Interpreters, whose code is read from the command line, from stdin or from a file.

use super::shells::RUNS_DOWNLOAD;
use super::{rehearsals, script_files, script_steps, task_steps, windows};
use crate::languages::outline::Script;
use crate::languages::script;
use crate::languages::syntax::Language;
use crate::pattern::{flags, listed, words};
use crate::table::{Family, FlagStyle, Run, Tool};
use crate::value::{self, Value};
use crate::walk::Source;
use model::{Category, Entry, Writing};
use std::rc::Rc;

const PYTHON: &str = "python python2* python3* pypy*";
const RUBY: &str = "ruby ruby2* ruby3* jruby";
const PERL: &str = "perl perl5*";
const PHP: &str = "php php7* php8*";
const NODE: &str = "node nodejs tsx ts-node ts-node-esm vite-node esno zx";
const NODE_VALUES: &str = "-e -r -C -P -O --eval --require --import --loader --experimental-loader --env-file \
    --env-file-if-exists --run --conditions --tsconfig --project --compiler-options";
const JAVASCRIPT_FILES: &str = "*.js *.mjs *.cjs *.jsx *.ts *.mts *.cts *.tsx";

const fn interpreter(names: &'static str, values: &'static str, effects: fn(&mut Run)) -> Tool {
    Tool {
        names: words(names),
        values: flags(values),
        version: words("--version -v"),
        flags: FlagStyle::Leading,
        effects: Some(effects),
        ..Tool::UTILITY
    }
}

pub(super) const FAMILY: Family = Family {
    name: "interpreter",
    tools: &[
        Tool { version: words("--version -V -VV"), ..interpreter(PYTHON, "-W -X", python) },
        interpreter(NODE, NODE_VALUES, |run| {
            if run.has("--run") {
                run.category = Category::Unknown;
                task_steps::follow(run, &run.values("--run"));
                return;
            }
            if run.program == "node" && run.has("-c --check") {
                run.category = Category::Unknown;
                return;
            }
            let printed = run.operand(0).filter(|_| run.has("-p --print")).map(|code| format!("console.log({code})"));
            judge_code(run, run.value("-e --eval").map(str::to_owned).or(printed));
        }),
        Tool {
            rules: super::packages::DENO_RULES,
            ..interpreter("deno", "", |run| match run.is("eval") {
                true => judge_code(run, run.operands().pop()),
                false if run.is("run .. -") => judge_code(run, Some(run.input.to_string())),
                false if run.operands().iter().take(3).any(|word| listed(JAVASCRIPT_FILES, word)) => deno_file(run),
                false => {
                    run.category = Category::Unknown;
                    task_steps::follow(run, run.after("task").get(..1).unwrap_or_default());
                }
            })
        },
        Tool { folder: flags("-C"), ..interpreter(RUBY, "-e -E -I -r -C -W? -i? -F?", ruby_or_perl) },
        interpreter(PERL, "-e -E -I -M? -m? -i? -F?", ruby_or_perl),
        interpreter(PHP, "-r -d -c -S -t", php),
        interpreter("fish lua Rscript", "-c -e", |run| judge_code(run, run.value("-c -e").map(str::to_owned))),
    ],
    reported: &[],
};

fn python(run: &mut Run) {
    // Both flags end Python's own options, so their value is the first operand.
    if run.has("-m") && run.is("json.tool|pip") {
        run.continue_as(run.words_from(0));
    } else if run.has("-m") {
        run_module(run);
    } else {
        judge_code(run, run.operand(0).filter(|_| run.has("-c")).map(str::to_owned));
    }
}

/// `python -m`, for which a module in the current folder goes before an installed one.
fn run_module(run: &mut Run) {
    let module = run.operand(0).unwrap_or_default().to_owned();
    let files = [".py", "/__main__.py"].map(|end| module.replace('.', "/") + end);
    let own =
        files.iter().filter(|_| super::find(&module).is_none()).find_map(|it| run.walker.source_at(it, &run.scope));
    match own {
        Some(source) => {
            run.category = Category::Unknown;
            run_file(run, &[Value::derived(run.program)], &source, run.words_from(0));
        }
        None => run.hand_over(run.words_from(0)),
    }
}

/// `deno run FILE` and `deno FILE`. Its other verbs only look at the file.
fn deno_file(run: &mut Run) {
    run.category = Category::Unknown;
    let start = run.words.iter().position(|word| listed(JAVASCRIPT_FILES, word) && !word.starts_with('-'));
    let arguments = start.and_then(|start| run.words.get(start..)).unwrap_or_default();
    let runs = run.is("run") || run.operand(0) == arguments.first().map(Value::as_str);
    if let Some(source) = arguments.first().filter(|_| runs).and_then(|file| script_files::open(run, file)) {
        run_file(run, &["deno".into()], &source, arguments);
    }
}

fn php(run: &mut Run) {
    // A server's files wait for a request, and the other flags only look at the file.
    if run.has("-S -l -s -w --syntax-check") {
        run.category = Category::Unknown;
        run.walker.leave_unread();
    } else {
        judge_code(run, run.value("-r").map(str::to_owned));
    }
}

/// `rails runner`, which takes a file or code, and what is piped to it or to the console.
pub(super) fn run_in_rails(run: &mut Run) {
    let code = run.operand(1).filter(|code| run.is("runner|r") && *code != "-").map(str::to_owned);
    let environment: Vec<Value> = run.values("-e --environment").into_iter().map(Value::derived).collect();
    run.scope.note_wrapper(&environment);
    let Some(code) = code else {
        // What is done in the sandbox is rolled back.
        if !run.has("-s --sandbox") {
            let code = read_input(run);
            run_inline(run, &code, &[]);
        }
        return;
    };
    let looks_like_a_file = code.ends_with(".rb") && !code.contains(char::is_whitespace);
    if !looks_like_a_file && run.entry(&code) != Entry::File {
        run_inline(run, &code, run.words_from(2));
    } else if let Some(source) = script_files::open(run, &code) {
        run_file(run, &["ruby".into()], &source, run.words_from(1));
    }
}

fn ruby_or_perl(run: &mut Run) {
    if run.has("-c") {
        run.category = Category::Unknown;
        return;
    }
    if run.has("-S") && listed(RUBY, run.program) {
        return run.hand_over(run.words_from(0));
    }
    let code = run.has("-e -E").then(|| run.values("-e -E").join("\n"));
    let files = run.operands().split_off(usize::from(code.is_none() && run.operand(0).is_some()));
    if run.has("-i") {
        files.iter().for_each(|file| run.write(Writing::Edits, file));
    } else {
        judge_code(run, code);
    }
}

/// Reads `inline` code, or else what the call takes its code from.
fn judge_code(run: &mut Run, inline: Option<String>) {
    run.category = Category::Unknown;
    let own_operands = usize::from(inline.is_none() || run.has("-c -p --print"));
    let code = match (inline, run.operand(0).map(str::to_owned)) {
        (Some(code), _) => code,
        (None, None) => read_input(run),
        (None, Some(file)) if file == "-" || file == "/dev/stdin" => read_input(run),
        (None, Some(file)) if value::is_pipe(&file) => run.read(&file).to_string(),
        // A script with a row of its own, such as `manage.py`.
        (None, Some(file)) if super::find(file.rsplit('/').next().unwrap_or_default()).is_some() => {
            run.hand_over(run.words_from(0));
            return;
        }
        (None, Some(file)) => {
            for file in run.walker.files_named(&with_extension(run, file), &run.scope) {
                if let Some(source) = script_files::open(run, &file) {
                    run_file(run, &[Value::derived(run.program)], &source, run.words_from(0));
                }
            }
            return;
        }
    };
    run_inline(run, &code, run.words_from(own_operands));
}

/// Node finds `x.js` by the name `x`.
fn with_extension(run: &Run, file: String) -> String {
    let is_short = listed(NODE, run.program) && !listed(JAVASCRIPT_FILES, &file) && run.entry(&file) != Entry::File;
    let longer = [".js", ".ts", "/index.js"].iter().filter(|_| is_short).map(|end| format!("{file}{end}"));
    longer.into_iter().find(|longer| run.entry(longer) == Entry::File).unwrap_or(file)
}

/// Follows the files that are the run's input, and returns what else is known of that.
fn read_input(run: &mut Run) -> String {
    for source in script_files::open_input(run) {
        run_file(run, &[Value::derived(run.program)], &source, run.words_from(0));
    }
    run.input.to_string()
}

fn language_of(program: &str) -> Language {
    match program {
        _ if listed(PYTHON, program) || program == "uv" => Language::Python,
        _ if listed(NODE, program) || listed("bun deno", program) => Language::JavaScript,
        _ if listed(RUBY, program) || program == "rails" => Language::Ruby,
        _ if listed(PERL, program) => Language::Perl,
        _ if listed(PHP, program) => Language::Php,
        _ => Language::Other,
    }
}

pub(super) fn run_inline(run: &mut Run, code: &str, arguments: &[Value]) {
    if value::is_download(code) {
        run.report(&RUNS_DOWNLOAD, None);
    }
    for source in run.walker.sources_behind(code, &run.scope) {
        run_file(run, &[Value::derived(run.program)], &source, &[&["-c".into()], arguments].concat());
    }
    run.walker.mark_variables_in(code, &mut run.scope);
    let mut outline = script::outline(run, &Script { code, source: None, arguments }, language_of(run.program));
    outline.is_whole &= value::is_known(code);
    script_steps::judge(run, outline, None);
}

/// The interpreter that a file's name calls for, if it has no first line to say so. `uv run x.py` needs none.
pub(super) fn named_by(source: &Source) -> Option<Value> {
    let is_python = source.file.extension().is_some_and(|extension| extension == "py");
    windows::shell_for(source).or(is_python.then(|| "python3".into())).filter(|_| !source.text.starts_with("#!"))
}

/// Reads a file as `interpreter` would run it. The `arguments` start with the file's own name.
pub(super) fn run_file(run: &mut Run, interpreter: &[Value], source: &Rc<Source>, arguments: &[Value]) {
    // A first line may go through a launcher, as in `npx tsx` and `uv run --script`.
    let language = interpreter.iter().map(|word| language_of(word)).find(|language| *language != Language::Other);
    let program = interpreter.first().map_or("", Value::as_str);
    let own_arguments = arguments.get(1..).unwrap_or_default();
    if listed("pwsh* powershell* cmd cmd.exe", program) {
        return windows::run_file(run, source, own_arguments, !program.starts_with("cmd"));
    }
    if rehearsals::is_rehearsed(run, source, arguments) {
        return;
    }
    let Some(language) = language else {
        run.walker.leave_unread();
        return;
    };
    let script = Script { code: &source.text, source: Some(source), arguments: own_arguments };
    let outline = script::outline(run, &script, language);
    script_steps::judge(run, outline, Some(source));
}
