use model::paths::matches_glob;
use model::{Problem, Timestamp};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;
use workflow::WorkflowSettings;

/// What Interlock's own skills have the agent write, beside plans and notes: a glossary, the project's memory file and
/// a folder's README.
const SKILLS_PAGES: [&str; 4] = [WorkflowSettings::GLOSSARY, "CLAUDE.md", "AGENTS.md", "*/**/README.md"];

/// A session that writes no code for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mode {
    pub kind: ModeKind,
    pub since: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ModeKind {
    Explore,
    Plan,
}

impl ModeKind {
    pub fn of_skill(name: &str) -> Option<Self> {
        [Self::Explore, Self::Plan].into_iter().find(|kind| kind.skill() == name)
    }

    pub const fn skill(self) -> &'static str {
        match self {
            Self::Explore => "explore",
            Self::Plan => "plan-mode",
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Explore => "explore",
            Self::Plan => "plan",
        }
    }
}

impl Mode {
    const LIFE: Duration = Duration::from_secs(12 * 60 * 60);

    pub fn is_on(&self, now: Timestamp) -> bool {
        self.since.distance(now) < Self::LIFE
    }

    /// Whether a skill's arguments leave the mode.
    pub fn is_exit(arguments: &str) -> bool {
        ["off", "exit"].iter().any(|word| word.eq_ignore_ascii_case(arguments.trim().trim_end_matches(['.', '!'])))
    }

    /// Whether a prompt is `/explore off` or one of its kin.
    pub fn is_left_by(prompt: &str) -> bool {
        let command = prompt.trim_start().strip_prefix('/').and_then(|command| command.split_once(char::is_whitespace));
        command.is_some_and(|(name, arguments)| {
            ModeKind::of_skill(name.trim_start_matches("interlock:")).is_some() && Self::is_exit(arguments)
        })
    }

    /// For a path from the project's root.
    pub(crate) fn is_page_of_a_skill(path: &Path) -> bool {
        SKILLS_PAGES.iter().any(|glob| matches_glob(glob, path))
    }

    pub fn briefing(&self, writable: &[&str]) -> String {
        format!(
            "This session is in Interlock's {} mode, which writes no code: {}.",
            self.kind.name(),
            self.guidance(writable)
        )
    }

    pub fn refusal(&self, deed: &str, writable: &[&str]) -> Problem {
        Problem::new(format!("cannot {deed} in {} mode", self.kind.name())).help(self.guidance(writable))
    }

    fn guidance(&self, writable: &[&str]) -> String {
        let pages = SKILLS_PAGES.into_iter().filter(|glob| !writable.contains(glob));
        let paths: Vec<&str> = writable.iter().copied().chain([".interlock/maps/**"]).chain(pages).collect();
        format!("notes may go in {}; to build, ask the user to type `/{} off`", paths.join(", "), self.kind.skill())
    }
}
