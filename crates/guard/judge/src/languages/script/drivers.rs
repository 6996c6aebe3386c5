//! SQL that a script hands to a database's driver.

use super::calls::Arguments;
use super::objects::Object;
use super::{Database, Effect, Language, Reader};
use crate::languages::sql;
use crate::pattern::listed;
use crate::value::{self, UNKNOWN, Value};
use std::rc::Rc;

/// Their databases are files.
const EMBEDDED: &str = "sqlite3 sqlite aiosqlite apsw duckdb better-sqlite3 bun:sqlite sql.js @duckdb/node-api \
    @electric-sql/pglite";
const SERVED: &str = "pg postgres pg-promise mysql mysql2 mariadb mssql oracledb knex sequelize typeorm kysely slonik \
    @prisma/client @libsql/client @neondatabase/serverless @vercel/postgres @planetscale/database psycopg psycopg2 \
    psycopg_pool asyncpg pg8000 pymysql MySQLdb aiomysql pyodbc pymssql sqlalchemy sqlmodel databases";
const OPENS: &str = "connect open create* Client Pool *ConnectionPool Database* DataSource Sequelize Kysely PGlite \
    PrismaClient knex neon";
/// These only wrap a connection.
const WRAPPERS: &str = "Session AsyncSession sessionmaker async_sessionmaker drizzle";
const ADDRESS_KEYS: &str = "connectionString connection url uri dsn conninfo datasourceUrl filename storage database dbname db \
    host";

/// With a statement for an argument, these run it whatever they are called on.
const EXECUTES: &str = "query execute executescript executemany execute_batch exec_driver_sql raw unsafe $executeRawUnsafe \
    $queryRawUnsafe executeSql executeMultiple exec_query exec_params statement unprepared";
const EXECUTES_ON_DRIVER: &str =
    "exec run all get sql none any many one result fetch fetchrow fetchval batch do multi_query";

/// The calls with which Ruby, Perl and PHP open a database that is a file, and any other.
const OPENS_FILE: &str = "SQLite3 SQLite3.Database.new SQLite3.Database.open Sequel.sqlite";
const CONNECTS: &str = "DBI.connect PDO mysqli mysqli_connect pg_connect PG.connect PG.Connection.new Mysql2.Client.new \
    Sequel.connect ActiveRecord.Base.establish_connection";

impl<'a> Reader<'a, '_, '_> {
    /// For the statements on a connection that can't be traced, the drivers that the script imports are all we know.
    pub(super) fn note_driver(&mut self, module: &str) {
        let is_embedded = listed(EMBEDDED, module);
        if (is_embedded || listed(SERVED, module)) && self.database.is_none() {
            self.database = Some(Rc::new(Database { is_embedded, address: vec![Value::unknown()] }));
        }
    }

    pub(super) fn open_database(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let module = if name.starts_with("sql.js") { "sql.js" } else { name.split('.').next()? };
        let function = name.rsplit('.').next()?;
        let is_embedded = listed(EMBEDDED, module);
        if let (true, database @ Object::Database(_)) = (listed(WRAPPERS, function), given.at_or_named(0, "bind")) {
            return Some(database);
        } else if !is_embedded && !listed(SERVED, module) {
            return None;
        } else if function == "verbose" {
            return Some(Object::Named(module.into()));
        } else if module != name && !listed(OPENS, function) {
            return None;
        }
        let mut address = Vec::new();
        self.collect_address(&given.get(0), &mut address, 2);
        for (_, object) in given.keywords.iter().filter(|(name, _)| listed(ADDRESS_KEYS, name)) {
            self.collect_address(object, &mut address, 0);
        }
        let names_sqlite =
            |key: &str| self.setting(given, key).is_some_and(|it| it.exact().is_some_and(|it| it.contains("sqlite")));
        let is_embedded = is_embedded || ["client", "dialect", "type"].into_iter().any(names_sqlite);
        let database = Rc::new(Database { is_embedded, address });
        self.database = Some(Rc::clone(&database));
        let database = Object::Database(database);
        self.call_back("connect", &database, given);
        Some(database)
    }

    pub(super) fn open_connection(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        if !listed(OPENS_FILE, name) && !listed(CONNECTS, name) {
            return None;
        }
        let mut address = Vec::new();
        // mysqli takes the database's name after the login.
        let places = [0].into_iter().chain(name.starts_with("mysqli").then_some(3));
        places.for_each(|position| self.collect_address(&given.get(position), &mut address, 1));
        for (_, object) in given.keywords.iter().filter(|(name, _)| listed(ADDRESS_KEYS, name)) {
            self.collect_address(object, &mut address, 0);
        }
        let file = address.first().and_then(|source| source.strip_prefix("dbi:SQLite:"));
        let file = file.map(|file| Value::derived(file.rsplit('=').next().unwrap_or(file)));
        let has_adapter = given.keyword("adapter").is_some_and(|adapter| adapter.exact() == Some("sqlite3"));
        let is_embedded = file.is_some() || has_adapter || listed(OPENS_FILE, name);
        let database = Rc::new(Database { is_embedded, address: file.map_or(address, |file| vec![file]) });
        self.database = Some(Rc::clone(&database));
        Some(Object::Database(database))
    }

    /// Laravel's `truncate`.
    fn delete_records(&mut self, owner: &Object<'a>, name: &str) {
        let model = if let Object::Named(call) = owner { call.split('.').next().unwrap_or(call) } else { UNKNOWN };
        self.record_sql(owner, name, &format!("DELETE FROM {model}"));
    }

    pub(super) fn record_sql(&mut self, owner: &Object<'a>, name: &str, statement: &str) {
        self.record(name, Effect::Sql { text: Value::derived(statement), database: self.database_of(owner) });
    }

    fn collect_address(&mut self, object: &Object<'a>, address: &mut Vec<Value>, levels: u8) {
        match object {
            Object::Nothing => {}
            Object::Record(id) if levels > 0 => {
                for (_, field) in self.fields_of(*id).iter().filter(|(name, _)| listed(ADDRESS_KEYS, name)) {
                    self.collect_address(field, address, levels - 1);
                }
            }
            _ => address.push(Value::derived(&*self.text_of(object))),
        }
    }

    pub(super) fn driver_method(
        &mut self,
        owner: &Object<'a>,
        name: &str,
        given: &Arguments<'a>,
    ) -> Option<Object<'a>> {
        // Ruby, Perl and PHP name no driver in an import, and often get their connection from a framework.
        let may_be_driver = self.database.is_some() || (self.language.has_sigils() && listed("prepare exec do", name));
        match owner {
            Object::Prepared(database, text) if listed("run all get execute exec", name) => {
                self.send_sql(&Object::Database(Rc::clone(database)), name, &Object::Text(Rc::clone(text)));
            }
            _ if name == "truncate" && self.language == Language::Php && given.positional.is_empty() => {
                self.delete_records(owner, name);
            }
            _ if name == "prepare" && may_be_driver => {
                return Some(Object::Prepared(self.database_of(owner), self.text_of(&given.get(0))));
            }
            _ if listed(EXECUTES, name) || (may_be_driver && listed(EXECUTES_ON_DRIVER, name)) => {
                let named = ["sql", "text", "query"].into_iter().find_map(|key| self.setting(given, key));
                let statement =
                    Some(given.get(0)).filter(|first| matches!(first, Object::Text(_) | Object::Contents(_)));
                self.send_sql(owner, name, &statement.or(named).unwrap_or_default());
                self.call_back("query", &Object::Unknown, given);
            }
            // A cursor, a transaction and a pool's client all lead to the same database.
            Object::Database(_) => {
                self.call_back(name, owner, given);
                return Some(owner.clone());
            }
            _ => return None,
        }
        Some(Object::Unknown)
    }

    fn database_of(&self, owner: &Object<'a>) -> Rc<Database> {
        if let Object::Database(database) = owner {
            Rc::clone(database)
        } else {
            self.database.clone().unwrap_or_default()
        }
    }

    pub(super) fn send_sql(&mut self, owner: &Object<'a>, name: &str, statement: &Object<'a>) {
        let text = match statement {
            Object::Contents(path) if value::is_known(path) && self.spend(1000) => {
                self.run.walker.source_at(path, &self.scope).map_or(UNKNOWN.as_str().into(), |it| Rc::clone(&it.text))
            }
            _ => self.text_of(statement),
        };
        // What isn't known to be a connection may as well be handed prose.
        let is_sql = matches!(owner, Object::Database(_)) || sql::plainly_loses_data(&text);
        if is_sql && !value::is_opaque(&text) {
            self.spend(text.len() / 16);
            self.record_sql(owner, name, &text);
        }
    }
}
