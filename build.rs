//! Links the binaries for a quick start on glibc: statically, and with the code of an everyday call side by side.
//!
//! `cargo install --git` ignores the configuration that could set `+crt-static`, so both are done by linker scripts.

#![expect(clippy::disallowed_methods, reason = "Cargo speaks to a build script through the environment")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The other hooks only start `interlock`, and a copy of the C library would triple their size.
const PROGRAMS: [&str; 3] = ["interlock", "pre-tool-use", "post-tool-use"];
const STATIC_LIBRARIES: [&str; 4] = ["libc.a", "libm.a", "libgcc_eh.a", "libgcc.a"];
/// Generic functions often compile to the same bytes.
const FOLD_COPIES: &str = "-Wl,--icf=all";
const SHADOWED: [&str; 7] = ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    let folder = PathBuf::from(setting("OUT_DIR"));
    if !is_native_glibc || setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        return Ok(());
    }
    let mut arguments = Vec::new();
    let tuning = (setting("PROFILE") == "release").then(|| [hot_code_first(&folder), Ok(vec![FOLD_COPIES.into()])]);
    for more in [static_libraries(&folder)].into_iter().chain(tuning.into_iter().flatten()) {
        let tried = [arguments.clone(), more?].concat();
        if works(&tried, &folder, &setting("RUSTC"))? {
            arguments = tried;
        }
    }
    for program in PROGRAMS {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bin={program}={argument}"));
    }
    Ok(())
}

/// Shadows the shared libraries that std asks for. It saves a hook about a third of its time.
fn static_libraries(folder: &Path) -> io::Result<Vec<String>> {
    let group = STATIC_LIBRARIES.map(|library| format!("-l:{library}")).join(" ");
    for name in SHADOWED {
        fs::write(folder.join(format!("lib{name}.so")), format!("GROUP({group})\n"))?;
    }
    Ok(vec![format!("-L{}", folder.display()), "-static".into(), "-no-pie".into()])
}

/// The kernel maps 64 KiB around each page that is touched, so scattered code gets the whole binary mapped.
fn hot_code_first(folder: &Path) -> io::Result<Vec<String>> {
    let section = |entry: &str| match entry.ends_with(".o") {
        true => format!("*libc.a:{entry}(.text .text.*)\n"),
        false => format!("*(.text.{entry} .text.unlikely.{entry})\n"),
    };
    let entries = include_str!("hot-code.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let (script, sections) = (folder.join("hot.ld"), entries.map(section).collect::<String>());
    fs::write(&script, format!("SECTIONS {{ .text.hot : {{\n{sections}}} }} INSERT BEFORE .text;\n"))?;
    Ok(vec![format!("-T{}", script.display())])
}

/// Not every distribution ships the static libraries, nor does every linker read the script.
/// The hooks need threads and unwinding, so the probe uses both.
fn works(arguments: &[String], folder: &Path, rustc: &str) -> io::Result<bool> {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }")?;
    let flags = arguments.iter().map(|argument| format!("-Clink-arg={argument}"));
    let is_built = Command::new(rustc).arg(&source).arg("-o").arg(&program).args(flags).output()?.status.success();
    Ok(is_built && Command::new(program).output()?.status.success())
}
