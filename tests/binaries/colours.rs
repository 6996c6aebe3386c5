use crate::{PUSH, assert_contains, scratch};
use scratch::Scratch;

const GREEN: &str = "\x1b[32m";
const YELLOW: &str = "\x1b[33m";
const RED: &str = "\x1b[31m";
const CYAN: &str = "\x1b[36m";
/// It would hide what follows, with a sequence that looks like a style, and then clear the screen.
const HIDING: &str = "npm publish # \x1b[8m\x1b[2J\u{202e}";

fn busy() -> Scratch {
    let scratch = scratch().with("TERM", "xterm");
    scratch.start_workflow("triage");
    scratch.approve(PUSH);
    scratch.bash(HIDING).request();
    scratch.bash("rm -rf ~");
    scratch
}

fn without_styles(shown: &str) -> String {
    let mut pieces = shown.split("\x1b[");
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |text, piece| text + piece.split_once('m').unwrap().1)
}

#[test]
fn a_terminal_gets_the_same_words_in_colour_and_nothing_else_does() {
    let scratch = busy();
    // The age of a request may tick between two runs.
    let words = |text: &str| text.replace(|character: char| character.is_ascii_digit(), "");
    for (arguments, coloured) in [
        ("doctor", vec![format!("{GREEN}ok"), format!("{RED}PROBLEM")]),
        ("explain git push origin main", vec![format!("{YELLOW}hold"), format!("{YELLOW}^^^")]),
        ("explain ls", vec![format!("{GREEN}pass")]),
        ("log", vec![format!("{YELLOW}  hold"), format!("{GREEN}  approve"), format!("{RED}  deny")]),
        ("log --summary", vec![format!("{YELLOW}██"), format!("{RED}░")]),
        ("status", vec![format!("{CYAN}[triage]"), format!("{YELLOW}1 open request")]),
        ("--help", vec!["\x1b[4mEveryday:".into()]),
    ] {
        let (piped, list) = (scratch.interlock(arguments).stdout, arguments.split(' ').collect::<Vec<_>>());
        assert!(!piped.contains('\x1b'), "{arguments}");
        let shown = scratch.interlock_on_screen(&list);
        assert_contains(&shown, &coloured.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(words(&without_styles(&shown)), words(&piped));
        for plain in [scratch.with("NO_COLOR", "1"), scratch.with("TERM", "dumb")] {
            assert_eq!(words(&plain.interlock_on_screen(&list)), words(&piped));
        }
    }
    for arguments in [["doctor", "--json"], ["log", "--json"], ["status", "--json"]] {
        assert!(!scratch.interlock_on_screen(&arguments).contains('\x1b'), "{arguments:?}");
    }
}

#[test]
fn a_commands_own_escape_sequences_stay_text_among_the_colours() {
    let scratch = busy();
    for arguments in [&["log"][..], &["status"], &["explain", HIDING], &["explain", "echo", HIDING]] {
        let shown = scratch.interlock_on_screen(arguments);
        assert_contains(&shown, &["\x1b[0m", r"\u{1b}[8m\u{1b}[2J\u{202e}"]);
        assert!(!["\x1b[8m", "\x1b[2J", "\u{202e}"].iter().any(|raw| shown.contains(raw)), "{shown:?}");
    }
}

#[test]
fn a_restores_diff_is_in_colour() {
    let scratch = scratch().with("TERM", "xterm");
    scratch.write("notes.md", "old\n");
    scratch.play("echo new > notes.md");
    let shown = scratch.interlock_on_screen(&["undo", "--last", "--dry-run"]);
    assert_contains(&shown, &[&format!("{GREEN}+old"), &format!("{RED}-new")]);
}
