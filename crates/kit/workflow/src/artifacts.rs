//! The files that the steps produce, by their paths inside a phase's folder.

pub const RESEARCH: &str = "research.md";
pub const PLAN: &str = "plan.md";
pub const VERIFICATION: &str = "verify.json";
pub const LESSON: &str = "learn.md";
/// Only the CLI writes it.
pub const CONFIDENCE: &str = "confidence.jsonl";
/// `REVIEWER` is a name in kebab case.
pub const AUDIT: &str = "audits/REVIEWER.md";
/// `NN` is a two-digit number.
pub(crate) const WAVE: &str = "execute/waves/NN.md";

const LONGEST_PATH: usize = 200;

/// Whether `path` is the artifact, or one of those that it stands for.
pub fn matches(artifact: &str, path: &str) -> bool {
    let name_in = |folder: &str| path.strip_prefix(folder)?.strip_suffix(".md");
    let is_kebab_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    match artifact {
        WAVE => name_in("execute/waves/").is_some_and(|it| it.len() == 2 && it.bytes().all(|it| it.is_ascii_digit())),
        AUDIT => name_in("audits/").is_some_and(|reviewer| reviewer.split('-').all(is_kebab_word)),
        _ => artifact == path,
    }
}

/// Whether a team's flow may have it as an artifact.
pub(crate) fn is_usable(path: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
            && name.chars().all(|it| it.is_alphanumeric() || "-_. ".contains(it))
            && !name.eq_ignore_ascii_case(CONFIDENCE)
    };
    path.len() <= LONGEST_PATH && path != WAVE && path.split('/').all(is_name)
}
