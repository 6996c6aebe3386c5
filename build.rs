//! Links the binaries for a quick start on glibc: statically, and with the code of an everyday call side by side.
//!
//! `cargo install --git` ignores the configuration that could set `+crt-static`, so both are done by linker scripts.

#![expect(clippy::disallowed_methods, reason = "Cargo speaks to a build script through the environment")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const PROGRAMS: [&str; 3] = ["interlock", "pre-tool-use", "post-tool-use"];
/// These only start `interlock`, and a copy of the C library would make them eight times as large.
const STARTERS: [&str; 4] = ["pre-compact", "session-start", "stop", "user-prompt"];
/// Set for packages, whose starters can't count on this machine's C library.
const ALL_STATIC: &str = "INTERLOCK_BUILD_ALL_STATIC";
const HOT_CODE: &str = include_str!("hot-code.txt");
const STATIC_LIBRARIES: [&str; 4] = ["libc.a", "libm.a", "libgcc_eh.a", "libgcc.a"];
/// Generic functions often compile to the same bytes.
const FOLD_COPIES: &str = "-Wl,--icf=all";
/// At every start, std has glibc parse `/proc/self/maps`, only to word a stack overflow better. `getpid` takes any
/// arguments and never returns 0, which std reads as "unknown". An overflow then ends the process by SIGSEGV.
const SKIP_STACK_LOOKUP: &str = "-Wl,--undefined=getpid,--defsym=pthread_getattr_np=getpid";
/// A static glibc reads `/proc/self/exe` at every start, for a `dlopen` that never comes. `pthread_getconcurrency` only
/// returns 0, which glibc reads as "unknown".
const SKIP_ORIGIN_LOOKUP: &str =
    "-Wl,--undefined=pthread_getconcurrency,--defsym=_dl_get_origin=pthread_getconcurrency";
/// Nothing unwinds in a release build.
const DROP_UNWINDING: &str = "/DISCARD/ : { *(.eh_frame .eh_frame_hdr .gcc_except_table*) }";
const SHADOWED: [&str; 7] = ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={ALL_STATIC}");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    let is_native_glibc = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    let folder = PathBuf::from(setting("OUT_DIR"));
    if !is_native_glibc || setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        return Ok(());
    }
    let has_exact_names = is_listed_compiler(&setting("RUSTC"))?;
    let no_backtraces = drop_backtraces(&folder, &setting("RUSTC"))?;
    for program in PROGRAMS.into_iter().chain(STARTERS) {
        let mut steps = vec![vec!["-no-pie".into()]];
        if PROGRAMS.contains(&program) || !setting(ALL_STATIC).is_empty() {
            steps.push(static_libraries(&folder)?);
            steps.extend([SKIP_STACK_LOOKUP, SKIP_ORIGIN_LOOKUP].map(|flag| vec![flag.into()]));
        }
        if setting("PROFILE") == "release" {
            steps.push(if has_exact_names { order(program, &folder)? } else { gather(program, &folder)? });
            steps.push(script(DROP_UNWINDING, &folder.join("unwinding.ld"))?);
            steps.extend(no_backtraces.clone());
            steps.push(vec![FOLD_COPIES.into()]);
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
    Ok(vec![format!("-L{}", folder.display()), "-static".into()])
}

/// Another compiler, or the same one for another processor, ends each function's name in another hash.
fn is_listed_compiler(rustc: &str) -> io::Result<bool> {
    let version = Command::new(rustc).arg("-vV").output()?.stdout;
    Ok(String::from_utf8_lossy(&version).lines().all(|line| HOT_CODE.contains(line)))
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

/// The commonest functions, before the blank line, by their names without the hash. That takes in their namesakes too.
fn gather(program: &str, folder: &Path) -> io::Result<Vec<String>> {
    let commonest = hot_code(program).take_while(|line| !line.is_empty());
    let names: BTreeSet<&str> = commonest.filter_map(|symbol| Some(symbol.rsplit_once("17h")?.0)).collect();
    let hot: String = names.iter().map(|name| format!(" .text.{name}17h* .text.unlikely.{name}17h*")).collect();
    script(&format!(".text.hot : {{ *(.text.hot{hot}) }}"), &folder.join(format!("{program}.ld")))
}

fn script(section: &str, file: &Path) -> io::Result<Vec<String>> {
    fs::write(file, format!("SECTIONS {{ {section} }} INSERT BEFORE .text;"))?;
    Ok(vec![format!("-T{}", file.display())])
}

/// With no symbols and no tables for unwinding, a panic's backtrace is empty. So `_fini`, which does nothing, takes the
/// place of the 200 KB that would print it. That function's name has a hash in it, and is looked up in the probe.
fn drop_backtraces(folder: &Path, rustc: &str) -> io::Result<Option<Vec<String>>> {
    if !works(&[], folder, rustc)? {
        return Ok(None);
    }
    let probe = fs::read(folder.join("probe"))?;
    let mut symbols = probe.split(|byte| *byte == 0).filter_map(|bytes| str::from_utf8(bytes).ok());
    let printer =
        symbols.find(|it| it.starts_with("_R") && it.contains("DisplayBacktrace") && it.ends_with("Display3fmt"));
    Ok(printer.map(|name| vec![format!("-Wl,--defsym={name}=_fini")]))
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
