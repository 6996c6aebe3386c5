//! An entry apart from how and where it is written.

use crate::entry::{PolicyEntry, PolicyValue};

#[derive(Clone, Debug)]
pub struct Setting {
    /// With its sections, such as `secrets.mask`.
    pub key: String,
    pub value: PolicyValue,
}

impl Setting {
    /// As one line, which is the same whatever the entry's layout, quotes, order of keys and `reason`.
    ///
    /// `description` is what its reader made of it. A word that is in lower case there may have any case here.
    pub fn spelled(&self, description: &str) -> String {
        let key = match self.key.split_once('.') {
            Some((section, name)) => format!("{section}.{}", spelled_key(name)),
            None => self.key.clone(),
        };
        format!("{key} = {}", spelled(&self.value, description))
    }
}

fn spelled_key(key: &str) -> String {
    let is_bare = key.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it));
    if is_bare { key.to_owned() } else { format!("{key:?}") }
}

fn spelled(value: &PolicyValue, description: &str) -> String {
    match value {
        PolicyValue::Text(text) => {
            let (exact, folded) = (format!("{text:?}"), format!("{:?}", text.to_lowercase()));
            if description.contains(&folded) && !description.contains(&exact) { folded } else { exact }
        }
        PolicyValue::Integer(number) => number.to_string(),
        PolicyValue::Boolean(is_on) => is_on.to_string(),
        PolicyValue::List(items) => {
            // A program's words count as they stand.
            let items: Vec<String> = items.iter().map(|item| spelled(&item.value, "")).collect();
            format!("[{}]", items.join(", "))
        }
        PolicyValue::Table(fields) => {
            let mut fields: Vec<&PolicyEntry> = fields.iter().filter(|field| field.key != "reason").collect();
            fields.sort_by_key(|field| &field.key);
            let line =
                |field: &PolicyEntry| format!("{} = {}", spelled_key(&field.key), spelled(&field.value, description));
            format!("{{ {} }}", fields.into_iter().map(line).collect::<Vec<_>>().join(", "))
        }
        PolicyValue::Unreadable(_) | PolicyValue::Other => "?".into(),
    }
}
