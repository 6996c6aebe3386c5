//! Few turns for an approval: the same command for a session, no needless preflight, and the command's own spelling.

use crate::{PUSH, assert_contains, scratch};
use scratch::Scratch;

const DOWN: &str = "docker compose down -v";

fn labels(scratch: &Scratch, command: &str) -> Vec<String> {
    let id = scratch.bash(command).request();
    let shown = scratch.send(&scratch.question_call(&id)).questions();
    let label = |option: &serde_json::Value| option["label"].as_str().unwrap().replace(&format!(" [{id}]"), "");
    shown[0]["options"].as_array().unwrap().iter().map(label).collect()
}

#[test]
fn a_grant_for_the_session_covers_that_command_in_that_folder() {
    let scratch = scratch();
    let id = scratch.bash(DOWN).request();
    assert_contains(&scratch.choose(&id, 2).to_agent(), &["the same command in the same directory"]);
    scratch.shell("git switch -qc topic");
    for (place, command, verdict) in [
        (scratch.clone(), DOWN, "allow"),
        (scratch.clone(), "docker  compose 'down' -v", "allow"),
        (scratch.in_folder("src"), &format!("cd .. && {DOWN}"), "allow"),
        (scratch.in_folder("src"), DOWN, "hold"),
        (scratch.clone(), "docker volume rm pgdata", "hold"),
        (scratch.clone(), &format!("{DOWN} && make"), "hold"),
        (scratch.in_session("session-two"), DOWN, "hold"),
        (scratch.with("DOCKER_HOST", "ssh://web"), DOWN, "hold"),
    ] {
        assert_eq!(place.bash(command).verdict(), verdict, "{command} in {}", place.folder.display());
    }
    scratch.interlock(&format!("approvals reject {id}")).succeeded();
    assert_eq!(scratch.bash(DOWN).verdict(), "hold");
}

#[test]
fn it_takes_in_new_commits_but_not_another_branch_or_database_or_script() {
    let scratch = scratch();
    scratch.write(".env", "DATABASE_URL=postgres://localhost/shop");
    scratch.write("package.json", r#"{"scripts": {"deploy": "./ship staging"}}"#);
    scratch.shell("git config push.default current");
    let commands = ["git push", "npx prisma migrate reset --force", "npm run deploy"];
    for command in commands {
        scratch.choose(&scratch.bash(command).request(), 2);
    }
    scratch.shell("git commit -q --allow-empty -m More");
    assert_eq!(commands.map(|command| scratch.bash(command).verdict()), ["allow"; 3]);

    scratch.shell("git switch -qc release");
    scratch.write(".env", "DATABASE_URL=postgres://db.example.com/shop");
    scratch.write("package.json", r#"{"scripts": {"deploy": "./ship everywhere"}}"#);
    assert_eq!(commands.map(|command| scratch.bash(command).verdict()), ["hold"; 3]);
    assert_eq!(labels(&scratch, commands[1]).len(), 2);
}

#[test]
fn a_terminal_grants_for_the_session_too() {
    let scratch = scratch();
    let asked = scratch.interlock_in_terminal(&format!("approve {}", scratch.bash(PUSH).request()), "s").succeeded();
    assert_contains(&asked.stderr, &["s  allow git push origin main in this folder for the rest of its session"]);
    let places = [&scratch, &scratch, &scratch.in_session("session-two")];
    assert_eq!(places.map(|place| place.bash(PUSH).verdict()), ["allow", "allow", "hold"]);
}

#[test]
fn the_labels_spell_the_held_part_as_the_command_does() {
    let scratch = scratch();
    scratch.write("Makefile", &format!("fresh:\n\t{DOWN}\n"));
    for (command, part) in [
        (DOWN, DOWN),
        ("ls && podman compose -f 'dev.yml' down -v", "podman compose -f 'dev.yml' down -v"),
        ("npx prisma@6 migrate reset", "npx prisma@6 migrate reset"),
        ("make fresh", "make fresh"),
    ] {
        let expected = [format!("Approve -- {part}"), format!("Approve for this session -- {part} in this folder")];
        assert_eq!(labels(&scratch, command)[1..], expected);
    }
    assert_contains(&scratch.dialog("make fresh"), &[&format!("Makefile:2: {DOWN}")]);
}

#[test]
fn the_agent_is_sent_to_look_first_only_where_the_dialog_would_say_more() {
    let scratch = scratch();
    for (command, has_preflight) in [
        ("git push --force origin main", true),
        ("git push origin :old", true),
        ("git push --force-with-lease origin main", false),
        (PUSH, false),
        (DOWN, false),
        ("git reset --hard", false),
        ("terraform apply", false),
    ] {
        let reason = scratch.bash(command).reason();
        assert!(reason.starts_with("Interlock is waiting for your approval of P-"), "{reason}");
        assert_eq!(reason.contains("First "), has_preflight, "{reason}");
    }
}
