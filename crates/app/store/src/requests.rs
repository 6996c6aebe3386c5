//! One repository's requests: a file each, named `KEY-NONCE.json`, all under one lock.

use crate::{PendingList, copies};
use approvals::{Headline, IdPrefix, Request, RequestState};
use model::{Client, Fingerprint, Problem, Result, SessionId, Timestamp};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use system::{Lock, Machine, files, records};

/// In bytes: about what a dialog and a grant add to a record.
const ROOM_FOR_ANSWER: u64 = 8 << 10;

pub struct Requests {
    client: &'static Client,
    folder: PathBuf,
    /// An empty file for each session with a request that the user hasn't heard of, so that Stop reads no record.
    news: PathBuf,
}

#[derive(Clone, Copy)]
pub enum Selection<'a> {
    All,
    Key(&'a Fingerprint),
    Id(&'a IdPrefix),
    /// Those that were written lately enough to be live.
    Recent,
}

impl Requests {
    pub fn of(machine: &Machine) -> Result<Self> {
        Ok(Self::in_folder(&machine.state_folder()?, machine.client()))
    }

    /// `repository` is its folder inside the state folder.
    pub(crate) fn in_folder(repository: &Path, client: &'static Client) -> Self {
        Self { client, folder: repository.join("requests"), news: repository.join("news") }
    }

    pub fn is_unused(&self) -> bool {
        !self.folder.exists()
    }

    /// The newest first. A torn record, or one from a newer Interlock, grants nothing and is left alone.
    pub fn read(&self, selection: Selection) -> Result<Vec<Request>> {
        Ok(self.read_with_faults(selection)?.0)
    }

    /// As [`read`](Self::read), with what is wrong with each record that it skips.
    pub fn read_with_faults(&self, selection: Selection) -> Result<(Vec<Request>, Vec<Problem>)> {
        let (mut requests, mut faults) = (Vec::new(), Vec::new());
        for path in self.paths(selection)? {
            match records::read::<Request>(&path) {
                Ok(request) => requests.extend(request.filter(|request| self.path_of(request) == path)),
                Err(fault) => faults.push(fault.into()),
            }
        }
        requests.sort_by_key(|request| std::cmp::Reverse(request.created));
        Ok((requests, faults))
    }

    /// Those that await a decision, the newest first.
    pub fn pending(&self, now: Timestamp) -> Result<Vec<Headline>> {
        Ok(self.pending_list(now)?.open(now))
    }

    pub fn pending_list(&self, now: Timestamp) -> Result<PendingList> {
        match records::read(&self.list_path()) {
            Ok(Some(list)) => Ok(list),
            _ => Ok(PendingList::of(&self.read(Selection::All)?, now)),
        }
    }

    fn paths(&self, selection: Selection) -> Result<Vec<PathBuf>> {
        let is_selected = |path: &PathBuf| {
            let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json"));
            name.is_some_and(|name| match selection {
                Selection::All => true,
                Selection::Key(key) => name.starts_with(&key.to_string()),
                Selection::Id(id) => name.split_once('-').is_some_and(|(_, nonce)| id.starts(nonce)),
                Selection::Recent => files::age(path).is_none_or(|age| age <= Request::LIFE),
            })
        };
        Ok(files::list(&self.folder)?.into_iter().filter(is_selected).collect())
    }

    /// Lets `change` work on the selected requests under the lock, and saves what it changed, added or removed.
    pub fn update<T>(&self, selection: Selection, change: impl FnOnce(&mut Vec<Request>) -> Result<T>) -> Result<T> {
        let _lock = self.lock()?;
        let before = self.read(selection)?;
        let mut after = before.clone();
        let result = change(&mut after)?;
        if PendingList::is_changed_by(&before, &after) {
            self.save_with_list(&before, &after, &self.pending_list(system::now())?.with_change(&before, &after))?;
        } else {
            self.save(&before, &after)?;
        }
        Ok(result)
    }

    /// Whether a dialog about the request, and its answer, could be saved now. A repeated hold changes no record, so
    /// nothing else would show that the disk has filled up since the first.
    pub fn require_room(&self, request: &Request) -> Result<()> {
        let stored = self.path_of(request).metadata().map_or(0, |file| file.len());
        let fill = |mut file| io::copy(&mut io::repeat(b' ').take(stored + ROOM_FOR_ANSWER), &mut file);
        tempfile::tempfile_in(&self.folder).and_then(fill).map(drop).map_err(files::cannot("write in", &self.folder))
    }

    fn lock(&self) -> Result<Lock> {
        files::make_private_folder(&self.folder)?;
        Lock::take(&self.folder)
    }

    /// The list is absent while the records change, so that a kill can't leave it stale.
    fn save_with_list(&self, before: &[Request], after: &[Request], list: &PendingList) -> Result<()> {
        files::remove(&self.list_path())?;
        self.save(before, after)?;
        if let Err(problem) = records::write(&self.list_path(), list) {
            tracing::warn!(%problem, "no list of the pending requests");
        }
        Ok(())
    }

    fn save(&self, before: &[Request], after: &[Request]) -> Result<()> {
        for request in after.iter().filter(|request| !before.contains(request)) {
            records::write(&self.path_of(request), request).map_err(|problem| {
                problem.help(format!(
                    "until that is mended, a held call that is made again gets {}'s own prompt",
                    self.client.name
                ))
            })?;
            if request.state == RequestState::Pending && !request.user_knows {
                files::write(&self.news_of(&request.session), "")?;
            }
            copies::update(request, self.client);
        }
        for request in before.iter().filter(|request| after.iter().all(|kept| kept.nonce != request.nonce)) {
            files::remove(&self.path_of(request))?;
            copies::remove(request, self.client);
        }
        Ok(())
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

    /// Removes old records, and makes the list afresh.
    pub fn prune(&self, now: Timestamp) -> Result<()> {
        let _lock = self.lock()?;
        let all = self.read(Selection::All)?;
        all.iter().filter(|request| !request.is_live(now)).for_each(|request| copies::remove(request, self.client));
        let mut kept = all.clone();
        approvals::prune(&mut kept, now);
        let list = self.pending_list(now)?.after_pruning(&kept, now);
        self.save_with_list(&all, &kept, &list)?;
        crate::sessions::remove_older_than(&self.news, Request::LIFE)
    }

    pub fn prune_if_crowded(&self, now: Timestamp) -> Result<()> {
        if !approvals::is_crowded(self.pending(now)?.len(), self.paths(Selection::All)?.len()) {
            return Ok(());
        }
        self.prune(now)
    }

    /// Whether the session may have a request that the user hasn't heard of. Asking clears it.
    pub fn take_news(&self, session: &SessionId) -> bool {
        std::fs::remove_file(self.news_of(session)).is_ok()
    }

    fn news_of(&self, session: &SessionId) -> PathBuf {
        self.news.join(session.to_string())
    }

    fn list_path(&self) -> PathBuf {
        self.folder.join("pending.list")
    }

    fn path_of(&self, request: &Request) -> PathBuf {
        self.folder.join(format!("{}-{}.json", request.key, request.nonce))
    }
}
