use crate::{decide, policies};
use config::NoteStatus;
use model::fake::FakeWorld;
use model::{MANAGED_POLICY, Verdict};

const ALL_PASS: &str = "verdicts.'*' = 'pass'";
const DESTROY: &str = "terraform destroy";
const HOLDS_DESTROY: &str = "verdicts.'terraform.destroy' = 'hold'";
const DENIES_DESTROY: &str = "verdicts.'terraform.destroy' = 'deny'";

fn rule(subject: &str, verdict: &str) -> String {
    format!("[[rule]]\n{subject}\nverdict = '{verdict}'\n")
}

fn world() -> FakeWorld {
    FakeWorld::default()
        .file("Makefile", "down:\n\tterraform destroy\ndeploy:\n\tterraform destroy\nseed:\n\tseeder --all\n")
        .file("down.sh", "terraform destroy\n")
        .file("/srv/other/.git", "gitdir: elsewhere")
}

#[test]
fn no_entry_of_the_users_lifts_what_the_managed_policy_stops() {
    let pass = |subject: &str| rule(subject, "pass");
    let (seeder, make) = (rule("command = 'seeder'", "hold"), pass("command = 'make *'"));
    let rows: &[(&str, &str, &str, &str, &str)] = &[
        ("the rule's id", HOLDS_DESTROY, "verdicts.terraform.destroy = 'pass'", DESTROY, "hold"),
        ("a family's wildcard", HOLDS_DESTROY, "verdicts.'terraform.*' = 'pass'", DESTROY, "hold"),
        ("the wildcard", DENIES_DESTROY, ALL_PASS, DESTROY, "deny"),
        ("a hold for a deny", DENIES_DESTROY, HOLDS_DESTROY, DESTROY, "deny"),
        (
            "an id against a wildcard",
            "verdicts.'terraform.*' = 'hold'",
            "verdicts.'terraform.destroy' = 'pass'",
            DESTROY,
            "hold",
        ),
        ("a pass for the command", HOLDS_DESTROY, &pass("command = 'terraform destroy'"), DESTROY, "hold"),
        ("a pass for every command", DENIES_DESTROY, &pass("command = '*'"), DESTROY, "deny"),
        ("a pass for a wrapper", HOLDS_DESTROY, &pass("command = 'sudo *'"), "sudo terraform destroy", "hold"),
        ("a pass for the tool", HOLDS_DESTROY, &pass("tool = '*'"), DESTROY, "hold"),
        ("a pass for a task", HOLDS_DESTROY, &make, "make down", "hold"),
        ("a pass for a script", HOLDS_DESTROY, &pass("command = 'bash down.sh'"), "bash down.sh", "hold"),
        ("a pass for a task's name", HOLDS_DESTROY, ALL_PASS, "make deploy", "hold"),
        ("a pass against an own rule", &seeder, &pass("command = 'seeder *'"), "seeder --all", "hold"),
        ("a task's pass against an own rule", &seeder, &make, "make seed", "hold"),
        ("the same hold, and a pass", &seeder, &format!("{seeder}{make}"), "make seed", "hold"),
        ("a pass for a path", &rule("path = 'db/**'", "hold"), &pass("path = '**'"), "touch db/a", "hold"),
        (
            "a path's pass against an id",
            "verdicts.'secrets.*' = 'deny'",
            &pass("path = '.env'\non = 'any'"),
            "cat .env",
            "deny",
        ),
        (
            "a pass for an MCP tool",
            &rule("tool = 'mcp__pay'", "deny"),
            &pass("tool = 'mcp__*'"),
            "@mcp__pay__list",
            "deny",
        ),
        ("a lower preset", "preset = 'strict'", "preset = 'standard'", "git push origin topic", "hold"),
        ("a wildcard against a preset", "preset = 'strict'", ALL_PASS, "git push origin topic", "hold"),
        ("a pass against a preset", "preset = 'standard'", &pass("command = 'terraform *'"), DESTROY, "hold"),
        ("a task's pass against a preset", "preset = 'standard'", &make, "make down", "hold"),
        ("text that can't be read", DENIES_DESTROY, ALL_PASS, "terraform destroy; if then", "hold"),
        ("text that hides a command", DENIES_DESTROY, ALL_PASS, "echo 'a; terraform destroy", "hold"),
        ("switching the guard off", DENIES_DESTROY, ALL_PASS, "interlock uninstall --user", "hold"),
        ("editing a policy", DENIES_DESTROY, ALL_PASS, "echo > .interlock/policy.toml", "hold"),
        ("editing the managed policy", DENIES_DESTROY, ALL_PASS, "echo > /etc/interlock/policy.toml", "deny"),
        ("a file that isn't TOML", DENIES_DESTROY, "[verdicts", DESTROY, "deny"),
        ("no file", DENIES_DESTROY, "", DESTROY, "deny"),
        ("another home", &rule("path = '~/keys'", "deny"), "", "touch /home/real/keys/a", "deny"),
        ("another checkout", &rule("path = 'db/**'", "deny"), "", "touch /srv/other/db/a", "deny"),
    ];
    for (way, managed, users, call, verdict) in rows {
        let outcome = decide(&policies(managed, users), call, &world());
        assert_eq!(outcome.verdict().to_string(), *verdict, "{way}");
        let place = outcome.judgement().managed_place(outcome.verdict());
        assert!(place.is_some_and(|place| place.starts_with(MANAGED_POLICY)), "{way}: {outcome:#?}");
        assert!(
            outcome.denial().is_none_or(|text| text.contains(&format!("managed policy at {MANAGED_POLICY}"))),
            "{way}"
        );
    }
}

#[test]
fn what_it_leaves_open_is_the_users_to_decide() {
    let excepted = "preset = 'standard'\nverdicts.'docker.*' = 'pass'";
    let own_pass = format!("preset = 'standard'\n{}", rule("command = 'terraform destroy'", "pass"));
    let rows: &[(&str, &str, &str, &str)] = &[
        (DENIES_DESTROY, ALL_PASS, "docker volume rm data", "pass"),
        (DENIES_DESTROY, "", "docker volume rm data", "hold"),
        (DENIES_DESTROY, &rule("command = 'git push *'", "pass"), "git push origin main", "pass"),
        (HOLDS_DESTROY, DENIES_DESTROY, DESTROY, "deny"),
        (excepted, "", "docker volume rm data", "pass"),
        (excepted, "verdicts.'docker.*' = 'hold'", "docker volume rm data", "hold"),
        (&own_pass, "", DESTROY, "pass"),
        ("preset = 'standard'", "", "git push origin topic", "pass"),
        ("preset = 'standard'", "preset = 'strict'", "git push origin topic", "hold"),
        ("secrets.mask = true", ALL_PASS, "echo 'unclosed", "pass"),
        (&rule("path = 'db/**'", "deny"), "", "touch /tmp/db/a src/db/a", "pass"),
    ];
    for (managed, users, call, verdict) in rows {
        let outcome = decide(&policies(managed, users), call, &world());
        assert_eq!(outcome.verdict().to_string(), *verdict, "{managed} | {users} | {call}");
        assert_eq!(outcome.judgement().managed_place(outcome.verdict()), None, "{managed} | {users} | {call}");
    }
}

#[test]
fn every_rule_keeps_its_managed_verdict_for_all_its_examples() {
    let lax = format!("{ALL_PASS}\n{}{}", rule("tool = '*'", "pass"), rule("command = '*'", "pass"));
    for managed in ["preset = 'strict'", "verdicts.'*' = 'deny'"] {
        let (alone, together) = (policies(managed, ""), policies(managed, &lax));
        let examples = judge::rules().into_iter().flat_map(|rule| rule.holds).filter(|call| !call.starts_with('@'));
        let mut stopped = 0;
        for call in examples {
            let verdict = decide(&alone, call, &world()).verdict();
            assert_eq!(decide(&together, call, &world()).verdict(), verdict, "{managed}: {call}");
            stopped += usize::from(verdict > Verdict::Pass);
        }
        assert!(stopped > 300, "{stopped}");
    }
}

#[test]
fn a_verdict_that_can_have_no_effect_is_noted_as_overruled() {
    for (users, status) in [
        (HOLDS_DESTROY, NoteStatus::Overruled),
        ("verdicts.'terraform.destroy' = 'pass'", NoteStatus::Overruled),
        (DENIES_DESTROY, NoteStatus::Applied),
        (ALL_PASS, NoteStatus::Applied),
    ] {
        assert_eq!(policies(DENIES_DESTROY, users).notes[1].status, status, "{users}");
    }
}
