fn main() -> std::process::ExitCode {
    match std::env::args_os().nth(1) {
        Some(flag) if flag == hooks::CHECKPOINT_FLAG => interlock::hand_over("post-tool-use"),
        Some(flag) if flag == hooks::MASK_OUTPUT => hooks::mask_output(),
        Some(flag) if flag == hooks::MASK_LINES => hooks::mask_lines(),
        _ => hooks::run(hooks::POST_TOOL_USE),
    }
}
