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
pub fn rails_databases(text: &str, mode: &str, variable: Environment) -> Option<Vec<RailsDatabase>> {
    let file = Node::from_yaml(&erb::render(model::text::without_bom(text), mode, variable))?;
    let section = Some(file.get(mode)).filter(|section| section.exists())?;
    let has_several = !section.entries().is_empty() && section.entries().iter().all(|(_, it)| !it.entries().is_empty());
    let named = match has_several {
        true => section.entries().iter().map(|(name, settings)| (name.as_str(), settings)).collect(),
        false => vec![("primary", section)],
    };
    let databases = named.into_iter().filter_map(|(name, own)| database(name, own, file.get("shared"), variable));
    Some(databases.collect())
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
