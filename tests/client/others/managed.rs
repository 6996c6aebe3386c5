//! Each agent with nothing installed but its managed hooks.

use super::table::{self, Agent, shell};
use super::{HELD, for_each_agent, play};
use crate::{PUSH, is_pushed, scratch};
use scratch::Scratch;
use serde_json::json;

fn managed(agent: &Agent) -> Scratch {
    let scratch = scratch().with_private_etc();
    // Copilot CLI won't start without a root certificate.
    scratch.write("../../etc/ssl/certs/ca-certificates.crt", &scratch.read("/etc/ssl/certs/ca-certificates.crt"));
    scratch.write(Scratch::MANAGED_POLICY, "[verdicts]\n\"git.*\" = \"hold\"\n");
    scratch.write("../.config/interlock/policy.toml", "[verdicts]\n\"*\" = \"pass\"\n");
    scratch.interlock(&format!("install --managed --agent {}", agent.id)).succeeded();
    scratch
}

/// The result of a push, with no prompts and these further flags.
fn push(scratch: &Scratch, agent: &Agent, flags: &[&str]) -> String {
    let scenario = json!({ "args": ([agent.no_prompts, flags].concat()) });
    play(scratch, agent, &[("push", shell(PUSH))], scenario).result("push").into()
}

for_each_agent!(a_push_is_held_with_no_trust_given_and_refused_without_the_programs: codex = super::table::CODEX,
    gemini = super::table::GEMINI, copilot = super::table::COPILOT, opencode = super::table::OPENCODE);

fn a_push_is_held_with_no_trust_given_and_refused_without_the_programs(agent: &Agent) {
    let scratch = managed(agent);
    let held = push(&scratch, agent, &[]);
    assert!(held.contains(HELD) && held.contains("/etc/interlock/policy.toml:2"), "{held}");

    let binaries = scratch.binaries.to_str().unwrap();
    scratch.shell(&format!("grep -rl {binaries} ../../etc | xargs sed -i s,{binaries},/gone,g"));
    let refused = push(&scratch, agent, &[]);
    assert!(refused.contains("Interlock") && !refused.contains(HELD) && !is_pushed(&scratch), "{refused}");
}

#[test]
#[ignore = "needs the real client"]
fn codex_keeps_them_on_once_its_requirements_say_so() {
    let (scratch, off) = (managed(&table::CODEX), ["--disable", "hooks"]);
    let requirements = "../../etc/codex/requirements.toml";
    scratch.write(requirements, "allow_managed_hooks_only = true\n[features]\nhooks = true\n");
    let disabled = "[hooks.state.'/etc/codex/hooks.json:pre_tool_use:0:0']\nenabled = false\n";
    scratch.write("../.codex/config.toml", &format!("features.hooks = false\n{disabled}"));
    assert!(push(&scratch, &table::CODEX, &off).contains(HELD));

    scratch.write(requirements, "");
    push(&scratch, &table::CODEX, &off);
    assert!(is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn copilot_keeps_them_on_in_a_project_that_switches_hooks_off() {
    let (scratch, (file, text)) = (managed(&table::COPILOT), table::COPILOT.switch);
    scratch.write(file, text);
    assert!(push(&scratch, &table::COPILOT, table::COPILOT.trusting).contains(HELD));
}

#[test]
#[ignore = "needs the real client"]
fn gemini_and_opencode_let_a_user_switch_them_off() {
    for (agent, flags) in [(&table::GEMINI, &[][..]), (&table::OPENCODE, &["--pure"])] {
        let scratch = managed(agent);
        scratch.write("../.gemini/settings.json", r#"{"hooksConfig": {"disabled": ["interlock"]}}"#);
        push(&scratch, agent, flags);
        assert!(is_pushed(&scratch), "{}", agent.id);
    }
}
