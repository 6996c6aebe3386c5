//! Planning's decisions, a line for each case.

#![cfg(test)]

mod graphs;
mod learnings;
mod pauses;
mod risks;
mod tiers;
