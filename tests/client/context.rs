use crate::*;

#[test]
#[ignore = "needs the real client"]
fn the_nudge_reaches_the_model_once_and_can_be_silenced() {
    let at = |tokens: u64, command: &str| json!({ "tool": "Bash", "input": { "command": command }, "usage": { "cache_read_input_tokens": tokens } });
    // The pause lets the client write the reply's row before the hook looks.
    let steps = [
        at(260_000, "sleep 0.3"),
        at(270_000, "sleep 0.3"),
        at(280_000, "interlock context status"),
        at(290_000, "interlock context quiet"),
        at(340_000, "sleep 0.3"),
    ];
    let report = play(&installed(), json!({ "steps": steps, "permissions": "allow" }));
    let seen = format!("{}{}", report["context"], report["calls"]);
    assert_eq!(seen.matches("Context pressure, measured by Interlock").count(), 1);
    assert!(report["calls"][2]["result"].as_str().unwrap().contains("of 367,000"));
}
