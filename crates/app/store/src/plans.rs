//! `docs/plans`, and the research and plans in the workflow's phases.

use crate::Checkout;
use crate::used_ids::UsedIds;
use model::{Problem, Result};
use planning::artifact::{Artifact, ArtifactFlaw, ArtifactId, ArtifactKind, Draft, id_in_phase};
use std::path::{Path, PathBuf};
use system::{Lock, files, git};

pub struct Plans<'a> {
    /// Of the checkout.
    pub root: &'a Path,
}

impl Plans<'_> {
    pub fn list(&self, kind: ArtifactKind) -> Result<Vec<(ArtifactId, PathBuf)>> {
        let with_id = |path: PathBuf| Some((ArtifactId::of_file(kind, &path.file_name()?.to_string_lossy())?, path));
        let mut found: Vec<_> = files::list(&self.root.join(kind.folder()))?.into_iter().filter_map(with_id).collect();
        let Some(name) = Self::name_in_phase(kind) else { return Ok(found) };
        for path in files::list(&self.phases())?.into_iter().map(|phase| phase.join(name)) {
            let id = files::read(&path).ok().flatten().and_then(|text| id_in_phase(&text, kind));
            found.extend(id.map(|id| (id, path)));
        }
        Ok(found)
    }

    /// The workflow's artifact that is one of this kind.
    pub fn name_in_phase(kind: ArtifactKind) -> Option<&'static str> {
        match kind {
            ArtifactKind::Research => Some(workflow::artifacts::RESEARCH),
            ArtifactKind::Plan => Some(workflow::artifacts::PLAN),
            ArtifactKind::Scope | ArtifactKind::Design => None,
        }
    }

    pub fn phases(&self) -> PathBuf {
        self.root.join(workflow::FOLDER).join("phases")
    }

    pub fn find(&self, id: &ArtifactId) -> Result<PathBuf> {
        let mut paths: Vec<PathBuf> =
            self.list(id.kind)?.into_iter().filter(|(found, _)| found == id).map(|(_, path)| path).collect();
        paths.sort();
        match paths.as_slice() {
            [] => Err(Problem::new(format!("there is no {} {id} in {}", id.kind, id.kind.folder()))),
            [path] => Ok(path.clone()),
            [one, other, ..] => {
                Err(Problem::new(format!("{} and {} have the same id", self.name(one), self.name(other)))
                    .help("give one a new number, in its name and its front matter"))
            }
        }
    }

    pub fn name(&self, path: &Path) -> String {
        path.strip_prefix(self.root).unwrap_or(path).display().to_string()
    }

    pub fn get(&self, id: &ArtifactId) -> Result<Artifact> {
        self.read(&self.find(id)?)
    }

    pub fn read(&self, path: &Path) -> Result<Artifact> {
        let text = files::read(path)?.ok_or_else(|| files::cannot("read", path)("there is no such file"))?;
        let is_home = |kind: &&ArtifactKind| path.parent().is_some_and(|folder| folder.ends_with(kind.folder()));
        Artifact::parse(&self.name(path), &text, *ArtifactKind::ALL.iter().find(is_home).unwrap_or(&ArtifactKind::Plan))
    }

    /// A file that can't be read is a finding too.
    pub fn check(&self, path: &Path) -> Vec<ArtifactFlaw> {
        self.read(path).map_or_else(
            |problem| vec![ArtifactFlaw::error(problem.message)],
            |artifact| artifact.check(&|id| self.get(id)),
        )
    }

    pub fn require_sound(&self, path: &Path) -> Result<()> {
        let errors = self.check(path).into_iter().filter(|finding| finding.is_error());
        match errors.map(|finding| format!("\n  {}", finding.message)).collect::<String>() {
            errors if errors.is_empty() => Ok(()),
            errors => Err(Problem::new(format!("{} fails `interlock plan check`:{errors}", self.name(path)))
                .help("mend it, and run this again")),
        }
    }

    /// In its kind's folder, unless it has a `place` in a phase.
    pub fn add(&self, draft: &Draft, place: Option<&Path>, checkout: &Checkout) -> Result<(ArtifactId, PathBuf)> {
        let mut id = ArtifactId::first(draft.kind, system::now());
        let series = id.series();
        let mut in_use = self.traces(&id, checkout)?;

        let folder = place.and_then(Path::parent).map_or_else(|| self.root.join(draft.kind.folder()), Into::into);
        let _folder_lock = lock_folder(&folder)?;
        if let Some(place) = place.filter(|place| place.metadata().is_ok_and(|file| file.len() > 0)) {
            return Err(Problem::new(format!("the phase has its {} already: {}", draft.kind, self.name(place)))
                .help("edit it; to start it over, add `--reuse ID`, or remove it if it has no id"));
        }
        let _ids_lock = checkout.lock()?;
        in_use.extend(self.list(draft.kind)?.into_iter().map(|(id, _)| id).filter(|id| id.series() == series));
        let used = UsedIds::in_folder(&checkout.path(""))?;
        id.number = used.next(&series, in_use.iter().map(|id| id.number));
        used.spend(&series, id.number)?;
        let path = place.map_or_else(|| folder.join(id.file_name(&draft.title)), Into::into);
        files::write(&path, &draft.text(&id)).map(|()| (id, path))
    }

    /// The ids of a series that a recent commit or a link shows. Another checkout may have given them out.
    fn traces(&self, first: &ArtifactId, checkout: &Checkout) -> Result<Vec<ArtifactId>> {
        let words = "log --all --full-history --since=2.days --format= --name-only --no-renames -- docs/plans";
        let mut found = first.fellows_in(&git::run(self.root, words.split(' ')).unwrap_or_default());
        let phases = files::list(&checkout.path("phases"))?;
        let mut linking: Vec<PathBuf> = phases.iter().map(|phase| phase.join(workflow::artifacts::PLAN)).collect();
        for kind in ArtifactKind::ALL {
            linking.extend(self.list(*kind)?.into_iter().map(|(_, path)| path));
        }
        for path in linking {
            // One that can't be read is for `plan check` to report.
            found.extend(first.fellows_in(&files::read(&path).ok().flatten().unwrap_or_default()));
        }
        Ok(found)
    }

    /// Returns the file, which keeps its name so that links to it hold, and the copy of what it held.
    pub fn replace(&self, id: &ArtifactId, draft: &Draft, checkout: &Checkout) -> Result<(PathBuf, PathBuf)> {
        let path = self.find(id)?;
        let _lock = checkout.lock()?;
        let folder = checkout.path("replaced");
        let mut number = 1;
        let copy = loop {
            let copy = folder.join(format!("{id}.{number}.md"));
            if copy.symlink_metadata().is_err() {
                break copy;
            }
            number += 1;
        };
        std::fs::create_dir_all(&folder).map_err(files::cannot("create", &folder))?;
        std::fs::copy(&path, &copy).map_err(files::cannot("keep a copy of", &path))?;
        files::write(&files::real_path(&path), &draft.text(id)).map(|()| (path, copy))
    }
}

/// Makes the folder if needed.
pub(crate) fn lock_folder(folder: &Path) -> Result<Lock> {
    std::fs::create_dir_all(folder).map_err(files::cannot("create", folder))?;
    Lock::wait_for(folder)
}
