//! Hosting platforms.

use super::clouds::run_over_ssh;
use super::databases::LOSES_DATA;
use super::grammar::Grammar;
use crate::languages::sql;
use crate::table::{Call, Family, Rule, Tool, Wrap};
use crate::walk::Host;

const PLATFORM: Rule = Rule {
    why: "deploys or changes a hosted app",
    scope: "the app, its data and its users",
    rollback: "roll back to the earlier release; deleted data doesn't come back",
    preflight: "check which app and environment are selected",
    ..Rule::HOLD
};

const SHOWS_SECRET: Rule = Rule {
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
    local: "auth|version|agent|settings|completion|proxy|wireguard, ssh console, config save, mcp add|remove",
    reading: "logs status",
    changing: "launch run release count vm memory extend cordon uncordon exec allocate release-* invite renew-certs",
    ..Grammar::PLATFORM
};
const HEROKU: Grammar = Grammar {
    local: "auth:*|accounts*|login|logout|git:*|local*|plugins*|update|autocomplete*|mcp:*, \
            container:login|container:pull|container:run|ps:copy|pg:pull|*psql|*:upgrade:wait|*:upgrade:dryrun",
    reading: "logs status",
    changing: "on off push release capture restore killall unfollow schedule unschedule downgrade run rerun retry lock unlock leave setup connect",
    ..Grammar::PLATFORM
};
const VERCEL: Grammar = Grammar {
    local: "build|dev|init|link|login|logout|pull|switch|telemetry|bisect|upgrade, env pull|run, promote|rollback status",
    reading: "logs",
    changing: "buy issue connect disconnect invite invalidate dangerously-delete configure approve abort complete",
    ..Grammar::PLATFORM
};
const NETLIFY: Grammar = Grammar {
    local: "build|dev*|serve|init|link|unlink|login|logout|switch|clone|completion*|recipes*|functions:*|logs*, \
            database|db migrations",
    reading: "logs status",
    changing: "create* delete* update* restore* rollback* cancel* lock* unlock* purge*",
    ..Grammar::PLATFORM
};
const FIREBASE: Grammar = Grammar {
    local: "init|login*|logout|use|serve|emulators:*|setup:*|target*|experiments:*|ext:sdk:*",
    changing: "push distribute configure bulkdelete delete* grantaccess revokeaccess setpolicy release addfirebase",
    ..Grammar::PLATFORM
};
const SUPABASE: Grammar = Grammar {
    local: "init|start|stop|link|unlink|login|logout|gen|test|inspect, db start|diff|dump|pull|lint, \
            functions|migration|migrations new|serve",
    changing: "push repair down unpause activate",
    ..Grammar::PLATFORM
};
const SUPABASE_REMOTE: &str = "--remote --linked --db-url";
const WRANGLER: Grammar = Grammar {
    local: "init|dev|types|login|logout|generate|telemetry, pages dev|functions, d1 execute|migrations|export, kv bulk get",
    changing: "bulk trigger terminate* upsert push pause-delivery resume-delivery send send-*",
    ..Grammar::PLATFORM
};
const KAMAL: Grammar = Grammar {
    local: "init|config|secrets|docs, registry login|logout, build create|details|dev, lock status",
    reading: "logs details containers images audit",
    changing: "setup boot bootstrap deliver push maintenance live acquire release",
    ..Grammar::PLATFORM
};
const OTHER: Grammar = Grammar {
    local: "init|login|logout|link|unlink|auth|dev|config|context|completion|install|add, env set|select|new",
    reading: "logs status",
    changing: "up down push provision terminate deploy-request",
    ..Grammar::PLATFORM
};

pub(super) const FAMILY: Family = Family {
    name: "platform",
    tools: &[
        Tool {
            names: "fly flyctl",
            values: "-a -c -C -r -o -t -i -e --app --config --command --region --org --access-token --image",
            dry_run: "--build-only",
            rules: &[
                Rule {
                    id: "fly.change",
                    when: Some(|call| FLY.changes(call) && !call.is("scale show")),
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
                Rule { verbs: "auth token", ..SHOWS_SECRET },
            ],
            effects: Some(|call| run_over_ssh(call, "-C --command")),
            ..Tool::CLI
        },
        Tool {
            names: "heroku",
            values: "-a -r -c -e -s -n --app --remote --command --confirm --env --size",
            wraps: &[Wrap { is_text: true, host: Host::Container, ..Wrap::dashed("run|run:detached|ps:exec") }],
            rules: &[
                Rule {
                    id: "heroku.change",
                    when: Some(|call| {
                        // Without a value, these show the present one.
                        if call.is("ps:scale|dyno:scale|scale|*:resize|resize|*:type|pg:settings:*") {
                            call.operand(1).is_some()
                        } else {
                            HEROKU.changes(call)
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
                Rule {
                    verbs: "*psql",
                    when: Some(|call| sql::loses_data(call.value("-c --command").unwrap_or(call.input))),
                    ..LOSES_DATA
                },
                Rule {
                    verbs: "config|config:get|ci:config|ci:config:get|auth:token|*pg:credentials:url|redis:credentials",
                    ..SHOWS_SECRET
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "vercel vc",
            values: "-t -S -A -Q -e -b -m --global-config --token --scope --cwd --local-config --env --build-env --meta --target --archive",
            help: "--help -h --version -v",
            rules: &[Rule {
                id: "vercel.change",
                when: Some(|call| {
                    VERCEL.changes(call)
                        || deploys_without_verb(call)
                        || (call.is("alias * *") && !call.is("alias ls|list"))
                }),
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
            names: "netlify netlify-cli ntl",
            values: "-d -s -m -a --dir --site --message --auth --context --filter --data",
            wraps: &[Wrap::verb("dev:exec")],
            rules: &[
                Rule {
                    id: "netlify.change",
                    when: Some(|call| NETLIFY.changes(call)),
                    instead: Some("netlify build"),
                    holds: &["netlify deploy --prod", "ntl env:unset KEY", "netlify api deleteSite --data '{}'"],
                    passes: &["netlify functions:create hello", "netlify api listSiteDeploys", "netlify logs:deploy"],
                    ..PLATFORM
                },
                Rule {
                    when: Some(|call| call.is("env:get") || (call.is("env:list") && call.has("--plain --json"))),
                    ..SHOWS_SECRET
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "firebase firebase-tools",
            values: "-P -c -m --project --config --token --only --except",
            dry_run: "--dry-run",
            is_local: Some(|call| call.value("-P --project").is_some_and(|project| project.starts_with("demo-"))),
            wraps: &[Wrap { is_text: true, ..Wrap::verb("emulators:exec") }],
            rules: &[
                Rule {
                    id: "firebase.change",
                    when: Some(|call| FIREBASE.changes(call)),
                    instead: Some("firebase deploy --dry-run"),
                    holds: &[
                        "firebase -P prod deploy --only functions",
                        "firebase database:remove /users",
                        "firebase hosting:disable",
                    ],
                    passes: &["firebase emulators:start", "firebase projects:list", "firebase use --add"],
                    ..PLATFORM
                },
                Rule { verbs: "*:secrets:access|functions:config:get|login:ci", ..SHOWS_SECRET },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "supabase",
            values: "-p -f -o --profile --workdir --project-ref --db-url --password --file --output",
            dry_run: "--dry-run",
            is_local: Some(|call| call.has("--local")),
            rules: &[
                Rule {
                    id: "supabase.change",
                    when: Some(|call| {
                        SUPABASE.changes(call)
                            || (call.is("migration|migrations up|squash, seed buckets, storage cp * ss:*")
                                && call.has(SUPABASE_REMOTE))
                            || (call.is("stop") && call.has("--no-backup"))
                    }),
                    why: "changes a Supabase project, or resets its data",
                    instead: Some("supabase db push --dry-run"),
                    holds: &[
                        "supabase db push",
                        "supabase db reset --linked",
                        "supabase functions deploy api",
                        "supabase stop --no-backup",
                    ],
                    passes: &[
                        "supabase db reset --local",
                        "supabase migration new drop",
                        "supabase migration up",
                        "supabase start",
                    ],
                    ..PLATFORM
                },
                Rule {
                    verbs: "db query",
                    with: SUPABASE_REMOTE,
                    unless: "--read-only",
                    when: Some(|call| sql::loses_data(call.operand(2).unwrap_or(call.input))),
                    ..LOSES_DATA
                },
                Rule { verbs: "projects api-keys", ..SHOWS_SECRET },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "wrangler",
            values: "-e -c --env --config --cwd --command --file --name --binding --namespace-id --project-name",
            dry_run: "--dry-run",
            // Since Wrangler 4 these default to local files. `kv:key` is the spelling of versions that didn't.
            is_local: Some(|call| call.has("--local") || (call.is("kv key|bulk, r2 object") && !call.has("--remote"))),
            rules: &[
                Rule {
                    id: "wrangler.change",
                    when: Some(|call| {
                        WRANGLER.changes(call)
                            || call.is("preview .. delete|put|bulk|update")
                            || changes_remote_database(call)
                    }),
                    instead: Some("wrangler deploy --dry-run"),
                    holds: &[
                        "wrangler pages deploy dist",
                        "wrangler kv:key delete k",
                        "wrangler d1 execute db --remote --file schema.sql",
                    ],
                    passes: &[
                        "wrangler d1 execute db --command 'DROP TABLE t'",
                        "wrangler d1 migrations create db x",
                        "wrangler kv key put k v --local",
                    ],
                    ..PLATFORM
                },
                Rule { verbs: "auth token", ..SHOWS_SECRET },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "kamal",
            values: "-d -c -h -r -n -g --destination --config-file --hosts --roles --version",
            wraps: &[
                Wrap { is_text: true, host: Host::Container, ..Wrap::verb("app exec, accessory exec *") },
                Wrap { is_text: true, host: Host::Ssh, ..Wrap::verb("server exec") },
            ],
            rules: &[
                Rule {
                    id: "kamal.change",
                    when: Some(|call| KAMAL.changes(call)),
                    holds: &["kamal deploy -d staging", "kamal accessory reboot db", "kamal rollback abc123"],
                    passes: &["kamal app logs -n 50", "kamal details", "kamal app exec 'bin/rails about'"],
                    ..PLATFORM
                },
                Rule { verbs: "secrets print|fetch|extract", ..SHOWS_SECRET },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "railway azd eb amplify convex eas eas-cli pscale neonctl turso render dokku cap copilot",
            values: "-e -s -p --environment --service --project",
            dry_run: "--dry-run --preview",
            wraps: &[Wrap::verb("run")],
            rules: &[Rule {
                id: "platform.change",
                when: Some(|call| OTHER.changes(call)),
                holds: &[
                    "railway up",
                    "azd down --purge",
                    "cap production deploy",
                    "turso db destroy shop",
                    "npx convex deploy",
                ],
                passes: &["railway logs", "railway run npm test", "eb status"],
                ..PLATFORM
            }],
            ..Tool::CLI
        },
    ],
    reported: &[],
};

/// Given nothing, or a folder, vercel deploys.
fn deploys_without_verb(call: &Call) -> bool {
    call.operand(0)
        .is_none_or(|first| first.contains(['.', '/']) || (call.has("--prod") && !call.is("build|ls|list|pull")))
}

/// Without `--remote`, D1's commands use a local file.
fn changes_remote_database(call: &Call) -> bool {
    let executes =
        call.is("d1 execute") && (call.has("--file") || call.value("--command").is_some_and(sql::loses_data));
    call.has("--remote") && (executes || call.is("d1 migrations apply"))
}
