//! `interlock plan risk`, `tier` and `pause`

use crate::input::{self, Violations};
use crate::report::Report;
use clap::Args;
use model::{Problem, Result};
use planning::artifact::required_sections;
use planning::pause::{self, Facts, PauseMode, Phase};
use planning::risk::{self, RiskLevel};
use planning::tier::{self, Tier};
use policies::Policies;
use serde_json::json;
use std::path::PathBuf;
use std::str::FromStr;
use system::Machine;

#[derive(Args)]
pub(crate) struct RiskFlags {
    /// The task, in quotes; `-` reads stdin
    text: String,
    /// How many places in the repository do something like it
    #[arg(long, value_name = "N", default_value = "0", allow_hyphen_values = true)]
    patterns: u64,
}

#[derive(Args)]
pub(crate) struct TierFlags {
    /// TRIVIAL, LOW, MEDIUM, HIGH or VERY_HIGH
    #[arg(long)]
    complexity: Option<String>,
    /// LOW, MEDIUM, HIGH or CRITICAL
    #[arg(long)]
    risk: Option<String>,
    /// fast, standard, deep or auto
    #[arg(long)]
    preference: Option<String>,
}

#[derive(Args)]
pub(crate) struct PauseFlags {
    /// scope, research, design, generate or tasks
    #[arg(long)]
    phase: Phase,
    /// detailed, smart or autopilot
    #[arg(long)]
    mode: Option<String>,
    /// JSON with any of learning_gaps, non_software, conflicting_requirements, risk_level, patterns, complexity,
    /// novelty, tier, preference and interrupted; `-` reads stdin
    #[arg(long, value_name = "FACTS")]
    file: Option<PathBuf>,
}

pub(super) fn risk(flags: &RiskFlags, machine: &Machine) -> Result<Report> {
    let areas = risk::areas(&super::task(&flags.text)?, &Policies::load(machine).planning.vocabulary);
    let level = RiskLevel::of(&areas);
    let (research, validators) = (level.research(flags.patterns), level.validators());
    let touched: Vec<String> = areas.iter().map(|it| format!("{} ({})", it.area, it.words.join(", "))).collect();
    let touched = if touched.is_empty() { "none".into() } else { touched.join(", ") };
    Ok(Report::new(
        format!(
            "risk:       {level}\nareas:      {touched}\nresearch:   {research}\nvalidators: {}",
            validators.join(", ")
        ),
        json!({
            "risk_level": level, "areas": areas, "patterns": flags.patterns, "research": research,
            "validators": validators,
        }),
    ))
}

pub(super) fn tier(flags: &TierFlags, machine: &Machine) -> Result<Report> {
    let mut violations = Violations::default();
    let complexity = violations.check("--complexity", unless_blank(&flags.complexity)).flatten();
    let risk = violations.check("--risk", unless_blank(&flags.risk)).flatten();
    violations.finish()?;

    let chosen = tier::select(complexity, risk, flags.preference.as_deref());
    let sections = required_sections(chosen.tier);
    let flows = Policies::load(machine).workflow.flows;
    let mut others = flows.startable();
    let careful_enough = chosen.flows().iter().copied().find(|flow| others.contains(flow));
    let flow = careful_enough.unwrap_or(flows.default_name());
    others.retain(|other| *other != flow);
    let text = format!(
        "tier:        {}\nrecommended: {}\nsections:    {}\nflow:        {flow}\nother flows: {}",
        chosen.tier,
        chosen.recommended,
        sections.join(", "),
        if others.is_empty() { "none".into() } else { others.join(", ") }
    );
    let json = json!({
        "tier": chosen.tier, "tier_recommended": chosen.recommended, "required_sections": sections,
        "complexity": chosen.complexity, "risk_level": chosen.risk, "risk_floor": Tier::floor(chosen.risk),
        "preference_conflict": chosen.is_overruled, "flow": flow, "other_flows": others,
    });
    Ok(Report::new(text, json).warning_of(chosen.warnings))
}

pub(super) fn pause(flags: &PauseFlags) -> Result<Report> {
    let mode: Option<PauseMode> = unless_blank(&flags.mode).map_err(planning::within("--mode"))?;
    let facts = flags.file.as_deref().map(|file| Facts::parse(&input::read(file)?)).transpose()?;
    let decision = pause::decide(flags.phase, mode, &facts.unwrap_or_default());
    let lists =
        [("triggers: ", &decision.triggers[..]), ("offer:    ", decision.choices), ("not given:", &decision.not_given)];
    let lines = lists
        .iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(name, items)| format!("\n{name} {}", items.join("; ")));
    let text = format!("pause:     {}{}", if decision.pause { "yes" } else { "no" }, lines.collect::<String>());
    Ok(Report::new(text, json!(decision)).warning_of(decision.warnings))
}

/// A field that an artifact lacks arrives as an empty word.
fn unless_blank<T: FromStr<Err = Problem>>(value: &Option<String>) -> Result<Option<T>> {
    value.as_deref().filter(|value| !value.trim().is_empty()).map(str::parse).transpose()
}
