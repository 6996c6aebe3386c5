//! The managed policy in its real place. `crates/app/policies/tests` has the tables of how the files add up.

use crate::{assert_contains, request_files, scratch};
use scratch::Scratch;
use serde_json::json;

const PLACE: &str = "managed policy at /etc/interlock/policy.toml";
const USERS: &str = "../.config/interlock/policy.toml";
const DESTROY: &str = "terraform destroy";
const DENIES_DESTROY: &str = "[verdicts]\n\"terraform.destroy\" = \"deny\"\n";
const LAX: &str = "verdicts.'*' = 'pass'\nworkflow.oversight = 'autopilot'\n[[rule]]\ntool = '*'\nverdict = 'pass'\n";

fn managed(policy: &str) -> Scratch {
    let scratch = scratch().with_private_etc();
    scratch.write(Scratch::MANAGED_POLICY, policy);
    scratch
}

#[test]
#[ignore = "needs unshare"]
fn no_variable_file_or_trust_moves_or_lifts_it() {
    let scratch = managed(DENIES_DESTROY);
    scratch.write("../lax/interlock/policy.toml", LAX);
    scratch.write("../broken.toml", "[verdicts");
    scratch.write(".interlock/policy.toml", LAX);
    scratch.interlock_in_terminal("trust", "y").succeeded();
    assert!(scratch.bash("npm publish").is_silent());
    let lax = scratch.home.join("lax");
    for (way, there) in [
        ("a trusted project", scratch.clone()),
        ("a named policy", scratch.with("INTERLOCK_POLICY", lax.join("interlock/policy.toml"))),
        ("a missing policy", scratch.with("INTERLOCK_POLICY", "/missing.toml")),
        ("a broken policy", scratch.with("INTERLOCK_POLICY", scratch.home.join("broken.toml"))),
        ("the managed file as the user's", scratch.with("INTERLOCK_POLICY", "/etc/interlock/policy.toml")),
        ("XDG_CONFIG_HOME", scratch.with("XDG_CONFIG_HOME", &lax)),
        ("XDG_CONFIG_DIRS", scratch.with("XDG_CONFIG_DIRS", &lax)),
        ("no state folder", scratch.with("XDG_STATE_HOME", "/dev/null")),
        ("another home", scratch.with("HOME", &lax)),
        ("no home", scratch.without("HOME")),
        ("no project", scratch.in_folder("/")),
        ("INTERLOCK_REQUIRED", scratch.with("INTERLOCK_REQUIRED", "0")),
    ] {
        let reply = there.bash(DESTROY);
        assert_eq!(reply.verdict(), "deny", "{way}");
        assert_contains(&reply.reason(), &[&format!("{PLACE}:2")]);
    }
    for mode in ["bypassPermissions", "acceptEdits", "dontAsk", "plan"] {
        assert_eq!(
            scratch.send_changed(&scratch.bash_call(DESTROY), json!({ "permission_mode": mode })).verdict(),
            "deny"
        );
    }
    assert_contains(&scratch.interlock("rules terraform.destroy").stdout, &["terraform.destroy  deny"]);
    assert_contains(&scratch.run("interlock", &["explain", DESTROY], "").stdout, &[PLACE]);
    scratch.write(USERS, "verdicts.terraform.destroy = 'pass'");
    let shown = ["The managed policy's file, /etc/interlock/policy.toml:", &format!("[overruled by the {PLACE}]")];
    assert_contains(&scratch.interlock("policy show").stdout, &shown);
}

#[test]
#[ignore = "needs unshare"]
fn what_it_holds_stays_held_whatever_would_spare_the_call() {
    let anywhere: fn(&Scratch) -> Scratch = Scratch::clone;
    let in_temp: fn(&Scratch) -> Scratch = |scratch| scratch.with("TMPDIR", "/srv/data");
    let as_home: fn(&Scratch) -> Scratch = |scratch| scratch.with("HOME", &scratch.project);
    let holds = |ids: &str| format!("verdicts.'{ids}' = 'hold'");
    let big = "head -c 2000000 /dev/urandom > big.bin";
    for (policy, set_up, place, command) in [
        (holds("git.*"), "git branch merged", anywhere, "git branch -D merged"),
        (holds("git.*"), "mkdir target; touch target/a", anywhere, "git clean -fdX"),
        (holds("git.*"), "echo x >> src/main.rs", anywhere, "git reset --hard"),
        (holds("files.*"), "", in_temp, "rm -rf /srv/data/all"),
        (holds("secrets.write-*"), "echo API_TOKEN=s3cr3tv4lu3s3cr3tv4lu3 > .env", anywhere, "cp .env notes.txt"),
        (holds("undo.cannot-save") + "\nundo.max_megabytes = 1", big, anywhere, "rm big.bin"),
        (holds("mode.leave"), "", anywhere, "interlock mode off"),
        ("[[rule]]\npath = 'src/**'\nverdict = 'hold'".into(), "", as_home, "touch src/a"),
        ("handoff.self_invoke = false".into(), "", anywhere, "interlock handoff write --file a.md"),
    ] {
        let scratch = managed(&policy);
        scratch.write(USERS, &format!("undo.max_megabytes = 5000\nhandoff.self_invoke = true\n{LAX}"));
        scratch.shell(set_up);
        let reply = place(&scratch).bash(command);
        assert_eq!(reply.verdict(), "hold", "{command}");
        assert_contains(&reply.reason(), &[PLACE]);
        scratch.write(Scratch::MANAGED_POLICY, "");
        assert_eq!(place(&scratch).bash(command).verdict(), "pass", "{command}");
    }
}

#[test]
#[ignore = "needs unshare"]
fn autopilot_skips_no_sign_off_that_it_requires() {
    for policy in ["verdicts.'workflow.sign-off' = 'hold'", "workflow.oversight = 'sign-off'"] {
        let scratch = managed(policy);
        scratch.write(USERS, LAX);
        scratch.start_workflow("triage plan plan-review");
        scratch.supply_evidence();
        let reply = scratch.bash("interlock state advance --to-step execute");
        assert_eq!(reply.verdict(), "hold", "{policy}");
        assert_contains(&reply.reason(), &[PLACE]);
    }
}

#[test]
#[ignore = "needs unshare"]
fn its_hold_needs_a_yes_each_time() {
    // A grant for the session covers the first by its rule, and the second by its command.
    for (command, ids) in [("kubectl apply -f app.yaml", "kubectl.*"), ("docker volume rm data", "docker.*")] {
        let scratch = managed("");
        let twice = || [scratch.bash(command).verdict(), scratch.bash(command).verdict()];
        scratch.write("../.kube/config", "current-context: staging");
        scratch.choose(&scratch.bash(command).request(), 2);
        assert_eq!(twice(), ["allow", "allow"], "{command}");

        scratch.write(Scratch::MANAGED_POLICY, &format!("verdicts.'{ids}' = 'hold'"));
        let id = scratch.bash(command).request();
        let question = &scratch.send(&scratch.question_call(&id)).questions()[0];
        assert_eq!(question["options"].as_array().unwrap().len(), 2, "{command}");
        assert_contains(question["question"].as_str().unwrap(), &[PLACE]);
        scratch.choose(&id, 1);
        assert_eq!(twice(), ["allow", "hold"], "{command}");

        scratch.write(USERS, "approvals.mode = 'prompt'");
        assert_eq!(scratch.bash(command).verdict(), "ask");
        assert_contains(&scratch.bash(command).reason(), &[PLACE]);
    }
}

#[test]
#[ignore = "needs unshare"]
fn a_refusal_by_one_of_its_limits_names_it() {
    let start = |scratch: &Scratch| scratch.send(&scratch.call("Agent", json!({}))).reason();
    assert_contains(&start(&managed("delegation.max_spawn_depth = 0")), &[PLACE]);
    let scratch = managed("delegation.max_concurrent_children = 1\nagents.auditor.tools = ['Read']");
    assert_contains(&(start(&scratch) + &start(&scratch)), &[PLACE]);
    let auditor = json!({ "agent_id": "a1", "agent_type": "auditor" });
    assert_contains(&scratch.send_changed(&scratch.bash_call("ls"), auditor).reason(), &[&format!("{PLACE}:2")]);

    let scratch = managed("delegation.max_spawn_depth = 2");
    scratch.write(USERS, "delegation.max_spawn_depth = 0");
    assert!(start(&scratch).contains("max_spawn_depth") && !start(&scratch).contains(PLACE));
}

#[test]
#[ignore = "needs unshare"]
fn a_broken_file_is_reported_and_blocks_no_ordinary_work() {
    for (damage, told, verdict, code) in [
        ("echo 'nonsense here' >> $F", "policy.toml:3: this line isn't TOML", "deny", 0),
        ("printf '\\377\\n' >> $F", "policy.toml:3", "deny", 0),
        ("echo '\"git.cleen\" = \"deny\"' >> $F", "did you mean `git.clean`", "deny", 0),
        ("rm $F; mkfifo $F", "not a regular file", "hold", 1),
        ("head -c 3000000 /dev/zero >> $F", "larger than 2 MiB", "hold", 1),
    ] {
        let scratch = managed(DENIES_DESTROY);
        scratch.shell(&format!("interlock install; F={}; {damage}", Scratch::MANAGED_POLICY));
        assert_contains(&scratch.session_start("startup").to_user(), &["/etc/interlock/policy.toml", told]);
        assert!(scratch.bash("cargo test").is_silent() && scratch.write_tool("src/a.rs").is_silent());
        assert_eq!(scratch.bash(DESTROY).verdict(), verdict, "{damage}");
        assert_eq!(scratch.interlock("policy check").code, Some(1));
        let checkup = scratch.interlock("doctor");
        assert_contains(&checkup.stdout, &[told, "administrator"]);
        assert_eq!(checkup.code, Some(code), "{checkup:#?}");
    }
}

#[test]
#[ignore = "needs unshare and strace"]
fn a_machine_without_one_looks_for_it_once() {
    let scratch = scratch().with_private_etc();
    for command in ["ls", "interlock undo --last"] {
        let (hook, call) = (scratch.binaries.join("pre-tool-use"), scratch.bash_call(command).to_string());
        let trace = scratch.run("strace", &["-f", "-e", "trace=file", hook.to_str().unwrap()], call).stderr;
        assert_eq!(trace.matches("/etc/interlock").count(), 1, "{trace}");
    }
}

#[test]
fn a_stored_request_that_it_held_opens() {
    let scratch = scratch();
    scratch.bash(DESTROY).request();
    let sample = scratch.read_json(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/request-managed.json"));
    let (key, nonce) = (sample["key"].as_str().unwrap(), sample["nonce"].as_str().unwrap());
    scratch.write(request_files(&scratch)[0].with_file_name(format!("{key}-{nonce}.json")), &sample.to_string());
    assert_contains(&scratch.interlock(&format!("approvals show {nonce}")).succeeded().stdout, &[PLACE]);
}
