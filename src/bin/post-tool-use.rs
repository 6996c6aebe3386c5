fn main() -> std::process::ExitCode {
    match std::env::args_os().nth(1) {
        Some(flag) if flag == hooks::CHECKPOINT_FLAG => interlock::hand_over("post-tool-use"),
        Some(flag) if flag == hooks::MASK_OUTPUT => hooks::mask_output(),
        _ => hooks::run(hooks::POST_TOOL_USE),
    }
}
