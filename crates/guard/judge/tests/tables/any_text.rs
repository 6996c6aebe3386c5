//! No text makes a reader panic, or hides the command that follows it in the call.

use crate::{judge_in, objections};
use interlock_judge::Policy;
use model::fake::FakeWorld;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// What every reader gets beside the pieces of its own samples.
const ODD_PIECES: &[&str] =
    &["\n", "\r", "é", "𝄞", "\u{feff}", "\u{fdd0}", "\\", "\"", "'", "(", "{", "}", "$", "#", "<<"];

/// Runs `command` on `file`, which holds stretches of `sample` and odd characters in any order.
fn check_any_text(file: &str, command: &str, sample: &str) {
    let stretch = (any::<Index>(), 1..120_usize, select(ODD_PIECES), any::<bool>());
    let config = Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(stretch, 0..8), |stretches| {
        let mut text = String::new();
        for (start, length, odd_piece, is_odd) in stretches {
            let start = sample.floor_char_boundary(start.index(sample.len()));
            text.extend(sample[start..].chars().take(length));
            text += if is_odd { odd_piece } else { "" };
        }
        let world = FakeWorld::default().file(file, &text);
        let judgement = judge_in(&world, &Policy::default(), &format!("{command}; dropdb shop"));
        prop_assert!(objections(&judgement).contains(&"database.drop"), "{text:?}");
        Ok(())
    });
    outcome.unwrap();
}

/// The lines of the files in some scenes.
fn code_in(scenes: &str) -> String {
    scenes.split_inclusive('\n').filter_map(|line| line.strip_prefix("| ")).collect()
}

#[test]
fn any_text_is_read_as_graphql() {
    let sample =
        r#"{"query": "mutation A($b: [ID!] = \"c\\\") { d: deleteE(f: {g: 1}) @h { i } }\n"} mutation { """j""" # k"#;
    check_any_text("body", "curl https://api.example.com/graphql -d @body", sample);
}

#[test]
fn any_text_is_read_as_a_databases_address() {
    let sample =
        "jdbc:postgres://a:p@ss?w@[::1]:5432,b.prod/c?host=/d&e=f;Initial Catalog=g h:i@tcp(j:3306)/k file:l.db";
    let config = Config { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let pieces: Vec<&str> = sample.split_inclusive(|it: char| !it.is_alphanumeric()).chain(["é", "://", "𝄞"]).collect();
    let outcome = TestRunner::new(config).run(&prop::collection::vec(select(pieces), 0..12), |pieces| {
        let command = format!("DATABASE_URL='{}' npx prisma migrate reset", pieces.concat());
        judge_in(&FakeWorld::default(), &Policy::default(), &command);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn any_text_is_read_as_an_env_file() {
    let sample =
        "export A = \"b\\\"\nc\" # d\nDATABASE_URL=${A:-e}$A${DATABASE_URL}/${\nDB_HOST: 'f'\r\nDATABASE_URL=`g`\n";
    check_any_text(".env", "pytest; source .env", sample);
}

#[test]
fn any_text_is_read_as_rails_settings() {
    let sample =
        "test: &a\n  url: <%= ENV.fetch('A') { ENV[\"B\"] || 'c' } -%>\n<% if d %>\n  <<: *a\n<% else %><% end %>\n";
    check_any_text("config/database.yml", "rails test", sample);
}

#[test]
fn any_text_is_read_as_ruby_perl_and_php() {
    check_any_text("x.rb", "ruby x.rb wipe -f", &code_in(include_str!("../cases/ruby.txt")));
    check_any_text("x.pl", "perl x.pl wipe -f", &code_in(include_str!("../cases/perl.txt")));
    check_any_text("x.php", "php x.php drop -f", &code_in(include_str!("../cases/php.txt")));
}

#[test]
fn endless_nesting_in_ruby_perl_and_php_overflows_no_stack() {
    let nestings =
        [("(", ")"), ("a ", ""), ("\"#{", "}\""), ("if a\n", "\nend"), ("{", "}"), ("\\", ""), ("", " if a")];
    let more = [("", ".a"), ("", " or a"), ("if (a) ", ""), ("my $a = ", ""), ("a(<<A)\n#{", "}\nA\n"), ("new ", "")];
    for (opener, closer) in nestings.into_iter().chain(more) {
        let world = FakeWorld::default().file("x", &format!("{}1{}", opener.repeat(3000), closer.repeat(3000)));
        let judgement = judge_in(&world, &Policy::default(), "ruby x; perl x; php x; dropdb shop");
        assert_eq!(objections(&judgement), ["database.drop"], "{opener}{closer}");
    }
}
