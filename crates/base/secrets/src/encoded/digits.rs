//! Base64 and hex.

use memchr::memmem;
use std::ops::Range;

const NO_DIGIT: u8 = u8::MAX;
/// A shorter value could turn up by chance in decoded noise.
const SHORTEST_VALUE: usize = 8;
/// A long value is found in wrapped lines too, if they are at least this wide.
const NARROWEST_LINE: usize = 32;

struct Radix {
    /// The value of each byte as a digit.
    values: [u8; 256],
    bits: usize,
    /// After so many digits, a byte starts with a digit again.
    group: usize,
}

/// With the URL-safe alphabet too.
static BASE64: Radix = Radix {
    values: values_of(&[
        b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
        b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
    ]),
    bits: 6,
    group: 4,
};
static HEX: Radix = Radix { values: values_of(&[b"0123456789abcdef", b"0123456789ABCDEF"]), bits: 4, group: 2 };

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

    /// Where the digits end that start here.
    fn end_of_run(&self, text: &[u8], start: usize) -> usize {
        start + text.get(start..).unwrap_or_default().iter().take_while(|it| self.value(**it) != NO_DIGIT).count()
    }

    /// The runs of at least `shortest` digits, and the lines that continue them.
    fn runs(&self, text: &[u8], shortest: usize) -> Vec<Range<usize>> {
        let (mut runs, mut start) = (Vec::new(), 0);
        // Looking from a window's end passes over most of an ordinary text unread.
        while let Some(window) = text.get(start..start + shortest) {
            if let Some(last_other) = window.iter().rposition(|it| self.value(*it) == NO_DIGIT) {
                start += last_other + 1;
                continue;
            }
            let mut run = start + usize::from(follows_backslash(text, start))..self.end_of_run(text, start + shortest);
            while let Some(next) = next_line(text, run.end).filter(|_| run.len() >= NARROWEST_LINE) {
                runs.push(std::mem::replace(&mut run, next..self.end_of_run(text, next)));
            }
            start = run.end;
            runs.push(run);
        }
        runs
    }

    fn decode(&self, digits: &[u8], bytes: &mut Vec<u8>) {
        let (mut pending, mut pending_bits) = (0_u32, 0);
        for digit in digits {
            (pending, pending_bits) = (pending << self.bits | u32::from(*digit), pending_bits + self.bits);
            if pending_bits >= 8 {
                pending_bits -= 8;
                bytes.push((pending >> pending_bits) as u8);
            }
        }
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

/// The long runs of one radix's digits in a text, joined and decoded. Nothing says where an encoding starts, so they
/// are decoded from each place in a group.
pub(crate) struct Digits {
    radix: &'static Radix,
    /// Each run's place in the text, with the number of digits before it.
    runs: Vec<(usize, Range<usize>)>,
    /// The decodings, one after the other.
    bytes: Vec<u8>,
    /// Where each of them starts.
    starts: Vec<usize>,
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
        let (mut runs, mut digits) = (Vec::new(), Vec::new());
        for run in radix.runs(text, (shortest_value * 8).div_ceil(radix.bits).min(NARROWEST_LINE)) {
            runs.push((digits.len(), run.clone()));
            digits.extend(text.get(run)?.iter().map(|byte| radix.value(*byte)));
        }
        let (mut bytes, mut starts) = (Vec::with_capacity(digits.len() * radix.group), Vec::new());
        for skipped in 0..radix.group {
            starts.push(bytes.len());
            radix.decode(digits.get(skipped..)?, &mut bytes);
        }
        Some(Self { radix, runs, bytes, starts })
    }

    /// The digits in the text that hold any bit of the value, line by line. Its first `lead_length` bytes are no secret.
    pub fn find(&self, value: &str, lead_length: usize) -> Vec<Range<usize>> {
        if value.len() < SHORTEST_VALUE {
            return Vec::new();
        }
        let places = memmem::find_iter(&self.bytes, value);
        places.flat_map(|start| self.in_text(self.digits_of(start + lead_length..start + value.len()))).collect()
    }

    fn digits_of(&self, bytes: Range<usize>) -> Range<usize> {
        let skipped = self.starts.iter().rposition(|start| *start <= bytes.start).unwrap_or_default();
        let bits_before = |byte: usize| (byte - self.starts.get(skipped).unwrap_or(&0)) * 8;
        skipped + bits_before(bytes.start) / self.radix.bits..skipped + bits_before(bytes.end).div_ceil(self.radix.bits)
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
