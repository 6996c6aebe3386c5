//! Links the binaries for a quick start on glibc: statically, and with the code of an everyday call side by side.
//!
//! `cargo install --git` ignores the configuration that could set `+crt-static`, so both are done by linker scripts.

#![expect(clippy::disallowed_methods, reason = "Cargo speaks to a build script through the environment")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The other hooks only start `interlock`, and a copy of the C library would triple their size.
const PROGRAMS: [&str; 3] = ["interlock", "pre-tool-use", "post-tool-use"];
const HOT_CODE: &str = include_str!("hot-code.txt");
const STATIC_LIBRARIES: [&str; 4] = ["libc.a", "libm.a", "libgcc_eh.a", "libgcc.a"];
/// Generic functions often compile to the same bytes.
const FOLD_COPIES: &str = "-Wl,--icf=all";
/// At every start, std has glibc parse `/proc/self/maps`, only to word a stack overflow better. `getpid` takes any
/// arguments and never returns 0, which std reads as "unknown". An overflow then ends the process by SIGSEGV.
const SKIP_STACK_LOOKUP: &str = "-Wl,--undefined=getpid,--defsym=pthread_getattr_np=getpid";
const SHADOWED: [&str; 7] = ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    let folder = PathBuf::from(setting("OUT_DIR"));
    if !is_native_glibc || setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        return Ok(());
    }
    for program in PROGRAMS {
        let mut steps = vec![static_libraries(&folder)?];
        if setting("PROFILE") == "release" {
            steps.extend([layout(program, &folder)?, order(program, &folder)?]);
            steps.extend([FOLD_COPIES, SKIP_STACK_LOOKUP].map(|flag| vec![flag.into()]));
        }
        for argument in those_that_work(steps, &folder, &setting("RUSTC"))? {
            println!("cargo::rustc-link-arg-bin={program}={argument}");
        }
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

/// The lines under the program's name in `hot-code.txt`.
fn hot_code(program: &str) -> impl Iterator<Item = &str> {
    let heading = format!("[{program}]");
    HOT_CODE.lines().skip_while(move |line| *line != heading).skip(1).take_while(|line| !line.starts_with('['))
}

/// The kernel maps 64 KiB around each page that is touched, so scattered code gets the whole binary mapped.
fn order(program: &str, folder: &Path) -> io::Result<Vec<String>> {
    let file = folder.join(format!("{program}.order"));
    fs::write(&file, hot_code(program).collect::<Vec<_>>().join("\n"))?;
    Ok(vec![format!("-Wl,--symbol-ordering-file={}", file.display()), "-Wl,--no-warn-symbol-ordering".into()])
}

/// Another compiler, or a crate's new version, ends each name in another hash. So the commonest functions, before the
/// blank line, are also gathered by the rest of their names. The tables for unwinding go, since nothing unwinds.
fn layout(program: &str, folder: &Path) -> io::Result<Vec<String>> {
    let commonest = hot_code(program).take_while(|line| !line.is_empty());
    let names: BTreeSet<&str> = commonest.filter_map(|symbol| Some(symbol.rsplit_once("17h")?.0)).collect();
    let hot: String = names.iter().map(|name| format!(" .text.{name}17h* .text.unlikely.{name}17h*")).collect();
    let text = format!(
        "SECTIONS {{
            .text.hot : {{ *(.text.hot{hot}) }}
            /DISCARD/ : {{ *(.eh_frame .eh_frame_hdr .gcc_except_table*) }}
        }} INSERT BEFORE .text;"
    );
    let script = folder.join(format!("{program}.ld"));
    fs::write(&script, text)?;
    Ok(vec![format!("-T{}", script.display())])
}

/// Not every distribution ships the static libraries, nor does every linker know each flag.
fn those_that_work(steps: Vec<Vec<String>>, folder: &Path, rustc: &str) -> io::Result<Vec<String>> {
    if works(&steps.concat(), folder, rustc)? {
        return Ok(steps.concat());
    }
    let mut arguments = Vec::new();
    for step in steps {
        let tried = [arguments.clone(), step].concat();
        if works(&tried, folder, rustc)? {
            arguments = tried;
        }
    }
    Ok(arguments)
}

fn works(arguments: &[String], folder: &Path, rustc: &str) -> io::Result<bool> {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    // The hooks need threads.
    fs::write(&source, "fn main() { assert!(std::thread::spawn(|| ()).join().is_ok()) }")?;
    let flags = arguments.iter().map(|argument| format!("-Clink-arg={argument}"));
    let is_built = Command::new(rustc).arg(&source).arg("-o").arg(&program).args(flags).output()?.status.success();
    Ok(is_built && Command::new(program).output()?.status.success())
}
