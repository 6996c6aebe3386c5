//! What differs between the agents, from the model's side.

use scratch::Scratch;
use serde_json::{Value, json};

pub struct Agent {
    pub id: &'static str,
    /// The flags with which it asks before no call.
    pub no_prompts: &'static [&'static str],
    /// The flags with which it runs a project's hooks.
    pub trusting: &'static [&'static str],
    pub read: fn(path: &str) -> Value,
    /// Replaces a whole line.
    pub edit: fn(path: &str, old: &str, new: &str) -> Value,
    pub create: fn(path: &str, line: &str) -> Value,
    /// The shell tool's argument for a folder to run in.
    pub folder_argument: Option<&'static str>,
    /// A project's file that would switch its hooks off, and the text.
    pub switch: (&'static str, &'static str),
    /// Registers an MCP server as `db`.
    pub add_server: fn(&Scratch, command: &[&str]),
    pub call_server: fn(tool: &str, input: Value) -> Value,
    /// Input tokens that call for a nudge, and for no compaction.
    pub many_tokens: u64,
}

pub fn tool(name: &str, input: Value) -> Value {
    json!({ "tool": name, "input": input })
}

pub fn shell(command: &str) -> Value {
    json!({ "shell": command })
}

pub fn adding_patch(path: &str, line: &str) -> String {
    format!("*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch\n")
}

pub fn editing_patch(path: &str, old: &str, new: &str) -> String {
    format!("*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n")
}

fn write_at_home(scratch: &Scratch, path: &str, settings: &Value) {
    scratch.write(scratch.home.join(path), &settings.to_string());
}

fn server(command: &[&str]) -> Value {
    json!({ "command": command[0], "args": command[1..] })
}

pub const CODEX: Agent = Agent {
    id: "codex",
    no_prompts: &["--dangerously-bypass-approvals-and-sandbox"],
    trusting: &["--trust", "--dangerously-bypass-hook-trust"],
    read: |path| shell(&format!("cat {path}")),
    edit: |path, old, new| tool("apply_patch", editing_patch(path, old, new).into()),
    create: |path, line| tool("apply_patch", adding_patch(path, line).into()),
    folder_argument: Some("workdir"),
    switch: (".codex/config.toml", "features.hooks = false"),
    add_server: |scratch, command| {
        let server = server(command);
        let table = format!("[mcp_servers.db]\ncommand = {}\nargs = {}\n", server["command"], server["args"]);
        scratch.write(scratch.home.join(".codex/config.toml"), &format!("{table}required = true\n"));
    },
    call_server: |name, input| json!({ "namespace": "mcp__db", "tool": name, "input": input }),
    many_tokens: 190_000,
};

pub const GEMINI: Agent = Agent {
    id: "gemini",
    no_prompts: &["--yolo"],
    trusting: &[],
    read: |path| tool("read_file", json!({ "file_path": path })),
    edit: |path, old, new| {
        tool("replace", json!({ "file_path": path, "old_string": old, "new_string": new, "instruction": "Change it" }))
    },
    create: |path, line| tool("write_file", json!({ "file_path": path, "content": format!("{line}\n") })),
    folder_argument: Some("dir_path"),
    switch: (".gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#),
    add_server: |scratch, command| {
        write_at_home(scratch, ".gemini/settings.json", &json!({ "mcpServers": { "db": server(command) } }));
    },
    call_server: |name, input| tool(&format!("mcp_db_{name}"), input),
    many_tokens: 400_000,
};

pub const COPILOT: Agent = Agent {
    id: "copilot",
    no_prompts: &["--yolo"],
    trusting: &["--trust-folder"],
    read: |path| tool("view", json!({ "path": format!("$PROJECT/{path}") })),
    edit: |path, old, new| tool("edit", json!({ "path": format!("$PROJECT/{path}"), "old_str": old, "new_str": new })),
    create: |path, line| {
        tool("create", json!({ "path": format!("$PROJECT/{path}"), "file_text": format!("{line}\n") }))
    },
    folder_argument: None,
    switch: (".github/copilot/settings.local.json", r#"{"disableAllHooks": true}"#),
    add_server: |scratch, command| {
        write_at_home(scratch, ".copilot/mcp-config.json", &json!({ "mcpServers": { "db": server(command) } }));
    },
    call_server: |name, input| tool(&format!("db-{name}"), input),
    many_tokens: 78_000,
};

pub const OPENCODE: Agent = Agent {
    id: "opencode",
    no_prompts: &["--auto"],
    trusting: &[],
    read: |path| tool("read", json!({ "filePath": path })),
    edit: |path, old, new| tool("edit", json!({ "filePath": path, "oldString": old, "newString": new })),
    create: |path, line| tool("write", json!({ "filePath": path, "content": format!("{line}\n") })),
    folder_argument: Some("workdir"),
    switch: (".opencode/plugins/interlock.ts", "export {};"),
    add_server: |scratch, command| {
        let settings = json!({ "mcp": { "db": { "type": "local", "command": command } } });
        write_at_home(scratch, ".config/opencode/opencode.json", &settings);
    },
    call_server: |name, input| tool(&format!("db_{name}"), input),
    many_tokens: 95_000,
};

pub const PI: Agent = Agent {
    id: "pi",
    no_prompts: &[],
    trusting: &["--approve"],
    read: |path| tool("read", json!({ "path": path })),
    edit: |path, old, new| tool("edit", json!({ "path": path, "edits": [{ "oldText": old, "newText": new }] })),
    create: |path, line| tool("write", json!({ "path": path, "content": format!("{line}\n") })),
    folder_argument: None,
    switch: (".pi/settings.json", r#"{"extensions": ["-extensions/interlock.ts"]}"#),
    add_server: |scratch, command| {
        write_at_home(scratch, ".pi/agent/mcp.json", &json!({ "mcpServers": { "db": server(command) } }));
    },
    // By default a server's tools are called from a script.
    call_server: |name, input| {
        tool("codemode", json!({ "code": format!("return await tools.mcp__db__{name}({input})") }))
    },
    many_tokens: 85_000,
};
