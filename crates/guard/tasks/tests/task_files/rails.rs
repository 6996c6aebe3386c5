use interlock_tasks::{UNKNOWN, rails_databases};

/// The places of the tests' databases, with `?` for unknown text.
fn places(text: &str) -> String {
    let variable = |name: &str| match name {
        "HOST" | "PGHOST" => Some("set".to_owned()),
        "CACHE_DATABASE_URL" => Some("pg://cache/c".to_owned()),
        "DATABASE_URL" => text.contains("# with a URL").then(|| "pg://url/u".to_owned()),
        _ => None,
    };
    let Some(databases) = rails_databases(text, "test", &[], &variable) else { return "none".into() };
    let places = databases.into_iter().flat_map(|it| [it.url, it.host, it.name]).filter(|place| !place.is_empty());
    places.collect::<Vec<_>>().join(" ").replace(UNKNOWN, "?")
}

#[test]
fn a_url_in_the_file_goes_before_the_variable_and_that_before_the_other_settings() {
    for (text, expected) in [
        ("test: {host: a, database: b}\nproduction: {host: c}", "a b"),
        ("test: {host: a, database: b} # with a URL", "pg://url/u"),
        ("test: {url: 'pg://own/o', host: a} # with a URL", "pg://own/o"),
        ("test: {url: 'pg://own', database: b}", "pg://own b"),
        ("test: pg://own/o", "pg://own/o"),
        ("test:\n  url: <%= ENV['UNSET'] %>\n  host: a", "a"),
        ("base: &base {host: a}\ntest:\n  <<: *base\n  database: b", "a b"),
        ("shared: {host: a}\ntest: {database: b}", "a b"),
        ("test: {adapter: postgresql, database: b}", "set b"),
        ("test: {adapter: sqlite3, database: b}", ""),
        ("test: {primary: {host: a}, cache: {host: b}, queue: {host: c}} # with a URL", "pg://url/u pg://cache/c c"),
        ("test: {primary: {host: a}, copy: {host: b, replica: true}}", "a"),
        ("development: {host: a}", "none"),
        ("test: [", "none"),
    ] {
        assert_eq!(places(text), expected, "{text}");
    }
}

#[test]
fn a_task_reaches_only_the_databases_that_it_manages_or_names() {
    let text = "test: {primary: {host: a}, queue: {host: b}, legacy: {host: c, database_tasks: false}}";
    let unmanaged = "test: {host: a, database_tasks: false}";
    for (text, tasks, expected) in [
        (text, "db:migrate", "ab"),
        (text, "db:drop:all db:seed", "ab"),
        (text, "db:migrate:primary", "a"),
        (text, "db:schema:load:queue", "b"),
        (text, "db:rollback:queue db:create:primary", "ab"),
        (text, "db:reset:queue", "ab"),
        (text, "db:migrate test", "abc"),
        (text, "db:import:queue", "abc"),
        (text, "", "abc"),
        (unmanaged, "db:migrate", ""),
        (unmanaged, "db:seed", "a"),
        ("test: {primary: {adapter: sqlite3}, queue: {host: b}}", "db:migrate:primary", ""),
    ] {
        let tasks: Vec<&str> = tasks.split_whitespace().collect();
        let databases = rails_databases(text, "test", &tasks, &|_| None).unwrap();
        assert_eq!(databases.into_iter().map(|it| it.host).collect::<String>(), expected, "{tasks:?}");
    }
}

#[test]
fn embedded_ruby_is_read_as_far_as_it_takes_values_from_the_environment() {
    for (ruby, expected) in [
        (r#"<%= ENV["HOST"] %>"#, "set"),
        ("<%= ENV['UNSET'] || 'a' %>", "a"),
        ("<%= ENV['UNSET'].presence || ENV['HOST'] %>", "set"),
        ("<%= ENV.fetch('HOST', 'a') %>", "set"),
        ("<%= ENV.fetch('UNSET', 'a') -%>", "a"),
        (r#"<%= ENV.fetch("UNSET") { ENV.fetch("UNSET") { "a" } } %>"#, "a"),
        ("db-<%= Rails.env %><%# a note %>", "db-test"),
        ("<%= Rails.application.credentials.host %>", "?"),
        ("<%= ENV['HOST'] ? 'a' : 'b' %>", "?"),
        ("<% if ENV['UNSET'] %>a<% elsif ENV['HOST'].present? %>b<% else %>c<% end %>", "b"),
        ("<% if other? %>a<% if ENV['HOST'] %>b<% end %><% else %>c<% end %>", "c"),
    ] {
        assert_eq!(places(&format!("test:\n  host: {ruby}\n")), expected, "{ruby}");
    }
}
