fn main() {
    hooks::run(hooks::PRE_TOOL_USE)
}
