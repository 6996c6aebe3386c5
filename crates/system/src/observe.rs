//! The present value of what a grant depends on.

use crate::{Environment, files, git};
use model::Witness;
use std::fs;
use std::path::{Path, PathBuf};

/// A hold must stay quick whatever the command names. Past these, a folder's later files are left out, and a file
/// stands for itself by size and time.
const MOST_FILES: usize = 2_000;
const MOST_BYTES: u64 = 16 << 20;

pub(crate) fn observe(witness: &Witness, environment: &Environment) -> Option<String> {
    match witness {
        Witness::Branch(folder) => git::branch(folder),
        Witness::Contents(path) => path.exists().then(|| fingerprint(&files_under(path, &|_| true))),
        Witness::Terraform(folder) => {
            let is_terraform = |name: &str| {
                [".tf", ".tofu", ".tfvars", ".hcl", ".tf.json", ".tfvars.json"].iter().any(|end| name.ends_with(end))
            };
            let mut sources = files_under(folder, &is_terraform);
            sources.push(folder.join(".terraform/environment"));
            Some(fingerprint(&sources))
        }
        Witness::KubeContext(file) => {
            let configs = file.as_ref().map_or(environment.kube_configs.as_slice(), std::slice::from_ref);
            configs.iter().find_map(|config| kube_context(&files::read(config).ok()??))
        }
    }
}

/// The file is YAML or JSON, and in both the setting has a line to itself.
fn kube_context(config: &str) -> Option<String> {
    let (_, value) = config
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .find_map(|line| line.split_once("current-context"))?;
    Some(value.trim_matches([':', ' ', '"', '\'', ',']).to_owned()).filter(|name| !name.is_empty())
}

/// The files at or below `root` with a wanted name, outside hidden folders and dependencies, in a fixed order.
fn files_under(root: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending = std::collections::VecDeque::from([root.to_owned()]);
    for _ in 0..MOST_FILES {
        let Some(path) = pending.pop_front() else { break };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !path.is_dir() {
            found.extend(is_wanted(&name).then(|| path.clone()));
        } else if path == root || !(name.starts_with('.') || name == "node_modules") {
            let mut inside = files::list(&path).unwrap_or_default();
            inside.sort();
            pending.extend(inside);
        }
    }
    found
}

fn fingerprint(paths: &[PathBuf]) -> String {
    let mut hasher = blake3::Hasher::new();
    let mut bytes_left = MOST_BYTES;
    for path in paths {
        let Some(file) = fs::metadata(path).ok().filter(fs::Metadata::is_file) else { continue };
        hasher.update(format!("{path:?} {}\n", file.len()).as_bytes());
        match bytes_left.checked_sub(file.len()) {
            Some(left) => {
                bytes_left = left;
                hasher.update(&fs::read(path).unwrap_or_default())
            }
            None => hasher.update(format!("{:?}", file.modified().ok()).as_bytes()),
        };
    }
    hasher.finalize().to_hex().to_string()
}
