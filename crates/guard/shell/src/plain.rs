//! A short cut for most calls: one line of programs and plain words, for which the parser would take longer than the judge.
//!
//! It gives the parser's tree or none.

use crate::reader::Limits;
use crate::words::Scanner;
use crate::{Command, Dialect, Link, Node, Opening, Redirect, Word};

/// The parser reads on differently after each of these.
const SPECIAL_NAMES: &str = "alias always break builtin case command continue coproc declare do done elif else emulate end esac \
    exec exit export fi float for foreach function if in integer let local nocorrect noglob readonly repeat return select \
    set setopt shopt then time typeset unalias unsetopt until while";
const NULL_DEVICE: &str = "/dev/null";

pub(crate) fn read(text: &str, dialect: Dialect) -> Option<Node> {
    let limits = Limits::of(text, dialect, false).ok()?;
    let mut line = Line(Scanner::new(text, 0, &limits));
    let mut chains = vec![line.chain()?];
    while line.0.eat(";") {
        chains.push(line.chain()?);
    }
    line.0.rest.is_empty().then(|| one_or(Node::Sequence, chains))
}

fn one_or(several: fn(Vec<Node>) -> Node, nodes: Vec<Node>) -> Node {
    <[Node; 1]>::try_from(nodes).map_or_else(several, |[only]| only)
}

struct Line<'a>(Scanner<'a>);

impl Line<'_> {
    fn chain(&mut self) -> Option<Node> {
        let (first, mut later) = (self.pipeline()?, Vec::new());
        loop {
            let link = if self.0.eat("&&") {
                Link::And
            } else if self.0.eat("||") {
                Link::Or
            } else {
                return Some(if later.is_empty() { first } else { Node::Chain(Box::new(first), later) });
            };
            later.push((link, self.pipeline()?));
        }
    }

    fn pipeline(&mut self) -> Option<Node> {
        let mut commands = vec![self.command()?];
        while !self.0.rest.starts_with("||") && self.0.eat("|") {
            commands.push(self.command()?);
        }
        Some(one_or(Node::Pipeline, commands))
    }

    fn command(&mut self) -> Option<Node> {
        self.skip_blanks();
        let start = self.0.offset();
        let name = self.0.take_while(|next| next.is_ascii_alphanumeric() || matches!(next, '.' | '/' | '_' | '-'));
        let is_special = SPECIAL_NAMES.as_bytes().split(|byte| *byte == b' ').any(|it| it == name.as_bytes());
        if name.is_empty() || name.starts_with('-') || is_special {
            return None;
        }
        let mut command = Command { words: vec![Word::bare(name)], span: start..self.0.offset(), ..Command::default() };
        while self.skip_blanks() && !matches!(self.0.rest.as_bytes(), [] | [b';' | b'&' | b'|', ..]) {
            if self.0.eat("2>/dev/null") {
                let file = Word::bare(NULL_DEVICE);
                command.redirects.push(Redirect::Write { file, stdout: false, opening: Opening::Truncate });
            } else if !self.0.eat("2>&1") {
                let length = word_length(self.0.rest.as_bytes())?;
                command.words.push(self.0.split_off(length, "").read_word().ok()?);
            }
            command.span.end = self.0.offset();
        }
        Some(Node::Command(command))
    }

    /// Whether there were any.
    fn skip_blanks(&mut self) -> bool {
        !self.0.take_while(|next| next == ' ').is_empty()
    }
}

/// Of the word with which the text starts, as far as it is plain. None if that is nothing.
fn word_length(text: &[u8]) -> Option<usize> {
    let mut rest = text;
    loop {
        rest = match rest {
            [b'\'', inside @ ..] => inside.splitn(2, |byte| *byte == b'\'').nth(1)?,
            [b'"', inside @ ..] => after_double_quotes(inside)?,
            [b'-' | b'_' | b'.' | b'/' | b':' | b',' | b'@' | b'%' | b'+' | b'=' | b'*' | b'~', later @ ..] => later,
            [letter, later @ ..] if letter.is_ascii_alphanumeric() => later,
            _ => return Some(text.len() - rest.len()).filter(|length| *length > 0),
        };
    }
}

/// None if they expand anything.
fn after_double_quotes(mut inside: &[u8]) -> Option<&[u8]> {
    loop {
        inside = match inside {
            [] | [b'$' | b'`', ..] | [b'\\', b'\n', ..] => return None,
            [b'"', after @ ..] => return Some(after),
            [b'\\', _, later @ ..] | [_, later @ ..] => later,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reader::read_whole;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    const PLAIN: [&str; 27] = [
        " ",
        "  ",
        " a",
        " git",
        " ./x.sh",
        " 2",
        " -f",
        "b",
        "=",
        "*",
        "~",
        "%1",
        "'a b'",
        "''",
        "'\n$('",
        "\"a;b\"",
        "\"\\\"\\$\"",
        "\"é>!\"",
        "\"(a|b)\"",
        " 2>&1",
        " 2>/dev/null",
        " && c",
        " || c",
        " | c",
        "; c",
        "&&c",
        "|c",
    ];
    const OTHER: [&str; 22] = [
        "&", "|", ";", "\n", "\t", "\\", "'", "\"", "$x", "\"$x\"", "`c`", "(", ")", "{", "}", "[", "!", "#", ">", "<",
        "^", "é",
    ];

    /// Whether the short cut was taken.
    fn agrees(text: &str, dialect: Dialect) -> bool {
        let Some(tree) = read(text, dialect) else { return false };
        assert_eq!(Ok(tree), read_whole(text, dialect).map(|(tree, _)| tree), "{text:?} in {dialect:?}");
        true
    }

    #[test]
    fn everyday_lines_take_the_short_cut_and_others_do_not() {
        for (text, is_plain) in [
            ("git status", true),
            ("cargo test --workspace 2>&1 | grep -v 'ok$' | tail -20", true),
            ("cd src && grep -rn \"fn \\(a\\|b\\)\" *.rs 2>/dev/null || true; ls ~", true),
            ("git commit -m \"Fix it\n\nFor good\"", true),
            ("", false),
            ("ls;", false),
            ("ls &", false),
            ("A=1 ls", false),
            ("ls > out", false),
            ("ls 2>&12", false),
            ("ls 2>/dev/null.txt", false),
            ("rm \"$file\"", false),
            ("ls\nrm a", false),
            ("ls # rm", false),
        ] {
            assert_eq!([agrees(text, Dialect::Bash), agrees(text, Dialect::Zsh)], [is_plain; 2], "{text:?}");
        }
    }

    #[test]
    fn a_keyword_or_a_builtin_that_the_parser_heeds_is_left_to_it() {
        for name in SPECIAL_NAMES.split(' ') {
            assert_eq!(read(&format!("ls; {name} a"), Dialect::Bash), None, "{name}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_short_cut_gives_the_parsers_tree(
            pieces in prop::collection::vec(prop_oneof![15 => select(&PLAIN[..]), 1 => select(&OTHER[..])], 0..10),
            dialect in select(&[Dialect::Bash, Dialect::Zsh][..]),
        ) {
            agrees(&format!("ls {}", pieces.concat()), dialect);
        }
    }
}
