//! Platforms that host an app, and what the rows of all platforms share.

use super::clouds::run_over_ssh;
use super::databases::LOSES_DATA;
use super::grammar::Grammar;
use crate::host::Host;
use crate::languages::sql;
use crate::pattern::{flags, listed, verbs, words};
use crate::rule::Rule;
use crate::table::{Family, Run, Tool, Wrap};
use model::Category;

pub(super) const PLATFORM: Rule = Rule {
    why: "deploys or changes a hosted app",
    scope: "the app, its data and its users",
    rollback: "roll back to the earlier release; deleted data doesn't come back",
    preflight: "check which app and environment are selected",
    ..Rule::HOLD
};

/// For the platforms that have no rule of their own.
pub(super) const CHANGES: Rule = Rule {
    id: "platform.change",
    holds: &["railway up", "azd down --purge", "cap production deploy", "turso db destroy shop", "npx convex deploy"],
    passes: &["railway logs", "railway run npm test", "eb status", "npx cap copy"],
    ..PLATFORM
};

/// For a platform's own database console.
pub(super) const RUNS_SQL: Rule = Rule { when: Some(sql_loses_data), ..LOSES_DATA };

const EMPTIES_REDIS: Rule = Rule {
    when: Some(|run| run.input.lines().any(|line| listed("flushall* flushdb*", &line.trim().to_lowercase()))),
    ..CHANGES
};

pub(super) const SHOWS_SECRET: Rule = Rule {
    id: "platform.show-secret",
    why: "prints a hosted app's secrets, or a token",
    holds: &[
        "heroku config -a api",
        "fly auth token",
        "netlify env:get API_KEY",
        "firebase functions:secrets:access KEY",
    ],
    passes: &["fly secrets list", "netlify env:list", "DATABASE_URL=$(heroku config:get DATABASE_URL) ./report"],
    ..Rule::SHOWS_SECRET
};

const FLY: Grammar = Grammar {
    local: "auth|version|agent|settings|completion|proxy|wireguard|wg, ssh console, config save, mcp add|remove",
    reading: "logs status",
    changing: "launch run release count vm memory extend cordon uncordon exec allocate release-* invite renew-certs \
               sync issue generate gen recover",
    ..Grammar::PLATFORM
};
const HEROKU: Grammar = Grammar {
    local: "auth:login|auth:logout|apps:favorites*|accounts*|login|logout|git:*|local*|plugins*|update|autocomplete*|mcp:*, \
            container:login|container:pull|container:run|ps:copy|pg:pull|*psql|*:upgrade:wait|*:upgrade:dryrun",
    reading: "logs status",
    changing: "on off push release capture restore killall unfollow schedule unschedule downgrade run rerun retry lock unlock leave setup connect \
               accept refresh repair-default stats-reset maxmemory timeout keyspace-notifications",
    ..Grammar::PLATFORM
};
const VERCEL: Grammar = Grammar {
    local: "build|dev|init|link|login|logout|pull|switch|telemetry|bisect|upgrade|version|versions|mcp|skills|agent, \
            env pull|run, promote|rollback status",
    reading: "logs",
    changing: "buy issue connect disconnect invite invalidate dangerously-delete configure approve abort complete \
               run rerun empty-store transfer-in renew auto-renew block unblock discard rollout split archive unarchive unpause \
               reorder",
    ..Grammar::PLATFORM
};
const NETLIFY: Grammar = Grammar {
    local: "build|dev*|serve|init|link|unlink|login|logout|switch|clone|completion*|recipes*|function*|log|logs*, \
            database|db migrations|reset",
    reading: "logs status",
    changing: "create* delete* update* restore* rollback* cancel* lock* unlock* purge* set* add* remove* enable* disable* \
               provision* configure* transfer* upload* unlinkSite* run",
    ..Grammar::PLATFORM
};
const RAILWAY: Grammar = Grammar {
    local: "init|login|logout|link|unlink|dev|develop|upgrade|autoupdate|completion|docs|mcp|skills|setup|telemetry, \
            config init|pull|migrate",
    reading: "logs status",
    changing: "up down new push connect disconnect",
    ..Grammar::PLATFORM
};
const RENDER: Grammar = Grammar {
    local: "login|logout|workspace|skills|analytics, workflows init|dev",
    reading: "logs",
    changing: "release",
    ..Grammar::PLATFORM
};

pub(super) const FAMILY: Family = Family {
    name: "platform",
    tools: &[
        Tool {
            names: words("fly flyctl"),
            values: flags("-a -c -C -r -o -t -i -e --app --config --command --region --org --access-token --image"),
            wraps: &[Wrap { is_text: true, host: Host::Ssh, ..Wrap::verb("machine|machines|m exec *") }],
            rules: &[
                Rule {
                    id: "fly.change",
                    when: Some(|run| FLY.changes(run) && !run.is("scale show") && !only_builds(run)),
                    holds: &[
                        "fly deploy",
                        "fly -a api machine stop 7",
                        "flyctl volumes destroy vol_1",
                        "fly scale vm shared-cpu-2x",
                    ],
                    passes: &[
                        "fly scale show",
                        "fly releases",
                        "fly deploy --build-only",
                        "fly ssh console -C 'ls /data'",
                    ],
                    ..PLATFORM
                },
                Rule { verbs: verbs("postgres|pg|mpg connect"), ..RUNS_SQL },
                Rule { verbs: verbs("redis connect"), ..EMPTIES_REDIS },
                Rule { verbs: verbs("auth token"), ..SHOWS_SECRET },
            ],
            effects: Some(|run| {
                if only_builds(run) {
                    run.category = Category::Simulation;
                }
                run_over_ssh(run, "-C --command");
            }),
            ..Tool::CLI
        },
        Tool {
            names: words("heroku"),
            values: flags("-a -r -c -e -s -n --app --remote --command --confirm --env --size"),
            verb_values: &[(verbs("logs"), flags("-d -p --dyno --dyno-name --ps --process-type --source"))],
            wraps: &[
                Wrap { is_text: true, host: Host::Container, ..Wrap::dashed("run|run:detached|ps:exec, run:inside *") },
                Wrap::verb("local:run"),
            ],
            rules: &[
                Rule {
                    id: "heroku.change",
                    when: Some(|run| {
                        // Without a value, these show the present one.
                        if run.is("ps:scale|dyno:scale|scale|*:resize|resize|*:type|pg:settings:*") {
                            run.operand(1).is_some()
                        } else if run.is("redis:credentials") {
                            run.has("--reset")
                        } else {
                            !run.is("rake") && HEROKU.changes(run)
                        }
                    }),
                    holds: &[
                        "heroku config:set A=1",
                        "heroku maintenance:on -a api",
                        "heroku pg:backups:restore b1",
                        "heroku restart",
                    ],
                    passes: &[
                        "heroku ps -a api",
                        "heroku releases:info v7",
                        "heroku git:remote -a api",
                        "heroku run rails db:migrate:status",
                    ],
                    ..PLATFORM
                },
                Rule { verbs: verbs("*psql"), ..RUNS_SQL },
                Rule { verbs: verbs("redis:cli"), ..EMPTIES_REDIS },
                Rule {
                    verbs: verbs(
                        "config|config:get|ci:config|ci:config:get|auth:token|*pg:credentials:url|redis:credentials",
                    ),
                    ..SHOWS_SECRET
                },
            ],
            effects: Some(|run| {
                if run.is("rake") {
                    run.run_text_on(Host::Container, &run.operands().join(" "));
                }
            }),
            ..Tool::CLI
        },
        Tool {
            names: words("vercel vc"),
            values: flags(
                "-t -S -A -Q -e -b -m --global-config --token --scope --cwd --local-config --env --build-env --meta --target --archive \
                     -X --method",
            ),
            help: flags("--help -h --version -v"),
            wraps: &[Wrap::dashed("env run")],
            rules: &[Rule {
                id: "vercel.change",
                unless: flags("--dry"),
                when: Some(vercel_changes),
                instead: Some("vercel build"),
                holds: &[
                    "vercel",
                    "vercel ./site --prod",
                    "vercel env rm KEY production",
                    "vercel alias a.example.com b.example.com",
                ],
                passes: &["vercel ls", "vercel env pull", "vercel build --prod", "vercel --version"],
                ..PLATFORM
            }],
            ..Tool::CLI
        },
        Tool {
            names: words("netlify netlify-cli ntl"),
            values: flags("-d -s -m -a --dir --site --message --auth --context --filter --data"),
            wraps: &[Wrap::verb("dev:exec")],
            rules: &[
                Rule {
                    id: "netlify.change",
                    when: Some(|run| NETLIFY.changes(run)),
                    instead: Some("netlify build"),
                    holds: &["netlify deploy --prod", "ntl env:unset KEY", "netlify api deleteSite --data '{}'"],
                    passes: &["netlify functions:create hello", "netlify api listSiteDeploys", "netlify logs:deploy"],
                    ..PLATFORM
                },
                Rule {
                    when: Some(|run| {
                        run.is("env:get, api getEnvVar*|getSiteEnvVars")
                            || (run.is("env:list") && run.has("--plain --json"))
                    }),
                    ..SHOWS_SECRET
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: words("railway @railway/cli"),
            values: flags("-e -s -p --environment --service --project --set --set-from-stdin"),
            wraps: &[Wrap::verb("run|local"), Wrap { is_text: true, host: Host::Container, ..Wrap::dashed("ssh") }],
            rules: &[
                Rule { when: Some(railway_changes), ..CHANGES },
                Rule { verbs: verbs("connect"), ..RUNS_SQL },
                Rule {
                    when: Some(|run| {
                        run.is("bucket credentials|creds") || (run.is(RAILWAY_VARIABLES) && !railway_changes(run))
                    }),
                    ..SHOWS_SECRET
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: words("render"),
            values: flags("-c -o -r --command --output --resources"),
            rules: &[
                Rule { when: Some(|run| RENDER.changes(run)), ..CHANGES },
                Rule { verbs: verbs("psql|pgcli"), ..RUNS_SQL },
            ],
            ..Tool::CLI
        },
    ],
    reported: &[],
};

/// The statement is a flag's value, an operand or the input. Only a statement has a blank in it.
pub(super) fn sql_loses_data(run: &Run) -> bool {
    let values = run.args.flags.iter().filter_map(|flag| flag.value.as_deref());
    let operands = run.args.operands.iter().map(|operand| operand.text.as_str());
    values.chain(operands).filter(|text| text.contains(char::is_whitespace)).any(sql::loses_data)
        || sql::loses_data(run.input)
}

/// Whether a call of a platform's API, with the method in a flag, does more than ask.
pub(super) fn changes_by_api(run: &Run) -> bool {
    let implied = if run.has("-f -F -d --field --raw-field --data --input") { "POST" } else { "GET" };
    run.is("api") && !listed("GET HEAD", &run.value("-X --method").unwrap_or(implied).to_uppercase())
}

fn only_builds(run: &Run) -> bool {
    run.is("deploy") && run.has("--build-only") && !run.has("--push")
}

const VERCEL_COMMANDS: &str = "activity|agent|agent-runs|ai-gateway|alerts|alias|aliases|api|api-keys|bisect|blob|budget|budgets, \
    build|buy|cache|cert|certs|changelog|ci|comments|connect|contract|cron|crons|curl|deploy-hook|deploy-hooks|dev|develop|dns, \
    domain|domains|edge-config|env|experiments|firewall|flags|git|global-config|guidance|help|httpstat|init|inspect|integration, \
    integration-resource|ir|kms|link|list|ln|log|login|logout|logs|ls|mcp|metrics|mf|microfrontends|open|pricing|project|projects, \
    promote|pull|redirect|redirects|rollback|rolling-release|routes|rr|sandbox|schedules|secret|secrets|security|setup|signup, \
    skills|storage|switch|target|targets|team|teams|telemetry|tokens|traces|upgrade|usage|vcr|version|versions|webhook|webhooks|whoami";

fn vercel_changes(run: &Run) -> bool {
    let sets_alias = run.is("alias|aliases|ln * *") && !run.is("* ls|list");
    // Any other first word changes something, or is a folder to deploy. With none, it deploys this one.
    !run.is(VERCEL_COMMANDS) || sets_alias || changes_by_api(run) || VERCEL.changes(run)
}

const RAILWAY_VARIABLES: &str = "variable|variables|var|vars";

fn railway_changes(run: &Run) -> bool {
    if run.is(RAILWAY_VARIABLES) && run.has("--set --set-from-stdin") {
        return true;
    }
    // With no verb, `domain` puts the service on the internet. `connect` opens a database's console.
    (run.is("domain") && !run.is("domain list|ls|status")) || (!run.is("connect") && RAILWAY.changes(run))
}
