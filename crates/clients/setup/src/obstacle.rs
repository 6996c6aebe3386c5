use model::Health;
use std::path::Path;

/// Something outside a registration that keeps its hooks from running. `install` warns of it, and `doctor` reports it.
pub(crate) struct Obstacle {
    pub health: Health,
    pub fault: String,
    pub cure: String,
}

impl Obstacle {
    pub fn fatal(fault: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { health: Health::Problem, fault: fault.into(), cure: cure.into() }
    }

    pub fn switch(setting: &str, file: &Path) -> Self {
        let fault = format!("`{setting}` in {} switches the hooks off", file.display());
        Self::fatal(fault, "remove that setting; if it is managed, ask your administrator")
    }

    pub fn variable(name: &str) -> Self {
        Self::fatal(format!("`{name}` in the environment switches the hooks off"), "unset it")
    }

    /// `loss` is what the agent does about it.
    pub fn untrusted(agent: &str, folder: &Path, loss: &str) -> Self {
        let fault = format!("{agent} doesn't trust {}, so it {loss}", folder.display());
        Self::fatal(fault, format!("start {agent} there in a terminal, and have it trust the folder from now on"))
    }
}
