//! The scripts and task files that a call runs, each read and parsed once however often the call is walked.

use crate::value;
use model::{World, shell_snapshots};
use shell::{Dialect, Node};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Of all the files of one call.
const MOST_BYTES: usize = 4 << 20;
/// In search of where a script stops being readable.
const MOST_BYTES_RETRIED: usize = 256 << 10;
/// Task runners that call each other can multiply their work, and nothing else would stop them.
const LONGEST_FOLLOWING: Duration = Duration::from_millis(1_500);

/// Which shell scripts are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scripts {
    /// Only those that can't make the parser slow, for a caller that has no way to stop it.
    Quick,
    #[default]
    All,
}

#[derive(Default)]
pub(crate) struct FileCache {
    scripts: Scripts,
    texts: RefCell<BTreeMap<PathBuf, Option<Rc<str>>>>,
    trees: RefCell<BTreeMap<Rc<str>, Option<Parsed>>>,
    shell_snapshot: OnceCell<Option<String>>,
    bytes_read: Cell<usize>,
    first_followed: OnceCell<Instant>,
    pub has_skipped_scripts: Cell<bool>,
}

impl FileCache {
    pub fn new(scripts: Scripts) -> Self {
        Self { scripts, ..Self::default() }
    }

    /// With plain newlines. It ends before a line that is no text, as an installer's archive is. None if that leaves nothing.
    pub fn text(&self, path: &Path, world: &dyn World) -> Option<Rc<str>> {
        let read = || {
            let text = (self.bytes_read.get() < MOST_BYTES).then(|| world.text(path))??;
            self.bytes_read.set(self.bytes_read.get() + text.len());
            let is_clean = text.is_ascii() && !text.contains('\r');
            let text = if is_clean { text } else { value::outside_text(&text).replace("\r\n", "\n") };
            match text.split_once('\0') {
                Some((start, _)) => start.rsplit_once('\n').map(|(lines, _)| lines.into()),
                None => Some(text.into()),
            }
        };
        self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// It is no source that an approval depends on: a session's own never changes, and each has another name.
    pub fn shell_snapshot(&self, world: &dyn World) -> Option<&str> {
        let read = || world.text(&shell_snapshots::live(world).or_else(|| shell_snapshots::kept(world))?);
        self.shell_snapshot.get_or_init(read).as_deref()
    }

    /// None if the text is skipped.
    pub fn tree(&self, text: &Rc<str>, dialect: Dialect) -> Option<Parsed> {
        let parse = || self.may_parse(text).then(|| Parsed::of(text, dialect))?;
        self.trees.borrow_mut().entry(Rc::clone(text)).or_insert_with(parse).clone()
    }

    /// For shell text that comes from a file.
    pub fn may_parse(&self, text: &str) -> bool {
        let is_skipped = self.scripts == Scripts::Quick && shell::could_be_slow(text);
        self.has_skipped_scripts.set(self.has_skipped_scripts.get() || is_skipped);
        !is_skipped
    }

    pub fn is_out_of_time(&self) -> bool {
        self.first_followed.get_or_init(Instant::now).elapsed() > LONGEST_FOLLOWING
    }

    pub fn files_read(&self) -> Vec<PathBuf> {
        self.texts.borrow().iter().filter(|(_, text)| text.is_some()).map(|(path, _)| path.clone()).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Parsed {
    pub tree: Rc<Node>,
    pub is_whole: bool,
}

impl Parsed {
    /// A shell runs a script's commands as it reads them, so those before a syntax error count.
    fn of(text: &str, dialect: Dialect) -> Option<Self> {
        if let Ok((tree, is_whole)) = shell::read_script(text, dialect) {
            return Some(Self { tree: Rc::new(tree), is_whole });
        }
        let (mut readable, mut tried) = (0, 0);
        for (end, _) in text.match_indices('\n') {
            let command = text.get(readable..=end)?;
            tried += command.len();
            if tried > MOST_BYTES_RETRIED {
                break;
            }
            if shell::read_script(command, dialect).is_ok() {
                readable = end + 1;
            }
        }
        Some(Self { tree: Rc::new(shell::read_script(text.get(..readable)?, dialect).ok()?.0), is_whole: false })
    }
}
