//! Which paths a call takes, from the effects that the judge found.

use super::moves;
use crate::losses::{self, Standing};
use crate::version::{look, real_name};
use crate::worth::Worth;
use judge::{Judgement, Part};
use model::{Access, Action, Loss, Result, Target, Witness, World, Writing};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use system::{Deadline, Machine};
use walkdir::WalkDir;

/// More can't be saved in the time that a hook has.
const MOST_PATHS: usize = 100_000;
const DEEPEST_ENV_FILE: usize = 3;
const MOST_NAMES_IN_BUILD: usize = 20_000;
/// The words of `find`, `rg` and the shells that make a pattern match in either letter case.
const IGNORE_CASE: [&str; 6] = ["-iname", "-ipath", "-iwholename", "--iglob", "nocaseglob", "no_case_glob"];

#[derive(Clone, Debug)]
pub(crate) struct Taking {
    /// None if the path doesn't exist.
    pub metadata: Option<Metadata>,
    pub threat: Threat,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Threat {
    /// The index of the part that takes it.
    pub part: usize,
    /// Whether it is work that is surely destroyed, so that the call is held unless it is saved.
    pub is_grave: bool,
    /// Whether only its name is removed, so that a hard link keeps it.
    pub is_deletion: bool,
}

pub(crate) struct Takings<'a> {
    machine: &'a Machine,
    deadline: Deadline,
    pub found: BTreeMap<PathBuf, Taking>,
    /// Each path that couldn't be gone through, with the cause.
    pub unknown: Vec<(PathBuf, String, Threat)>,
}

impl<'a> Takings<'a> {
    pub fn none(machine: &'a Machine, deadline: Deadline) -> Self {
        Self { machine, deadline, found: BTreeMap::new(), unknown: Vec::new() }
    }

    pub fn of(judgement: &Judgement, machine: &'a Machine, deadline: Deadline) -> Self {
        let mut takings = Self::none(machine, deadline);
        let mut discards = false;
        for (index, part) in judgement.parts.iter().enumerate() {
            for witness in &part.witnesses {
                if let Witness::Loss(loss) = witness {
                    takings.add_loss(loss, index);
                    discards = true;
                }
            }
            part.effects.iter().for_each(|access| takings.add_access(access, part, index));
        }
        if judgement.parts.iter().flat_map(|part| &part.words).any(|word| IGNORE_CASE.contains(&word.as_str())) {
            takings.add_other_cases(judgement);
        }
        for (target, threat) in moves::lost_after_moving(judgement, machine) {
            takings.add(&target, true, threat);
        }
        // Undoing `mv new old` puts `old` back, so it has to put `new` back too.
        if discards || takings.found.values().any(|taking| !taking.metadata.as_ref().is_some_and(Metadata::is_dir)) {
            for access in judgement.effects().filter(|access| access.action == Action::MoveAway) {
                let mut moved = Self::none(machine, deadline);
                moved.add(&access.target, true, Threat { part: 0, is_grave: false, is_deletion: false });
                moved.found.into_iter().for_each(|(path, taking)| _ = takings.found.entry(path).or_insert(taking));
            }
        }
        takings
    }

    fn add_other_cases(&mut self, judgement: &Judgement) {
        for (index, part) in judgement.parts.iter().enumerate() {
            for access in &part.effects {
                if let Target::Within { folder, pattern } = &access.target {
                    let target = Target::Within { folder: folder.clone(), pattern: in_either_case(pattern) };
                    self.add_access(&Access { target, ..access.clone() }, part, index);
                }
            }
        }
    }

    fn add_access(&mut self, access: &Access, part: &Part, index: usize) {
        let threat = Threat { part: index, is_grave: true, is_deletion: access.action == Action::Delete };
        match (access.action, part.writing(&access.target)) {
            // Interlock's own commands save for themselves.
            (_, Writing::Edits) if part.is_own("undo|repo") => {}
            (Action::Delete, _) => self.add(&access.target, access.recursive, threat),
            (Action::Write, Writing::Adds) => {}
            (Action::Write, writing) => {
                let threat = Threat { is_grave: writing == Writing::Replaces, ..threat };
                self.add_write(access, part, threat);
            }
            _ => {}
        }
    }

    fn add_write(&mut self, access: &Access, part: &Part, threat: Threat) {
        let Some(base) = access.target.base() else { return };
        let is_tree = access.recursive && base.is_dir();
        let sources = part.effects.iter().filter(|access| matches!(access.action, Action::Read | Action::MoveAway));
        let sources: Vec<&Path> =
            sources.filter_map(|it| it.target.base()).filter(|it| is_tree && it.is_dir()).collect();
        if let Target::Path(folder) = &access.target
            && !sources.is_empty()
        {
            // A copy into a folder replaces only the names that its source has.
            for source in sources {
                let entries = WalkDir::new(source).into_iter().filter_entry(is_worth_entering).flatten();
                for entry in entries.take(MOST_PATHS).filter(|entry| !entry.file_type().is_dir()) {
                    let name = entry.path().strip_prefix(source).unwrap_or(entry.path());
                    let landing = folder.join(name);
                    if landing.symlink_metadata().is_ok() {
                        // It may replace a link, or write through it.
                        self.add_path(&real_name(&landing), false, threat);
                        self.add_path(&system::files::real_path(&landing), false, threat);
                    }
                }
            }
        } else if !is_tree && !access.target.has_gap() {
            self.add(&access.target, false, threat);
        } else if !self.machine.places().project.as_ref().is_some_and(|project| base.starts_with(project)) {
            // An archive may hold any name. Inside the project, the checkpoint has them all.
            let is_home_or_above = self.machine.places().home.as_ref().is_none_or(|home| home.starts_with(base));
            if !is_home_or_above {
                self.add(&access.target, access.recursive, Threat { is_grave: false, ..threat });
            }
        }
    }

    fn add_loss(&mut self, loss: &Loss, index: usize) {
        let threat = Threat { part: index, is_grave: true, is_deletion: matches!(loss, Loss::Untracked { .. }) };
        if let Loss::Deleted(targets) = loss {
            return targets.iter().for_each(|target| self.add(target, true, Threat { is_deletion: true, ..threat }));
        }
        match losses::lost(loss, self.machine.client(), self.deadline) {
            Ok(all) => all.into_iter().for_each(|lost| match loss {
                // What git tracks is work, whatever its name.
                Loss::Changes { .. } => self.note(lost.path.clone(), look(&lost.path).ok().flatten(), threat),
                _ => self.add_path(&lost.path, lost.standing == Standing::IgnoredBulk, threat),
            }),
            // If git fails at once, so will the call.
            Err(_) if self.deadline.check().is_ok() => {}
            Err(problem) => self.unknown.push((self.machine.folder.clone(), problem.message, threat)),
        }
    }

    fn add(&mut self, target: &Target, is_recursive: bool, threat: Threat) {
        let threat = Threat { is_grave: threat.is_grave && !target.has_gap(), ..threat };
        match losses::matches(target, self.deadline) {
            Ok(paths) => paths.iter().for_each(|path| self.add_path(path, is_recursive, threat)),
            // A search that takes this long mostly finds nothing.
            Err(problem) => {
                self.unknown.push((target.spelled(), problem.message, Threat { is_grave: false, ..threat }))
            }
        }
    }

    pub fn add_path(&mut self, path: &Path, is_recursive: bool, threat: Threat) {
        let Ok(Some(metadata)) = look(path) else { return };
        let mut worth = Worth::of(path, metadata.is_dir(), self.machine.places());
        // A write reaches the file's other names too, and one of those may be work.
        if !threat.is_deletion && metadata.is_file() && metadata.nlink() > 1 {
            worth = worth.max(Worth::Slight);
        }
        if !(is_recursive && metadata.is_dir()) {
            return self.note_if_worthy(path.to_owned(), metadata, worth, threat);
        }
        let worth = worth.settled(path, self.machine);
        if let Err(problem) = self.add_folder(path, metadata, worth, threat) {
            let threat = Threat { is_grave: threat.is_grave && worth == Worth::Work, ..threat };
            self.unknown.push((path.to_owned(), problem.message, threat));
        }
    }

    fn add_folder(&mut self, folder: &Path, metadata: Metadata, worth: Worth, threat: Threat) -> Result<()> {
        if worth == Worth::Nothing && Worth::of(folder, true, self.machine.places()) == Worth::Doubtful {
            self.add_env_files(folder, threat);
        }
        // The hold itself wrote those.
        if worth == Worth::Nothing || folder.ends_with(self.machine.client().folders.request_copies) {
            return Ok(());
        }
        self.note_if_worthy(folder.to_owned(), metadata, worth, threat);
        // What can't be listed can't be deleted either.
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            self.deadline.check()?;
            if self.found.len() > MOST_PATHS {
                return Err(model::Problem::new("it holds over 100,000 files"));
            }
            let (path, Ok(metadata)) = (entry.path(), entry.metadata()) else { continue };
            let own = Worth::of_name(&path, metadata.is_dir());
            match metadata.is_dir() {
                true => self.add_folder(&path, metadata, own.settled(&path, self.machine).min(worth), threat)?,
                false => self.note_if_worthy(path, metadata, own.min(worth), threat),
            }
        }
        Ok(())
    }

    /// People put one beside a built program, and no build makes it again.
    fn add_env_files(&mut self, build: &Path, threat: Threat) {
        let entries = WalkDir::new(build).max_depth(DEEPEST_ENV_FILE).into_iter();
        let entries = entries.filter_entry(|entry| !entry.file_type().is_dir() || is_worth_entering(entry));
        for entry in entries.take(MOST_NAMES_IN_BUILD).flatten().filter(|entry| entry.file_type().is_file()) {
            let is_env_file =
                entry.file_name().to_str().is_some_and(|name| name == ".env" || name.starts_with(".env."));
            if is_env_file && let Ok(metadata) = entry.metadata() {
                self.note(entry.into_path(), Some(metadata), threat);
            }
        }
    }

    fn note_if_worthy(&mut self, path: PathBuf, metadata: Metadata, worth: Worth, threat: Threat) {
        let is_special = !(metadata.is_file() || metadata.is_dir() || metadata.is_symlink());
        if worth > Worth::Nothing && !is_special {
            self.note(path, Some(metadata), Threat { is_grave: threat.is_grave && worth == Worth::Work, ..threat });
        }
    }

    pub fn note(&mut self, path: PathBuf, metadata: Option<Metadata>, threat: Threat) {
        let known = &mut self.found.entry(path).or_insert(Taking { metadata, threat }).threat;
        known.is_grave |= threat.is_grave;
        known.is_deletion &= threat.is_deletion;
    }
}

fn is_worth_entering(entry: &walkdir::DirEntry) -> bool {
    Worth::of_name(entry.path(), entry.file_type().is_dir()) > Worth::Nothing
}

fn in_either_case(pattern: &str) -> String {
    let (mut widened, mut is_in_brackets) = (String::new(), false);
    for letter in pattern.chars() {
        is_in_brackets = letter == '[' || (is_in_brackets && letter != ']');
        if letter.is_ascii_alphabetic() && !is_in_brackets {
            widened.extend(['[', letter.to_ascii_lowercase(), letter.to_ascii_uppercase(), ']']);
        } else {
            widened.push(letter);
        }
    }
    widened
}
