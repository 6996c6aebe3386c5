//! Tests, seeds and migrations whose database is production's, though their own words don't say so.

mod addresses;
mod loaders;
mod names;
mod rails;
mod runners;
mod variables;

pub(super) use addresses::names_production as is_production_address;
pub(crate) use loaders::{EnvFiles, prepare_wrapped};

use super::databases::DATABASE;
use super::migrations::{MIGRATES_PRODUCTION, RESETS};
use super::targets::{is_loopback, is_production_name, names_production, without_flag};
use super::toolchains::TOOLCHAIN;
use crate::host::Host;
use crate::pattern::{flags, words};
use crate::rule::Rule;
use crate::table::{Family, Run, Tool};
use crate::value;
use crate::walk::Dotenv;
use model::Verdict;
use runners::{Job, Work};
use std::path::PathBuf;
use variables::Origin;

const USES_PRODUCTION: Rule = Rule {
    id: "orm.production-url",
    why: "runs a test, a seed or a migration against production's database",
    scope: "production's data, which tests and seeds often wipe first",
    preflight: "point that variable at a local database; then no approval is needed",
    advice: "With that variable pointed at a local database, it needs no approval.",
    instead: Some("DATABASE_URL=postgres://localhost/app_test npm test"),
    holds: &[
        "DATABASE_URL=postgres://db.prod.example.com/app pytest",
        "DATABASE_URL=$PROD_DATABASE_URL npx vitest run",
        "export MONGODB_URI=mongodb://db.example.com/shop_production; node scripts/seed.js",
    ],
    passes: &[
        "DATABASE_URL=postgres://app:prod@db.nonprod.example.com/product_catalog pytest",
        "DATABASE_URL=$PROD_DATABASE_URL pytest --collect-only",
    ],
    ..DATABASE
};

pub(super) const FAMILY: Family = Family {
    name: "toolchain",
    // With a row, `pnpm vitest` is known to run a program.
    tools: &[Tool {
        names: words("vitest jest mocha ava playwright cypress pytest rspec phpunit pest"),
        values: flags("-c --mode --configuration"),
        help: flags(""),
        ..TOOLCHAIN
    }],
    reported: &[&USES_PRODUCTION],
};

pub(crate) fn is_about_migrating(rule: &Rule) -> bool {
    rule.id == MIGRATES_PRODUCTION.id || rule.id == RESETS.id
}

/// Returns the env file that a hold is about. `migrates` is what the program's row says of the run.
pub(crate) fn check(run: &mut Run, migrates: bool, was_followed: bool) -> Option<PathBuf> {
    let job = Job::of(run, migrates, was_followed)?;
    let (name, origin) = match address_among_words(run) {
        Some(address) => addresses::names_production(address).then_some(("the URL".into(), Origin::Command))?,
        None => setting_for_production(run, &job)?,
    };
    // Where the command names production, the rules for migrations have spoken already.
    if origin == Origin::Command && job.work == Work::Change && run.walker.part().verdict() > Verdict::Pass {
        return None;
    }
    let project = run.world().places().project.as_deref();
    let (place, file) = match origin {
        Origin::Command => ("the command".to_owned(), None),
        Origin::Environment => ("the shell's environment".to_owned(), None),
        Origin::File(path) => {
            let shown = project.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(&path);
            (shown.display().to_string(), Some(path))
        }
    };
    run.report(&USES_PRODUCTION, Some(&format!("{name} in {place}")));
    file.filter(|_| run.walker.part().verdict() == Verdict::Hold)
}

/// The variable or key by which the job would reach production, and where it is set.
fn setting_for_production(run: &Run, job: &Job) -> Option<(String, Origin)> {
    let in_variable = || variables::naming_production(run, job).map(|(name, origin)| (name.to_owned(), origin));
    let Some(mode) = job.rails_mode(run) else { return in_variable() };
    let Some(settings) = rails::Settings::of(run, job, &mode) else { return in_variable() };
    match settings.naming_production() {
        // It is the command that chooses production's section.
        Some((name, _)) if is_production_name(&mode) && names_production(run) && job.work == Work::Change => {
            Some((name, Origin::Command))
        }
        // The file says which variables count, but Mongoid has a file of its own.
        found => found.or_else(|| in_variable().filter(|(name, _)| !settings.is_known() || name.contains("MONGO"))),
    }
}

/// Whether a migration's database can be seen to be a file, or on this machine.
pub(super) fn migrates_locally(run: &Run) -> bool {
    // A wrapper such as `doppler run`, or settings from a file that shows no address, may bring another address.
    let is_doubtful =
        |file: &Dotenv| !run.walker.text_by_now(&file.path).is_some_and(|text| text.contains("DATABASE_URL"));
    if run.scope.host != Host::Local || run.scope.is_wrapped() || run.scope.dotenvs().iter().any(is_doubtful) {
        return false;
    }
    let is_local = |address: &String| {
        (address.starts_with("file:") || is_loopback(address)) && !addresses::names_production(address)
    };
    let used = Job::of(run, true, false).map(|job| variables::addresses(run, &job)).unwrap_or_default();
    !used.is_empty() && used.iter().all(is_local) && !run.has("--url --config")
}

/// The addresses and hosts that variables and Rails' settings give a run which changes a database.
pub(super) fn places_in_settings(run: &Run) -> Vec<String> {
    let Some(job) = Job::of(run, true, false) else { return Vec::new() };
    let mut places = [variables::addresses(run, &job), variables::hosts(run, &job)].concat();
    let mode = job.rails_mode(run);
    // In development, Rails resets the tests' database too.
    let also = (mode.as_deref() == Some("development")).then_some("test");
    for settings in mode.as_deref().into_iter().chain(also).filter_map(|mode| rails::Settings::of(run, &job, mode)) {
        places.extend(settings.addresses_and_hosts());
    }
    places
}

/// A database that the run's own words name goes before any variable.
fn address_among_words<'a>(run: &Run<'a, '_>) -> Option<&'a str> {
    let mut values = run.words.iter().map(|word| without_flag(word));
    values.find(|word| addresses::is_database_url(word) || *word == value::TEST.as_str())
}
