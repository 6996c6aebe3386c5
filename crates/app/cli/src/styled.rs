//! Text with its colours kept beside it, so that everything in the text itself can be escaped.

use clap::builder::styling::{AnsiColor, Style};
use model::Verdict;
use model::text::visible;
use std::ops::{Add, AddAssign, Range};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const CAUTION: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const NOTABLE: Style = AnsiColor::Cyan.on_default();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

/// The styled stretches of a text, in order. A colour only repeats what the words say.
#[derive(Clone, Default)]
pub(crate) struct Highlights(Vec<(Range<usize>, Style)>);

/// Pieces are put together with `+`.
#[derive(Clone, Default)]
pub(crate) struct Styled {
    pub text: String,
    pub highlights: Highlights,
}

pub(crate) fn styled(style: Style, text: impl Into<String>) -> Styled {
    let text = text.into();
    Styled { highlights: Highlights(vec![(0..text.len(), style)]), text }
}

pub(crate) fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => GOOD,
        Verdict::Hold => CAUTION,
        Verdict::Deny => BAD,
    }
}

pub(crate) fn diff(text: &str) -> Styled {
    let style = |line: &str| match line.as_bytes() {
        [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => STRONG,
        [b'+', ..] => GOOD,
        [b'-', ..] => BAD,
        [b'@', ..] => NOTABLE,
        _ => PLAIN,
    };
    Styled::join(text.split('\n').map(|line| styled(style(line), line)), "\n")
}

impl Styled {
    pub fn join(pieces: impl IntoIterator<Item = impl Into<Self>>, separator: &str) -> Self {
        pieces.into_iter().map(Into::into).reduce(|joined, piece| joined + separator + piece).unwrap_or_default()
    }
}

impl<T: Into<String>> From<T> for Styled {
    fn from(text: T) -> Self {
        Self { text: text.into(), highlights: Highlights::default() }
    }
}

impl<T: Into<Self>> AddAssign<T> for Styled {
    fn add_assign(&mut self, piece: T) {
        let (piece, offset): (Self, _) = (piece.into(), self.text.len());
        let moved = |(range, style): (Range<usize>, Style)| (range.start + offset..range.end + offset, style);
        self.highlights.0.extend(piece.highlights.0.into_iter().map(moved));
        self.text += &piece.text;
    }
}

impl<T: Into<Self>> Add<T> for Styled {
    type Output = Self;

    fn add(mut self, piece: T) -> Self {
        self += piece;
        self
    }
}

impl Highlights {
    /// For a terminal. The only escape sequences in it are those of the styles. `text` may have lost or gained an end.
    pub fn paint(&self, text: &str) -> String {
        let (mut painted, mut done) = (String::new(), 0);
        for (range, style) in &self.0 {
            let end = range.end.min(text.len());
            let (Some(before), Some(own)) = (text.get(done..range.start), text.get(range.start..end)) else { break };
            painted += &format!("{}{style}{}{style:#}", visible(before), visible(own));
            done = end;
        }
        painted + &visible(text.get(done..).unwrap_or_default())
    }
}
