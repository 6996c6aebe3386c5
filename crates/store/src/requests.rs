//! One repository's requests: a file each, named `KEY-NONCE.json`, all under one lock.

use crate::copies;
use approvals::{Fingerprint, IdPrefix, Request, State, Status};
use model::{Problem, Result, SessionId, Timestamp};
use std::path::PathBuf;
use system::{Lock, Machine, files, records};

/// With fewer files than this, no limit can have been passed, so a hold needn't read them all.
const FEWEST_FILES_TO_PRUNE: usize = 101;

pub struct Requests {
    folder: PathBuf,
    /// An empty file for each session with a request that the user hasn't heard of, so that Stop reads no record.
    news: PathBuf,
}

#[derive(Clone, Copy)]
pub enum Selection<'a> {
    All,
    Key(&'a Fingerprint),
}

impl Requests {
    pub fn of(machine: &Machine) -> Result<Self> {
        let repository = crate::repository_folder(machine)?;
        Ok(Self { folder: repository.join("requests"), news: repository.join("news") })
    }

    pub fn is_unused(&self) -> bool {
        !self.folder.exists()
    }

    /// The newest first. A torn record, or one from a newer Interlock, grants nothing and is left alone.
    pub fn read(&self, selection: Selection) -> Result<Vec<Request>> {
        let is_in_place = |(path, request): (PathBuf, Request)| (self.path_of(&request) == path).then_some(request);
        let records =
            self.paths(selection)?.into_iter().filter_map(|path| Some((path.clone(), records::read(&path).ok()??)));
        let mut requests: Vec<Request> = records.filter_map(is_in_place).collect();
        requests.sort_by_key(|request| std::cmp::Reverse(request.created));
        Ok(requests)
    }

    /// Those that await a decision, the newest first.
    pub fn pending(&self, now: Timestamp) -> Result<Vec<Request>> {
        Ok(self.read(Selection::All)?.into_iter().filter(|request| request.status(now) == Status::Pending).collect())
    }

    /// What is wrong with each record that [`read`](Self::read) skips.
    pub fn unreadable(&self) -> Result<Vec<Problem>> {
        let paths = self.paths(Selection::All)?;
        Ok(paths.iter().filter_map(|path| records::read::<Request>(path).err()).map(Into::into).collect())
    }

    fn paths(&self, selection: Selection) -> Result<Vec<PathBuf>> {
        let prefix = if let Selection::Key(key) = selection { key.to_string() } else { String::new() };
        let is_selected = |name: &str| name.starts_with(&prefix) && name.ends_with(".json");
        let mut paths = files::list(&self.folder)?;
        paths.retain(|path| path.file_name().and_then(|name| name.to_str()).is_some_and(is_selected));
        Ok(paths)
    }

    /// Lets `change` work on the selected requests under the lock, and saves what it changed, added or removed.
    pub fn update<T>(&self, selection: Selection, change: impl FnOnce(&mut Vec<Request>) -> Result<T>) -> Result<T> {
        files::make_private_folder(&self.folder)?;
        let _lock = Lock::take(&self.folder)?;
        let before = self.read(selection)?;
        let mut after = before.clone();
        let result = change(&mut after)?;
        for request in after.iter().filter(|request| !before.contains(request)) {
            records::write(&self.path_of(request), request)?;
            if request.state == State::Pending && !request.user_knows {
                files::write(&self.news_of(&request.session), "")?;
            }
            copies::update(request);
        }
        for request in before.iter().filter(|request| after.iter().all(|kept| kept.nonce != request.nonce)) {
            files::remove(&self.path_of(request))?;
            copies::remove(request);
        }
        Ok(result)
    }

    /// The request that a person means by `id`.
    pub fn find(&self, id: &str, now: Timestamp) -> Result<Request> {
        let mut all = self.read(Selection::All)?;
        Ok(all.swap_remove(id.parse::<IdPrefix>()?.find(&all, now)?))
    }

    /// Lets `change` work on the request as it is now, under the lock.
    pub fn change<T>(&self, request: &Request, change: impl FnOnce(&mut Request) -> Result<T>) -> Result<T> {
        self.update(Selection::Key(&request.key), |same| {
            let current = same.iter_mut().find(|current| current.nonce == request.nonce);
            change(current.ok_or_else(|| Problem::new(format!("request {} is gone", request.id())))?)
        })
    }

    /// `seen` is what the caller has just read. They are read again, under the lock, only if one must go.
    pub fn prune(&self, mut seen: Vec<Request>, now: Timestamp) -> Result<()> {
        seen.iter().filter(|request| !request.is_live(now)).for_each(copies::remove);
        let count = seen.len();
        approvals::prune(&mut seen, now);
        if seen.len() < count {
            self.update(Selection::All, |requests| {
                approvals::prune(requests, now);
                Ok(())
            })?;
        }
        crate::sessions::remove_older_than(&self.news, Request::LIFE)
    }

    pub fn prune_if_crowded(&self, now: Timestamp) -> Result<()> {
        if files::list(&self.folder)?.len() < FEWEST_FILES_TO_PRUNE {
            return Ok(());
        }
        self.prune(self.read(Selection::All)?, now)
    }

    /// Whether the session may have a request that the user hasn't heard of. Asking clears it.
    pub fn take_news(&self, session: &SessionId) -> bool {
        std::fs::remove_file(self.news_of(session)).is_ok()
    }

    fn news_of(&self, session: &SessionId) -> PathBuf {
        self.news.join(session.to_string())
    }

    fn path_of(&self, request: &Request) -> PathBuf {
        self.folder.join(format!("{}-{}.json", request.key, request.nonce))
    }
}
