//! A hook as a process: its input, its output, and what it does when something goes wrong.

use crate::{Hook, caller, checkpoint, repeats};
use adapter::{Adapter, Decision, Event, LARGEST_PAYLOAD, Payload, Reply};
use claude_code::ClaudeCode;
use model::{Problem, Result};
use std::io::{self, Read, Write};
use std::panic;
use store::audit::{AuditLog, AuditRecord, AuditVerdict};
use system::{Environment, Machine, files};

/// Most payloads fit, and are read with one call.
const USUAL_PAYLOAD: usize = 8 << 10;

pub fn run(hook: Hook) -> ! {
    Environment::start_logging();
    let mut input = Vec::with_capacity(USUAL_PAYLOAD);
    let read = io::stdin().take(LARGEST_PAYLOAD + 1).read_to_end(&mut input);
    let named = caller::named();
    let adapter = named.as_ref().ok().copied().flatten().unwrap_or_else(|| caller::recognised(&input));

    // This event stands if the input can't be read.
    let ending = Ending { hook, adapter, event: hook.events.first().copied().unwrap_or(Event::PreToolUse) };
    ending.answer_panics();
    let read = read.map_err(|error| Problem::new(format!("the hook's input can't be read: {error}")));
    let is_named = read.and(named).unwrap_or_else(|problem| ending.fail(&problem)).is_some();
    let payload = adapter.read(&input).unwrap_or_else(|problem| ending.fail(&problem));

    let ending = Ending { event: payload.event, ..ending };
    ending.answer_panics();
    let reply = respond(hook, &payload, &input, is_named).unwrap_or_else(|problem| ending.fail(&problem));
    if is_named {
        checkpoint::start_after(hook, &payload, &input);
    }
    ending.answer(reply)
}

/// How the process gives its one answer.
#[derive(Clone, Copy)]
struct Ending {
    hook: Hook,
    adapter: &'static dyn Adapter,
    event: Event,
}

impl Ending {
    /// Release builds don't unwind, so the thread that panics answers for the process.
    fn answer_panics(self) {
        panic::set_hook(Box::new(move |panic| {
            tracing::error!(%panic);
            let message = panic.payload_as_str().unwrap_or("with no message");
            self.fail(&Problem::new(format!("the hook panicked: {message}")))
        }));
    }

    fn fail(self, problem: &Problem) -> ! {
        self.answer(failure(self.hook, self.adapter, problem))
    }

    fn answer(self, reply: Reply) -> ! {
        let adapter = if self.event == Event::InterlockDoctor { &ClaudeCode } else { self.adapter };
        let output = adapter.write(reply, self.event);
        // The lock is never given back, so no other thread answers too.
        let mut stdout = io::stdout().lock();
        // If the client has gone, there is nobody left to tell.
        let _ = stdout.write_all(output.stdout.as_bytes()).and_then(|()| stdout.flush());
        let _ = io::stderr().write_all(output.stderr.as_bytes());
        system::process::exit_at_once(output.exit_code)
    }
}

fn respond(hook: Hook, payload: &Payload, input: &[u8], is_named: bool) -> Result<Reply> {
    if payload.event == Event::InterlockDoctor {
        return Ok(Reply {
            to_user: vec![format!("{} {}", hook.binary, env!("CARGO_PKG_VERSION"))],
            ..Reply::default()
        });
    }
    let mut environment = Environment::read(payload.adapter.client());
    assert!(!environment.injects_panic, "INTERLOCK_TEST_PANIC is set");
    environment.is_unattended |= payload.is_unattended;
    if let Some(id) = &payload.session_id {
        environment.enter_session(id);
    }
    let is_answered_elsewhere = !is_named && others::has_own_registration(&environment);
    if is_answered_elsewhere || !hook.events.contains(&payload.event) {
        return Ok(Reply::default());
    }
    let mut machine = Machine::at(payload.cwd.as_deref(), environment)?;
    if let Some(folder) = &payload.call_folder {
        machine.folder = files::real_path(folder);
    }
    let mut reply = (hook.respond)(payload, &machine)?;
    if is_named && !ClaudeCode::sent(payload) {
        repeats::drop_from(&mut reply, input, payload, &machine);
    }
    Ok(reply)
}

/// Most clients fail open, so the one hook that guards must fail closed. The others never block on their own errors.
fn failure(hook: Hook, adapter: &dyn Adapter, problem: &Problem) -> Reply {
    if !hook.events.contains(&Event::PreToolUse) {
        return Reply { to_user: vec![complaint(problem)], ..Reply::default() };
    }
    if let Ok(machine) = Machine::at(None, Environment::read(adapter.client())) {
        // The cause may quote the input.
        let (rule, command) = (Some(policies::HOOK_FAILURE.id.into()), problem.message.split(": ").take(1).collect());
        AuditLog::note(AuditRecord { verdict: AuditVerdict::Deny, rule, command, ..AuditRecord::default() }, &machine);
    }
    Decision::Deny(format!("Interlock refused this call because it couldn't check it: {problem}")).into()
}

fn complaint(problem: &Problem) -> String {
    format!("Interlock: {problem}")
}

/// Runs one of a hook's independent jobs. If it fails, the user is told and the others go on.
pub(crate) fn job(reply: &mut Reply, work: impl FnOnce(&mut Reply) -> Result<()>) {
    if let Err(problem) = work(reply)
        && !reply.to_user.contains(&complaint(&problem))
    {
        reply.to_user.push(complaint(&problem));
    }
}
