//! Rails' `config/database.yml`, which says what database its tasks and tests reach.

mod erb;

use crate::document::Node;

/// Gives a variable of the environment, if it is set.
type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Where one database is. A setting is empty if nothing gives it, or if the URL goes before it.
#[derive(Debug, PartialEq, Eq)]
pub struct RailsDatabase {
    pub url: String,
    pub host: String,
    pub name: String,
}

/// The databases that Rails would change in that `mode`, such as `test`. None if the file doesn't say.
/// `tasks` are such as `db:migrate`. A run with none may change any database.
pub fn rails_databases(text: &str, mode: &str, tasks: &[&str], variable: Environment) -> Option<Vec<RailsDatabase>> {
    let file = Node::from_yaml(&erb::render(model::text::without_bom(text), mode, variable))?;
    let section = Some(file.get(mode)).filter(|section| section.exists())?;
    let has_several = !section.entries().is_empty() && section.entries().iter().all(|(_, it)| !it.entries().is_empty());
    let named: Vec<(&str, &Node)> = match has_several {
        true => section.entries().iter().map(|(name, settings)| (name.as_str(), settings)).collect(),
        false => vec![("primary", section)],
    };
    let is_reached = |name: &str, own: &Node| tasks.is_empty() || tasks.iter().any(|it| reaches(it, name, own, &named));
    let reached = named.iter().filter(|(name, own)| is_reached(name, own));
    Some(reached.filter_map(|(name, own)| database(name, own, file.get("shared"), variable)).collect())
}

/// Whether a task may change the database called `name`, which is one of `all`.
fn reaches(task: &str, name: &str, own: &Node, all: &[(&str, &Node)]) -> bool {
    let words: Vec<&str> = task.split(':').collect();
    let ["db", verb, rest @ ..] = words.as_slice() else { return true };
    let is_listed = |wanted: &str| all.iter().any(|(name, _)| *name == wanted);
    let primary = if is_listed("primary") { Some("primary") } else { all.first().map(|(name, _)| *name) };
    match *verb {
        // Seeds go through the models, whose database is the primary one whatever its settings say.
        "seed" | "setup" | "reset" | "prepare" if primary == Some(name) => true,
        "seed" | "setup" | "reset" | "prepare" | "migrate" | "rollback" | "forward" | "create" | "drop" | "purge"
        | "schema" | "structure" | "test" | "truncate_all" => match rest.last().filter(|last| is_listed(last)) {
            Some(chosen) => *chosen == name,
            None => !own.get("database_tasks").is("false"),
        },
        // One of the project's own.
        _ => true,
    }
}

/// None for a replica, which is only read, and for a file.
fn database(name: &str, own: &Node, shared: &Node, variable: Environment) -> Option<RailsDatabase> {
    let setting = |key: &str| own.get(key).or(shared.get(key)).text().filter(|it| !it.is_empty()).map(str::to_owned);
    // A `url` in the file goes before the variables, and those before the file's other settings.
    let in_variable = || {
        let of_primary = || variable("DATABASE_URL").filter(|_| name == "primary");
        variable(&format!("{}_DATABASE_URL", name.to_uppercase())).or_else(of_primary)
    };
    let url = own.text().map(str::to_owned).or_else(|| setting("url")).or_else(in_variable).unwrap_or_default();
    let adapter = setting("adapter").unwrap_or_default();
    let is_file = if url.is_empty() { &adapter } else { &url }.starts_with("sqlite");
    if is_file || own.get("replica").is("true") {
        return None;
    }
    let location = url.split_once("://").map_or(url.as_str(), |(_, rest)| rest.rsplit('@').next().unwrap_or(rest));
    let (url_host, url_name) = location.split_once('/').unwrap_or((location, ""));
    // PostgreSQL's library fills in what Rails leaves out.
    let or_variable =
        |key: &str, name: &str| setting(key).or_else(|| variable(name).filter(|_| adapter.starts_with("postg")));
    let host = url_host.is_empty().then(|| or_variable("host", "PGHOST")).flatten().unwrap_or_default();
    let name = url_name.is_empty().then(|| or_variable("database", "PGDATABASE")).flatten().unwrap_or_default();
    Some(RailsDatabase { url, host, name })
}
