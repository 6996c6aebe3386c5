fn main() -> std::process::ExitCode {
    interlock::hand_over("pre-compact")
}
