fn main() -> std::process::ExitCode {
    hooks::run(hooks::POST_TOOL_USE)
}
