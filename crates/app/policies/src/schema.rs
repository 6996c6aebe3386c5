use serde_json::{Map, Value, json};

/// A JSON Schema of the policy file, for editors. The rule ids come from the tables.
pub fn policy_schema() -> Value {
    let verdict = json!({ "$ref": "#/definitions/verdict" });
    let described =
        |rule: &judge::Rule| json!({ "description": format!("The call {}.", rule.why), "allOf": [verdict] });
    let ids: Map<String, Value> = crate::rules()
        .into_iter()
        .filter(|rule| !rule.is_fixed)
        .map(|rule| (rule.id.to_owned(), described(rule)))
        .collect();
    let text = |description: &str| json!({ "type": "string", "minLength": 1, "description": description });
    let words = json!({ "type": "array", "items": { "type": "string" }, "minItems": 1 });
    let table =
        |properties: Value| json!({ "type": "object", "additionalProperties": false, "properties": properties });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Interlock policy",
        "type": "object",
        "additionalProperties": false,
        "definitions": { "verdict": { "enum": model::Verdict::ALL } },
        "properties": {
            "preset": { "enum": ["standard", "strict"], "description": "strict also holds every push, and every edit or comment on a forge." },
            "verdicts": {
                "type": "object",
                "description": "Verdicts by built-in rule id; globs are allowed. None lifts a built-in deny.",
                "properties": ids,
                "patternProperties": { "[*?\\[{]": verdict },
                "additionalProperties": false,
            },
            "rule": {
                "type": "array",
                "description": "Your own rules.",
                "items": {
                    "type": "object",
                    "additionalProperties": false,
                    "required": ["verdict"],
                    "oneOf": [{ "required": ["command"] }, { "required": ["tool"] }, { "required": ["path"] }],
                    "dependencies": { "on": ["path"] },
                    "properties": {
                        "command": text("A glob for each leading word of a command, after wrappers and global flags."),
                        "tool": text("A glob for a tool's name."),
                        "path": text("A glob for paths: from the project's root, or from ~/ or /."),
                        "on": { "enum": ["write", "read", "any"], "default": "write", "description": "Which accesses to the path count." },
                        "verdict": verdict,
                        "reason": text("Shown in the refusal and the dialog."),
                    },
                },
            },
            "approvals": table(json!({
                "mode": { "enum": ["dialog", "prompt"], "description": "prompt uses the agent's own yes/no prompt, where it has one, for a held call." },
                "log_passes": { "type": "boolean", "description": "Whether the audit log takes passing calls too." },
                "notify": { "type": "array", "items": { "type": "string" }, "minItems": 1, "description": "A program and its arguments. It gets each request that nobody can be asked about, as JSON on stdin." },
            })),
            "undo": table(json!({
                "days": { "type": "integer", "minimum": 1, "description": "How long a snapshot is kept." },
                "max_megabytes": { "type": "integer", "minimum": 1, "description": "The most that undo keeps for one repository." },
            })),
            "secrets": table(json!({
                "mask": { "type": "boolean", "description": "Whether secrets are masked in the tools' results." },
            })),
            "workflow": table(json!({
                "always_writable": { "type": "array", "items": text("A glob for paths that no step gates.") },
                "oversight": { "enum": ["sign-off", "autopilot"], "description": "autopilot lets a plan go ahead without a person's sign-off." },
                "checks": {
                    "type": "array",
                    "description": "The commands of `interlock checks run`. No shell runs them.",
                    "items": { "anyOf": [text("Plain words."), words, table(json!({ "argv": words, "label": text("Shown in its place.") }))] },
                },
                "flows": { "type": "array", "items": text("A flow's name."), "description": "The flows that an agent may start; by default, all." },
                "tests": { "type": "array", "items": text("A glob for tests outside the usual layouts.") },
            })),
            "flows": workflow::Flows::schema(),
            "context": table(json!({
                "budget": { "type": "integer", "minimum": 1, "description": "The tokens in use at which the client compacts." },
                "read_cache": { "type": "boolean", "description": "Whether a second Read of an unchanged file is told so." },
            })),
            "handoff": table(json!({
                "self_invoke": { "type": "boolean", "description": "false holds a handoff that you didn't ask for with /handoff." },
                "launcher": { "type": "array", "items": text("A word; {command}, {prompt}, {session_id}, {cwd}, {name} and {file} are filled in.") },
            })),
            "agents": {
                "type": "object",
                "description": "Subagents whose limits the hook enforces, by name.",
                "additionalProperties": table(json!({
                    "tools": { "type": "array", "items": text("A tool's name, or a glob.") },
                    "read_only": { "type": "boolean", "description": "Whether its commands must only read; by default, unless it has a writing tool." },
                    "role": { "enum": ["leaf", "orchestrator"] },
                    "max_steps": { "type": "integer", "minimum": 1 },
                    "description": text("When to use it, for the file that install writes."),
                    "prompt": text("Its instructions, for that file."),
                })),
            },
            "delegation": table(json!({
                "max_spawn_depth": { "type": "integer", "minimum": 0 },
                "max_concurrent_children": { "type": "integer", "minimum": 1 },
            })),
            "validate": table(validate::ValidateSettings::schema()),
            "muninn": table(json!({ "vault": { "type": "string", "pattern": "^[a-z0-9_-]{1,64}$", "description": "The MuninnDB vault of this project." } })),
            "planning": table(json!({
                "questions": { "enum": ["tool", "inline"], "description": "inline asks a map's questions in prose, never in a dialog." },
                "add_words": table(planning::risk::Area::ALL.iter().map(|area| (area.key(), words.clone())).collect()),
                "remove_words": words,
            })),
        },
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_has_the_sections_that_are_read() {
        assert!(super::policy_schema()["properties"].as_object().unwrap().keys().eq(crate::files::SECTIONS));
    }
}
