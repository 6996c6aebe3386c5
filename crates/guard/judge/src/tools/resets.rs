//! Whether a held reset of a database, or removal of a volume, stays on this machine. It changes no verdict: a person
//! may then allow that command for the session.

use super::databases::values_given;
use super::platforms::sql_loses_data;
use super::production::{is_production_address, places_in_settings};
use super::targets::{host_of, is_loopback, names_production, without_flag};
use crate::finding::{Finding, Reset};
use crate::host::Host;
use crate::pattern::{has_word, listed};
use crate::table::{Run, Wrap};
use crate::value::{self, Value};
use model::Verdict;

const ENGINES: &str = "docker podman nerdctl docker-compose podman-compose";
/// The contexts that Docker and its stand-ins make for themselves.
const LOCAL_CONTEXTS: &str = "default rootless desktop-linux colima colima-* orbstack rancher-desktop podman-machine-*";
/// Their verbs only choose which copy of a program runs, where those of `doppler` or `railway` bring addresses.
const PROJECT_RUNNERS: &str =
    "npm pnpm yarn bun bundle bundler composer uv poetry pipenv pdm hatch rye pixi conda mamba asdf dotenvx";
const DEPLOYED: &str = "staging stage stg qa uat preview preprod live remote";
/// Each covers a platform's deploys and its databases alike, so its risk says nothing of a reset.
const HOSTING_RULES: &str = "platform.change supabase.change heroku.change fly.change wrangler.change firebase.change";
const DATA_STORES: &str = "db database databases pg postgres mpg redis d1 firestore branch branches vol volume volumes";
const EMPTYING_VERBS: &str = "reset destroy delete drop remove rm wipe restore";

/// Notes in the findings of the run's part where its resets act.
pub(crate) fn note_reach(run: &mut Run) {
    if run.walker.part().verdict() != Verdict::Hold {
        return;
    }
    let mut findings = std::mem::take(&mut run.walker.part().findings);
    // The program that was run last knows best, and has had its turn.
    for finding in findings.iter_mut().filter(|finding| finding.reset.is_none()) {
        finding.reset = reset_in(run, finding);
    }
    run.walker.part().findings = findings;
}

fn reset_in(run: &Run, finding: &Finding) -> Option<Reset> {
    let says = |phrases: &[&str]| {
        let text = format!("{} {}", run.words.join(" "), run.input.as_str()).to_lowercase();
        phrases.iter().any(|phrase| text.contains(phrase))
    };
    let is_here = match finding.rule.id {
        "disk.remove-volume" => true,
        "docker.remove-volumes" => has_local_daemon(run),
        "orm.reset" | "script.reset-database" => has_local_database(run),
        "database.drop" if listed("dropdb pg_restore mysqladmin mariadb-admin mongorestore", run.program) => {
            has_local_database(run)
        }
        "sql.change" if listed("psql mysql mariadb", run.program) && says(&["drop database", "drop schema"]) => {
            has_local_database(run)
        }
        "mongo.change" if says(&["dropdatabase"]) => has_local_database(run),
        "redis.change" if says(&["flushall", "flushdb"]) => has_local_database(run),
        "supabase.change" if run.is("db reset") => !run.has("--linked --db-url"),
        id if listed(HOSTING_RULES, id) && (empties_hosted_store(run) || says(&["flushall", "flushdb"])) => false,
        _ => return None,
    };
    let is_spelled_out = run.words.iter().all(|word| value::is_known(word));
    let stays = is_here && is_spelled_out && !run.scope.may_be_remote && !names_deployment(run);
    Some(if stays { Reset::OnThisMachine } else { Reset::MaybeElsewhere })
}

fn empties_hosted_store(run: &Run) -> bool {
    // `d1 execute` is held only for SQL that loses data, or that can't be read.
    (names_any(run, DATA_STORES) && names_any(run, EMPTYING_VERBS))
        || run.is("d1 execute, pg:copy|pg:push")
        || (run.is("import") && run.has("--replace*"))
        || sql_loses_data(run)
}

fn names_any(run: &Run, names: &str) -> bool {
    run.operands().iter().flat_map(|operand| operand.split(':')).any(|word| listed(names, word))
}

fn names_deployment(run: &Run) -> bool {
    let mut words = run.words.iter().map(Value::as_str).chain(run.scope.settings());
    names_production(run) || words.any(|word| has_word(word.trim_start_matches('-'), DEPLOYED))
}

/// Whether what the wrapper runs stays on this machine, with the addresses that can be seen here.
pub(crate) fn wraps_locally(run: &Run, wrap: &Wrap) -> bool {
    if listed(ENGINES, run.program) {
        return has_local_daemon(run);
    }
    wrap.host == Host::Local && (wrap.verbs.is_empty() || listed(PROJECT_RUNNERS, run.program))
}

pub(super) fn has_local_daemon(run: &Run) -> bool {
    let variable = |name: &str| run.env(name).map(String::from).or_else(|| run.world().variable(name));
    let flag = |names: &str| run.value(names).map(String::from);
    let host = flag("-H --host --url").or_else(|| variable("DOCKER_HOST")).or_else(|| variable("CONTAINER_HOST"));
    if host.is_some_and(|host| !host.starts_with("unix://") && !is_loopback(&host)) {
        return false;
    }
    let named = flag("-c --context --connection").or_else(|| variable("DOCKER_CONTEXT"));
    let switches = |words: &[String]| matches!(words, [_, noun, verb, ..] if noun == "context" && verb == "use");
    let was_switched = run.walker.earlier_parts().iter().any(|part| switches(&part.words));
    !was_switched && named.or_else(|| selected_context(run)).is_none_or(|context| listed(LOCAL_CONTEXTS, &context))
}

fn selected_context(run: &Run) -> Option<String> {
    let config = run.world().text(&run.world().places().home.as_ref()?.join(".docker/config.json"))?;
    let config: serde_json::Value = serde_json::from_str(&config).ok()?;
    config.get("currentContext")?.as_str().filter(|name| !name.is_empty()).map(Into::into)
}

/// With no address in sight, a tool takes its default, which is on this machine.
fn has_local_database(run: &Run) -> bool {
    if run.scope.dotenvs().iter().any(|file| run.walker.text_by_now(&file.path).is_none()) {
        return false;
    }
    let mut named = values_given(run, "-h --host --hostname --server --connection");
    let values = run.words.iter().map(|word| without_flag(word));
    named.extend(values.filter(|value| could_be_address(value)).map(String::from));
    if run.program.starts_with("mongo") {
        named.extend(run.operands().into_iter().filter(|operand| operand.contains(['/', ':'])).take(1));
    }
    // As in `psql "host=db.example.com dbname=shop"`.
    let settings = run.words.iter().flat_map(|word| word.split([' ', ';']));
    named.extend(settings.filter_map(|setting| setting.strip_prefix("host=")).map(String::from));
    let exported = run.scope.settings().filter(|value| could_be_address(value)).map(String::from);
    named.into_iter().chain(exported).chain(places_in_settings(run)).all(|address| is_local(&address, run))
}

fn could_be_address(word: &str) -> bool {
    word.contains("://") || word.contains("@tcp(") || word.starts_with("jdbc:")
}

fn is_local(address: &str, run: &Run) -> bool {
    let host = host_of(address);
    let is_file = listed("file:* sqlite*", address);
    let is_socket = host.is_empty() && !address.contains("host=");
    // Containers know each other by their services' names.
    let is_service = run.scope.host == Host::Container && !host.is_empty() && !host.contains(['.', ':']);
    value::is_known(host)
        && !is_production_address(address)
        && (is_file || is_socket || is_service || is_loopback(address))
}
