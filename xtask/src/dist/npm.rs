//! The npm packages: a small main one, and one of binaries for each platform. Neither has an install script.

use super::{LICENCES, VERSION, copy, tar, write_json};
use crate::{Result, workspace};
use model::programs;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// The judge knows this name too, from `npx`.
const NAME: &str = "interlock-guard";
const LAUNCHER: &str = include_str!("interlock.js");

struct Platform {
    /// The system and the processor, as Rust names them.
    rust: (&'static str, &'static str),
    os: &'static str,
    cpu: &'static str,
}

const PLATFORMS: [Platform; 4] = [
    Platform { rust: ("linux", "x86_64"), os: "linux", cpu: "x64" },
    Platform { rust: ("linux", "aarch64"), os: "linux", cpu: "arm64" },
    Platform { rust: ("macos", "x86_64"), os: "darwin", cpu: "x64" },
    Platform { rust: ("macos", "aarch64"), os: "darwin", cpu: "arm64" },
];

impl Platform {
    fn package(&self) -> String {
        format!("{NAME}-{}-{}", self.os, self.cpu)
    }
}

/// Writes the main package and this machine's into `folder`.
pub fn pack(binaries: &Path, folder: &Path) -> Result {
    let here = (std::env::consts::OS, std::env::consts::ARCH);
    let Some(platform) = PLATFORMS.iter().find(|platform| platform.rust == here) else {
        println!("There is no npm package for this platform.");
        return Ok(());
    };

    let mut main = manifest(NAME, "Coding-agent hooks that hold what can't be undone, and undo the rest");
    main["bin"] = json!({ programs::CLI: "bin/interlock.js" });
    main["engines"] = json!({ "node": ">=18" });
    main["optionalDependencies"] = PLATFORMS.iter().map(|platform| (platform.package(), VERSION)).collect();
    pack_one(&main, folder, |package| {
        let launcher = package.join("bin/interlock.js");
        fs::write(&launcher, LAUNCHER)?;
        fs::set_permissions(launcher, fs::Permissions::from_mode(0o755))?;
        copy(&["README.md"], &workspace(), package)
    })?;

    let mut native = manifest(&platform.package(), &format!("The programs of {NAME} for one platform"));
    (native["os"], native["cpu"]) = (json!([platform.os]), json!([platform.cpu]));
    // Yarn would leave the programs in a zip file.
    native["preferUnplugged"] = true.into();
    pack_one(&native, folder, |package| copy(&programs::ALL, binaries, &package.join("bin")))
}

fn manifest(name: &str, description: &str) -> Value {
    json!({ "name": name, "version": VERSION, "description": description, "license": env!("CARGO_PKG_LICENSE") })
}

/// An npm package is an archive of one folder, so packing needs no npm.
fn pack_one(manifest: &Value, folder: &Path, fill: impl Fn(&Path) -> Result) -> Result {
    let package = folder.join("package");
    fs::create_dir_all(package.join("bin"))?;
    write_json(&package.join("package.json"), manifest)?;
    copy(&LICENCES, &workspace(), &package)?;
    fill(&package)?;
    let name = manifest["name"].as_str().ok_or("the package has no name")?;
    tar(&package, &folder.join(format!("{name}-{VERSION}.tgz")))?;
    Ok(fs::remove_dir_all(package)?)
}
