//! Context pressure: how full the context is, measured against the point where the client compacts it.

mod nudge;
mod pressure;
mod settings;

pub use nudge::Memory;
pub use pressure::{Band, Pressure};
pub use settings::Settings;
