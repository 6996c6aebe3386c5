//! The direction of the crates' dependencies, and where a client's own names may stand.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates");

/// Each group, with the groups that its crates may depend on.
const LAYERS: [(&str, &[&str]); 6] = [
    ("base", &["base"]),
    ("guard", &["base", "guard"]),
    ("kit", &["base", "guard", "kit"]),
    ("clients", &["base", "guard", "kit", "clients"]),
    ("app", &["base", "guard", "kit", "clients", "app"]),
    ("testing", &["clients"]),
];

/// Claude Code's dialog tool, and how its variables and folders start.
const CLAUDE_CODE_NAMES: [&str; 4] = ["AskUserQuestion", "CLAUDE_", "CLAUDECODE", ".claude"];

/// The clients' crates, since others load its files, and the judge's rules, which guard them from every agent.
const MAY_NAME_CLAUDE_CODE: [&str; 6] = [
    "crates/clients",
    "crates/guard/judge/src/paths/agents.rs",
    "crates/guard/judge/src/paths/deletion.rs",
    "crates/guard/judge/src/paths/protected.rs",
    "crates/guard/judge/src/policy_file/spelling.rs",
    "crates/guard/judge/src/tools/agents.rs",
];

fn below(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        below(path).iter().flat_map(|inner| rust_files(inner)).collect()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        vec![path.to_owned()]
    } else {
        Vec::new()
    }
}

fn group_of(dependency: &str) -> Option<&'static str> {
    let mut groups = LAYERS.iter().map(|(group, _)| *group);
    groups.find(|group| Path::new(CRATES).join(group).join(dependency).is_dir())
}

#[test]
fn a_crate_depends_only_on_the_groups_below_it() {
    assert_eq!(below(Path::new(CRATES)).len(), LAYERS.len());
    let mut edges = 0;
    for (group, allowed) in LAYERS {
        for folder in below(&Path::new(CRATES).join(group)) {
            let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
            let dependencies = manifest.lines().skip_while(|line| *line != "[dependencies]");
            let dependencies = dependencies.take_while(|line| !line.is_empty());
            for name in dependencies.filter_map(|line| line.split(['.', ' ']).next().filter(|it| !it.is_empty())) {
                let Some(other) = group_of(name) else { continue };
                assert!(allowed.contains(&other), "{} depends on {other}/{name}", folder.display());
                edges += 1;
            }
        }
    }
    assert!(edges > 50, "{edges}");
}

#[test]
fn only_its_own_crate_and_the_rules_spell_out_claude_codes_names() {
    let root = Path::new(ROOT);
    let files = ["crates", "src", "xtask"].map(|folder| rust_files(&root.join(folder))).concat();
    assert!(files.len() > 300, "{}", files.len());
    let mut strays = Vec::new();
    for file in &files {
        if MAY_NAME_CLAUDE_CODE.iter().any(|allowed| file.starts_with(root.join(allowed))) {
            continue;
        }
        let text = fs::read_to_string(file).unwrap();
        for name in CLAUDE_CODE_NAMES.iter().filter(|name| text.contains(*name)) {
            strays.push(format!("{} has {name}", file.display()));
        }
    }
    assert!(strays.is_empty(), "take these from `model::Client`:\n{}", strays.join("\n"));
}

#[test]
fn only_the_guard_and_the_cli_carry_the_rule_tables_and_the_shell_parser() {
    let folder = Path::new(env!("CARGO_BIN_EXE_interlock")).parent().unwrap();
    let programs =
        ["interlock", "pre-tool-use", "post-tool-use", "session-start", "stop", "user-prompt", "pre-compact"];
    let contents = programs.map(|program| (program, fs::read(folder.join(program)).unwrap()));
    for sign in ["destroys real infrastructure", "its substitutions take too long to read"] {
        let carriers = contents.iter().filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(sign));
        assert_eq!(carriers.map(|(program, _)| *program).collect::<Vec<_>>(), ["interlock", "pre-tool-use"], "{sign}");
    }
}
