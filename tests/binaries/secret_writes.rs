//! Writes that would lose a secret to its marker, or leave one where git would take it.

use crate::assert_contains;
use crate::masking::{KEY, with_secret};
use scratch::Scratch;
use serde_json::json;

const MARKER: &str = "[masked:API_KEY]";
const KEY_IN_BASE64: &str = "bWFkZS11cC1rZXktNGMxZDllN2I=";

fn scene() -> Scratch {
    let scratch = with_secret();
    scratch.write(".gitignore", ".env\n.env.local\n*.log\nlocal/\n");
    scratch.write("local/app.py", &format!("port = 1\nkey = '{KEY}'\n"));
    scratch.write("debug.log", KEY);
    scratch.write("local/secret.txt", &format!("key: {KEY_IN_BASE64}\n"));
    scratch.write("plain.env", "PORT=3000\n");
    scratch.with("FORGE_TOKEN", "made-up-token-2a6f8053")
}

/// A call is a command, or `Write PATH TEXT` or `Edit PATH TEXT`.
#[track_caller]
fn assert_all(verdict: &str, calls: &[&str]) {
    let scratch = scene();
    let verdict_of = |call: &str| {
        let call = call.replace("MARKER", MARKER).replace("VALUE", KEY);
        let payload = match call.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["Write", path, text] => scratch.call("Write", json!({ "file_path": scratch.path(path), "content": text })),
            ["Edit", path, text] => {
                scratch.call("Edit", json!({ "file_path": scratch.path(path), "old_string": "=", "new_string": text }))
            }
            _ => scratch.bash_call(&call),
        };
        scratch.send(&payload).verdict()
    };
    let wrong: Vec<_> =
        calls.iter().map(|call| (call, verdict_of(call))).filter(|(_, found)| found != verdict).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_marker_in_place_of_a_real_value_is_refused() {
    assert_all(
        "deny",
        &[
            "Write local/app.py port = 2\nkey = 'MARKER'",
            "Edit local/app.py = 'MARKER' #",
            "Write local/secret.txt key: MARKER=",
            "Write local/secret.txt key: MARKER=\nplain: VALUE",
            "Write .env PORT=4000\nAPI_KEY=MARKER",
            "Write .env.local OTHER=[masked:github-token]",
            "Write deploy/values.yaml key: MARKER",
            "cat > local/app.py <<'EOF'\nkey = 'MARKER'\nEOF",
            "echo 'API_KEY=MARKER' | tee -a .env",
            "sed -i 's/^API_KEY=.*/API_KEY=MARKER/' .env",
            "python3 -c \"open('local/app.py', 'w').write('MARKER')\"",
        ],
    );
    let refusal = scene().bash(&format!("echo 'API_KEY={MARKER}' > .env")).reason();
    assert_contains(&refusal, &[MARKER, "help: edit only the other lines"]);
}

#[test]
fn an_encoded_secret_is_as_exposed_as_a_plain_one() {
    assert_all("hold", &[&format!("Write deploy/secret.yaml key: {KEY_IN_BASE64}")]);
    assert_all("pass", &[&format!("Write local/secret.yaml key: {KEY_IN_BASE64}")]);
}

#[test]
fn a_marker_that_is_only_mentioned_may_be_written() {
    assert_all(
        "pass",
        &[
            "Write docs/secrets.md You will see MARKER.",
            "Write src/masking.rs assert_eq!(seen, \"MARKER\");",
            "Write tests/expected.json [\"MARKER\"]",
            "Write messages.json [\"[masked:NAME]\"]",
            "Edit local/app.py = 2 +",
            "echo '# shown as MARKER' >> local/app.py",
            "grep -rF 'MARKER' . > found.txt",
        ],
    );
}

#[test]
fn a_known_secret_that_git_would_take_is_held() {
    assert_all(
        "hold",
        &[
            "Write docs/curl.md export API_KEY=VALUE",
            "Edit src/main.rs = \"made-up-token-2a6f8053\"",
            "echo VALUE >> notes.txt",
            "sed -i 's/main/VALUE/' src/main.rs",
            "cp .env .env.example",
            "mv .env src/settings",
            "cp debug.log src/log.txt",
            "grep KEY .env | tee notes.txt >/dev/null",
            "base64 < .env > notes.txt",
            "echo \"token=$FORGE_TOKEN\" > notes.txt",
            "source .env; printf %s \"$API_KEY\" > notes.txt",
            "env | sort > notes.txt",
        ],
    );
    let scratch = scene();
    assert_contains(&scratch.dialog("cp .env notes.txt"), &["git doesn't ignore: API_KEY into", "notes.txt"]);
    scratch.write("../.config/interlock/policy.toml", "[verdicts]\n\"secrets.write-unignored\" = \"pass\"\n");
    assert_eq!(scratch.bash("cp .env notes.txt").verdict(), "pass");
}

#[test]
fn other_writes_near_a_secret_pass() {
    assert_all(
        "pass",
        &[
            "Write local/other.py VALUE",
            "Write notes.txt PORT=3000, and the key is in $API_KEY",
            "cp .env .env.local",
            "cp .env ../../tmp/copy",
            "cp plain.env other.env",
            "cp src/main.rs src/lib.rs",
            "echo .env.bak >> .gitignore && cp .env .env.bak",
            "sed 's/=.*/=/' .env > .env.example",
            "grep PORT .env > notes.txt",
            "env | grep PATH > notes.txt",
            "echo \"TOKEN=$FORGE_TOKEN\" >> .env",
            "API_KEY=VALUE ./report > notes.txt",
        ],
    );
}

#[test]
fn a_secret_that_is_already_there_or_committed_may_be_written() {
    let scratch = scene();
    scratch.write("notes.txt", KEY);
    let verdict = |file: &str| scratch.bash(&format!("echo {KEY} >> {file}")).verdict();
    assert_eq!([verdict("notes.txt"), verdict("other.txt")], ["pass", "hold"]);
    scratch.shell("git add notes.txt && git commit -qm Notes");
    assert_eq!(verdict("other.txt"), "pass");
}
