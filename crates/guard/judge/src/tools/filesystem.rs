//! Programs that copy, move, write and delete files. They report what they touch; the path rules judge it.

use super::{archives, linkers};
use crate::paths::globs::{self, Expander};
use crate::paths::links::Link;
use crate::pattern::{flags, listed, words};
use crate::table::{Family, Run, Tool};
use crate::value::{self, UNKNOWN, Value};
use crate::walk::{Change, Forecast};
use model::{Action, Writing};

pub(super) const fn utility(names: &'static str, values: &'static str, effects: fn(&mut Run)) -> Tool {
    Tool {
        names: words(names),
        values: flags(values),
        lists_targets: true,
        effects: Some(effects),
        names_its_changes: true,
        ..Tool::UTILITY
    }
}

const COPY_VALUES: &str = "-t -S --target-directory --suffix";

pub(super) const FAMILY: Family = Family {
    name: "files",
    tools: &[
        utility("rm grm", "", remove),
        utility("rmdir unlink", "", |run| each_operand(run, Action::Delete, false)),
        Tool {
            dry_run: flags("--dry-run"),
            ..utility("rimraf del-cli", "", |run| each_operand(run, Action::Delete, true))
        },
        utility("trash trash-put", "", |run| each_operand(run, Action::MoveAway, true)),
        utility("shred", "-n -s --iterations --size", |run| {
            write_each(run, Writing::Replaces);
            each_operand(run, Action::Delete, false);
        }),
        utility("mkdir", "-m --mode", make_folders),
        utility("touch", "-d -r -t --date --reference", |run| write_each(run, Writing::Adds)),
        utility("truncate", "-s -r --size --reference", |run| {
            let grows = run.value("-s --size").is_some_and(|size| size.starts_with(['+', '>', '%']));
            write_each(run, if grows { Writing::Adds } else { Writing::Replaces });
        }),
        utility("fallocate", "-l -o --length --offset", |run| {
            write_each(run, if run.has_only("-l -o -n -x --length --offset") { Writing::Adds } else { Writing::Edits });
        }),
        utility("sponge", "", |run| write_each(run, if run.has("-a") { Writing::Adds } else { Writing::Replaces })),
        utility("chmod chown chgrp", "", change_mode),
        utility("cp", COPY_VALUES, |run| copy(run, Action::Read, run.has("-r -R -a --recursive --archive"))),
        utility("mv", COPY_VALUES, |run| copy(run, Action::MoveAway, false)),
        utility("ln link", COPY_VALUES, link),
        utility("install", "-t -m -o -g --target-directory --mode --owner --group", |run| match run.has("-d") {
            true => make_folders(run),
            false => copy(run, Action::Read, false),
        }),
        utility("dd", "", dd),
        Tool {
            dry_run: flags("-n --no-act --nono --dry-run"),
            names_its_changes: false,
            ..utility("rename prename", "-e -E", rename)
        },
        archives::TAR,
        archives::ZIP,
        archives::UNZIP,
        archives::COMPRESSOR,
        archives::ZSTD,
        Tool {
            folder: flags("-d --directory"),
            names_its_changes: false,
            dry_run: flags("--dry-run"),
            ..utility("patch", "-p -i -o -d --input --strip --directory", patch)
        },
        utility("apply_patch applypatch", "", agents_patch),
    ],
    reported: &[],
};

fn each_operand(run: &mut Run, action: Action, recursive: bool) {
    run.operands().iter().for_each(|path| run.change(action, path, recursive));
    run.output = Value::default();
}

fn write_each(run: &mut Run, writing: Writing) {
    run.operands().iter().for_each(|path| run.write(writing, path));
    run.output = Value::default();
}

fn remove(run: &mut Run) {
    // GNU's tools take any unambiguous start of a long flag.
    each_operand(run, Action::Delete, run.mentions("-r -R --recursive"));
    if run.has("-f --force") {
        run.succeeds();
    }
}

fn make_folders(run: &mut Run) {
    let makes_parents = run.has("-p --parents") || run.program == "install";
    let is_new = |run: &Run, folder: &str| run.walker.forecast_of_folder(folder, &run.scope) != Forecast::Succeeds;
    let mut succeeds = true;
    for folder in run.operands() {
        succeeds &= makes_parents || is_new(run, &folder);
        run.change(Action::MakeFolder, &folder, false);
        run.walker.make_folder(&folder, makes_parents, &run.scope);
        succeeds &= !is_new(run, &folder);
    }
    run.output = Value::default();
    if succeeds {
        run.succeeds();
    }
}

fn change_mode(run: &mut Run) {
    // A mode such as `-x` has been taken for a flag.
    let mode_is_flag = run.program == "chmod" && run.has("-r -w -x");
    let paths = run.operands().into_iter().skip(usize::from(!mode_is_flag && !run.has("--reference")));
    paths.for_each(|path| run.change(Action::ChangeMode, &path, run.has("-R --recursive")));
}

/// Each source with the path that it ends up at.
fn destinations(run: &Run, mut sources: Vec<String>) -> Vec<(String, String)> {
    // To rsync, `-t` keeps times and `-T` names a temp folder.
    let is_rsync = run.program == "rsync";
    let named_folder = run.value("-t --target-directory").map(str::to_owned);
    let Some(target) = named_folder.clone().or_else(|| sources.pop()) else { return Vec::new() };
    let is_folder = named_folder.is_some()
        || sources.len() > 1
        || target.ends_with('/')
        || run.walker.is_folder(&target, &run.scope);
    let names_itself = (!is_rsync && run.has("-T --no-target-directory"))
        || (run.program == "link")
        || (run.program == "ln" && !target.ends_with('/') && replaces_link(run, &target));
    let keeps_parents = run.has(if is_rsync { "-R --relative" } else { "--parents" });
    let destination = |source: &str| match source.trim_end_matches('/').rsplit('/').next() {
        _ if !is_folder || names_itself => target.clone(),
        _ if keeps_parents => format!("{target}/{source}"),
        // rsync's `src/` stands for what is in it.
        Some(name) if !(is_rsync && source.ends_with('/')) => format!("{target}/{name}"),
        _ => format!("{target}/"),
    };
    sources.iter().map(|source| (source.clone(), destination(source))).collect()
}

/// `ln -n` takes a link to a folder for the link to replace, and not for the folder to put one in.
fn replaces_link(run: &Run, word: &str) -> bool {
    let is_named = run.has("-n -h --no-dereference") && run.walker.is_link(word, &run.scope);
    is_named || run.walker.is_removed_link(word, &run.scope)
}

pub(super) fn transfer(run: &mut Run, paths: Vec<String>, at_source: Action, at_destination: Change) {
    for (source, destination) in destinations(run, paths) {
        let carries_folder =
            (at_destination.recursive || at_source == Action::MoveAway) && run.walker.is_folder(&source, &run.scope);
        let (original, makes_links) = (run.locate(&source), linkers::copies_by_linking(run));
        let mut links = match !makes_links && linkers::keeps_symlinks(run) {
            true => run.walker.links_in(&source, &original, carries_folder, &run.scope),
            false => Vec::new(),
        };
        if at_source == Action::Read {
            let contents = run.read(&source);
            run.output = if destination == "/dev/stdout" { contents } else { Value::default() };
        } else {
            run.change(at_source, &source, true);
        }
        if destination.contains(['*', '?']) {
            write_matches(run, &source, &destination, at_destination);
        } else {
            run.apply(at_destination, &destination);
            run.walker.note_copy(&original, &destination, &run.scope);
        }
        if carries_folder && at_destination.writes_through_links() {
            for (counterpart, landing) in run.walker.links_under_copy(&source, &destination, &run.scope) {
                run.read(&counterpart);
                run.apply(at_destination, &landing);
            }
        }
        if makes_links {
            linkers::note_links(run, &source, &destination);
        }
        if carries_folder && !run.walker.make_folder(&destination, false, &run.scope) {
            // A folder that was there keeps its own files, which the symlinks of the other must not hide.
            links.retain(|(_, link)| !matches!(link, Link::CarriedFrom(_)));
        }
        run.walker.unload_links(links, &destination, &run.scope);
    }
}

/// `cp src/* dir` writes `dir/*`, but of the files there it replaces only those whose names `src` has too.
fn write_matches(run: &mut Run, source: &str, destination: &str, change: Change) {
    run.apply(change.of_some_matches(), destination);
    let Some((folder, _)) = destination.rsplit_once('/').filter(|(folder, _)| run.path(folder).is_some()) else {
        return;
    };
    let glob = run.scope.absolute(source);
    if !value::is_known(&glob) || !glob.starts_with('/') {
        return;
    }
    let sources = globs::expand(&run.machine(), &glob, Expander::Program).paths;
    let places = sources.iter().filter_map(|source| Some(format!("{folder}/{}", source.rsplit_once('/')?.1)));
    let secrets: Vec<String> = places.filter(|place| run.walker.finds_secrets(place, &run.scope)).collect();
    secrets.iter().for_each(|secret| run.walker.change_covered_path(change, secret, &run.scope));
}

/// What `cp`, `mv`, `install` or `ln -f` does to a file at its destination.
fn overwriting(run: &Run) -> Writing {
    // Of `-n` and `-f`, the later counts for `mv`.
    let last_choice = run.args.flags.iter().rfind(|flag| listed("-n --no-clobber -f --force", &flag.name));
    let is_overruled = run.program == "mv" && last_choice.is_some_and(|flag| listed("-f --force", &flag.name));
    if listed("cp mv", run.program) && run.has("-n --no-clobber --update=none|none-fail") && !is_overruled {
        Writing::Adds
    } else if run.has("-b --backup") && !run.has("--backup=off") {
        // The file changes, but its contents live on under another name.
        Writing::Edits
    } else {
        Writing::Replaces
    }
}

fn copy(run: &mut Run, at_source: Action, recursive: bool) {
    let change = Change::write(overwriting(run), recursive);
    let writes_through_link =
        run.program == "cp" && !run.has("--remove-destination") && !linkers::copies_by_linking(run);
    transfer(run, run.operands(), at_source, if writes_through_link { change } else { change.by_rename() });
}

fn link(run: &mut Run) {
    let mut paths = run.operands();
    paths.extend((paths.len() == 1 && !run.has("-t --target-directory")).then(|| "./".to_owned()));
    let writing = if run.mentions("-f --force -b --backup") { overwriting(run) } else { Writing::Adds };
    let change = Change::write(writing, false).by_rename();
    for (source, destination) in destinations(run, paths) {
        run.apply(change, &destination);
        linkers::note_links(run, &source, &destination);
    }
}

/// Two programs have this name: `rename FROM TO FILES`, which overwrites, and Perl's `rename CODE FILES`, which needs `-f` to.
fn rename(run: &mut Run) {
    let is_code = |word: &str| word.contains('$') || word.starts_with("tr/") || listed("s/* y/* s#* s:* s!*", word);
    let operands = run.operands();
    let (replacement, files) = match operands.as_slice() {
        files if run.has("-e -E") => (None, files),
        [from, to, files @ ..] if !is_code(from) && !files.is_empty() => (Some((from, to)), files),
        [_, files @ ..] => (None, files),
        [] => return,
    };
    let overwrites = if replacement.is_some() { !run.has("-o --no-overwrite") } else { run.has("-f --force") };
    let change = Change::write(if overwrites { Writing::Replaces } else { Writing::Adds }, false).by_rename();
    for file in files {
        let (folder, name) = file.rsplit_once('/').unwrap_or((".", file));
        let new_name = match replacement {
            Some((from, to)) if name.contains(from) && run.has_only("-v -o --verbose --no-overwrite") => {
                name.replacen(from, to, 1)
            }
            _ => UNKNOWN.to_string(),
        };
        run.change(Action::MoveAway, file, true);
        let change = if new_name.contains(['*', '?']) { change.of_some_matches() } else { change };
        run.apply(change, &format!("{folder}/{new_name}"));
    }
}

fn dd(run: &mut Run) {
    let setting = |name: &str| run.words.iter().find_map(|word| word.strip_prefix(name));
    let (source, destination) = (setting("if="), setting("of="));
    let sets = |name: &str, value: &str| setting(name).is_some_and(|values| values.split(',').any(|it| it == value));
    // Even with `oflag=append`, it first truncates the file unless it is told not to.
    let writing = match (sets("conv=", "notrunc"), sets("oflag=", "append")) {
        (true, true) => Writing::Adds,
        (true, false) => Writing::Edits,
        (false, _) => Writing::Replaces,
    };
    run.reads_only();
    let contents = run.read(source.unwrap_or("-"));
    match destination {
        Some(destination) => run.write(writing, destination),
        None => run.output = contents,
    }
}

fn patch(run: &mut Run) {
    if let Some(file) = run.value("-o").or(run.operand(0)).map(str::to_owned) {
        return run.write(if run.has("-o") { Writing::Replaces } else { Writing::Edits }, &file);
    }
    let strip = run.value("-p --strip").and_then(|count| count.parse().ok()).unwrap_or(0);
    let file = run.value("-i --input").map(str::to_owned);
    apply_patch(run, file.as_deref(), strip);
}

/// Reports the files that a patch changes, or the whole folder if its text isn't known.
pub(super) fn apply_patch(run: &mut Run, file: Option<&str>, strip: usize) {
    let text = match file.filter(|file| *file != "-") {
        Some(file) => run.text_of(file).unwrap_or_default(),
        None => run.input.to_string(),
    };
    let lines: Vec<&str> = text.lines().collect();
    let headers =
        lines.array_windows().filter_map(|[old, new]| Some([old.strip_prefix("--- ")?, new.strip_prefix("+++ ")?]));
    let named = headers.flatten().filter_map(|header| header.split('\t').next()).filter(|path| *path != "/dev/null");
    let mut paths: Vec<&str> = named.filter_map(|path| path.splitn(strip + 1, '/').last()).collect();
    paths.dedup();
    if paths.is_empty() {
        run.write(Writing::Edits, &format!("./**/{UNKNOWN}"));
    }
    paths.into_iter().for_each(|path| run.write(Writing::Edits, path));
}

/// The program that Codex puts on its shell's PATH. Its patch, in the `*** Begin Patch` form, is an argument or its input.
fn agents_patch(run: &mut Run) {
    let text = run.operand(0).map_or_else(|| run.input.to_string(), str::to_owned);
    let headers = text.lines().filter_map(|line| line.trim().strip_prefix("*** ")?.split_once(':'));
    let mut updated = None;
    for (kind, path) in headers.clone().map(|(kind, path)| (kind, path.trim())) {
        match kind {
            "Add File" => run.write(Writing::Replaces, path),
            "Update File" => run.write(Writing::Edits, updated.insert(path)),
            "Delete File" => run.change(Action::Delete, path, false),
            "Move to" => {
                run.write(Writing::Replaces, path);
                updated.take().into_iter().for_each(|old| run.change(Action::Delete, old, false));
            }
            _ => {}
        }
    }
    if headers.count() == 0 {
        run.write(Writing::Edits, &format!("./**/{UNKNOWN}"));
    }
}
