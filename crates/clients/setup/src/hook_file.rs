//! Puts the hooks into an agent's JSON file, and takes them out. The backup tells what was there before.

use crate::hook_table::HookTable;
use crate::registration::Registration;
use installer::hook_lists::{self, Positions};
use installer::{Changes, JsonFile};
use model::Result;
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::path::Path;
use system::files;

/// A file with nothing but Interlock's hooks.
pub(crate) fn alone(table: &HookTable, folder: &Path, place: &Registration) -> Value {
    let hooks = table.entries(place, Some(folder));
    if table.is_versioned { json!({ "version": 1, "hooks": hooks }) } else { json!({ "hooks": hooks }) }
}

pub(crate) fn install(
    table: &HookTable,
    folder: Option<&Path>,
    place: &Registration,
    changes: &mut Changes,
) -> Result<()> {
    let mut file = JsonFile::read(&place.file, table.comments)?;
    let before = file.root.clone();
    if table.is_versioned
        && let Some(fields) = file.root.as_object_mut()
    {
        fields.entry("version").or_insert(json!(1));
    }
    let entries = table.entries(place, folder);
    for event in entries.keys() {
        file.list(["hooks", event], &mut BTreeSet::new())?;
    }
    hook_lists::replace(&mut file.root, &entries, table.positions);

    let is_first = !hook_lists::has_own(&before);
    if is_first {
        file.back_up(changes)?;
    }
    match file.save() {
        Ok(is_saved) => changes.written.extend(is_saved.then(|| place.file.clone())),
        Err(problem) => {
            // The settings are as they were, so the new backup is of no use.
            changes.written.iter().try_for_each(|backup| files::remove(backup))?;
            return Err(problem);
        }
    }
    changes.warnings.extend(displacement(table, &before, &file.root, place));
    Ok(())
}

pub(crate) fn uninstall(table: &HookTable, place: &Registration, changes: &mut Changes) -> Result<()> {
    let mut file = JsonFile::read(&place.file, table.comments)?;
    let (before, backup) = (file.root.clone(), file.read_backup());
    let was_there = |pointer: &str| backup.as_ref().is_some_and(|backup| backup.root.pointer(pointer).is_some());
    hook_lists::replace(&mut file.root, &Map::new(), table.positions);

    let has_own = |event: &&String| hook_lists::listed(&before, event).iter().any(|it| hook_lists::is_own(it.hook));
    let lists = hook_lists::events(&before).filter(has_own).map(|event| format!("/hooks/{event}"));
    file.remove_empty(&lists.chain(["/hooks".into()]).filter(|pointer| !was_there(pointer)).collect());
    // Hooks that the user has added since need the version too.
    let has_nothing_new = file.root.get("hooks") == backup.as_ref().and_then(|backup| backup.root.get("hooks"));
    if table.is_versioned
        && has_nothing_new
        && !was_there("/version")
        && let Some(fields) = file.root.as_object_mut()
    {
        fields.shift_remove("version");
    }
    changes.warnings.extend(displacement(table, &before, &file.root, place));
    file.save_uninstalled(backup.is_none(), changes)
}

/// A warning, if another person's hook had to move although its trust goes by its position.
fn displacement(table: &HookTable, before: &Value, after: &Value, place: &Registration) -> Option<String> {
    let others = |root: &Value, event: &str| -> Vec<(usize, usize)> {
        hook_lists::listed(root, event).iter().filter(|it| !hook_lists::is_own(it.hook)).map(|it| it.position).collect()
    };
    let event = hook_lists::events(before).find(|event| others(before, event) != others(after, event))?;
    let name = place.agent.client.name;
    (table.positions == Positions::Kept).then(|| {
        format!(
            "a {event} hook that shared a group with Interlock's has moved; {name} skips it until you trust it again"
        )
    })
}
