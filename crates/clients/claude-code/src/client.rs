//! Claude Code's names, for the crates that know no client.

use model::{Client, ClientFolders, ClientVariables, ShellChoice};

pub const DIALOG_TOOL: &str = "AskUserQuestion";

pub const CLIENT: Client = Client {
    id: "claude",
    name: "Claude Code",
    shell_tool: "Bash",
    dialog_tool: Some(DIALOG_TOOL),
    has_prompt: true,
    has_skills: true,
    tells_if_unattended: true,
    variables: ClientVariables {
        inside_agent: "CLAUDECODE",
        session: "CLAUDE_CODE_SESSION_ID",
        attended: "CLAUDE_CODE_SESSION_ATTENDED",
        project: "CLAUDE_PROJECT_DIR",
        config: "CLAUDE_CONFIG_DIR",
        plugin: "CLAUDE_PLUGIN_ROOT",
        shell: "CLAUDE_CODE_SHELL",
    },
    folders: ClientFolders {
        own: ".claude",
        skills: ".claude/skills",
        agents: ".claude/agents",
        worktrees: ".claude/worktrees",
        request_copies: ".claude/cache/approvals",
        plugin_marker: ".claude-plugin",
        generated: &[".claude/cache", ".claude/worktrees", LOCAL_SETTINGS],
    },
    switch_files: &["settings.json", "skills/approve", "plugins/installed_plugins.json"],
    shell: ShellChoice::UsersOrZsh,
    shell_snapshots: Some("shell-snapshots"),
    resume: &[crate::launch::PROGRAM, "--resume", "{session}", "{prompt}"],
};

/// From a project's root.
pub const PROJECT_SETTINGS: &str = ".claude/settings.json";
pub const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
