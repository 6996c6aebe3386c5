//! ORMs and migration tools. Forward migrations pass, unless they name production.

use super::databases::{DATABASE, LOSES_DATA};
use super::targets::{names_production, names_test};
use super::tasks::{SHIPS, ships};
use crate::languages::sql;
use crate::table::{Call, Family, Flags, Rule, Tool};

const RESETS: Rule = Rule {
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

const MIGRATES_PRODUCTION: Rule = Rule {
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

/// For `dotnet`'s row.
pub(super) const EF_RESETS: Rule =
    Rule { verbs: "ef database drop, ef database update 0", unless: "--dry-run", ..RESETS };
pub(super) const EF_MIGRATES: Rule = Rule { verbs: "ef database update", ..MIGRATES_PRODUCTION };

const MIGRATOR: Tool = Tool { is_local: Some(|call| names_test(call, call.words)), ..Tool::CLI };

pub(super) const FAMILY: Family = Family {
    name: "orm",
    tools: &[
        Tool {
            names: "prisma",
            unsure: Tool::ALWAYS,
            values: "-n --schema --config --name --url --file",
            dry_run: "--create-only",
            reads: "validate|version, migrate status",
            rules: &[
                Rule {
                    when: Some(|call| {
                        call.is("migrate reset") || (call.is("db push") && call.has("--force-reset --accept-data-loss"))
                    }),
                    ..RESETS
                },
                Rule {
                    when: Some(|call| {
                        call.is("migrate deploy")
                            || (call.is("migrate dev|resolve, db push|execute|seed") && names_production(call))
                    }),
                    ..MIGRATES_PRODUCTION
                },
                Rule { verbs: "db execute", when: Some(|call| sql::loses_data(call.input)), ..LOSES_DATA },
            ],
            ..MIGRATOR
        },
        Tool {
            names: "drizzle-kit",
            values: "--config --name",
            rules: &[
                Rule { verbs: "push*", with: "--force", ..RESETS },
                Rule { verbs: "migrate|push*", ..MIGRATES_PRODUCTION },
            ],
            ..MIGRATOR
        },
        Tool {
            names: "rails rake",
            unsure: Tool::ALWAYS,
            lists_targets: true,
            values: "-e --environment",
            dry_run: "-n -T --dry-run --tasks",
            reads: "about|routes|db:version|db:migrate:status",
            rules: &[
                Rule { when: Some(rails_resets), ..RESETS },
                Rule { verbs: ".. db:migrate|db:migrate:up|db:prepare|db:setup|db:seed", ..MIGRATES_PRODUCTION },
                Rule {
                    when: Some(|call| call.program == "rake" && call.operands().iter().any(|task| ships(task))),
                    ..SHIPS
                },
                Rule {
                    id: "rails.show-secret",
                    verbs: "credentials:show|credentials:fetch",
                    why: "prints the app's credentials",
                    holds: &["bin/rails credentials:show"],
                    passes: &["bin/rails routes"],
                    ..Rule::SHOWS_SECRET
                },
            ],
            // `rails db:drop test` drops the development database, and then runs the tests.
            is_local: Some(|call| {
                names_test(
                    call,
                    &[
                        call.values("-e --environment"),
                        call.operands().into_iter().filter(|word| word.contains('=')).collect(),
                    ]
                    .concat(),
                )
            }),
            ..MIGRATOR
        },
        Tool {
            names: "manage.py django-admin django",
            unsure: Tool::ALWAYS,
            values: "-c -v --settings --database --command --verbosity --pythonpath",
            dry_run: "--plan --check --dry-run",
            reads: "check|showmigrations|sql*",
            rules: &[
                Rule {
                    when: Some(|call| {
                        call.is("flush|reset_db|reset_schema, migrate * zero") || deletes_by_code(call, "shell*")
                    }),
                    ..RESETS
                },
                Rule { verbs: "migrate|loaddata", ..MIGRATES_PRODUCTION },
                Rule {
                    verbs: "dbshell",
                    when: Some(|call| {
                        call.after_dashes().iter().any(|word| sql::loses_data(word)) || sql::loses_data(call.input)
                    }),
                    ..LOSES_DATA
                },
            ],
            ..MIGRATOR
        },
        Tool {
            names: "alembic flask aerich",
            unsure: Tool::ALWAYS,
            values: "-c -n -x -m -A -r --config --name --message --app",
            dry_run: "--sql",
            reads: "current|history|heads|show|check",
            rules: &[
                Rule { verbs: "downgrade, db downgrade", ..RESETS },
                Rule { verbs: "upgrade|stamp, db upgrade|stamp", ..MIGRATES_PRODUCTION },
            ],
            ..MIGRATOR
        },
        Tool {
            names: "artisan console knex sequelize sequelize-cli typeorm* mikro-orm ace",
            values: "-d -e --env --dataSource --knexfile --config --url",
            dry_run: "--pretend --dry-run --dump-sql --dump",
            rules: &[
                Rule {
                    verbs: "migrate:fresh|migrate:reset|migrate:refresh|*:rollback|*:down|*:revert|*:undo|*:undo:all|migration:fresh, \
                            db:wipe|db:drop|*schema:drop|schema:fresh|*database:drop|doctrine:fixtures:load",
                    ..RESETS
                },
                Rule {
                    verbs: "migrate|*:migrate|migrate:latest|migrate:up|migrate:to|migration:run|migration:up|schema:sync|*schema:update, \
                            seed:run",
                    ..MIGRATES_PRODUCTION
                },
            ],
            ..MIGRATOR
        },
        Tool {
            names: "mix",
            dry_run: "--dry-run",
            rules: &[
                Rule { verbs: ".. ecto.drop*|ecto.reset*|ecto.rollback*", ..RESETS },
                Rule { verbs: ".. ecto.migrate*", ..MIGRATES_PRODUCTION },
                Rule { verbs: "hex.publish|hex.retire", ..super::packages::OTHER_PUBLISH },
            ],
            ..MIGRATOR
        },
        Tool {
            names: "diesel sqlx sea-orm-cli goose migrate dbmate flyway liquibase atlas",
            flags: Flags::Words,
            values: "-dir -path -source -database -database-url -url -u -e -env",
            help: "-help -h",
            dry_run: "-dry-run",
            rules: &[
                Rule {
                    when: Some(|call| {
                        call.is(".. down|down-to|drop|reset|redo|revert|rollback|fresh|clean|undo|dropAll|drop-all, rollback-count|rollbackCount|rollback-to-date") && !creates_migration(call)
                    }),
                    ..RESETS
                },
                Rule {
                    when: Some(|call| {
                        call.is(".. up|up-to|run|apply|update|update-count|update-to-tag, migrate|repair|baseline")
                            && !call.is(".. status|info|diff|lint")
                            && names_production(call)
                    }),
                    ..MIGRATES_PRODUCTION
                },
            ],
            ..MIGRATOR
        },
    ],
    reported: &[],
};

/// What follows is the migration's name, which may be any word.
fn creates_migration(call: &Call) -> bool {
    call.is(".. create|new|add|generate")
}

fn rails_resets(call: &Call) -> bool {
    let tasks = ".. db:drop*|db:reset*|db:rollback*|db:purge*|db:truncate_all|db:seed:replant|db:schema:load*|db:structure:load, \
                 .. db:migrate:reset|db:migrate:down*|db:migrate:redo*|db:fixtures:load, db:migrate VERSION=0";
    call.is(tasks) || deletes_by_code(call, "runner|r")
}

/// `rails runner 'User.delete_all'` and Django's `shell -c`.
fn deletes_by_code(call: &Call, verbs: &str) -> bool {
    let deletes = |code: &str| {
        [".delete_all", ".destroy_all", ".update_all", ".delete()"].iter().any(|method| code.contains(method))
    };
    call.is(verbs) && (call.words.iter().any(|word| deletes(word)) || deletes(call.input))
}
