//! Puts the policies together: reads their settings, lists their rules, and hands their checks to `decide`.

mod files;
mod gates;
mod inline_tests;
mod limits;
mod managed;
mod moves;
mod new_checkouts;
mod own_commands;
mod rules;
mod schema;
mod secret_writes;
mod situation;

pub use files::{Owner, Policies, PolicyFile};
pub use gates::Gates;
pub use limits::FileLimits;
pub use rules::{BAD_QUESTION, HOOK_FAILURE, rules};
pub use schema::policy_schema;
pub use situation::Situation;
