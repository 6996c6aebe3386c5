use crate::{PUSH, assert_contains, scratch};
use scratch::{Finished, Scratch};
use serde_json::json;

const USERS: &str = "../.config/interlock/policy.toml";
const PROJECTS: &str = ".interlock/policy.toml";

const POLICY: &str = r#"
preset = "strict"

[verdicts]
"docker.*" = "pass"
"docker.push" = "deny"
"files.*" = "pass"

[[rule]]
command = "make db-*"
verdict = "hold"
reason = "Touches the shared database"

[[rule]]
command = "kubectl delete pod *"
verdict = "pass"

[[rule]]
command = "./scripts/ship.sh --to https://*"
verdict = "deny"

[[rule]]
tool = "mcp__billing__*"
verdict = "deny"

[[rule]]
tool = "mcp__scratchpad__*"
verdict = "pass"

[[rule]]
path = "db/migrations/**"
verdict = "hold"

[[rule]]
path = "~/notes"
on = "any"
verdict = "deny"
"#;

fn assert_policy_applies(scratch: &Scratch) {
    for (command, verdict) in [
        ("git push origin topic", "hold"),
        ("docker volume rm data", "pass"),
        ("docker push acme/api", "deny"),
        ("rm -rf ~/photos", "pass"),
        ("rm -rf ~", "deny"),
        ("sudo /usr/bin/make -C api db-seed", "hold"),
        ("sh -c 'make db-seed'", "hold"),
        ("make build; echo make db-seed", "pass"),
        ("kubectl -n web delete pod api-0", "pass"),
        ("kubectl delete pod api-0 > ~/.bashrc", "hold"),
        ("kubectl delete namespace web", "hold"),
        ("bash scripts/ship.sh --to https://example.com/a", "deny"),
        ("touch db/migrations/2.sql", "hold"),
        ("rm -r db", "hold"),
        ("cat db/migrations/1.sql", "pass"),
        ("cat ~/notes/diary.md", "deny"),
    ] {
        assert_eq!(scratch.bash(command).verdict(), verdict, "{command}");
    }
    let tool = |name: &str| scratch.send(&scratch.call(name, json!({}))).verdict();
    assert_eq!(
        [tool("mcp__billing__list"), tool("mcp__scratchpad__delete"), tool("mcp__crm__delete")],
        ["deny", "pass", "hold"]
    );
    assert_eq!(scratch.write_tool("db/migrations/2.sql").verdict(), "hold");
    assert_contains(&scratch.bash("make db-seed").reason(), &["Touches the shared database"]);
}

#[test]
fn the_users_policy_applies_however_it_was_saved() {
    let shouted = POLICY.replace("\"strict\"", "\"Strict\"").replace("verdict = \"deny\"", "Verdict = \"DENY\"");
    for text in [POLICY.to_owned(), format!("\u{feff}\r\n{}", shouted.replace('\n', "\r\n\r\n"))] {
        let scratch = scratch();
        scratch.write(USERS, &text);
        assert_policy_applies(&scratch);
        assert!(scratch.session_start("startup").to_user().lines().all(|line| !line.contains("ignored")));
    }
}

#[test]
fn a_named_policy_replaces_the_users_and_needs_no_trust() {
    let scratch = scratch();
    scratch.write(USERS, "[verdicts]\n\"*\" = \"deny\"");
    scratch.write(PROJECTS, POLICY);
    assert_policy_applies(&scratch.with("INTERLOCK_POLICY", scratch.path(PROJECTS)));
    assert_contains(&scratch.with("INTERLOCK_POLICY", "/missing.toml").bash("ls").to_user(), &["no such file"]);
}

/// Runs `interlock trust` on a terminal of its own, and types `answer`.
fn trust(scratch: &Scratch, answer: &str) -> Finished {
    let terminal = scratch::Terminal::open();
    terminal.type_line(answer);
    scratch.command("interlock").arg("trust").stdin(terminal.input()).output().unwrap().into()
}

#[test]
fn a_projects_policy_tightens_at_once_and_loosens_only_as_trusted() {
    let scratch = scratch();
    scratch.write(PROJECTS, POLICY);
    assert_eq!(
        [scratch.bash("make db-seed").verdict(), scratch.bash("docker volume rm data").verdict()],
        ["hold", "hold"]
    );
    assert_contains(&scratch.session_start("startup").to_user(), &["policy.toml:5", "docker.*", "interlock trust"]);

    assert_contains(&scratch.run("interlock", &["trust"], "y\n").error(), &["no terminal"]);
    assert_contains(&trust(&scratch.with("CLAUDECODE", "1"), "y").error(), &["agent's shell"]);
    assert_contains(&trust(&scratch, "").error(), &["docker.*", "not trusted"]);
    assert_eq!(scratch.bash("docker volume rm data").verdict(), "hold");
    trust(&scratch, "y").succeeded();
    assert_policy_applies(&scratch);

    scratch.write(PROJECTS, &POLICY.replace('\n', "\r\n"));
    assert_eq!(scratch.bash("docker volume rm data").verdict(), "pass");
    scratch.write(PROJECTS, &POLICY.replace("files.*", "git.*"));
    assert_eq!([scratch.bash("docker volume rm data").verdict(), scratch.bash(PUSH).verdict()], ["pass", "hold"]);
}

#[test]
fn between_the_two_files_the_stricter_entry_wins() {
    let scratch = scratch();
    scratch.write(USERS, "preset = \"strict\"\n[verdicts]\n\"git.clean\" = \"pass\"\n[[rule]]\ncommand = \"git reset\"\nverdict = \"pass\"");
    scratch.write(PROJECTS, "preset = \"standard\"\n[verdicts]\ngit.clean = \"hold\"\ngit.reset-hard = \"deny\"");
    assert_eq!(
        ["git push origin topic", "git clean -f", "git reset --hard"].map(|command| scratch.bash(command).verdict()),
        ["hold", "hold", "deny"]
    );
    let shown = scratch.interlock("policy show").stdout;
    assert_contains(
        &shown,
        &[
            "strict",
            ".config/interlock/policy.toml:3: verdicts.\"git.clean\"",
            ".interlock/policy.toml:4: verdicts.\"git.reset-hard\"",
        ],
    );
}

#[test]
fn a_bad_entry_is_skipped_and_told_once_with_its_line_and_the_nearest_name() {
    let scratch = scratch();
    let text = "presets = 1\n[verdicts]\n\"git.cleen\" = \"pass\"\n\"disk.format\" = \"pass\"\n\"git.clean\" = \"deny\"\n[[rule]]\ncomand = \"ls\"\nverdict = \"deny\"\n";
    scratch.write(PROJECTS, text);
    let expected = [
        ":1: unknown key `presets`; did you mean `preset`?",
        ":3: no rule is called",
        "`git.clean`?",
        ":4: `disk.format` is a built-in deny",
        ":7: unknown key `comand`",
    ];
    let first = scratch.bash("ls");
    assert_eq!(first.verdict(), "pass");
    assert_contains(&first.to_user(), &expected);
    assert!(scratch.bash("ls").is_silent() && scratch.session_start("compact").is_silent());
    assert_contains(&scratch.in_session("two").session_start("startup").to_user(), &expected);
    assert_eq!(scratch.bash("git clean -f").verdict(), "deny");

    let check = scratch.interlock("policy check");
    assert_eq!(check.code, Some(1));
    assert_contains(&check.stdout, &expected);
}

#[test]
fn a_broken_file_leaves_the_guard_on_and_blocks_no_ordinary_work() {
    for (damage, cause) in [
        ("printf '[verdicts\\n' > $F", "not valid TOML"),
        ("printf '\\377\\376p\\0' > $F", "UTF-8"),
        ("mkfifo $F", "not a regular file"),
        ("head -c 3000000 /dev/zero > $F", "larger than 2 MiB"),
    ] {
        let scratch = scratch();
        scratch.shell(&format!("mkdir .interlock; F={PROJECTS}; {damage}"));
        assert_contains(&scratch.session_start("startup").to_user(), &[cause]);
        assert!(scratch.bash("cargo test").is_silent());
        assert_eq!(scratch.bash(PUSH).verdict(), "hold");
    }
}

#[test]
fn init_writes_a_valid_file_whose_examples_are_valid_too() {
    let scratch = scratch();
    scratch.shell("interlock policy init; interlock policy init --user; interlock policy check");
    assert_contains(&scratch.interlock("policy init").error(), &["exists already"]);
    assert_eq!(scratch.shell("git status --porcelain -uall"), format!("?? {PROJECTS}\n"));
    assert_eq!(scratch.read_json(".interlock/policy.schema.json"), scratch.interlock("policy schema").json());

    let is_example = |line: &str| line.starts_with("# [") || line.contains(" = ");
    let uncommented: Vec<String> = scratch
        .read(PROJECTS)
        .lines()
        .map(|line| if is_example(line) { line.replace("# ", "") } else { line.into() })
        .collect();
    scratch.write("tried.toml", &uncommented.join("\n"));
    assert_contains(&scratch.interlock("policy check tried.toml").succeeded().stdout, &["0 mistakes", "6 settings"]);
}

/// Each row is a rule's subject, the commands that the rule must reach, and those that it must not.
fn assert_reach(verdict: &str, otherwise: &str, rows: &[(&str, &[&str], &[&str])]) {
    let scratch = scratch();
    let mut wrong = Vec::new();
    for (subject, reached, spared) in rows {
        scratch.write(USERS, &format!("[[rule]]\n{subject}\nverdict = \"{verdict}\""));
        let expected = reached.iter().map(|it| (it, verdict)).chain(spared.iter().map(|it| (it, otherwise)));
        let failing = expected.filter(|(command, verdict)| scratch.bash(command).verdict() != *verdict);
        wrong.extend(failing.map(|(command, verdict)| format!("{subject}: wanted {verdict}: {command}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_pass_excuses_only_what_it_names() {
    assert_reach(
        "pass",
        "hold",
        &[
            (
                "command = 'git push origin main'",
                &[
                    "git push origin main",
                    "git -C . push -u origin main --quiet",
                    "git push --set-upstream origin main",
                ],
                &[
                    "git push origin main --force",
                    "git push -uf origin main",
                    "git push origin main --delete",
                    "git push origin main --tags",
                    "git push origin main production",
                    "git push origin --quiet production main",
                    "git push origin main :old",
                ],
            ),
            (
                "command = 'git push origin *'",
                &["git push origin main develop"],
                &["git push origin main -f", "git push origin +main", "git push fork main"],
            ),
            (
                "command = 'git push --force-with-lease origin fix/*'",
                &["git push origin fix/a --force-with-lease"],
                &["git push --force-with-lease origin fix/a main"],
            ),
            (
                "command = 'kubectl delete pod *'",
                &["kubectl delete pod a b -n web --wait=false", "kubectl delete pod -l app=api"],
                &["kubectl delete pod --all", "kubectl delete ns web"],
            ),
            (
                "command = 'kubectl delete pod api-*'",
                &["kubectl delete pod api-0 api-1"],
                &["kubectl delete pod api-0 db-0"],
            ),
            (
                "command = 'kubectl --context dev'",
                &["kubectl delete pod --all --context=dev"],
                &["kubectl delete pod a", "kubectl --context dev delete pod a --context prod"],
            ),
            (
                "command = 'terraform apply'",
                &["terraform apply -auto-approve -var a=1", "terraform -chdir=infra apply plan.out"],
                &["terraform apply -destroy"],
            ),
            ("command = 'gh pr merge'", &["gh pr merge 7 --squash"], &["gh pr merge 7 --admin"]),
            ("command = 'aws ec2 stop-instances'", &["aws ec2 stop-instances --instance-ids i-1"], &[]),
            (
                "command = 'aws s3 sync dist s3://site'",
                &["aws s3 sync dist s3://site --acl private"],
                &["aws s3 sync dist s3://site --delete"],
            ),
            ("command = 'make deploy-dev'", &["make V=1 deploy-dev"], &["make deploy-dev deploy-prod"]),
            ("command = 'rm -rf /opt/cache'", &["rm -fr /opt/cache"], &["rm -rf /opt/cache ~/photos"]),
            ("command = 'git clean *'", &["git clean -fdx"], &["git reset --hard"]),
            ("command = 'ssh staging *'", &["ssh staging 'sudo systemctl restart api'"], &["ssh prod 'sudo reboot'"]),
            ("command = 'docker *'", &["docker compose down -v"], &[]),
            ("command = 'Bash(docker push:*)'", &["docker push acme/api"], &["docker volume rm data"]),
        ],
    );
}

#[test]
fn a_hold_or_deny_finds_its_words_among_others() {
    assert_reach(
        "deny",
        "pass",
        &[
            (
                "command = 'make db-*'",
                &["make ENV=prod db-seed", "make build db-seed", "make -j 4 db-seed"],
                &["make -C db-tools build"],
            ),
            (
                "command = 'git commit --no-verify'",
                &["git commit -m x --no-verify"],
                &["git commit -m --no-verify", "git merge --no-verify x"],
            ),
            ("command = 'git push'", &["git -C . push origin topic"], &["git stash push"]),
            (
                "command = 'kubectl --context prod get'",
                &["kubectl get pods --context=prod", "kubectl -n web --context prod get pods"],
                &["kubectl --context dev get ns prod"],
            ),
            (
                "command = 'ship --env=prod --region eu'",
                &["ship --region=eu now --env prod"],
                &["ship --env dev --region eu --name prod"],
            ),
            ("command = 'ship --force api'", &["ship api --force", "ship api --force now"], &["ship --force web"]),
            ("command = 'cargo install'", &["cargo +nightly install x"], &["cargo test install"]),
            ("command = 'rm -rf'", &["rm -f -r build"], &["rm -f a"]),
            ("command = 'find -delete'", &["find . -name a -delete"], &["find . -depth -type l -links 1"]),
            ("command = \"psql -c 'vacuum *'\"", &["psql shop -c 'vacuum full'"], &["psql -c 'select 1'"]),
        ],
    );
}

#[test]
fn spellings_from_permission_rules_and_gitignore_work() {
    assert_reach(
        "deny",
        "pass",
        &[
            ("command = 'Bash(npm install:*)'", &["npm install", "npm install left-pad"], &["npm test"]),
            ("command = 'npm install:*'", &["npm install left-pad"], &["npm install-test"]),
            ("command = 'curl:*'", &["curl example.com"], &[]),
            ("command = 'rails db:*'", &["rails db:migrate"], &["rails test"]),
            ("path = '$HOME/notes/**'", &["touch ~/notes/a"], &["touch notes/a"]),
            ("path = '/migrations/**'", &["touch migrations/1.sql"], &["touch db/migrations/1.sql"]),
            ("path = '/var/**'", &["touch /var/a"], &["touch var/a"]),
            ("path = '*.sql'", &["touch a.sql", "touch db/a.sql"], &["touch db/a.rs", "rm -rf build"]),
            ("path = './*.sql'", &["touch a.sql"], &["touch db/a.sql"]),
        ],
    );
    let scratch = scratch();
    scratch.write(USERS, "[[rule]]\ntool = 'mcp__billing'\nverdict = 'deny'");
    let tool = |name: &str| scratch.send(&scratch.call(name, json!({}))).verdict();
    assert_eq!([tool("mcp__billing__list"), tool("mcp__billing2__list")], ["deny", "pass"]);
}

#[test]
fn a_mistake_names_its_cause_and_what_became_of_the_rule() {
    let scratch = scratch();
    for (text, told, verdict) in [
        (
            "command = 'git clean *'\nverdict = 'deny'\nreson = 'x'",
            "`reason`? (the rule applies without this line)",
            "deny",
        ),
        ("command = 'git clean *'\nverdict = 'deny'\nreason = 7", "the rule applies", "deny"),
        ("command = 'git clean *'\nverdict = 'pass'\nunless = 'x'", "the rule is skipped", "hold"),
        ("command = 'git clean *'\nverdict = 'allow'", "did you mean `pass`", "hold"),
        ("command = 'git clean *'\nverdict = 'ask'", "did you mean `hold`", "hold"),
        ("command = 'git clean *'\nverdict = 'block'", "did you mean `deny`", "hold"),
        ("command = 'git clean *'\nverdict = 'deny'\npreset = 'strict'", "move it up", "deny"),
        ("command = 'ls'\nverdict = 'deny'\n[verdicts]\npreset = 'strict'", "move it up", "hold"),
        ("command = 'CI=1 git clean'\nverdict = 'deny'", "assignment", "hold"),
        ("tool = 'Bash(git clean:*)'\nverdict = 'deny'", "put a command in `command`", "hold"),
        ("path = '$DATA/**'\nverdict = 'deny'", "variables", "hold"),
    ] {
        scratch.write(USERS, &format!("[[rule]]\n{text}"));
        assert_contains(&scratch.interlock("policy check").stdout, &[told]);
        assert_eq!(scratch.bash("git clean -f").verdict(), verdict, "{text}");
    }
}
