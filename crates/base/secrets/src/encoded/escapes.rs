//! Percent-encoding, and the backslashes of JSON.

use memchr::memmem;
use std::ops::Range;

/// Encoders leave the other characters as they are.
pub(crate) fn could_be_escaped(character: char) -> bool {
    !character.is_ascii_alphanumeric() && !"-_.".contains(character)
}

pub(crate) fn percent_decoded(text: &str) -> String {
    String::from_utf8_lossy(&Unescaped::of(text, &['%'], percent).bytes).into_owned()
}

/// Adds what the escape at the start of the text stands for to the bytes, and returns the escape's length.
type Reader = fn(&str, &mut Vec<u8>) -> Option<usize>;

/// A text with the escapes of one kind read.
pub(crate) struct Unescaped {
    bytes: Vec<u8>,
    /// Where each escape ends, in the bytes and in the text.
    ends: Vec<(usize, usize)>,
}

impl Unescaped {
    /// For each kind of escape that the text has.
    pub fn all_in(text: &str) -> Vec<Self> {
        let kinds: [(&[char], Reader); 3] = [(&['%'], percent), (&['%', '+'], form_field), (&['\\'], json)];
        // A kind is told by its last sign.
        let present = kinds.into_iter().filter(|(signs, _)| signs.last().is_some_and(|sign| text.contains(*sign)));
        present.map(|(signs, read)| Self::of(text, signs, read)).collect()
    }

    fn of(text: &str, signs: &[char], read: Reader) -> Self {
        let (mut bytes, mut ends, mut rest) = (Vec::with_capacity(text.len()), Vec::new(), text);
        while let Some((plain, escape)) = rest.find(signs).map(|start| rest.split_at(start)) {
            bytes.extend(plain.as_bytes());
            let length = read(escape, &mut bytes).unwrap_or_else(|| {
                bytes.extend(escape.as_bytes().first());
                1
            });
            rest = escape.get(length..).unwrap_or_default();
            ends.push((bytes.len(), text.len() - rest.len()));
        }
        bytes.extend(rest.as_bytes());
        Self { bytes, ends }
    }

    /// Where the text has the value, leaving out its first `lead_length` bytes.
    pub fn find(&self, value: &str, lead_length: usize) -> Vec<Range<usize>> {
        let places = memmem::find_iter(&self.bytes, value);
        places.map(|start| self.in_text(start + lead_length)..self.in_text(start + value.len())).collect()
    }

    fn in_text(&self, byte: usize) -> usize {
        let earlier = self.ends.partition_point(|(end, _)| *end <= byte);
        let (in_bytes, in_text) = earlier.checked_sub(1).and_then(|last| self.ends.get(last)).unwrap_or(&(0, 0));
        in_text + byte - in_bytes
    }
}

fn hex(digits: &str) -> Option<u16> {
    u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

fn percent(escape: &str, bytes: &mut Vec<u8>) -> Option<usize> {
    bytes.push(hex(escape.get(1..3)?)? as u8);
    Some(3)
}

/// In a form, a plus sign is a space.
fn form_field(escape: &str, bytes: &mut Vec<u8>) -> Option<usize> {
    if !escape.starts_with('+') {
        return percent(escape, bytes);
    }
    bytes.push(b' ');
    Some(1)
}

fn json(escape: &str, bytes: &mut Vec<u8>) -> Option<usize> {
    let unit_at = |start: usize| hex(escape.get(start..start + 6)?.strip_prefix("\\u")?);
    let (character, length) = match escape.chars().nth(1)? {
        'u' => {
            let character = char::decode_utf16([0, 6].into_iter().map_while(unit_at)).next()?.ok()?;
            (character, 6 * character.len_utf16())
        }
        't' => ('\t', 2),
        itself @ ('"' | '\\' | '/' | '\'') => (itself, 2),
        _ => return None,
    };
    bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
    Some(length)
}
