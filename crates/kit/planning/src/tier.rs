//! How much of a plan a task needs.

use crate::names::named;
use crate::risk::RiskLevel;

named! { Tier, "a tier" { Fast = "fast", Standard = "standard", Deep = "deep" } }

named! {
    Complexity, "a complexity" { Trivial = "TRIVIAL", Low = "LOW", Medium = "MEDIUM", High = "HIGH", VeryHigh = "VERY_HIGH" }
}

#[derive(Debug)]
pub struct TierSelection {
    pub tier: Tier,
    /// What it would be without a preference.
    pub recommended: Tier,
    pub complexity: Complexity,
    pub risk: RiskLevel,
    /// Whether the preference lay below the risk's floor.
    pub is_overruled: bool,
    pub warnings: Vec<String>,
}

impl Tier {
    /// The lowest tier that the risk allows.
    pub const fn floor(risk: RiskLevel) -> Self {
        match risk {
            RiskLevel::Low | RiskLevel::Medium => Self::Fast,
            RiskLevel::High => Self::Standard,
            RiskLevel::Critical => Self::Deep,
        }
    }
}

impl TierSelection {
    /// The built-in flows that are careful enough for the task, the lightest first.
    pub fn flows(&self) -> &'static [&'static str] {
        match (self.tier, self.risk) {
            (Tier::Fast, RiskLevel::Low) => &["quick", "tdd", "full"],
            (Tier::Fast, _) => &["tdd", "full"],
            _ => &["full"],
        }
    }
}

pub fn select(complexity: Option<Complexity>, risk: Option<RiskLevel>, preference: Option<&str>) -> TierSelection {
    let mut warnings = Vec::new();
    let assumed = |name: &str| format!("no {name} is given, so MEDIUM is assumed");
    if complexity.is_none() {
        warnings.push(assumed("complexity"));
    }
    if risk.is_none() {
        warnings.push(assumed("risk_level"));
    }
    let (complexity, risk) = (complexity.unwrap_or(Complexity::Medium), risk.unwrap_or(RiskLevel::Medium));

    let preference = preference.filter(|given| !given.trim().eq_ignore_ascii_case("auto")).and_then(|given| {
        given.parse().map_err(|problem| warnings.push(format!("the preference counts as auto: {problem}"))).ok()
    });
    let floor = Tier::floor(risk);
    let recommended = floor.max(match complexity {
        Complexity::Trivial | Complexity::Low => Tier::Fast,
        Complexity::Medium => Tier::Standard,
        Complexity::High | Complexity::VeryHigh => Tier::Deep,
    });
    let overruled: Option<Tier> = preference.filter(|wanted| *wanted < floor);
    warnings.extend(
        overruled.map(|wanted| {
            format!("the preference {wanted} is below the risk floor: {risk} risk needs at least {floor}")
        }),
    );
    let tier = preference.filter(|wanted| *wanted >= floor).unwrap_or(recommended);
    TierSelection { tier, recommended, complexity, risk, is_overruled: overruled.is_some(), warnings }
}
