//! Skills, as the client reports their use and reads their files.

use adapter::SkillSource;
use std::path::PathBuf;
use system::{Machine, files};

/// The text of every file that could be the skill in effect; an empty one if it can't be read.
pub fn skill_texts(name: &str, source: SkillSource, machine: &Machine) -> Vec<String> {
    let environment = &machine.environment;
    let folders: Vec<PathBuf> = match source {
        SkillSource::Project => machine.project_client_folders(),
        SkillSource::User => environment.client_config.iter().cloned().collect(),
        SkillSource::Plugin => environment.plugin.iter().cloned().collect(),
        SkillSource::Other => Vec::new(),
    };
    let names = [format!("skills/{name}/SKILL.md"), format!("commands/{name}.md")];
    let paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    paths.filter_map(|path| files::read(&path).transpose()).map(Result::unwrap_or_default).collect()
}

/// Whether a skill file's front matter keeps the model from invoking it. Only then does its expansion prove a person.
pub fn is_user_only(skill: &str) -> bool {
    let mut lines = skill.lines().map(str::trim_end);
    let front_matter = lines.next().filter(|line| *line == "---").map(|_| lines.take_while(|line| *line != "---"));
    let mut values =
        front_matter.into_iter().flatten().filter_map(|line| line.strip_prefix("disable-model-invocation:")).peekable();
    let is_true = |value: &str| {
        value.split(" #").next().is_some_and(|value| ["true", "\"true\"", "'true'", "True"].contains(&value.trim()))
    };
    values.peek().is_some() && values.all(is_true)
}
