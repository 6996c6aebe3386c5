//! An archive of the programs that is also a Claude Code plugin, and a marketplace with that one plugin.

use super::{LICENCES, VERSION, copy, run, tar, write_json};
use crate::{Result, workspace};
use claude_code::CLIENT;
use model::programs;
use serde_json::{Value, json};
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

const MARKER: &str = CLIENT.folders.plugin_marker;
const FROM_CHECKOUT: [&str; 7] = [MARKER, "hooks.json", "skills", "agents", "docs", "README.md", "CHANGELOG.md"];
/// Each file, with the arguments of `interlock` that print it.
const GENERATED: [(&str, &[&str]); 3] = [
    ("share/bash-completion/completions/interlock", &["completions", "bash"]),
    ("share/zsh/site-functions/_interlock", &["completions", "zsh"]),
    ("share/fish/vendor_completions.d/interlock.fish", &["completions", "fish"]),
];

pub fn pack(binaries: &Path, dist: &Path) -> Result {
    let (folder, cli) = (dist.join("interlock"), binaries.join(programs::CLI));
    fs::create_dir_all(folder.join("bin"))?;
    copy(&programs::ALL, binaries, &folder.join("bin"))?;
    copy(&[&FROM_CHECKOUT[..], &LICENCES].concat(), &workspace(), &folder)?;
    // They are for maintainers, and the client would take one for an agent.
    ["agents/README.md", "skills/README.md"].iter().try_for_each(|file| fs::remove_file(folder.join(file)))?;
    write_json(&folder.join(MARKER).join("marketplace.json"), &marketplace()?)?;
    for (file, arguments) in GENERATED {
        fs::create_dir_all(folder.join(file).parent().ok_or("no folder")?)?;
        run(Command::new(&cli).args(arguments).stdout(fs::File::create(folder.join(file))?))?;
    }
    run(Command::new(&cli).args(["man", "--dir"]).arg(folder.join("share/man/man1")))?;
    tar(&folder, &dist.join(format!("interlock-{VERSION}-{ARCH}-{OS}.tar.gz")))
}

pub(super) fn plugin() -> Result<Value> {
    Ok(serde_json::from_slice(&fs::read(workspace().join(MARKER).join("plugin.json"))?)?)
}

/// Not in the checkout, which has no programs and so would install hooks that can't start.
fn marketplace() -> Result<Value> {
    let plugin = plugin()?;
    Ok(json!({
        "name": plugin["name"],
        "owner": plugin["author"],
        "metadata": { "description": plugin["description"] },
        "plugins": [{ "name": plugin["name"], "source": "./", "description": plugin["description"] }],
    }))
}
