fn main() -> std::process::ExitCode {
    hooks::run(hooks::USER_PROMPT)
}
