//! Cloudflare's Wrangler, in which the version decides what is local.

use super::grammar::Grammar;
use super::platforms::{PLATFORM, SHOWS_SECRET};
use super::sql_files;
use crate::languages::sql;
use crate::pattern::{flags, verbs, words};
use crate::rule::Rule;
use crate::table::{Family, Run, Tool};
use model::paths::{self, LastLink};
use std::path::{Path, PathBuf};

const WRANGLER: Grammar = Grammar {
    local: "init|dev|types|login|logout|generate|telemetry|metrics|docs, pages dev|functions, d1 execute|migrations|export, kv bulk get",
    changing: "bulk trigger terminate* upsert push pause-delivery resume-delivery send send-* modify duplicate configure unlock",
    ..Grammar::PLATFORM
};

pub(super) const FAMILY: Family = Family {
    name: "platform",
    tools: &[Tool {
        names: words("wrangler"),
        values: flags("-e -c --env --config --cwd --command --file --name --binding --namespace-id --project-name"),
        dry_run: flags("--dry-run"),
        is_local: Some(|run| run.has("--local") || defaults_to_local_files(run)),
        rules: &[
            Rule {
                id: "wrangler.change",
                when: Some(|run| {
                    WRANGLER.changes(run)
                        || run.is("preview .. delete|put|bulk|update")
                        || (run.is("preview") && !run.is("preview settings|secret"))
                        || (run.is("containers|cloudchamber build") && run.has("-p --push"))
                        || changes_remote_database(run)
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
            Rule { verbs: verbs("auth token"), ..SHOWS_SECRET },
        ],
        effects: Some(judge_sql_file),
        ..Tool::CLI
    }],
    reported: &[],
};

/// True since Wrangler 4. `kv:key` is a spelling that only earlier versions have.
fn defaults_to_local_files(run: &Run) -> bool {
    run.is("kv key|bulk, r2 object") && !run.has("--remote") && major_version(run).is_none_or(|major| major >= 4)
}

/// The version that a wrapper names, or else the one that is installed.
fn major_version(run: &Run) -> Option<u32> {
    if let Some(named) = run.scope.settings().find_map(|word| word.strip_prefix("wrangler@")) {
        return major_of(named);
    }
    let folder = run.path(".")?;
    let own = folder.ancestors().find_map(|folder| major_in(run, &folder.join("node_modules/wrangler")));
    let global = || major_in(run, &global_package(run)?);
    if run.scope.prefers_own_programs { own.or_else(global) } else { global().or(own) }
}

/// The `PATH` has a link into it, or a script that names it, as pnpm makes.
fn global_package(run: &Run) -> Option<PathBuf> {
    const ENTRY: &str = "/bin/wrangler.js";
    let program = paths::resolve(&run.world().program("wrangler")?, LastLink::Follow, run.world());
    if let Some(package) = program.to_str()?.strip_suffix(ENTRY) {
        return Some(package.into());
    }
    let script = run.world().text(&program)?;
    let package = script.split_once(ENTRY)?.0.rsplit(['"', '\'']).next()?;
    Some(paths::fold(&program.parent()?.join(package.trim_start_matches("$basedir/"))))
}

fn major_in(run: &Run, package: &Path) -> Option<u32> {
    let manifest = run.world().text(&package.join("package.json"))?;
    let (_, after_key) = manifest.split_once("\"version\"")?;
    major_of(after_key.split('"').nth(1)?)
}

fn major_of(version: &str) -> Option<u32> {
    version.trim_start_matches(['^', '~']).split('.').next()?.parse().ok()
}

/// Without `--remote`, D1's commands use a local file.
fn changes_remote_database(run: &Run) -> bool {
    let has_unread_file = run.value("--file").is_some_and(|file| run.walker.source_at(file, &run.scope).is_none());
    let executes = run.is("d1 execute") && (has_unread_file || run.value("--command").is_some_and(sql::loses_data));
    run.has("--remote") && (executes || run.is("d1 migrations apply"))
}

fn judge_sql_file(run: &mut Run) {
    if run.is("d1 execute") && run.has("--remote") {
        for source in sql_files::open_all(run, &run.values("--file")) {
            sql_files::judge(run, &source, false);
        }
    }
}
