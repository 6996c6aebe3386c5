//! The rule table tests its own rows. These are the scans that aren't rows.

#![cfg(test)]

use interlock_validate::Severity::{self, Critical, High, Low};
use interlock_validate::security::scan;
use interlock_validate::source::Source;

fn found(path: &str, text: &str) -> Vec<(Severity, usize)> {
    scan([&Source::new(path, text)]).findings.iter().map(|finding| (finding.severity, finding.line)).collect()
}

#[test]
fn a_query_is_found_only_when_it_is_built_from_values() {
    for (path, text, is_built) in [
        ("a.py", r#"run(f"SELECT * FROM users WHERE id = {id}")"#, true),
        ("a.py", r#"run("select name from users where id = '%s'" % id)"#, true),
        ("a.py", "run(\"SELECT a FROM b \"\n    f\"WHERE c = {c}\")", true),
        ("a.py", "run(f\"\"\"\n  UPDATE users\n  SET name = '{name}'\n\"\"\")", true),
        ("a.py", r#"run("DELETE FROM logs WHERE id = {}".format(id))"#, true),
        ("a.js", "run('SELECT * FROM users WHERE id = ' + id)", true),
        ("a.ts", "run(`INSERT INTO logs (text) VALUES ('${text}')`)", true),
        ("a.go", r#"db.Query(fmt.Sprintf("SELECT * FROM users WHERE id = %s", id))"#, true),
        ("a.rs", r##"fn a<'a>() { format!(r#"SELECT * FROM "users" WHERE id = {id}"#) }"##, true),
        ("a.py", r#"run("SELECT * FROM users WHERE id = %s", (id,))"#, false),
        ("a.js", "run('SELECT * FROM users ' +\n  'WHERE id = $1', [id])", false),
        ("a.ts", "sql`SELECT * FROM users WHERE id = ${id}`", false),
        ("a.js", "say('Select a file from the list: ' + names)", false),
        ("a.py", r#"say(f"Delete from the cart: {item}")"#, false),
        ("a.py", "def a():\n    \"\"\"Never eval(text), nor 'SELECT * FROM a' + b.\"\"\"", false),
    ] {
        assert_eq!(found(path, text), Vec::from_iter(is_built.then_some((High, 1))), "{text}");
    }
}

#[test]
fn a_secret_is_told_from_a_name_a_label_and_a_placeholder() {
    // `^` keeps scanners from taking this file for a leak.
    for (path, text, expected) in [
        ("a.py", "key = 'AKIA^Q3EGRZ7XW2N5LK4P'", Some(Critical)),
        ("tests/a.js", "// ghp_^k3J9xQ2mN8vB5cL1zR7tY4wE6uI0oP3aS9dF", Some(Critical)),
        ("notes.txt", "-----BEGIN RSA PRIVATE^ KEY-----", Some(Critical)),
        ("a.py", "DB_PASSWORD = 'hunter2^hunter2'", Some(High)),
        ("a.ts", "const jwtSecret: string = \"correct-horse^-battery\";", Some(High)),
        ("a.go", "apiKey := \"9f8e7d6c^5b4a39281706\"", Some(High)),
        (".env.production", "DB_PASSWORD=s3cr3t^Value", Some(High)),
        ("a.YML", "url: postgres://app:Zx81^kq@db.internal/app", Some(High)),
        ("tests/a.py", "password = 'hunter2^hunter2'", Some(Low)),
        ("a.rs", "if text.starts_with(\"-----BEGIN PRIVATE KEY-----\") {}", None),
        ("a.py", "password = read_password2", None),
        ("a.py", "password = os.environ['DB_PASSWORD']", None),
        ("a.js", "{ password: 'Passwort', token: 'IDENTIFIER', secret: 'client_secret' }", None),
        ("a.js", "const API_KEY = 'your-api-key-123456'", None),
        ("a.yml", "token: ${{ secrets.NPM_TOKEN }}", None),
        ("a.yml", "url: postgres://app:${PASSWORD}@db/app", None),
        ("a.md", "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", None),
        ("a.json", "\"integrity\": \"sha512-k3J9xQ2mN8vB5cL1zR7tY4wE6uI0oP3aS9dF==\"", None),
    ] {
        assert_eq!(found(path, &text.replace('^', "")), Vec::from_iter(expected.map(|it| (it, 1))), "{text}");
    }
}

#[test]
fn the_place_of_a_pattern_decides_its_weight() {
    let rust =
        "fn a() { b.danger_accept_invalid_certs(true) }\n#[cfg(test)]\nmod tests {\n    fn c() { md5::compute(d) }\n}";
    assert_eq!(found("src/a.rs", rust), [(High, 1), (Low, 4)]);
    assert_eq!(
        found("a.py", "\u{feff}# é\r\n\r\neval(a)  # nanoseconds\r\neval(b)  # interlock:allow\r\n"),
        [(High, 3)]
    );
    assert_eq!([found("vendor/a.py", "eval(a)"), found("a.md", "eval(a)")], [[], []]);
}
