fn main() -> std::process::ExitCode {
    let name = std::env::args_os().next().unwrap_or_default();
    hooks::handed_over(&name).map_or_else(cli::run, hooks::run)
}
