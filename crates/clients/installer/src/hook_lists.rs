//! Interlock's entries in a file's `hooks` object, which has a list for each event. An item of such a list is a hook,
//! or a group with a `matcher` and `hooks` of its own.

use crate::launcher::{MARK, MARK_ARGUMENT};
use serde_json::{Map, Value, json};
use std::collections::VecDeque;

/// Whether it matters where in its list another person's hook stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Positions {
    Free,
    /// A group that goes leaves an empty one behind, if others come after it.
    Kept,
}

/// One hook of an event.
pub struct Listed<'a> {
    /// The hook itself, if it is in no group.
    pub group: &'a Value,
    pub hook: &'a Value,
    /// Of the group in the list, and of the hook in the group.
    pub position: (usize, usize),
}

pub fn command(hook: &Value) -> Option<&str> {
    hook.get("command").or_else(|| hook.get("bash"))?.as_str()
}

/// The mark ends the arguments, or the script, which may stand in quotes or braces.
pub fn is_own(hook: &Value) -> bool {
    let last_argument = hook.get("args").and_then(|arguments| arguments.as_array()?.last());
    last_argument.is_some_and(|argument| argument == MARK_ARGUMENT)
        || command(hook).is_some_and(|command| command.trim_end_matches(['\'', '\n', '}']).ends_with(MARK))
}

fn hooks_in(item: &Value) -> &[Value] {
    item.get("hooks").and_then(Value::as_array).map_or(std::slice::from_ref(item), Vec::as_slice)
}

pub fn events(root: &Value) -> impl Iterator<Item = &String> {
    root.get("hooks").and_then(Value::as_object).into_iter().flat_map(Map::keys)
}

/// Everybody's hooks for an event.
pub fn listed<'a>(root: &'a Value, event: &str) -> Vec<Listed<'a>> {
    let list = root.get("hooks").and_then(|hooks| hooks.get(event)?.as_array());
    let mut listed = Vec::new();
    for (outer, group) in list.into_iter().flatten().enumerate() {
        let hooks = hooks_in(group).iter().enumerate();
        listed.extend(hooks.map(|(inner, hook)| Listed { group, hook, position: (outer, inner) }));
    }
    listed
}

pub fn has_own(root: &Value) -> bool {
    events(root).any(|event| listed(root, event).iter().any(|listed| is_own(listed.hook)))
}

/// The group's matcher, unless it matches every call.
pub fn narrow_matcher(group: &Value) -> Option<&str> {
    group.get("matcher").and_then(Value::as_str).filter(|matcher| !["", "*", ".*"].contains(matcher))
}

/// Makes Interlock's entries those of `wanted`, which has a list for each event. Those lists must exist in `root`.
pub fn replace(root: &mut Value, wanted: &Map<String, Value>, positions: Positions) {
    for (event, list) in root.get_mut("hooks").and_then(Value::as_object_mut).into_iter().flatten() {
        let items = wanted.get(event).and_then(Value::as_array).cloned().unwrap_or_default();
        if let Some(list) = list.as_array_mut() {
            replace_in(list, items.into(), positions);
        }
    }
}

/// An upgrade takes the place of what it replaces.
fn replace_in(list: &mut Vec<Value>, mut wanted: VecDeque<Value>, positions: Positions) {
    let is_only_own = |item: &Value| !hooks_in(item).is_empty() && hooks_in(item).iter().all(is_own);
    let last_of_others = list.iter().rposition(|item| !hooks_in(item).iter().all(is_own));
    for (index, mut item) in std::mem::take(list).into_iter().enumerate() {
        if is_only_own(&item) {
            let is_place_needed = positions == Positions::Kept && Some(index) < last_of_others;
            list.extend(wanted.pop_front().or_else(|| is_place_needed.then(|| json!({ "hooks": [] }))));
        } else {
            replace_in_shared_group(&mut item, &mut wanted);
            list.push(item);
        }
    }
    list.extend(wanted);
}

/// A hook of ours stays in somebody's group only if it sees the same calls there.
fn replace_in_shared_group(group: &mut Value, wanted: &mut VecDeque<Value>) {
    let matcher = narrow_matcher(group).map(str::to_owned);
    let Some(hooks) = group.get_mut("hooks").and_then(Value::as_array_mut) else { return };
    for hook in std::mem::take(hooks) {
        if !is_own(&hook) {
            hooks.push(hook);
        } else if let Some(item) = wanted.pop_front_if(|item| narrow_matcher(item) == matcher.as_deref()) {
            hooks.extend_from_slice(hooks_in(&item));
        }
    }
}
