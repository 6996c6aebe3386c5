//! The seam between the hooks and a client. The hooks hear a [`Payload`] and say a [`Reply`], and each client's
//! [`Adapter`] translates both.

pub mod json;
mod payload;
mod questions;
mod reply;
mod tool_call;
mod tool_result;
pub mod transcript;

pub use payload::{Event, LARGEST_PAYLOAD, Payload, Prompt, SkillSource, TaskNews, TypedSkill, Usage};
pub use questions::{Asked, DialogAnswers, Questionnaire};
pub use reply::{Decision, Output, Reply};
pub use tool_call::{NamedInput, Role, ToolCall};
pub use tool_result::ToolResult;

use model::{Client, Intent, Result};
use system::Environment;

pub trait Adapter: Sync {
    fn client(&self) -> &'static Client;

    fn read<'a>(&'static self, input: &'a [u8]) -> Result<Payload<'a>>;

    /// A [`Decision::Ask`] comes only if the client has a prompt of its own.
    fn write(&self, reply: Reply, event: Event) -> Output;

    fn role(&self, tool: &str) -> Role;

    fn intent(&self, call: &ToolCall) -> Result<Intent>;

    /// What a call with [`Role::Question`] wants to ask.
    fn questionnaire(&self, call: &ToolCall) -> Result<Questionnaire> {
        call.parse()
    }

    /// How many questions one dialog takes.
    fn most_questions(&self) -> usize {
        4
    }

    /// What the user answered to such a call.
    fn answers(&self, _payload: &Payload) -> Option<DialogAnswers> {
        None
    }

    /// Whether [`Reply::result`] would take the place of this event's result.
    fn replaces_result(&self, payload: &Payload) -> bool {
        payload.event == Event::PostToolUse
    }

    /// A masked result, with whatever else the model would lose along with the original.
    fn replacement(&self, masked: ToolResult, _payload: &Payload) -> ToolResult {
        masked
    }

    /// Whether the model gets every hook's replacement, and not just the last.
    fn joins_results(&self) -> bool {
        false
    }

    /// What the model was shown in this turn, by each call's id. Only where some of it comes to no hook.
    fn results_of_turn(&self, _payload: &Payload) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Whether it shows [`Reply::to_user`] itself. If not, the agent passes it on, but can't once its turn has ended.
    fn shows_notices(&self) -> bool {
        true
    }

    /// Whether it says how long a call ran. If not, the hook before the call has to note its start.
    fn reports_duration(&self) -> bool {
        true
    }

    /// Whether the command that this event is about has only been started.
    fn runs_in_background(&self, _payload: &Payload) -> bool {
        false
    }

    /// How full the context is, for a client whose transcript isn't followed in more detail.
    fn usage(&self, payload: &Payload, _environment: &Environment) -> Option<Usage> {
        payload.usage
    }
}
