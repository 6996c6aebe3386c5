//! Each limit gives an answer, in bounded memory.

use crate::{PUSH, assert_contains, request_files, scratch};
use serde_json::json;

#[test]
fn large_ordinary_calls_pass_and_those_past_a_limit_get_their_answer_in_a_gibibyte() {
    let scratch = scratch();
    for extreme in scratch.extremes() {
        let outcome = scratch.send_capped(&extreme.payload);
        assert_eq!(outcome.verdict(), extreme.verdict, "{:.600}", extreme.payload);
        assert_contains(&outcome.reason(), &[extreme.cause]);
        let failure = extreme.payload.replace(r#""PreToolUse""#, r#""PostToolUseFailure","error":"Exit code 1""#);
        scratch.run("post-tool-use", &[], failure).succeeded();
    }
}

#[test]
fn a_policy_or_state_that_is_huge_or_a_pipe_counts_as_broken() {
    for (make, cause) in [("mkfifo", "not a regular file"), ("head -c 2100000 /dev/zero >", "larger than 2 MiB")] {
        let scratch = scratch();
        scratch.shell(&format!("mkdir .interlock; {make} .interlock/policy.toml"));
        assert_contains(&scratch.bash("ls").succeeded().to_user(), &[cause]);
        assert_eq!(scratch.bash(PUSH).verdict(), "hold");
        scratch.shell(&format!("{make} .interlock/state.json"));
        assert_contains(&scratch.write_tool("src/a.rs").reason(), &[cause, "workflow reset"]);
    }
}

#[test]
fn token_counts_before_the_last_eight_mebibytes_bring_no_nudge() {
    let scratch = scratch();
    scratch.use_tokens(160_000);
    scratch.append_row(&json!({ "type": "attachment", "text": "x".repeat(9 << 20) }));
    assert!(scratch.stop().is_silent());
}

#[test]
fn the_hundred_and_first_request_takes_the_place_of_the_oldest() {
    let scratch = scratch();
    let ids: Vec<String> = (0..101).map(|number| scratch.bash(&format!("npm publish ./p{number}")).request()).collect();
    let listed = scratch.interlock("approvals list --json").stdout;
    assert!(request_files(&scratch).len() == 100 && !listed.contains(&ids[0]) && listed.contains(&ids[100]));
}
