fn main() -> std::process::ExitCode {
    hooks::run(hooks::PRE_COMPACT)
}
