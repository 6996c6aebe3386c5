use interlock_secrets::Known;
use interlock_secrets::files::Format;

const KEY: &str = "made-up?key>4c1d~9e7b";

fn of_file(text: &str) -> Known {
    let mut known = Known::default();
    known.add_file(".env", Format::Assignments, text);
    known
}

fn base64(text: &str) -> String {
    let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let bits: String = text.bytes().map(|byte| format!("{byte:08b}")).collect();
    let digit = |bits: &[u8]| (0..6).fold(0, |value, at| value * 2 + usize::from(bits.get(at) == Some(&b'1')));
    bits.as_bytes().chunks(6).filter_map(|bits| alphabet.get(digit(bits))).map(|it| char::from(*it)).collect()
}

fn hex(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02x}")).collect()
}

fn wrapped(digits: &str, width: usize, line_break: &str) -> String {
    digits.as_bytes().chunks(width).map(String::from_utf8_lossy).collect::<Vec<_>>().join(line_break)
}

/// The first look, at the result's JSON, must find what the masking does.
#[track_caller]
fn masked(known: &Known, shown: &str) -> String {
    let masked = known.mask(shown);
    assert!(masked == shown || known.could_be_in_json(&serde_json::Value::from(shown).to_string()), "{shown}");
    masked
}

#[test]
fn only_the_digits_that_hold_a_value_are_masked() {
    let known = of_file(&format!("API_KEY='{KEY}'"));
    for (shown, expected) in [
        (format!("  token: {}\n", base64(KEY)), "  token: [masked:API_KEY]\n"),
        (format!("Basic {}==", base64(&format!("app:{KEY}"))), "Basic YXBwO[masked:API_KEY]=="),
        (base64(&format!("a:{KEY}:more")), "YT[masked:API_KEY]6bW9yZQ"),
        (format!("/v1/{}/x", base64(KEY).replace('+', "-").replace('/', "_")), "/v1/[masked:API_KEY]/x"),
        (format!("0x{}0a", hex(KEY)), "0x[masked:API_KEY]0a"),
        (format!("a{}", hex(KEY).to_uppercase()), "a[masked:API_KEY]"),
    ] {
        assert_eq!(masked(&known, &shown), expected);
    }
}

#[test]
fn a_value_is_found_wherever_a_line_is_wrapped() {
    let known = of_file(&format!("API_KEY='{KEY}'"));
    for lead in 0..120 {
        let file = format!("{}{KEY}", "#".repeat(lead));
        for (encode, width) in [(base64 as fn(&str) -> String, 76), (base64, 64), (hex, 60)] {
            let public = encode(&"#".repeat(lead));
            for line_break in ["\n", "\r\n", "\n    ", "\\n"] {
                let masked = masked(&known, &format!("output:\n{}", wrapped(&encode(&file), width, line_break)));
                let left = masked.replace("[masked:API_KEY]", "").replace(line_break, "").replace("output:", "");
                let left = left.trim();
                assert!(public.starts_with(left) && left.len() + 1 >= public.len(), "{lead}, {width}: {masked}");
            }
        }
    }
}

#[test]
fn a_value_is_found_however_much_of_it_is_escaped() {
    let known = of_file("PASS='p@ss/w0rd <é🔑>\"+1'");
    for shown in [
        "p%40ss%2Fw0rd%20%3C%C3%A9%F0%9F%94%91%3E%22%2B1",
        "p%40ss/w0rd%20%3c%c3%a9%f0%9f%94%91%3e%22+1",
        "p%40ss%2Fw0rd+%3C%C3%A9%F0%9F%94%91%3E%22%2B1",
        r#"p@ss/w0rd <é🔑>\"+1"#,
        r#"p@ss\/w0rd \u003c\u00e9\ud83d\udd11\u003E\"\u002B1"#,
    ] {
        assert_eq!(masked(&known, &format!("100% \\é %41={shown}&b%")), "100% \\é %41=[masked:PASS]&b%", "{shown}");
    }
}

#[test]
fn a_plain_value_counts_only_after_its_name_when_encoded_too() {
    let known = of_file("PASS=sunshine");
    assert_eq!(masked(&known, &hex("PASS=sunshine")), hex("PASS=") + "[masked:PASS]");
    assert_eq!(masked(&known, "PASS%3Dsunshine"), "PASS%3D[masked:PASS]");
    assert_eq!(masked(&known, &base64("a day of sunshine")), base64("a day of sunshine"));
}

#[test]
fn other_encoded_text_and_a_spared_value_stay() {
    let mut known = of_file(&format!("API_KEY='{KEY}'"));
    let other = format!("{} {}", base64(&KEY.replace('9', "8")), hex(&KEY.replace('9', "8")));
    assert!(known.mask(&other) == other && !known.could_be_in_json(&other));
    known.spare([KEY.to_owned()]);
    assert_eq!(known.mask(&base64(KEY)), base64(KEY));
}
