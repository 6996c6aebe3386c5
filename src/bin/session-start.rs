fn main() -> std::process::ExitCode {
    hooks::run(hooks::SESSION_START)
}
