//! The links that `ln`, `link`, `cp -s` and `cp -l` make.

use crate::paths::globs::{self, Expander};
use crate::paths::links::Link;
use crate::table::Run;
use crate::value;
use model::Target;
use std::path::Path;

const REPLACING_FLAGS: &str = "-f --force -b --backup -i --interactive --remove-destination";

/// Whether the run's copies are links to their originals.
pub(super) fn copies_by_linking(run: &Run) -> bool {
    run.program == "cp" && run.mentions("-s --symbolic-link -l --link")
}

/// Whether a symlink among the run's sources arrives as a symlink.
pub(super) fn keeps_symlinks(run: &Run) -> bool {
    match run.program {
        "cp" => run.has("-P -d -a -r -R --no-dereference --archive --recursive") && !run.has("-L --dereference"),
        "rsync" => run.has("-a -l --archive --links") && !run.has("-L --copy-links"),
        program => program == "mv" || program == "git",
    }
}

/// Notes that `destination` is now a link to `source`. For a glob, each match gets a link of its own name.
pub(super) fn note_links(run: &mut Run, source: &str, destination: &str) {
    let folder = destination.rsplit_once('/').map(|(folder, _)| folder);
    let Some(folder) = folder.filter(|_| destination.contains(['*', '?'])) else {
        return note_link(run, source, destination);
    };
    let (glob, here) = (run.scope.absolute(source), format!("{}/", run.scope.folder()));
    if !value::is_known(&glob) || !glob.starts_with('/') {
        return;
    }
    for path in globs::expand(&run.machine(), &glob, Expander::Shell).paths {
        let as_typed = path.strip_prefix(&here).filter(|_| !source.starts_with('/')).unwrap_or(&path);
        let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        note_link(run, as_typed, &format!("{folder}/{name}"));
    }
}

fn note_link(run: &mut Run, source: &str, destination: &str) {
    let link = match run.program {
        "cp" if run.walker.is_folder(source, &run.scope) => run.path(source).map(Link::ToEachFileIn),
        // A symlink's text is read from its own folder, and every other source from the working one.
        "ln" if run.mentions("-s --symbolic") && !run.mentions("-r --relative") => Some(to(source)),
        _ => match run.locate(source) {
            Target::Path(original) => Some(Link::To(original)),
            _ => Some(to(&run.scope.absolute(source))),
        },
    };
    if let Some(link) = link {
        run.walker.note_link(destination, link, run.mentions(REPLACING_FLAGS), &run.scope);
    }
}

/// A text whose start isn't known may lead anywhere, so it starts at the root.
fn to(text: &str) -> Link {
    Link::To(if value::starts_unknown(text) { Path::new("/").join(text) } else { text.into() })
}
