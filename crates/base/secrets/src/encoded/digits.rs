//! Base64 and hex.

use memchr::memmem;
use std::ops::Range;

const NO_DIGIT: u8 = u8::MAX;
/// A shorter value could turn up by chance among other digits.
const SHORTEST_VALUE: usize = 8;
/// A long value is found in wrapped lines too, if they are at least this wide.
const NARROWEST_LINE: usize = 32;

struct Radix {
    /// The value of each byte as a digit.
    values: [u8; 256],
    bits: usize,
    /// How far into a digit a byte may start, in bits.
    alignments: &'static [usize],
}

/// With the URL-safe alphabet too.
static BASE64: Radix = Radix {
    values: values_of(&[
        b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
        b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
    ]),
    bits: 6,
    alignments: &[0, 2, 4],
};
static HEX: Radix = Radix { values: values_of(&[b"0123456789abcdef", b"0123456789ABCDEF"]), bits: 4, alignments: &[0] };

#[expect(clippy::indexing_slicing, reason = "it runs while compiling")]
const fn values_of(mut alphabets: &[&[u8]]) -> [u8; 256] {
    let mut values = [NO_DIGIT; 256];
    while let [alphabet, others @ ..] = alphabets {
        let mut value = 0;
        while value < alphabet.len() {
            values[alphabet[value] as usize] = value as u8;
            value += 1;
        }
        alphabets = others;
    }
    values
}

impl Radix {
    fn value(&self, byte: u8) -> u8 {
        self.values.get(usize::from(byte)).copied().unwrap_or(NO_DIGIT)
    }

    /// The digits that the value fills by itself, when the first digit has `earlier_bits` of other bytes.
    fn encode(&self, value: &str, earlier_bits: usize) -> Vec<u8> {
        let mut digits = Vec::with_capacity(2 * value.len());
        let (mut pending, mut pending_bits) = (0_u32, earlier_bits);
        for byte in value.bytes() {
            (pending, pending_bits) = (pending << 8 | u32::from(byte), pending_bits + 8);
            while pending_bits >= self.bits {
                pending_bits -= self.bits;
                digits.push((pending >> pending_bits) as u8 & ((1 << self.bits) - 1));
            }
        }
        digits.drain(..usize::from(earlier_bits > 0));
        digits
    }
}

/// Whether the letter here belongs to an escaped line break.
fn follows_backslash(text: &[u8], at: usize) -> bool {
    text.get(at) == Some(&b'n') && text.get(..at).is_some_and(|before| before.ends_with(b"\\"))
}

/// Where the next line's text starts, if a line ends here. In JSON the break is escaped, and in YAML the line is indented.
fn next_line(text: &[u8], end: usize) -> Option<usize> {
    let (mut rest, mut has_break) = (text.get(end..)?, false);
    loop {
        rest = match rest {
            [b'\n', later @ ..] | [b'\\', b'n', later @ ..] => {
                has_break = true;
                later
            }
            [b'\\', b'r', later @ ..] | [b'\r' | b' ' | b'\\', later @ ..] => later,
            _ => return has_break.then_some(text.len() - rest.len()),
        };
    }
}

/// The long runs of one radix's digits in a text, joined, so that a value is found across the end of a line.
pub(crate) struct Digits {
    radix: &'static Radix,
    values: Vec<u8>,
    /// Each run's place in the text, with the number of digits before it.
    runs: Vec<(usize, Range<usize>)>,
}

impl Digits {
    /// For each radix in which the text could hold one of the values.
    pub fn all_in<'v>(text: &str, values: impl Iterator<Item = &'v str>) -> Vec<Self> {
        let Some(shortest) = values.map(str::len).filter(|length| *length >= SHORTEST_VALUE).min() else {
            return Vec::new();
        };
        [&BASE64, &HEX].into_iter().filter_map(|radix| Self::of(text.as_bytes(), radix, shortest)).collect()
    }

    fn of(text: &[u8], radix: &'static Radix, shortest_value: usize) -> Option<Self> {
        let shortest = (shortest_value * 8).div_ceil(radix.bits).min(NARROWEST_LINE);
        let (mut digits, mut start) = (Self { radix, values: Vec::new(), runs: Vec::new() }, 0);
        // Looking from a window's end passes over most of an ordinary text unread.
        while let Some(window) = text.get(start..start + shortest) {
            start = match window.iter().rposition(|byte| radix.value(*byte) == NO_DIGIT) {
                Some(last_other) => start + last_other + 1,
                None => digits.add_lines(text, start + usize::from(follows_backslash(text, start))),
            };
        }
        (!digits.runs.is_empty()).then_some(digits)
    }

    /// Adds the run that starts here and the lines that continue it, and returns where they end.
    fn add_lines(&mut self, text: &[u8], mut start: usize) -> usize {
        loop {
            let (radix, rest) = (self.radix, text.get(start..).unwrap_or_default());
            let length = rest.iter().position(|byte| radix.value(*byte) == NO_DIGIT).unwrap_or(rest.len());
            self.runs.push((self.values.len(), start..start + length));
            self.values.extend(rest.get(..length).unwrap_or_default().iter().map(|byte| radix.value(*byte)));
            match next_line(text, start + length).filter(|_| length >= NARROWEST_LINE) {
                Some(next) => start = next,
                None => return start + length,
            }
        }
    }

    /// The digits in the text that hold any bit of the value, line by line. Its first `lead_length` bytes are no secret.
    pub fn find(&self, value: &str, lead_length: usize) -> Vec<Range<usize>> {
        let (mut found, bits) = (Vec::new(), self.radix.bits);
        if value.len() < SHORTEST_VALUE || value.len() * 8 > self.values.len() * bits {
            return found;
        }
        for earlier_bits in self.radix.alignments {
            for start in memmem::find_iter(&self.values, &self.radix.encode(value, *earlier_bits)) {
                let Some(first) = start.checked_sub(usize::from(*earlier_bits > 0)) else { continue };
                let (lead_end, end) = (earlier_bits + lead_length * 8, earlier_bits + value.len() * 8);
                found.extend(self.in_text(first + lead_end / bits..first + end.div_ceil(bits)));
            }
        }
        found
    }

    fn in_text(&self, digits: Range<usize>) -> Vec<Range<usize>> {
        let first = self.runs.partition_point(|(before, run)| before + run.len() <= digits.start);
        let runs = self.runs.iter().skip(first).take_while(|(before, _)| *before < digits.end);
        let part_of = |(before, run): &(usize, Range<usize>)| {
            run.start + digits.start.saturating_sub(*before)..run.end.min(run.start + digits.end - before)
        };
        runs.map(part_of).filter(|part| !part.is_empty()).collect()
    }
}
