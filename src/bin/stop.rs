fn main() -> std::process::ExitCode {
    hooks::run(hooks::STOP)
}
