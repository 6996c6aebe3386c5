//! JSON as people keep it: reading it past its comments, and changing it without disturbing the rest.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions};
use model::text::without_bom;
use serde_json::{Map, Value, json};
use std::ops::Range;

/// Whether the client reads a file that has `//` or `/* */` in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comments {
    Allowed,
    Refused,
}

/// A blank text is an empty object.
pub fn parse_object(text: &str, comments: Comments) -> serde_json::Result<Value> {
    let mut text = without_bom(text).to_owned();
    if comments == Comments::Allowed {
        // Blanks of the same size keep an error's line and column.
        for range in comment_ranges(&text) {
            let blanks: String =
                text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
            text.replace_range(range, &blanks);
        }
    }
    if text.trim().is_empty() { Ok(json!({})) } else { serde_json::from_str::<Map<_, _>>(&text).map(Value::Object) }
}

fn comment_ranges(text: &str) -> Vec<Range<usize>> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut ranges = Vec::new();
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            ranges.push(scanner.token_start()..scanner.token_end());
        }
    }
    ranges
}

pub(crate) fn comments(text: &str) -> Vec<&str> {
    let text = without_bom(text);
    comment_ranges(text).into_iter().filter_map(|range| text.get(range)).collect()
}

/// `text`, changed where it must be to mean `wanted`. A byte order mark goes, since most clients can't read past one.
pub(crate) fn patched(text: &str, wanted: &Value) -> Option<String> {
    let text = if without_bom(text).trim().is_empty() { "{}\n" } else { without_bom(text) };
    let tree = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    patch(&tree.object_value_or_set().into(), &parse_object(text, Comments::Allowed).ok()?, wanted);
    Some(tree.to_string()).filter(|text| parse_object(text, Comments::Allowed).is_ok_and(|value| value == *wanted))
}

/// Returns false if the node has to be replaced as a whole.
fn patch(node: &CstNode, old: &Value, new: &Value) -> bool {
    match (node.as_object(), node.as_array(), old, new) {
        _ if old == new => {}
        (Some(object), _, Value::Object(old), Value::Object(new)) => patch_object(&object, old, new),
        (_, Some(array), Value::Array(old), Value::Array(new)) => patch_array(&array, old, new),
        _ => return false,
    }
    true
}

fn patch_object(object: &CstObject, old: &Map<String, Value>, new: &Map<String, Value>) {
    for (key, value) in new {
        // Of a key that comes twice, the last counts.
        let property = object.properties().into_iter().rfind(|it| it.decoded_name().as_ref() == Some(key));
        match property.zip(old.get(key)) {
            None => object.append(key, input(value)).value().iter().for_each(spread),
            Some((property, old)) if !property.value().is_some_and(|node| patch(&node, old, value)) => {
                property.set_value(input(value));
            }
            Some(_) => {}
        }
    }
    for property in object.properties() {
        if property.decoded_name().is_some_and(|key| !new.contains_key(&key)) {
            property.remove();
        }
    }
}

/// An item that is in both lists is left untouched.
fn patch_array(array: &CstArray, old: &[Value], new: &[Value]) {
    let nodes = array.elements();
    let (mut at_old, mut at_new) = (0, 0);
    loop {
        let (old, new) = (old.get(at_old..).unwrap_or_default(), new.get(at_new..).unwrap_or_default());
        match (nodes.get(at_old).zip(old.first()), new.first()) {
            (None, None) => return,
            (Some((node, was)), Some(is)) if is_same_item(was, is, old, new) && patch(node, was, is) => {
                (at_old, at_new) = (at_old + 1, at_new + 1);
            }
            (Some((node, was)), _) if !new.contains(was) => {
                node.clone().remove();
                at_old += 1;
            }
            (_, is) => {
                is.iter().for_each(|is| spread(&array.insert(at_new, input(is))));
                at_new += 1;
            }
        }
    }
}

fn is_same_item(was: &Value, is: &Value, old: &[Value], new: &[Value]) -> bool {
    was == is || (!new.contains(was) && !old.contains(is))
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(truth) => CstInputValue::Bool(*truth),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

/// Gives each item of a new list a line of its own.
fn spread(node: &CstNode) {
    if let Some(array) = node.as_array().filter(|array| array.elements().len() > 1) {
        array.ensure_multiline();
    }
    node.children().iter().for_each(spread);
}
