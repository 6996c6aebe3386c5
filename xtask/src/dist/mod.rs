//! What a release is made of, for the platform that this runs on.

mod archive;
mod npm;

use crate::Result;
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Command;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

pub fn pack(binaries: &Path) -> Result {
    let dist = binaries.with_file_name("dist");
    fresh_folder(&dist)?;
    archive::pack(binaries, &dist)?;
    npm::pack(binaries, &dist.join("npm"))
}

fn fresh_folder(folder: &Path) -> Result {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

fn copy(names: &[&str], from: &Path, to: &Path) -> Result {
    run(Command::new("cp").arg("-R").args(names).arg(to).current_dir(from))
}

fn write_json(file: &Path, value: &Value) -> Result {
    Ok(fs::write(file, format!("{value:#}\n"))?)
}

fn tar(folder: &Path, archive: &Path) -> Result {
    let (parent, name) = folder.parent().zip(folder.file_name()).ok_or("no folder")?;
    // macOS would add a `._` file for each one that has attributes.
    run(Command::new("tar").env("COPYFILE_DISABLE", "1").arg("-czf").arg(archive).arg(name).current_dir(parent))?;
    println!("{}", archive.display());
    Ok(())
}

fn run(command: &mut Command) -> Result {
    if command.status()?.success() { Ok(()) } else { Err(format!("{command:?} failed").into()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use model::programs::ALL;

    #[test]
    fn every_program_is_packed_and_the_plugin_has_their_version() {
        let sources = crate::workspace().join("src/bin");
        assert_eq!(sources.read_dir().unwrap().count(), ALL.len());
        assert!(ALL.iter().all(|name| sources.join(format!("{name}.rs")).exists()));
        assert_eq!(archive::plugin().unwrap()["version"], VERSION);
    }
}
