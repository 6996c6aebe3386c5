//! Which runs are tests, seeds or migrations, and which env files each would load.

use super::names;
use crate::host::Host;
use crate::pattern::listed;
use crate::table::Run;
use model::Entry;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Work {
    Test,
    /// A seed or a migration.
    Change,
}

/// Whose habits decide which env files a run loads. Most runners load none themselves, but their projects do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stack {
    Vite,
    Bun,
    Node,
    Prisma,
    Python,
    Rails,
    Php,
    Symfony,
    /// Loads `.env` itself.
    Dotenv,
    /// Loads `.env` only if this manifest names one of these libraries.
    Compiled(&'static str, &'static str),
    /// Takes only the environment.
    Bare,
}

const GO: Stack = Stack::Compiled("go.mod", "godotenv gotenv viper cleanenv");
const RUST: Stack = Stack::Compiled("Cargo.toml", "dotenv sqlx");

/// Programs, the verbs with which they run tests, and their stack.
const RUNNERS: &[(&str, &str, Stack)] = &[
    ("vitest", "..", Stack::Vite),
    ("jest mocha _mocha ava tap jasmine cucumber-js", "..", Stack::Node),
    ("playwright react-scripts deno ace ace.js", "test", Stack::Node),
    ("cypress", "run", Stack::Node),
    ("bun", "test", Stack::Bun),
    ("prisma", "", Stack::Prisma),
    ("node nodejs tsx ts-node vite-node npm pnpm yarn turbo nx", "", Stack::Node),
    ("drizzle-kit knex sequelize* typeorm* mikro-orm", "", Stack::Node),
    ("pytest py.test unittest nose2 behave", "..", Stack::Python),
    ("manage.py django-admin django", "test", Stack::Python),
    ("coverage", "run", Stack::Python),
    ("python python2* python3* alembic flask aerich", "", Stack::Python),
    ("rspec cucumber", "..", Stack::Rails),
    ("rails rake", ".. test|test:*|t|spec|spec:*|db:test:*", Stack::Rails),
    ("ruby", "", Stack::Rails),
    ("phpunit pest paratest", "..", Stack::Php),
    ("artisan", "test|dusk", Stack::Php),
    ("php composer", "", Stack::Php),
    ("console", "", Stack::Symfony),
    ("go", "test", GO),
    ("gotestsum ginkgo", "..", GO),
    ("cargo", "test|t, nextest run|r, +* test|t", RUST),
    ("diesel sqlx sea-orm-cli goose dbmate", "", Stack::Dotenv),
    ("mix dotnet", "test", Stack::Bare),
    ("mvn mvnw gradle gradlew", ".. test|verify|*:test|integrationTest", Stack::Bare),
    ("tox nox", "..", Stack::Bare),
];

/// With these a runner starts no test.
const LOOKING_FLAGS: &str = "--help -h --version --collect-only --co --fixtures --markers --listTests --showConfig \
    --clearCache --list --list-* -list --dry-run --no-run --init";

pub(super) struct Job {
    pub work: Work,
    stack: Stack,
}

impl Job {
    pub fn of(run: &Run, migrates: bool, was_followed: bool) -> Option<Self> {
        let row = RUNNERS.iter().find(|(programs, _, _)| listed(*programs, run.program));
        let work = match row {
            _ if migrates => Work::Change,
            Some((_, verbs, _)) if run.is(*verbs) => Work::Test,
            _ => names::work_of(run, was_followed)?,
        };
        let only_looks = run.has(LOOKING_FLAGS)
            || (run.program == "vitest" && run.is("list|init|typecheck"))
            || (run.program == "go" && run.has("-c"));
        let unlisted = if migrates || listed("psql mysql", run.program) { Stack::Bare } else { Stack::Dotenv };
        (!only_looks).then(|| Self { work, stack: row.map_or(unlisted, |(_, _, stack)| *stack) })
    }

    /// Prisma migrates through a second address, past the connection pool.
    pub fn has_direct_address(&self) -> bool {
        self.stack == Stack::Prisma
    }

    /// The environment that Rails would run the job in. None for another stack.
    pub fn rails_mode(&self, run: &Run) -> Option<String> {
        let usual = if self.work == Work::Test { "test" } else { "development" };
        let named = || named_mode(run, "-e --environment", "RAILS_ENV").or_else(|| named_mode(run, "", "RACK_ENV"));
        (self.stack == Stack::Rails).then(|| named().unwrap_or(usual.into()))
    }

    /// The files that the run would load by itself, the one that wins first. They may be missing.
    pub fn env_files(&self, run: &Run) -> Vec<PathBuf> {
        let Some(folder) = run.path(".") else { return Vec::new() };
        let is_test = self.work == Work::Test;
        let exists = |path: &Path| run.world().entry(path) != Entry::Missing;
        let mode = |flags: &str, variable: &str| named_mode(run, flags, variable).or(is_test.then(|| "test".into()));
        // Node's `dotenv/config` is told of another file in this way.
        let in_operand = || run.words.iter().find_map(|word| word.strip_prefix("dotenv_config_path="));
        if let Some(file) = run.env("DOTENV_CONFIG_PATH").or_else(in_operand) {
            return run.path(file).into_iter().collect();
        }
        let names = match self.stack {
            Stack::Vite => cascade(run.value("--mode").unwrap_or("test"), true),
            Stack::Bun => usual_cascade(mode("", "NODE_ENV"), "development"),
            Stack::Rails => usual_cascade(mode("-e --environment", "RAILS_ENV"), "development"),
            Stack::Symfony => usual_cascade(mode("-e --env", "APP_ENV"), "dev"),
            Stack::Node => match mode("--env", "NODE_ENV") {
                Some(mode) => usual_cascade(Some(mode), ""),
                None => vec![".env".into(), ".env.local".into()],
            },
            Stack::Prisma => vec![".env".into(), "prisma/.env".into()],
            Stack::Php => {
                let settings = ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];
                let named = run.value("-c --configuration").into_iter().chain(settings);
                let settings = named.filter(|_| is_test).find(|name| exists(&folder.join(name))).map(String::from);
                // Laravel reads an environment's own file instead of `.env`.
                let mode = named_mode(run, "--env", "APP_ENV").or(is_test.then(|| "testing".into()));
                let own = mode.map(|mode| format!(".env.{mode}")).filter(|name| exists(&folder.join(name)));
                let others = if is_test { cascade("test", false) } else { vec![".env".into()] };
                settings.into_iter().chain(own.map_or(others, |name| vec![name])).collect()
            }
            Stack::Python | Stack::Dotenv | Stack::Compiled(..) if is_test => vec![".env.test".into(), ".env".into()],
            Stack::Python | Stack::Dotenv | Stack::Compiled(..) => vec![".env".into()],
            Stack::Bare => Vec::new(),
        };
        // The loaders of Python and Rust look in the folders above too.
        let looks_above = matches!(self.stack, Stack::Python | Stack::Dotenv) || self.stack == RUST;
        let project = run.world().places().project.as_deref().filter(|_| looks_above);
        let mut inside = folder.ancestors().take_while(|above| project.is_some_and(|root| above.starts_with(root)));
        let home = inside.find(|above| exists(&above.join(".env"))).unwrap_or(&folder);
        names.iter().map(|name| home.join(name)).collect()
    }

    /// Whether the project's code loads the files at all. Asked last, since it reads a manifest.
    pub fn loads_env_files(&self, run: &Run) -> bool {
        let Stack::Compiled(manifest, libraries) = self.stack else { return true };
        let (folder, project) = (run.path("."), run.world().places().project.as_deref());
        let folders =
            folder.iter().flat_map(|it| it.ancestors()).filter(|it| project.is_some_and(|root| it.starts_with(root)));
        let mut manifests = folders.filter_map(|folder| run.world().text(&folder.join(manifest)));
        manifests.any(|text| libraries.split(' ').any(|library| text.contains(library)))
    }

    /// The files in which tests are given a database of their own.
    pub fn setup_files(&self) -> &'static str {
        match self.stack {
            _ if self.work != Work::Test => "",
            Stack::Python => "pytest.ini pyproject.toml setup.cfg tox.ini conftest.py tests/conftest.py",
            Stack::Vite | Stack::Node | Stack::Bun => {
                "vitest.config.ts vitest.config.mts vitest.config.js vitest.setup.ts vite.config.ts jest.config.js \
                 jest.config.ts jest.setup.js jest.setup.ts test/setup.ts test/setup.js tests/setup.ts tests/setup.js"
            }
            _ => "",
        }
    }
}

/// The environment that a flag, an operand as rake takes it, or a variable names.
fn named_mode(run: &Run, flags: &str, variable: &str) -> Option<String> {
    let operands = run.args.operands.iter().filter_map(|operand| operand.text.split_once('='));
    let in_operand = operands.filter(|(name, _)| *name == variable).map(|(_, mode)| mode).next();
    let inherited = || run.world().variable(variable).filter(|_| run.scope.host == Host::Local);
    run.value(flags).or(in_operand).or(run.env(variable)).map(Into::into).or_else(inherited)
}

/// Tests leave `.env.local` out, so that they are the same on every machine.
fn usual_cascade(mode: Option<String>, default: &str) -> Vec<String> {
    let mode = mode.as_deref().unwrap_or(default);
    let local = (mode != "test").then(|| ".env.local".to_owned());
    [format!(".env.{mode}.local")].into_iter().chain(local).chain([format!(".env.{mode}"), ".env".into()]).collect()
}

/// Here the mode's file goes before `.env.local`.
fn cascade(mode: &str, has_local: bool) -> Vec<String> {
    let local = has_local.then(|| ".env.local".to_owned());
    [format!(".env.{mode}.local"), format!(".env.{mode}")].into_iter().chain(local).chain([".env".into()]).collect()
}
