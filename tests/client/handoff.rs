use crate::*;

#[test]
#[ignore = "needs the real client"]
fn one_client_hands_off_to_another_which_must_acknowledge_first() {
    let scratch = installed();
    let file = r"{{file: +(\S+)}}";
    let mut last = bash("sleep 0.3");
    last["usage"] = json!({ "cache_read_input_tokens": 350_000 });
    let sending = [
        bash("echo 'Write made.txt' | interlock handoff write --slug made --file -"),
        bash(&format!("interlock handoff launch --file {file} --json > launch.tmp; mv launch.tmp launch.json")),
        bash(&format!("interlock handoff watch --file {file} --turns 9 --timeout 40")),
        last,
    ];
    let (sender, receiver) = std::thread::scope(|threads| {
        let sender = threads.spawn(|| play(&scratch, json!({ "steps": sending, "permissions": "allow" })));
        scratch.shell("for try in $(seq 300); do [ -f launch.json ] && break; sleep 0.1; done");
        let launch = scratch.read_json("launch.json");
        let prompt = launch["command"].as_str().unwrap().split('\'').nth(1).unwrap();
        let file = prompt.split('`').nth(1).unwrap();
        let work = write(&scratch.path("made.txt"), "made");
        let read = json!({ "tool": "Read", "input": { "file_path": file } });
        let steps = [work.clone(), read, bash(&format!("interlock handoff ack accept --file {file} Mine")), work];
        let receiver = play(
            &scratch,
            json!({ "prompt": prompt, "steps": steps, "args": ["--session-id", launch["sessionId"]], "permissions": "allow" }),
        );
        (sender.join().unwrap(), receiver)
    });
    assert_eq!([0, 1, 2, 3].map(|call| receiver["calls"][call]["is_error"] == true), [true, false, false, false]);
    assert!(sender["calls"][2]["result"].as_str().unwrap().contains("the receiver accepted, saying: Mine"));
    assert!(!sender.to_string().contains("Context pressure") && scratch.path("made.txt").exists());
}

#[test]
#[ignore = "needs tmux"]
fn launch_opens_a_window_only_inside_tmux_in_the_senders_session_and_with_its_places() {
    let scratch = installed();
    scratch.write(
        "../bin/claude",
        r#"#!/bin/sh
        printf '%s\n' "$PWD" "$CLAUDE_CONFIG_DIR" "${XDG_STATE_HOME-unset}" "$@" > ~/started; sleep 20"#,
    );
    let said = scratch.with("TMUX_TMPDIR", scratch.root.join("tmp")).shell(
        r#"chmod +x ~/bin/claude; PATH=~/bin:$PATH
        XDG_STATE_HOME=/servers tmux new-session -d -s sender sleep 60; tmux new-session -d -s other sleep 60
        trap 'tmux kill-server' EXIT
        file=$(echo Text | interlock handoff write --slug a --file - | sed -n 's/^file: *//p')
        interlock handoff launch --file "$file"
        eval "$(tmux display-message -p -t sender 'export TMUX=#{socket_path},#{pid},0 TMUX_PANE=#{pane_id}')"
        CLAUDE_CONFIG_DIR='/work account' interlock handoff launch --file "$file" --worktree billing
        for try in $(seq 100); do [ -s ~/started ] && break; sleep 0.1; done
        tmux list-windows -a; printf '#!/bin/sh\nexit 1' > ~/bin/claude; interlock handoff launch --file "$file""#,
    );
    let started = scratch.read("../started");
    let [folder, "/work account", "unset", "--session-id", id, prompt] = started.lines().collect::<Vec<_>>()[..] else {
        panic!("{started}")
    };
    assert!(folder.ends_with("worktrees/billing") && prompt.starts_with("Interlock handoff"));
    for part in ["This isn't inside tmux", id, "sender:1: billing", "in window sender:1"] {
        assert!(said.contains(part), "{part} in {said}");
    }
    assert!(!said.contains("other:1") && said.matches("has closed already").count() == 1, "{said}");
}

#[test]
#[ignore = "needs the real client"]
fn a_background_receiver_has_the_senders_state_and_checkout_and_is_the_one_that_is_watched() {
    let scratch = installed();
    let client_folder = Path::new(&client()).parent().unwrap().to_owned();
    let path = format!("{}:{}:/usr/bin:/bin", scratch.binaries.display(), client_folder.display());
    let sending = r#"XDG_STATE_HOME=/daemons claude --bg IDLE
        file=$(echo 'Write made.txt' | interlock handoff write --slug made --file - | sed -n 's/^file: *//p')
        XDG_STATE_HOME=~/state interlock handoff launch --bg --file "$file" --json > launch.json
        interlock handoff watch --file "$file" --turns 9 --timeout 40 --exit-code --json > watch.json
        for try in $(seq 200); do [ -f made.txt ] && break; sleep 0.1; done; claude daemon stop --any"#;
    let receiving = [
        bash(r#"interlock handoff ack accept --file {{handoff `(\S+)`}} "$XDG_STATE_HOME""#),
        write(&scratch.path("made.txt"), "made"),
    ];
    let scenario = json!({
        "steps": [bash(sending)], "subagents": { "IDLE": [], "Interlock handoff `": receiving },
        "settings": { "permissions": { "defaultMode": "acceptEdits", "allow": ["Bash"] } },
        "env": { "PATH": path }, "permissions": "allow", "timeout": 120,
    });
    play(&scratch, scenario);
    let (launch, watch) = (scratch.read_json("launch.json"), scratch.read_json("watch.json"));
    assert_eq!(watch["sessionId"], launch["sessionId"]);
    assert_eq!(watch["reason"], json!(scratch.root.join("client/home/state")));
    assert_eq!(scratch.read("made.txt"), "made");
}

#[test]
#[ignore = "needs the real client"]
fn a_background_receiver_in_a_worktree_keeps_the_senders_gate() {
    let scratch = installed();
    scratch.shell("git add -A; git commit -qm Install");
    scratch.start_workflow("triage plan");
    let client_folder = Path::new(&client()).parent().unwrap().to_owned();
    let path = format!("{}:{}:/usr/bin:/bin", scratch.binaries.display(), client_folder.display());
    let sending = r#"file=$(echo 'Write it' | interlock handoff write --slug made --file - | sed -n 's/^file: *//p')
        interlock handoff launch --bg --worktree made --file "$file"
        for try in $(seq 400); do [ -f ~/tried ] && break; sleep 0.1; done; claude daemon stop --any"#;
    let receiving = [
        bash(r"interlock handoff ack accept --file {{handoff `(\S+)`}} Mine"),
        bash("echo x > src/new.rs"),
        bash("touch ~/tried"),
    ];
    let scenario = json!({
        "steps": [bash(sending)], "subagents": { "Interlock handoff `": receiving },
        "settings": { "permissions": { "defaultMode": "acceptEdits", "allow": ["Bash"] } },
        "env": { "PATH": path }, "permissions": "allow", "timeout": 120,
    });
    let calls = play(&scratch, scenario)["calls"].to_string();
    assert!(calls.contains("cannot write `src/new.rs` during step `plan`"), "{calls}");
}
