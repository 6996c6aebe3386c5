fn main() -> std::process::ExitCode {
    let name = std::env::args_os().next().unwrap_or_default();
    match hooks::handed_over(&name) {
        Some(hook) => hooks::run(hook),
        None => cli::run(),
    }
}
