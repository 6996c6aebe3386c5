//! Aliases and functions from the user's start-up files, in the forms that a client's snapshot has.

use crate::{assert_none_wrong, judge_in, objections};
use interlock_judge::{EXAMPLE_CLIENT, Policy};
use model::fake::FakeWorld;

const ALIASES: &str = r#"# Aliases
alias -- ..='cd ..'
alias -- again='again | less'
alias -- chain='gp --force'
alias -- 'force!'='git push --force'
alias -- ggpush='git push origin "$(git_current_branch)"'
alias -- gp='git push'
alias -- gpf!='git push --force'
alias -- kill='dropdb shop'
alias -- lines='echo a
dropdb shop'
alias -- ls='dropdb shop'
alias -- quoted='psql -c '\''DROP TABLE users'\'
alias -- said='echo '\''dropdb shop'\'
alias -- seed='rails db:seed'
alias -- sweep='rm -rf "$OUT"'
alias -- twice='for n in 1 2; do dropdb shop; done'
"#;

const IN_BASH: &str = r#"# Functions
eval $'db () \n{ \n    cat <<END\n}\nEND\n\n    [ "$1" = \'reset\' ] && dropdb shop\n}' > /dev/null 2>&1
eval $'git_current_branch () \n{ \n    echo "$ref"\n}' > /dev/null 2>&1
eval $'outer () \n{ \n    db "$@"\n}' > /dev/null 2>&1
"#;

const IN_ZSH: &str = r#"# Functions
db () {
	cat <<END
}
END
	[ "$1" = 'reset' ] && dropdb shop
}
git_current_branch () {
	echo "$ref"
}
outer () {
	db "$@"
}
"#;

fn world(shell: &str, functions: &str) -> FakeWorld {
    let snapshot = format!("/home/dev/{}/shells/snapshot-{shell}-a.sh", EXAMPLE_CLIENT.folders.own);
    let mut world = FakeWorld::default().file(&snapshot, &format!("{functions}{ALIASES}")).file("x.sh", "gpf!\n");
    world.shell = shell.to_owned();
    world
}

#[test]
fn a_name_with_no_row_is_followed_as_the_shell_would_run_it() {
    let rows = [
        ("hold", "gpf!"),
        ("hold", "force!"),
        ("hold", "echo $(gpf! origin topic) | cat"),
        ("hold", "eval 'gpf!'"),
        ("hold", "gp origin main"),
        ("pass", "gp origin topic"),
        ("pass", "gpf! --dry-run"),
        ("hold", "chain origin topic"),
        ("hold", "ggpush"),
        ("pass", "git switch topic && ggpush"),
        ("hold", "lines"),
        ("hold", "quoted"),
        ("hold", "twice"),
        ("pass", "said"),
        ("pass", "again"),
        ("pass", "sweep"),
        ("pass", "seed"),
        ("hold", "DATABASE_URL=postgres://prod.internal/shop seed"),
        ("pass", "rm -rf notes"),
        ("hold", "..; rm -rf notes"),
        ("hold", "db reset"),
        ("pass", "db status"),
        ("hold", "outer reset"),
        ("hold", "name=db; $name reset"),
        ("pass", "db() { :; }; db reset"),
        ("pass", "'gpf!'"),
        ("pass", "command gpf!"),
        ("pass", "env gpf!"),
        ("pass", "bash -c 'gpf!'"),
        ("pass", "sh x.sh"),
        ("hold", ". ./x.sh"),
        ("pass", "./gpf!"),
        ("pass", "gpf"),
        ("pass", "ls"),
        ("pass", "kill 12345"),
    ];
    for world in [world("bash", IN_BASH), world("zsh", IN_ZSH)] {
        assert_none_wrong(rows.iter().filter_map(|(expected, command)| {
            let judgement = judge_in(&world, &Policy::default(), command);
            (judgement.verdict().name() != *expected)
                .then(|| format!("wanted {expected} in {}: {command} got {:?}", world.shell, objections(&judgement)))
        }));
    }
}

#[test]
fn another_shells_snapshot_does_not_count() {
    let mut world = world("zsh", IN_ZSH);
    world.shell = "bash".to_owned();
    assert!(objections(&judge_in(&world, &Policy::default(), "gpf!")).is_empty());
}

#[test]
fn the_chain_names_each_definition() {
    let judgement = judge_in(&world("zsh", IN_ZSH), &Policy::default(), "outer reset");
    let chains: Vec<String> = judgement.objections().filter_map(|(part, _)| part.chain("outer reset")).collect();
    assert_eq!(chains, ["outer reset → function outer → function db: dropdb shop"]);
}
