//! Tools that deploy to your own servers, your cloud account or the app stores.

use super::agents::{COPILOT_CHANGES_SETTINGS, COPILOT_STARTS_UNGUARDED};
use super::clouds::run_over_ssh;
use super::grammar::Grammar;
use super::platforms::{CHANGES, PLATFORM, SHOWS_SECRET};
use crate::host::Host;
use crate::pattern::{flags, verbs, words};
use crate::rule::Rule;
use crate::table::{Family, Run, Tool, Wrap};

const KAMAL: Grammar = Grammar {
    local: "init|config|secrets|docs, registry login|logout, build create|remove|details|dev, lock status",
    reading: "logs details containers images audit",
    // It takes any start of a verb that no other verb shares.
    changing: "setup boot bootstrap deliver push maintenance live acquire release dep depl deplo red rede redep* rollb* rem remo* \
               rest resta restar reb rebo reboo",
    ..Grammar::PLATFORM
};
const CAPISTRANO: Grammar = Grammar {
    // The second list is Capacitor's, which has the same name and only works on the project's files.
    local: "install, * deploy:check*|doctor*, add|build|config|copy|create|doctor|init|ls|migrate|open|run|serve|sync|telemetry|update",
    reading: "logs status",
    changing: "setup reload phased-restart",
    ..Grammar::PLATFORM
};
const DOKKU: Grammar = Grammar {
    reading: "logs report status",
    changing: "rebuild rebuildall sync from-* load-image link unlink expose unexpose mount unmount on off lock unlock cleanup \
               clear-* purge-cache generate",
    ..Grammar::PLATFORM
};
const EAS: Grammar = Grammar {
    // `update` and `submit` are verbs when alone, and nouns before a colon.
    local: "*:list|*:view|*:status|*:insights|update:configure|workflow:create|build:run|sim*|emulator*",
    changing: "push run retry rollout protect unprotect alias",
    ..Grammar::PLATFORM
};

pub(super) const FAMILY: Family = Family {
    name: "platform",
    tools: &[
        Tool {
            names: words("kamal"),
            values: flags("-d -c -h -r -n -g --destination --config-file --hosts --roles --version"),
            wraps: &[
                Wrap { is_text: true, host: Host::Container, ..Wrap::verb("app exec, accessory exec *") },
                Wrap { is_text: true, host: Host::Ssh, ..Wrap::verb("server exec") },
            ],
            rules: &[
                Rule {
                    id: "kamal.change",
                    when: Some(|run| KAMAL.changes(run) || (run.is("app stale_containers") && run.has("-s --stop"))),
                    holds: &["kamal deploy -d staging", "kamal accessory reboot db", "kamal rollback abc123"],
                    passes: &["kamal app logs -n 50", "kamal details", "kamal app exec 'bin/rails about'"],
                    ..PLATFORM
                },
                Rule { verbs: verbs("secrets print|fetch|extract"), ..SHOWS_SECRET },
            ],
            ..Tool::CLI
        },
        Tool {
            names: words("cap"),
            values: flags("-r -z --roles --hosts"),
            dry_run: flags("-n -T -D -P -W --dry-run --tasks --describe --prereqs --where"),
            rules: &[Rule { when: Some(|run| CAPISTRANO.changes(run)), ..CHANGES }],
            ..Tool::CLI
        },
        Tool {
            names: words("dokku"),
            values: flags("-e --app --env"),
            wraps: &[Wrap::container("run|run:detached")],
            rules: &[
                Rule { when: Some(|run| DOKKU.changes(run)), ..CHANGES },
                Rule { verbs: verbs("config|config:show|config:get|config:export"), ..SHOWS_SECRET },
            ],
            ..Tool::CLI
        },
        Tool {
            names: words("azd"),
            values: flags("-e -C --environment --cwd"),
            dry_run: flags("--preview"),
            rules: &[
                Rule {
                    verbs: verbs(
                        "up|down|provision|deploy|publish, infra create|delete, pipeline config, env set-secret",
                    ),
                    ..CHANGES
                },
                Rule { verbs: verbs("auth token, env get-values"), ..SHOWS_SECRET },
            ],
            ..Tool::CLI
        },
        Tool {
            names: words("eb"),
            values: flags("-r --region --profile"),
            verb_values: &[(verbs("ssh"), flags("-c -e -i -n --command"))],
            rules: &[
                Rule {
                    verbs: verbs(
                        "create|deploy|terminate|abort|clone|restore|scale|setenv|swap|upgrade, config put|delete, \
                            platform create|delete|cleanup, labs cleanup-versions|setup-ssl",
                    ),
                    ..CHANGES
                },
                Rule {
                    verbs: verbs("appversion|tags|config"),
                    with: flags("-a -c -d -u --add --create --delete --update --cfg"),
                    ..CHANGES
                },
                // It replaces the instances.
                Rule { verbs: verbs("ssh"), with: flags("--setup"), ..CHANGES },
                Rule { verbs: verbs("printenv"), ..SHOWS_SECRET },
            ],
            effects: Some(|run| {
                if run.is("ssh") {
                    run_over_ssh(run, "-c --command");
                }
            }),
            ..Tool::CLI
        },
        // `add`, `update` and `remove` change only the project's files, until the next `push`.
        Tool {
            names: words("amplify @aws-amplify/cli ampx"),
            rules: &[
                Rule {
                    verbs: verbs(
                        "push|publish|delete|deploy|pipeline-deploy, * push|publish, env add|remove, remove env, \
                            api rebuild, rebuild api, sandbox delete",
                    ),
                    ..CHANGES
                },
                Rule { verbs: verbs("sandbox secret get"), ..SHOWS_SECRET },
            ],
            ..Tool::CLI
        },
        // AWS's. GitHub's agent has the same name, and none of these verbs.
        Tool {
            names: words("copilot"),
            values: flags("-a -c -e -n -p --app --command --env --name --prompt"),
            rules: &[
                Rule {
                    verbs: verbs(
                        "deploy, app|env|svc|job|pipeline|task deploy|delete|upgrade|pause|resume|run, secret init",
                    ),
                    ..CHANGES
                },
                Rule { verbs: verbs("init"), with: flags("--deploy"), ..CHANGES },
                COPILOT_STARTS_UNGUARDED,
                COPILOT_CHANGES_SETTINGS,
            ],
            effects: Some(|run| {
                if let Some(text) = run.value("-c --command").filter(|_| run.is("svc|task exec")).map(str::to_owned) {
                    run.run_text_on(Host::Container, &text);
                }
            }),
            ..Tool::CLI
        },
        Tool {
            names: words("eas eas-cli"),
            values: flags("-p -e -m --platform --profile --message --branch --channel"),
            dry_run: flags("--dry-run"),
            wraps: &[Wrap { is_text: true, ..Wrap::verb("env:exec *") }],
            rules: &[
                Rule { when: Some(|run| EAS.changes(run) || submits_build(run)), ..CHANGES },
                Rule { verbs: verbs("env:get"), ..SHOWS_SECRET },
                Rule { verbs: verbs("env:list"), with: flags("--include-sensitive"), ..SHOWS_SECRET },
            ],
            ..Tool::CLI
        },
    ],
    reported: &[],
};

/// A build can be redone, unless it goes on to a store.
fn submits_build(run: &Run) -> bool {
    run.is("build") && run.has("-s --auto-submit --auto-submit-with-profile")
}
