use model::text::{one_line, without_bom};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// What is wrong with an entry, as a sentence for the user.
pub type Mistake = String;

/// A key with its value. An element of a list has the list's key.
#[derive(Clone, Debug)]
pub struct PolicyEntry {
    /// In lower case.
    pub key: String,
    pub line: usize,
    pub value: PolicyValue,
}

#[derive(Clone, Debug)]
pub enum PolicyValue {
    Text(String),
    Integer(i64),
    Boolean(bool),
    List(Vec<PolicyEntry>),
    Table(Vec<PolicyEntry>),
    /// A line that isn't TOML, in a file that is read line by line. Its key is empty.
    Unreadable(Mistake),
    Other,
}

/// The file's top-level entries, or the line and cause of its syntax error.
pub(crate) fn parse(text: &str) -> Result<Vec<PolicyEntry>, (usize, Mistake)> {
    let text = without_bom(text);
    let lines = Lines(text.match_indices('\n').map(|(offset, _)| offset).collect());
    match DeTable::parse(text) {
        Ok(table) => Ok(lines.entries(table.get_ref())),
        Err(error) => Err((lines.at(error.span().map_or(0, |span| span.start)), error.message().to_owned())),
    }
}

/// The offsets of a text's newlines.
struct Lines(Vec<usize>);

impl Lines {
    fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|newline| *newline < offset) + 1
    }

    fn entries(&self, table: &DeTable<'_>) -> Vec<PolicyEntry> {
        let mut entries: Vec<PolicyEntry> = table.iter().map(|(key, value)| self.entry(key.get_ref(), value)).collect();
        entries.sort_by_key(|entry| entry.line);
        entries
    }

    fn entry(&self, key: &str, value: &Spanned<DeValue<'_>>) -> PolicyEntry {
        let line = self.at(value.span().start);
        let value = match value.get_ref() {
            DeValue::String(text) => PolicyValue::Text(text.to_string()),
            DeValue::Integer(digits) => {
                i64::from_str_radix(digits.as_str(), digits.radix()).map_or(PolicyValue::Other, PolicyValue::Integer)
            }
            DeValue::Boolean(is_on) => PolicyValue::Boolean(*is_on),
            DeValue::Array(items) => PolicyValue::List(items.iter().map(|item| self.entry(key, item)).collect()),
            DeValue::Table(table) => PolicyValue::Table(self.entries(table)),
            _ => PolicyValue::Other,
        };
        PolicyEntry { key: key.to_lowercase(), line, value }
    }
}

impl PolicyEntry {
    pub fn text(&self) -> Result<&str, Mistake> {
        match &self.value {
            PolicyValue::Text(text) if text.trim().is_empty() => Err(self.must_be("more than blanks")),
            PolicyValue::Text(text) => Ok(text.trim()),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    pub fn integer(&self) -> Result<i64, Mistake> {
        match self.value {
            PolicyValue::Integer(number) => Ok(number),
            _ => Err(self.must_be("a whole number")),
        }
    }

    pub fn boolean(&self) -> Result<bool, Mistake> {
        match self.value {
            PolicyValue::Boolean(is_on) => Ok(is_on),
            _ => Err(self.must_be("true or false, without quotes")),
        }
    }

    pub fn list(&self) -> Result<&[Self], Mistake> {
        match &self.value {
            PolicyValue::List(items) => Ok(items),
            _ => Err(self.must_be("a list")),
        }
    }

    pub fn texts(&self) -> Result<Vec<String>, Mistake> {
        self.list()?.iter().map(|item| item.text().map(Into::into)).collect()
    }

    pub fn table(&self) -> Result<&[Self], Mistake> {
        match &self.value {
            PolicyValue::Table(entries) => Ok(entries),
            _ => Err(self.must_be("a table")),
        }
    }

    /// The choice that the value names, in any letter case.
    pub fn choice<T: Copy>(&self, choices: &[(&'static str, T)]) -> Result<T, Mistake> {
        let given = self.text()?.to_lowercase();
        choices.iter().find(|(name, _)| *name == given).map(|(_, choice)| *choice).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            let (given, closest) = (one_line(&given, 60), nearest(&given, names.iter().copied()));
            format!("`{given}` is not one of {}; did you mean `{closest}`?", names.join(", "))
        })
    }

    pub fn unknown_key(&self, known: &[&str]) -> Mistake {
        if let PolicyValue::Unreadable(mistake) = &self.value {
            return mistake.clone();
        }
        let closest = nearest(&self.key, known.iter().copied());
        self.misplaced()
            .unwrap_or_else(|| format!("unknown key `{}`; did you mean `{closest}`?", one_line(&self.key, 60)))
    }

    /// For a key inside a section. TOML gives a key to the section above it, however many blank lines lie between.
    pub fn misplaced(&self) -> Option<Mistake> {
        (self.key == "preset")
            .then(|| "`preset` has no effect inside a section; move it up, above the first `[…]` line".into())
    }

    pub fn must_be(&self, what: &str) -> Mistake {
        format!("`{}` must be {what}", one_line(&self.key, 60))
    }
}

/// The known name that is most like `given`.
pub fn nearest<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> &'a str {
    let likeness = |name: &str| strsim::jaro_winkler(given, name) + strsim::normalized_damerau_levenshtein(given, name);
    known.max_by(|one, other| likeness(one).total_cmp(&likeness(other))).unwrap_or_default()
}
