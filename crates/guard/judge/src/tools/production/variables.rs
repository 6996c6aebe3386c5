//! The variables that say where a run's database is, each from the source that would win.

use super::addresses::{is_database_url, names_production};
use super::runners::{Job, Work};
use crate::host::Host;
use crate::table::Run;
use crate::value;
use crate::walk::Precedence;
use model::{Access, Action, Entry, Target, Writing};
use secrets::dotenv;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Names are listed whole, since a `PROD_DATABASE_URL` beside them is only there to be chosen.
const ADDRESSES: &str = "DATABASE_URL DATABASE_URI DATABASE_DSN DATABASE_CONNECTION_STRING DB_URL DB_URI DB_DSN \
    DB_CONNECTION_STRING POSTGRES_URL POSTGRES_URI POSTGRES_DSN POSTGRES_PRISMA_URL POSTGRESQL_URL PG_URL \
    PG_CONNECTION_STRING MYSQL_URL MYSQL_DSN MONGODB_URI MONGODB_URL MONGO_URI MONGO_URL SQLALCHEMY_DATABASE_URI \
    SQLALCHEMY_DATABASE_URL TURSO_DATABASE_URL SUPABASE_DB_URL NEON_DATABASE_URL SPRING_DATASOURCE_URL JDBC_DATABASE_URL \
    TYPEORM_URL GOOSE_DBSTRING FLYWAY_URL LIQUIBASE_COMMAND_URL ConnectionStrings__DefaultConnection";
const HOSTS_AND_NAMES: &str = "DB_HOST DATABASE_HOST PGHOST POSTGRES_HOST MYSQL_HOST MONGO_HOST \
    DB_NAME DB_DATABASE DATABASE_NAME PGDATABASE POSTGRES_DB MYSQL_DATABASE";
/// Where one of these is set, tests use it and no other.
const FOR_TESTS: &str = "TEST_DATABASE_URL DATABASE_URL_TEST DATABASE_TEST_URL TEST_DATABASE_URI TEST_DB_URL \
    TEST_POSTGRES_URL TEST_MONGODB_URI MONGODB_URI_TEST MONGODB_TEST_URI TEST_MONGO_URI MONGO_URI_TEST";
const DIRECT: &str =
    "DIRECT_URL DIRECT_DATABASE_URL DATABASE_DIRECT_URL DATABASE_URL_UNPOOLED POSTGRES_URL_NON_POOLING";
/// Laravel's choice of a driver.
const DRIVER: &str = "DB_CONNECTION";

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Origin {
    Command,
    /// The hook's own, which the agent's shell shares.
    Environment,
    File(PathBuf),
}

enum Source {
    /// What the command exports, but for these values, which it had before it sourced a file.
    Command(Vec<(String, String)>),
    Environment,
    File(PathBuf),
}

type Found<'n> = BTreeMap<&'n str, (String, Origin)>;

fn names(lists: &[&'static str]) -> Vec<&'static str> {
    lists.iter().flat_map(|list| list.split_ascii_whitespace()).collect()
}

fn is_in(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}

pub(super) fn is_known(name: &str) -> bool {
    [ADDRESSES, HOSTS_AND_NAMES, FOR_TESTS, DIRECT].iter().any(|list| is_in(list, name))
}

/// The variable by which the job would reach production, and where it is set.
pub(super) fn naming_production(run: &Run, job: &Job) -> Option<(&'static str, Origin)> {
    let own_files = job.env_files(run);
    let sources = sources(run, &own_files);
    let look_up = |lists: &[&'static str]| look_up(run, &sources, &names(lists));
    let for_tests = if job.work == Work::Test { FOR_TESTS } else { "" };
    let mut found = look_up(&[ADDRESSES, HOSTS_AND_NAMES, for_tests, DRIVER]);
    if job.has_direct_address() {
        found.extend(look_up(&[DIRECT]));
    }
    let mut production = first_in_production(&found).filter(|_| !uses_sqlite(&found))?;
    let of_tests = look_up(&[for_tests]);
    if !of_tests.is_empty() {
        production = first_in_production(&of_tests)?;
    }
    let (name, origin) = production;
    let is_by_habit = |path| own_files.contains(path) && !run.scope.dotenvs().iter().any(|file| file.path == *path);
    let is_unloaded = matches!(&origin, Origin::File(path) if is_by_habit(path) && !job.loads_env_files(run));
    (!is_unloaded && !is_replaced_in_setup(run, job, name)).then_some((name, origin))
}

/// The value that the job would find in one variable, and where that is set.
pub(super) fn value_for(run: &Run, job: &Job, name: &str) -> Option<(String, Origin)> {
    look_up(run, &sources(run, &job.env_files(run)), &[name]).remove(name)
}

/// Every address that the job would use.
pub(super) fn addresses(run: &Run, job: &Job) -> Vec<String> {
    let sources = sources(run, &job.env_files(run));
    let found = [ADDRESSES, DIRECT].into_iter().flat_map(|list| look_up(run, &sources, &names(&[list])));
    found.map(|(_, (address, _))| address).collect()
}

/// Every host that a variable names for the job, apart from an address.
pub(super) fn hosts(run: &Run, job: &Job) -> Vec<String> {
    let mut names = names(&[HOSTS_AND_NAMES]);
    names.retain(|name| name.ends_with("HOST"));
    look_up(run, &sources(run, &job.env_files(run)), &names).into_values().map(|(host, _)| host).collect()
}

fn first_in_production(found: &Found<'static>) -> Option<(&'static str, Origin)> {
    found.iter().find(|(_, (value, _))| names_production(value)).map(|(name, (_, origin))| (*name, origin.clone()))
}

/// A URL goes before the driver's name.
fn uses_sqlite(found: &Found) -> bool {
    found.get(DRIVER).is_some_and(|(driver, _)| driver == "sqlite") && !found.keys().any(|name| is_in(ADDRESSES, name))
}

/// The one that wins comes first.
fn sources(run: &Run, own_files: &[PathBuf]) -> Vec<Source> {
    let loaded = |precedence| run.scope.dotenvs().iter().filter(move |file| file.precedence == precedence);
    let mut sources = Vec::new();
    for file in loaded(Precedence::File).rev() {
        sources.extend([Source::Command(file.exported_before.clone()), Source::File(file.path.clone())]);
    }
    sources.push(Source::Command(Vec::new()));
    sources.extend((run.scope.host == Host::Local).then_some(Source::Environment));
    sources.extend(loaded(Precedence::Environment).map(|file| Source::File(file.path.clone())));
    sources.extend(own_files.iter().cloned().map(Source::File));
    sources
}

/// Stops at the first source that gives a whole address, so that no more files are read than need be.
fn look_up<'n>(run: &Run, sources: &[Source], names: &[&'n str]) -> Found<'n> {
    let mut found = Found::new();
    for source in sources.iter().filter(|_| !names.is_empty()) {
        let (values, origin) = match source {
            Source::Command(earlier) => {
                // A task file that includes an env file exports its variables, without their values.
                let is_included =
                    |value: &str| !earlier.is_empty() && run.scope.task.is_some() && value::starts_unknown(value);
                let is_new = |name: &str, value: &str| {
                    !earlier.iter().any(|it| it.0 == name && it.1 == value) && !is_included(value)
                };
                let exported = |name: &str| run.env(name).filter(|value| is_new(name, value)).map(Into::into);
                (values_of(names, exported), Origin::Command)
            }
            // An inherited variable is exported already, so a plain assignment or an `unset` changes it.
            Source::Environment => {
                let inherited = |name: &str| {
                    let value = value::outside_text(&run.world().variable(name)?);
                    Some(run.scope.value(name).filter(|own| !value::is_opaque(own)).map_or(value, Into::into))
                };
                (values_of(names, inherited), Origin::Environment)
            }
            Source::File(path) => {
                let path = original_of(run, path).unwrap_or(path);
                (in_file(run, path, names), Origin::File(path.to_owned()))
            }
        };
        for (name, value) in values {
            found.entry(name).or_insert_with(|| cut_from_file(run, name, &value).unwrap_or((value, origin.clone())));
        }
        if found.keys().any(|name| !is_in(HOSTS_AND_NAMES, name) && *name != DRIVER) || uses_sqlite(&found) {
            break;
        }
    }
    found
}

/// As in `DATABASE_URL=$(grep ^DATABASE_URL .env.production | cut -d= -f2-)`.
fn cut_from_file(run: &Run, name: &str, value: &str) -> Option<(String, Origin)> {
    let file = run.walker.last_read().filter(|_| value::starts_unknown(value))?;
    // Another file may hold several addresses, of which any was taken.
    let is_productions = names_production(&file.file_name()?.to_string_lossy());
    let (_, address) = is_productions.then(|| in_file(run, file, &[name]))?.pop()?;
    Some((address, Origin::File(file.to_owned())))
}

/// The file that an earlier step copies over this one. The walk keeps no copy of a secret file's text.
fn original_of<'r>(run: &'r Run, copy: &Path) -> Option<&'r Path> {
    let writes_it = |access: &Access| access.action == Action::Write && access.target.base() == Some(copy);
    let step = run.walker.earlier_parts().iter().rfind(|part| part.effects.iter().any(writes_it))?;
    let original = step.effects.iter().find(|access| matches!(access.action, Action::Read | Action::MoveAway))?;
    // With `-n`, a file that is there stays.
    let is_kept =
        step.writing(&Target::Path(copy.to_owned())) != Writing::Replaces && run.world().entry(copy) != Entry::Missing;
    original.target.base().filter(|_| step.words.first().is_some_and(|name| name == "cp" || name == "mv") && !is_kept)
}

fn values_of<'n>(names: &[&'n str], value: impl Fn(&str) -> Option<String>) -> Vec<(&'n str, String)> {
    names.iter().filter_map(|name| Some((*name, value(name).filter(|value| !value.is_empty())?))).collect()
}

fn in_file<'n>(run: &Run, path: &Path, names: &[&'n str]) -> Vec<(&'n str, String)> {
    let Some(text) = run.walker.text_by_now(path) else { return Vec::new() };
    let is_xml = text.trim_start_matches('\u{feff}').trim_start().starts_with('<');
    let read = if is_xml { phpunit_value } else { dotenv::value };
    values_of(names, |name| text.contains(name).then(|| read(&text, name)).flatten())
}

/// From `<env name="DB_HOST" value="localhost"/>`. Laravel's own file has such lines in comments.
fn phpunit_value(xml: &str, name: &str) -> Option<String> {
    let uncommented = xml.split("-->").filter_map(|stretch| stretch.split("<!--").next());
    let mut tags = uncommented.flat_map(|stretch| stretch.split('<'));
    let tag =
        tags.find(|tag| (tag.starts_with("env") || tag.starts_with("server")) && attribute(tag, "name") == Some(name));
    attribute(tag?, "value").map(Into::into)
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let quoted = tag.split_once(&format!("{name}="))?.1;
    quoted.split(quoted.chars().next()?).nth(1)
}

/// Whether the tests' own setup sets the variable to another database, and not just as a fallback.
fn is_replaced_in_setup(run: &Run, job: &Job, name: &str) -> bool {
    let replaces = |line: &str| {
        let Some((before, after)) = line.split_once(name) else { return false };
        let mut words = after.split(['"', '\'', '`', '=', ' ']);
        !["#", "//", "D:", "default", "get"].iter().any(|sign| before.contains(sign))
            && !after.contains("||")
            && !after.contains("??")
            && words.any(|word| (is_database_url(word) || word.starts_with("file:")) && !names_production(word))
    };
    job.setup_files()
        .split_ascii_whitespace()
        .filter_map(|file| run.text_of(file))
        .any(|text| text.lines().any(replaces))
}
