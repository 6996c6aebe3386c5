//! Gathers the facts that each check needs, and asks for a decision.

use crate::{Gates, Policies, moves, own_commands, secret_writes};
use context::handoff;
use decide::{Check, Guard, Outcome};
use judge::{Finding, Judgement};
use model::{Call, Intent, Result, Verdict, World};
use restraints::rules::ModeCheck;
use restraints::{Agent, MARK};
use std::cell::OnceCell;
use store::{BySession, Handoff, Restraints};
use system::{Machine, Project, files};
use undo::Plan;

/// Everything around a call that a decision depends on.
pub struct Situation<'a> {
    pub policies: &'a Policies,
    pub machine: &'a Machine,
    /// None for a past call, whose session and workflow step aren't known any more.
    pub restraints: Option<Restraints>,
    /// The same for both runs of a hook that is registered twice. Empty outside a hook. Few calls need it.
    pub event: &'a dyn Fn() -> String,
    /// What undo would save before the call. Deciding fills it in, unless it is given.
    pub saving: OnceCell<Plan>,
}

impl<'a> Situation<'a> {
    /// For the CLI: in the session of the agent that runs it, if one does.
    pub fn of_command_line(policies: &'a Policies, machine: &'a Machine) -> Self {
        let session = machine.environment.session().ok().flatten();
        let restraints = session.and_then(|id| BySession::of(&machine.environment).ok()?.read(&id).ok());
        Self {
            policies,
            machine,
            restraints: Some(restraints.unwrap_or_default()),
            event: &String::new,
            saving: OnceCell::new(),
        }
    }

    pub fn of_the_past(policies: &'a Policies, machine: &'a Machine) -> Self {
        Self { policies, machine, restraints: None, event: &String::new, saving: OnceCell::new() }
    }

    /// As if the agent gave `command` to its shell tool, here.
    pub fn decide_command(&self, command: &str) -> Result<Outcome> {
        let intent = Intent::Shell { command: command.to_owned() };
        let call = Call::new(self.machine.client().shell_tool, intent, &self.machine.folder);
        self.decide(&Call { is_unattended: self.machine.environment.is_unattended, ..call })
    }

    pub fn decide(&self, call: &Call) -> Result<Outcome> {
        let (policies, machine) = (self.policies, self.machine);
        let (for_managed, describe) = (Machine::with_system_temp, own_commands::describe);
        let guard = Guard { policy: &policies.judge, world: machine, for_managed, describe };
        let Some(restraints) = &self.restraints else {
            return decide::decide(call, &guard, &[&|_, judgement| moves::check_past(judgement)]);
        };
        let checks: [Check; 11] = [
            &|_, judgement| self.check_receiver(restraints, judgement).into_iter().collect(),
            &|call, judgement| handoff::rules::check_subagent(call, judgement).into_iter().collect(),
            &|call, judgement| self.check_subagent(call, judgement).into_iter().collect(),
            &|call, judgement| restraints::rules::check_entering_mode(call, judgement).into_iter().collect(),
            &|call, judgement| self.check_mode(restraints, call, judgement).into_iter().collect(),
            &|call, _| restraints.audit().and_then(|audit| memory::rules::check(audit, call)).into_iter().collect(),
            &|call, judgement| Gates::check(call, judgement, &restraints.gated_by, &policies.workflow, machine),
            &|_, judgement| moves::check(judgement, &policies.workflow, machine),
            &|_, judgement| match &policies.handoff.needs_user {
                Some(origin) if !restraints.may_hand_off => {
                    let findings = handoff::rules::check_unasked(judgement, origin).into_iter();
                    findings.map(|finding| policies.attribute(finding, "handoff.self_invoke")).collect()
                }
                _ => Vec::new(),
            },
            &|call, judgement| secret_writes::check(call, judgement, &policies.judge, machine).into_iter().collect(),
            &|_, judgement| self.check_saving(judgement).into_iter().collect(),
        ];
        decide::decide(call, &guard, &checks)
    }

    fn check_saving(&self, judgement: &Judgement) -> Option<Finding> {
        if judgement.verdict() == Verdict::Deny {
            return None;
        }
        let plan = self.saving.get_or_init(|| Plan::of(judgement, self.machine, self.policies.undo));
        let finding = plan.objection(self.machine)?;
        let Finding { verdict, origin, is_managed, .. } = self.policies.judge.ruling(finding.rule);
        Some(Finding { verdict, origin, is_managed, ..finding })
    }

    fn check_subagent(&self, call: &Call, judgement: &Judgement) -> Option<Finding> {
        let find = |kind: &str| self.registered_agent(kind);
        let finding = restraints::rules::check_subagent(call, judgement, &self.policies.delegation, find)?;
        let key = match finding.why.contains("max_spawn_depth") {
            true => "delegation.max_spawn_depth".to_owned(),
            false => {
                let agent = call.subagent.as_ref().and_then(|caller| find(caller.kind.as_deref()?));
                format!("agents.{}", agent.map(|agent| agent.name).unwrap_or_default())
            }
        };
        Some(self.policies.attribute(finding, &key))
    }

    fn check_receiver(&self, restraints: &Restraints, judgement: &Judgement) -> Option<Finding> {
        let awaited = restraints.duty.as_ref()?;
        let handoff = Handoff::open(&awaited.file).ok().filter(|handoff| handoff.ack().is_none())?;
        handoff::rules::check_receiver(
            awaited,
            &files::real_path(&handoff.file),
            judgement,
            &(self.event)(),
            system::now(),
        )
    }

    fn check_mode(&self, restraints: &Restraints, call: &Call, judgement: &Judgement) -> Option<Finding> {
        let mode = restraints.mode()?;
        let started_in = self.machine.environment.session_project.as_deref();
        let started_in = started_in.map(|folder| Project::containing(&files::real_path(folder)).root);
        let roots = self.machine.places().project.clone().into_iter().chain(started_in).collect();
        ModeCheck { mode, roots, settings: &self.policies.workflow, world: self.machine }.check(call, judgement)
    }

    fn registered_agent(&self, kind: &str) -> Option<Agent> {
        let machine = self.machine;
        self.policies.agents.find(kind, |name| {
            let mut folders =
                machine.project_client_folders().into_iter().chain(machine.environment.client_config.clone());
            let definition = folders.find_map(|folder| files::read(&folder.join(format!("agents/{name}.md"))).ok()?);
            definition.is_some_and(|text| text.contains(MARK))
        })
    }
}
