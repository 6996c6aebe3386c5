//! What undo and masking have stored must open in every later version. `tests/formats/undo-and-masking` is a state
//! folder as the hooks left it, and is never rewritten.

use crate::{assert_contains, scratch};
use model::Fingerprint;
use scratch::Scratch;
use serde_json::{Value, json};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::UNIX_EPOCH;

/// When the last call in the samples ended.
const MOMENT: u64 = 1_798_625_548_407;
const MINUTE: u64 = 60_000;
const KEY: &str = "sample-9f8e7d6c5b4a3210";
/// The calls that were approved to show the key, and that went into the other checkout.
const REVEALING_CALL: &str = "toolu_3";
const VISITING_CALL: &str = "toolu_8";

/// With the files that the checkpoints know.
fn machine() -> Scratch {
    let scratch = scratch();
    scratch.write("api/.env", &format!("API_KEY={KEY}\n"));
    scratch.write("src/main.rs", "fn main() { unsaved() }\n");
    scratch.shell("echo delta > d.md; git init -q ../other; echo draft > ../other/draft.md");
    scratch
}

/// Stores the samples as if they were this machine's own, and new.
fn thaw(scratch: &Scratch) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/undo-and-masking");
    let home = scratch.home.to_str().unwrap();
    let now = UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
    for sample in scratch.files(&samples) {
        let mut name = sample.strip_prefix(&samples).unwrap().to_str().unwrap().to_owned();
        for folder in ["project/.git", "project", "other"] {
            let hash = |home: &str| Fingerprint::of([format!("{home}/{folder}")]).to_string();
            name = name.replace(&hash("/home/dev"), &hash(home));
        }
        let place = scratch.home.join(".local/state/interlock").join(&name);
        std::fs::create_dir_all(place.parent().unwrap()).unwrap();
        if name.ends_with(".json") {
            let mut record = scratch.read_json(&sample);
            renew(&mut record, now);
            scratch.write(place, &record.to_string().replace("/home/dev", home));
        } else {
            std::fs::copy(sample, place).unwrap();
        }
    }
}

fn renew(record: &mut Value, now: u64) {
    for field in record.as_object_mut().unwrap().values_mut() {
        if let Some(time) = field.as_u64().filter(|time| time.abs_diff(MOMENT) < 2 * MINUTE) {
            *field = (time + now - MOMENT).into();
        }
    }
}

fn thawed() -> Scratch {
    let scratch = machine();
    thaw(&scratch);
    scratch
}

fn ended(scratch: &Scratch, id: &str, command: &str, output: &str) -> Value {
    let mut call = scratch::ended(&scratch.bash_call(command));
    (call["tool_use_id"], call["tool_response"]) = (id.into(), json!({ "stdout": output }));
    call
}

/// Not by `--last`: the newest samples are dated a moment after the thaw.
fn undo_loss_of(file: &str, scratch: &Scratch) {
    let listing = scratch.interlock("undo").stdout;
    let (before, _) = listing.split_once(file).unwrap();
    let id = &before[before.rfind("S-").unwrap()..][..10];
    scratch.interlock(&format!("undo {id}")).succeeded();
}

#[test]
fn snapshots_of_every_kind_are_listed_and_restored() {
    let scratch = thawed();
    let listing = scratch.interlock("undo").succeeded().stdout;
    assert_contains(&listing, &["dropped the branch spike", "dropped the stash entry", "removed c.md"]);
    for id in ["S-e3eeee0c", "S-38713ea0", "S-c2f6ad25", "S-c1dc046a"] {
        scratch.interlock(&format!("undo {id}")).succeeded();
    }
    let restored = scratch.shell("cat notes/link b.md c.md; readlink notes/link; git show :src/main.rs");
    assert_eq!(restored, "alpha\nbeta\ngamma\na.md\nfn main() { staged() }\n");
}

#[test]
fn a_checkpoint_gives_back_what_went_and_the_call_that_was_cut_short_is_named() {
    let scratch = machine();
    scratch.shell("rm d.md");
    thaw(&scratch);
    let listed = scratch.interlock("undo --json").succeeded().json()["snapshots"].clone();
    let mut calls = listed.as_array().unwrap().iter().map(|snapshot| snapshot["command"].as_str().unwrap());
    assert!(!calls.any(|command| command.contains("between calls")), "{listed:#}");
    undo_loss_of("d.md", &scratch);
    assert_eq!(scratch.read("d.md"), "delta\n");
}

#[test]
fn a_visit_leads_to_the_other_checkouts_checkpoint() {
    let scratch = thawed();
    scratch.shell("rm ../other/draft.md");
    let call = ended(&scratch, VISITING_CALL, "perl -e 1", "");
    assert_contains(&scratch.run("post-tool-use", &["--checkpoint"], call.to_string()).to_agent(), &["draft.md"]);
    undo_loss_of("draft.md", &scratch);
    assert_eq!(scratch.read("../other/draft.md"), "draft\n");
}

#[test]
fn the_secret_files_the_masking_and_the_notices_open() {
    let scratch = thawed();
    let masked = scratch.send(&ended(&scratch, "toolu_later", "cat log", KEY));
    assert_eq!(masked.json()["hookSpecificOutput"]["updatedToolOutput"]["stdout"], "[masked:API_KEY]");
    assert_eq!(masked.to_agent(), "", "the agent already knows what a marker is");
    assert_contains(&masked.to_user(), &["removed b.md", "interlock undo S-c2f6ad25"]);
    assert!(scratch.send(&ended(&scratch, REVEALING_CALL, "cat api/.env", KEY)).is_silent());
}

#[test]
fn the_log_ties_a_restore_to_its_call() {
    let scratch = scratch();
    let sample = scratch.read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/audit-undone.jsonl"));
    let log = sample.replace("/home/dev", scratch.home.to_str().unwrap());
    // A second restore of the same call isn't counted, and one of another call is.
    let restore = log.lines().last().unwrap();
    let of_another = restore.replace(r#""call":"82"#, r#""call":"00"#);
    scratch.write("../.local/state/interlock/audit/audit.jsonl", &format!("{log}{restore}\n{of_another}\n"));
    let summary = scratch.interlock("log --summary --json").succeeded().json();
    assert_eq!([&summary["total"]["held"], &summary["total"]["undone"], &summary["skipped"]], [1, 2, 0]);
}

#[test]
fn a_hard_linked_file_comes_back_under_both_names() {
    const SNAPSHOT: &str = "e2838e05ace1ba95f963ac64db13f002.json";
    const CONTENTS: &str = "e36521ced8b07407d175d6441628659c";
    let scratch = scratch();
    scratch.shell("echo hi > ~/notes.md; ln ~/notes.md ~/twin");
    let file = scratch.home.join("twin").metadata().unwrap();
    let born = file.created().map_or(0, |time| time.duration_since(UNIX_EPOCH).unwrap().as_nanos());

    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/hard-linked");
    let mut snapshot = scratch.read_json(samples.join(SNAPSHOT));
    snapshot["created"] = (UNIX_EPOCH.elapsed().unwrap().as_millis() as u64).into();
    snapshot["versions"][0]["hard_linked"] = Fingerprint::of([format!("{} {born}", file.ino())]).to_string().into();
    let home = scratch.home.to_str().unwrap();
    let undo =
        format!("../.local/state/interlock/repositories/{}/undo", Fingerprint::of([format!("{home}/project/.git")]));
    scratch.write(format!("{undo}/snapshots/{SNAPSHOT}"), &snapshot.to_string().replace("/home/dev", home));
    scratch.write(format!("{undo}/objects/{CONTENTS}"), &scratch.read(samples.join(CONTENTS)));

    scratch.interlock("undo S-e2838e05").succeeded();
    assert_eq!(scratch.shell("cat ~/notes.md ~/twin"), "only\nonly\n");
}
