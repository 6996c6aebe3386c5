//! Database clients, judged by the statements that they are given.

use super::targets::names_test;
use crate::languages::sql;
use crate::languages::tokens::{Token, tokens};
use crate::paths::Zone;
use crate::table::pattern::listed;
use crate::table::{Call, Family, Flags, Rule, Tool};
use model::Risk;

pub(super) const DATABASE: Rule = Rule {
    risk: Risk::High,
    scope: "the database, and everything that uses it",
    rollback: "restore a backup",
    preflight: "check which database this is, and count what would change",
    ..Rule::HOLD
};

pub(crate) const LOSES_DATA: Rule = Rule {
    id: "sql.change",
    why: "drops, deletes or rewrites data or rights in a database",
    holds: &[
        "psql shop -c 'DELETE FROM carts'",
        "mysql -psecret shop <<< 'truncate carts'",
        "sqlite3 ~/notes.db 'drop table t'",
        "pg_dump --clean a | psql b",
        "sqlcmd -S db -Q 'DROP TABLE t'",
        "@mcp__db__execute_sql query=DROP TABLE users",
    ],
    passes: &[
        "psql -c \"SELECT 'DROP TABLE t'\"",
        "psql -d shop_test -c 'TRUNCATE carts'",
        "sqlite3 dev.db 'drop table t'",
        "psql -f schema.sql",
        "@mcp__docs__lookup query=delete a user",
    ],
    ..DATABASE
};

const DROPS: Rule = Rule {
    id: "database.drop",
    why: "drops a database, or replaces its contents",
    holds: &[
        "dropdb shop",
        "pg_restore --clean -d shop shop.dump",
        "mongorestore --drop dump/",
        "mysqladmin -u root drop shop",
    ],
    passes: &[
        "dropdb shop_test",
        "pg_restore -d fresh shop.dump",
        "pg_restore --clean -f out.sql shop.dump",
        "mysqladmin status",
    ],
    ..DATABASE
};

const POSTGRES_VALUES: &str =
    "-c -d -f -h -p -U -v -o -F -P -R -T -L --command --dbname --file --host --port --username --set --variable";
const MYSQL_VALUES: &str = "-e -h -u -P -D -S -p? --execute --host --user --port --database --socket";
const MONGO_VALUES: &str =
    "-u -p -d -c -h -f --eval --host --port --username --password --authenticationDatabase --db --uri --file";

/// The flags that carry statements, in any of the SQL clients.
const STATEMENTS: &str = "--command --execute --query";

const CLIENT: Tool = Tool {
    help: "--help --version",
    is_local: Some(is_test_database),
    unsure: Some(|call| call.has("-o -L -i -init --output --log-file --tee --pager --init-command --queries-file")),
    ..Tool::CLI
};

pub(super) const FAMILY: Family = Family {
    name: "database",
    tools: &[
        Tool { names: "psql pgcli usql", values: POSTGRES_VALUES, effects: Some(|call| run_sql(call, "-c")), ..CLIENT },
        Tool {
            names: "mysql mariadb mycli mysqlsh cockroach cqlsh",
            values: MYSQL_VALUES,
            effects: Some(|call| run_sql(call, "-e")),
            ..CLIENT
        },
        Tool {
            names: "clickhouse-client clickhouse sqlcmd snowsql snow trino",
            values: "-q -Q -h -u -d -S -U -P --query --execute --host --user --database",
            effects: Some(|call| run_sql(call, "-q -Q")),
            ..CLIENT
        },
        Tool {
            names: "sqlite3 sqlite duckdb litecli",
            flags: Flags::Words,
            values: "-cmd -c -s -e -init -separator -nullvalue",
            effects: Some(sqlite),
            ..CLIENT
        },
        Tool { names: "dropdb dropuser", values: "-h -p -U --host --port --username", rules: &[DROPS], ..CLIENT },
        Tool {
            names: "pg_restore",
            values: "-d -f -h -p -U -j -n -t -F -I -L -N -P -S -T --dbname",
            rules: &[Rule { with: "-c --clean", when: Some(|call| call.has("-d --dbname")), ..DROPS }],
            ..CLIENT
        },
        Tool {
            names: "mysqladmin mariadb-admin",
            values: MYSQL_VALUES,
            reads: "status|ping|processlist|version",
            rules: &[Rule { verbs: "drop|shutdown", ..DROPS }],
            ..CLIENT
        },
        Tool {
            names: "kafka-topics* kafka-delete-records*",
            rules: &[Rule { with: "--delete --offset-json-file", ..DROPS }],
            ..CLIENT
        },
        Tool {
            names: "mongorestore mongoimport",
            values: MONGO_VALUES,
            dry_run: "--dryRun",
            rules: &[Rule { with: "--drop", ..DROPS }],
            ..CLIENT
        },
        // A dump that starts by dropping is a restore with clean, once it is piped into a client.
        Tool {
            names: "pg_dump pg_dumpall",
            values: "-d -f -h -p -U -n -t -F --file",
            effects: Some(|call| dump(call, call.has("-c --clean"))),
            ..CLIENT
        },
        Tool {
            names: "mysqldump mariadb-dump",
            values: MYSQL_VALUES,
            effects: Some(|call| dump(call, !call.has("-t --no-create-info --skip-add-drop-table"))),
            ..CLIENT
        },
        Tool {
            names: "mongosh mongo",
            values: MONGO_VALUES,
            rules: &[Rule {
                id: "mongo.change",
                when: Some(mongo_loses_data),
                why: "drops, deletes or rewrites data in MongoDB",
                holds: &[
                    "mongosh shop --eval 'db.carts.deleteMany({})'",
                    "echo 'db.runCommand({dropDatabase: 1})' | mongosh shop",
                ],
                passes: &[
                    "mongosh shop --eval 'db.log.find({op: \"drop()\"})'",
                    "mongosh shop_test --eval 'db.dropDatabase()'",
                ],
                ..DATABASE
            }],
            effects: Some(|call| {
                reads_unless(call, mongo_loses_data(call) || call.words.iter().any(|word| word.contains(".insert")))
            }),
            ..CLIENT
        },
        Tool {
            names: "redis-cli valkey-cli keydb-cli",
            values: "-h -p -a -n -u -s -r -i -d -t -D -X --user --pass --name --pattern --count --cacert* --cert --key --sni \
                     --tls-ciphers* --eval --cluster",
            rules: &[Rule {
                id: "redis.change",
                when: Some(|call| {
                    call.has("--cluster=del-node|reshard|rebalance|fix")
                        || redis_commands(call).iter().any(|command| redis_loses_data(command))
                }),
                why: "deletes keys or changes settings in Redis",
                rollback: "restore a snapshot, or let the cache fill again",
                holds: &[
                    "redis-cli -n 2 flushdb",
                    "redis-cli -h cache DEL a b",
                    "echo FLUSHALL | redis-cli",
                    "redis-cli config set maxmemory 1",
                ],
                passes: &["redis-cli GET del", "redis-cli --scan --pattern 'del*'", "redis-cli config get maxmemory"],
                ..DATABASE
            }],
            unsure: Some(|call| {
                let changes = |command: &String| {
                    let mut words = command.split_whitespace();
                    match words.next().unwrap_or_default() {
                        "config" | "client" | "memory" | "slowlog" => {
                            !listed("get list info usage stats len", words.next().unwrap_or_default())
                        }
                        verb => listed("setrange *forget", verb),
                    }
                };
                call.has("--eval --rdb --functions-rdb --pipe --cluster --lru-test")
                    || redis_commands(call).iter().any(changes)
            }),
            effects: Some(|call| reads_unless(call, !redis_commands(call).iter().all(|command| redis_reads(command)))),
            ..Tool::UTILITY
        },
    ],
    reported: &[&LOSES_DATA],
};

fn is_test_database(call: &Call) -> bool {
    names_test(call, &[call.values("-d -D --dbname --database --db --uri"), call.operands()].concat())
}

fn reads_unless(call: &mut Call, changes: bool) {
    if !changes {
        call.reads_only();
    }
}

fn run_sql(call: &mut Call, own_flags: &str) {
    let statements = [call.values(own_flags), call.values(STATEMENTS), vec![call.input.to_owned()]].concat();
    judge_statements(call, &statements, is_test_database(call));
}

fn judge_statements(call: &mut Call, statements: &[String], is_disposable: bool) {
    if statements.iter().any(|text| sql::loses_data(text)) {
        if !is_disposable {
            call.report(&LOSES_DATA, None);
        }
    } else {
        if !statements.iter().all(|text| sql::only_queries(text)) {
            call.distrust();
        }
        let queries = |text: &String| {
            text.split_whitespace()
                .next()
                .is_none_or(|verb| listed("select show explain describe with \\* .*", &verb.to_lowercase()))
        };
        reads_unless(call, call.has("-f --file") || !statements.iter().all(queries));
    }
}

fn sqlite(call: &mut Call) {
    let file = call.operand(0).unwrap_or(":memory:").trim_start_matches("file:");
    let is_disposable =
        file == ":memory:" || matches!(call.zone(file), Zone::Project | Zone::Temp) || call.has("-readonly");
    let statements = [call.after("*"), call.values("-cmd -c -s -e"), vec![call.input.to_owned()]].concat();
    judge_statements(call, &statements, is_disposable);
}

fn dump(call: &mut Call, drops_first: bool) {
    call.reads_only();
    call.values("-f --file --result-file").iter().for_each(|file| call.write(file));
    if drops_first {
        call.output = format!("DROP TABLE {};", call.output);
    }
}

fn mongo_loses_data(call: &Call) -> bool {
    const METHODS: &str = "drop* delete* remove update updateOne updateMany updateUser replaceOne findOneAnd* findAndModify bulkWrite \
        renameCollection grant* revoke* changeUserPassword shutdownServer stepDown reconfig";
    let tokens = tokens(&(call.values("--eval").join("\n") + "\n" + call.input));
    let is_method = |window: &[Token; 3]| matches!(window, [Token::Symbol('.'), Token::Name(name), Token::Symbol('(')] if listed(METHODS, name));
    let is_command = |window: &[Token; 4]| {
        matches!(window, [Token::Name(runner), _, Token::Symbol('{'), Token::Name(name) | Token::Text(name)]
            if runner.ends_with("Command") && listed(METHODS, name))
    };
    tokens.array_windows().any(is_method)
        || tokens.array_windows().any(is_command)
        || tokens.iter().any(|token| token.name() == Some("$out"))
}

/// In lower case.
fn redis_commands(call: &Call) -> Vec<String> {
    // `--cluster call` names a node first.
    let words = if call.has("--cluster=call") { call.after("*") } else { call.operands() };
    let text = if words.is_empty() { call.input.to_owned() } else { words.join(" ").replace('\n', " ") };
    text.to_lowercase().lines().map(Into::into).collect()
}

fn redis_loses_data(command: &str) -> bool {
    const DELETING: &str =
        "flushall flushdb del unlink getdel hdel srem zrem* lrem ltrim xdel xtrim json.del rename swapdb";
    match command.split_whitespace().collect::<Vec<_>>().as_slice() {
        ["eval", ..] => command.split(['\'', '"']).any(|word| listed(DELETING, word)),
        ["config" | "acl" | "cluster" | "script" | "function" | "xgroup", verb, ..]
            if listed("set setuser deluser reset failover flush* destroy", verb) =>
        {
            true
        }
        [verb, ..] => listed(DELETING, verb) || listed("shutdown replicaof slaveof", verb),
        [] => false,
    }
}

fn redis_reads(command: &str) -> bool {
    let verb = command.split_whitespace().next().unwrap_or("ping");
    !redis_loses_data(command)
        && listed(
            "ping info dbsize keys exists type *ttl *get *getall *scan *len *card *range *members config client memory slowlog role",
            verb,
        )
}
