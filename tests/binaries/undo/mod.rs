//! The commands here really run, in the scratch home.

mod checkpoints;
mod discards;
mod elsewhere;
mod generated;
mod interrupted;
mod large;
mod links;
mod repository;
mod restoring;
mod saving;
mod together;

use scratch::Scratch;
use std::fs::File;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// Each path below `folder`, with its mode and its contents or target.
fn tree(folder: &Path) -> Vec<(PathBuf, u32, Vec<u8>)> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let describe = |path: PathBuf| {
        let entry = path.symlink_metadata().unwrap();
        let link = path.read_link().map(|target| target.into_os_string().into_encoded_bytes());
        let bytes = link.or_else(|_| std::fs::read(&path)).unwrap_or_default();
        let below = if entry.is_dir() { tree(&path) } else { Vec::new() };
        [vec![(path, entry.permissions().mode(), bytes)], below].concat()
    };
    paths.into_iter().flat_map(describe).collect()
}

fn snapshots(scratch: &Scratch) -> Vec<serde_json::Value> {
    scratch.interlock("undo --json").json()["snapshots"].as_array().unwrap().clone()
}

fn sparse_file(scratch: &Scratch, path: &str, size: u64) -> File {
    let file = File::create(scratch.path(path)).unwrap();
    file.write_all_at(b"start", 0).and_then(|()| file.set_len(size)).unwrap();
    file
}

fn limit_to_one_megabyte(scratch: &Scratch) {
    scratch.write("../.config/interlock/policy.toml", "[undo]\nmax_megabytes = 1\n");
}

fn undo_folder(scratch: &Scratch) -> PathBuf {
    let repositories = scratch.home.join(".local/state/interlock/repositories");
    let repository = repositories.read_dir().into_iter().flatten().flatten().next();
    repository.map_or(repositories, |repository| repository.path()).join("undo")
}

#[track_caller]
fn assert_no_object_is_missing(scratch: &Scratch) {
    let folder = undo_folder(scratch);
    for file in scratch.files(&folder).iter().filter(|file| file.extension().is_some_and(|it| it == "json")) {
        let record = scratch.read_json(file);
        let listed = |key: &str| record[key].as_array().into_iter().flatten();
        for version in listed("versions").chain(listed("kept").map(|kept| &kept["version"])) {
            let contents = &version["state"]["file"]["contents"];
            let name = contents["copy"].as_str().or(contents["link"]["name"].as_str());
            assert!(name.is_none_or(|name| folder.join("objects").join(name).exists()), "{file:?}: {version}");
        }
    }
}
