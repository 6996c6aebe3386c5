//! Links the binaries statically on glibc, where that saves a hook about a third of its time.
//!
//! `+crt-static` would do it, but `cargo install --git` ignores the configuration that sets it. So the shared libraries
//! that std asks for are shadowed by linker scripts that name the static ones.

#![expect(clippy::disallowed_methods, reason = "Cargo speaks to a build script through the environment")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const STATIC_LIBRARIES: [&str; 4] = ["libc.a", "libm.a", "libgcc_eh.a", "libgcc.a"];
const SHADOWED: [&str; 7] = ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    let folder = PathBuf::from(setting("OUT_DIR"));
    if !is_native_glibc || setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        return Ok(());
    }
    let group = STATIC_LIBRARIES.map(|library| format!("-l:{library}")).join(" ");
    for name in SHADOWED {
        fs::write(folder.join(format!("lib{name}.so")), format!("GROUP({group})\n"))?;
    }
    let arguments = [format!("-L{}", folder.display()), "-static".into(), "-no-pie".into()];
    if works(&arguments, &folder, &setting("RUSTC"))? {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
    Ok(())
}

/// Not every distribution ships the static libraries. The hooks need threads and unwinding, so the probe uses both.
fn works(arguments: &[String], folder: &Path, rustc: &str) -> io::Result<bool> {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }")?;
    let flags = arguments.iter().map(|argument| format!("-Clink-arg={argument}"));
    let is_built = Command::new(rustc).arg(&source).arg("-o").arg(&program).args(flags).output()?.status.success();
    Ok(is_built && Command::new(program).output()?.status.success())
}
