fn main() -> std::process::ExitCode {
    interlock::hand_over("user-prompt")
}
