//! Frameworks' and ORMs' database commands. Forward migrations pass, unless they name production.

use super::databases::{DATABASE, LOSES_DATA};
use super::platforms::RUNS_SQL;
use super::targets::{names_production, names_test};
use super::task_names::{SHIPS, ships};
use crate::languages::sql;
use crate::pattern::{flags, listed, verbs, words};
use crate::rule::Rule;
use crate::table::{Family, Run, Tool};
use crate::value::{UNKNOWN, Value};

pub(super) const RESETS: Rule = Rule {
    id: "orm.reset",
    why: "resets, drops or rolls back a database",
    holds: &[
        "prisma migrate reset --force",
        "prisma db push --accept-data-loss",
        "bin/rails db:rollback STEP=2",
        "python manage.py migrate shop zero",
        "alembic downgrade -1",
        "php artisan migrate:fresh --seed",
        "mix ecto.reset",
        "cargo sqlx database drop -y",
        "dotnet ef database drop",
    ],
    passes: &[
        "prisma db push",
        "RAILS_ENV=test rails db:drop db:create",
        "alembic downgrade a:b --sql",
        "python manage.py sqlflush",
    ],
    ..DATABASE
};

pub(super) const MIGRATES_PRODUCTION: Rule = Rule {
    id: "orm.migrate-production",
    when: Some(names_production),
    why: "migrates a deployed database",
    rollback: "migrate back, or restore a backup",
    preflight: "list the pending migrations, and check that there is a backup",
    holds: &[
        "prisma migrate deploy",
        "RAILS_ENV=production rails db:migrate",
        "python manage.py migrate --settings=app.prod",
        "doppler run -c prd -- alembic upgrade head",
    ],
    passes: &[
        "rails db:migrate",
        "prisma migrate dev --name add_products",
        "RAILS_ENV=production rails db:migrate:status",
    ],
    ..DATABASE
};

// For `dotnet`'s row. Run as `dotnet-ef`, it lacks the `ef`.
pub(super) const EF_VALUES: &str = "-p -s -c --project --startup-project --context --connection --source";
pub(super) const EF_RESETS: Rule = Rule {
    unless: flags("--dry-run"),
    when: Some(|run| {
        let reverts = run.is("ef migrations remove, migrations remove") && run.has("-f --force");
        let drops = run.is("ef database drop, ef database update 0, database drop, database update 0");
        (reverts || drops) && !names_test(run, &run.values("--connection"))
    }),
    ..RESETS
};
pub(super) const EF_MIGRATES: Rule =
    Rule { verbs: verbs("ef database update, database update"), ..MIGRATES_PRODUCTION };

// For Maven's and Gradle's rows: the plugins of Flyway and Liquibase.
pub(super) const PLUGIN_RESETS: Rule = Rule {
    verbs: verbs(".. flyway:clean|flyway:undo|liquibase:dropAll|liquibase:rollback|*flywayClean|*flywayUndo"),
    when: Some(|run| !names_test(run, &run.values("-P -Dflyway.url -Pflyway.url"))),
    ..RESETS
};
pub(super) const PLUGIN_MIGRATES: Rule = Rule {
    verbs: verbs(".. flyway:migrate|liquibase:update|*flywayMigrate"),
    when: Some(|run| names_production(run) || run.has("-Pprod -Pproduction")),
    ..MIGRATES_PRODUCTION
};

pub(super) const MIGRATOR: Tool = Tool { is_local: Some(|run| names_test(run, run.words)), ..Tool::CLI };

const NODE_ORM_RULES: &[Rule] = &[
    Rule {
        verbs: verbs(
            "*:rollback|*:down|*:revert|*:undo|*:undo:all|migration:fresh|migration:reset|migration:refresh, \
                db:wipe|db:drop|db:truncate|schema:drop|schema:fresh",
        ),
        ..RESETS
    },
    Rule {
        verbs: verbs(
            "db:migrate|migrate:latest|migrate:up|migrate:to|migrate:before|migration:run|migration:up, \
                schema:sync|schema:update|seed:run|seeder:run|db:seed|db:seed:all",
        ),
        ..MIGRATES_PRODUCTION
    },
    Rule { verbs: verbs("query"), ..RUNS_SQL },
];

pub(super) const FAMILY: Family = Family {
    name: "orm",
    tools: &[
        Tool {
            names: words("prisma"),
            unsure: Tool::ALWAYS,
            values: flags("-n --schema --config --name --url --file"),
            dry_run: flags("--create-only"),
            reads: verbs("validate|version, migrate status"),
            rules: &[
                Rule {
                    when: Some(|run| {
                        run.is("migrate reset") || (run.is("db push") && run.has("--force-reset --accept-data-loss"))
                    }),
                    ..RESETS
                },
                Rule {
                    when: Some(|run| {
                        (run.is("migrate deploy")
                            && (names_production(run) || !super::production::migrates_locally(run)))
                            || (run.is("migrate dev|resolve, db push|execute|seed") && names_production(run))
                    }),
                    ..MIGRATES_PRODUCTION
                },
                Rule { verbs: verbs("db execute"), when: Some(|run| sql::loses_data(run.input)), ..LOSES_DATA },
            ],
            effects: Some(super::sql_files::run_prisma),
            ..MIGRATOR
        },
        Tool {
            names: words("drizzle-kit"),
            values: flags("--config --name"),
            rules: &[
                Rule { verbs: verbs("push*"), with: flags("--force"), ..RESETS },
                Rule { verbs: verbs("migrate|push*"), ..MIGRATES_PRODUCTION },
            ],
            ..MIGRATOR
        },
        Tool {
            names: words("rails rake"),
            unsure: Tool::ALWAYS,
            lists_targets: true,
            values: flags("-e --environment"),
            dry_run: flags("-n -T -D -P -W --dry-run --tasks --describe --prereqs --where"),
            reads: verbs("about|routes|db:version|db:migrate:status"),
            rules: &[
                Rule { when: Some(rails_resets), ..RESETS },
                Rule { when: Some(|run| rails_migrates(run) && names_production(run)), ..MIGRATES_PRODUCTION },
                Rule { verbs: verbs("dbconsole|db"), ..RUNS_SQL },
                Rule {
                    when: Some(|run| run.program == "rake" && run.operands().iter().any(|task| ships(task))),
                    ..SHIPS
                },
                Rule {
                    id: "rails.show-secret",
                    verbs: verbs("credentials:show|credentials:fetch|encrypted:show|secrets:show"),
                    why: "prints the app's credentials",
                    holds: &["bin/rails credentials:show"],
                    passes: &["bin/rails routes"],
                    ..Rule::SHOWS_SECRET
                },
            ],
            is_local: Some(is_rails_test),
            effects: Some(|run| {
                if run.program == "rails" && run.is("runner|r|console|c") {
                    super::interpreters::run_in_rails(run);
                }
            }),
            ..MIGRATOR
        },
        Tool {
            names: words("manage.py django-admin django"),
            unsure: Tool::ALWAYS,
            values: flags("-c -v --settings --database --command --verbosity --pythonpath"),
            dry_run: flags("--plan --check --dry-run"),
            reads: verbs("check|showmigrations|sql*"),
            rules: &[
                Rule {
                    when: Some(|run| {
                        run.is("flush|reset_db|reset_schema, migrate * zero") || deletes_by_code(run, "shell*")
                    }),
                    ..RESETS
                },
                Rule { verbs: verbs("migrate|loaddata"), ..MIGRATES_PRODUCTION },
                Rule { verbs: verbs("dbshell"), ..RUNS_SQL },
            ],
            effects: Some(|run| {
                // What it prints matters when it is piped to a database.
                if run.is("sqlflush") {
                    run.output = Value::derived(format!("TRUNCATE {UNKNOWN};"));
                }
            }),
            ..MIGRATOR
        },
        Tool {
            names: words("alembic flask aerich"),
            unsure: Tool::ALWAYS,
            values: flags("-c -n -x -m -A -r -e -d --config --name --message --app --env-file --directory"),
            dry_run: flags("--sql"),
            reads: verbs("current|history|heads|show|check"),
            rules: &[
                Rule { verbs: verbs("downgrade, db downgrade"), ..RESETS },
                Rule { verbs: verbs("upgrade|stamp, db upgrade|stamp"), ..MIGRATES_PRODUCTION },
            ],
            ..MIGRATOR
        },
        Tool {
            names: words("artisan"),
            values: flags("--env --database --execute"),
            dry_run: flags("--pretend"),
            rules: &[
                Rule {
                    when: Some(|run| {
                        console_runs(run, "migrate:fresh migrate:reset migrate:refresh migrate:rollback db:wipe")
                            || deletes_by_code(run, "tinker")
                    }),
                    ..RESETS
                },
                Rule {
                    when: Some(|run| console_runs(run, "migrate db:seed") && names_production(run)),
                    ..MIGRATES_PRODUCTION
                },
                Rule { verbs: verbs("db"), ..RUNS_SQL },
            ],
            ..MIGRATOR
        },
        Tool {
            names: words("console"),
            values: flags("-e --env --em --connection"),
            dry_run: flags("--dry-run"),
            rules: &[
                Rule { when: Some(doctrine_resets), ..RESETS },
                Rule { when: Some(|run| doctrine_migrates(run) && names_production(run)), ..MIGRATES_PRODUCTION },
                Rule { verbs: verbs("dbal:run-sql|doctrine:query:sql|d:q:s"), ..RUNS_SQL },
            ],
            ..MIGRATOR
        },
        // These run the project's own console.
        Tool {
            names: words("sail symfony"),
            effects: Some(|run| match run.operand(0) {
                Some("artisan" | "console" | "php" | "composer") => run.hand_over(run.words_from(0)),
                _ => run.category = super::guess_category(run),
            }),
            ..Tool::UTILITY
        },
        Tool {
            names: words("knex sequelize sequelize-cli typeorm* ace ace.js"),
            values: flags("-d -e --env --dataSource --knexfile --config --url"),
            dry_run: flags("--dry-run"),
            rules: NODE_ORM_RULES,
            ..MIGRATOR
        },
        Tool {
            names: words("mikro-orm"),
            values: flags("--config"),
            dry_run: flags("-d --dump"),
            rules: NODE_ORM_RULES,
            ..MIGRATOR
        },
        Tool {
            names: words("mix"),
            rules: &[
                Rule {
                    verbs: verbs(
                        ".. ecto.drop*|ecto.reset*|ecto.rollback*|ash.reset*|ash.rollback*|ash.tear_down*|ash_postgres.drop*",
                    ),
                    // In `mix do ecto.drop, test`, the last word is a task and no environment.
                    when: Some(|run| !names_test(run, &[""; 0])),
                    ..RESETS
                },
                Rule {
                    verbs: verbs(".. ecto.migrate*|ecto.setup*|ecto.load*|ash.migrate*|ash.setup*"),
                    ..MIGRATES_PRODUCTION
                },
                Rule {
                    verbs: verbs("hex.publish|hex.retire, hex.owner add|remove|transfer"),
                    unless: flags("--dry-run"),
                    ..super::packages::OTHER_PUBLISH
                },
            ],
            ..Tool::CLI
        },
    ],
    reported: &[],
};

fn rails_resets(run: &Run) -> bool {
    let tasks = ".. db:drop*|db:reset*|db:rollback*|db:purge*|db:truncate_all|db:seed:replant|db:schema:load*|db:structure:load, \
                 .. db:migrate:reset*|db:migrate:down*|db:migrate:redo*|db:fixtures:load";
    let migrates_to_nothing = rails_migrates(run) && (run.is(".. VERSION=0") || run.env("VERSION") == Some("0"));
    run.is(tasks) || migrates_to_nothing
}

/// With several databases, a task ends in the name of one.
fn rails_migrates(run: &Run) -> bool {
    let migrates = |task: &String| {
        listed("db:migrate db:migrate:* db:forward db:prepare db:setup* db:seed", task)
            && !task.starts_with("db:migrate:status")
    };
    run.operands().iter().any(migrates)
}

/// `rails db:drop test` drops the development database, and then runs the tests. `db:drop:all` drops that of every
/// environment.
fn is_rails_test(run: &Run) -> bool {
    let mut settings = run.values("-e --environment");
    settings.extend(run.operands().into_iter().filter(|word| word.contains('=')));
    names_test(run, &settings) && !run.is(".. db:drop:all|db:purge:all")
}

/// Symfony's console, on which Artisan is built, takes the start of each part of a name: `d:d:d`.
fn console_runs(run: &Run, names: &str) -> bool {
    let typed: Vec<&str> = run.operand(0).unwrap_or_default().split(':').collect();
    names.split_ascii_whitespace().any(|name| {
        let parts: Vec<&str> = name.split(':').collect();
        parts.len() == typed.len()
            && parts.iter().zip(&typed).all(|(part, start)| !start.is_empty() && part.starts_with(start))
    })
}

fn doctrine_resets(run: &Run) -> bool {
    // Without `--force`, these only say what they would do.
    (console_runs(run, "doctrine:database:drop doctrine:schema:drop") && run.has("-f --force"))
        || (console_runs(run, "doctrine:fixtures:load") && !run.has("--append"))
        || (console_runs(run, "doctrine:migrations:migrate") && run.is("* prev|first|0|current-*"))
        || (console_runs(run, "doctrine:migrations:execute") && run.has("--down"))
}

fn doctrine_migrates(run: &Run) -> bool {
    console_runs(run, "doctrine:migrations:migrate doctrine:migrations:execute doctrine:fixtures:load")
        || (console_runs(run, "doctrine:schema:update") && run.has("-f --force"))
}

/// Django's `shell -c` and Artisan's `tinker`.
fn deletes_by_code(run: &Run, verbs: &str) -> bool {
    let deletes = |code: &str| [".delete()", "->delete()", "truncate()"].iter().any(|method| code.contains(method));
    run.is(verbs) && (run.words.iter().any(|word| deletes(word)) || deletes(run.input))
}
