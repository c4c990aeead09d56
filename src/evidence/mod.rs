//! Measures on the user's own history: would the forecast have warned, and are refills any good?

pub mod audit;
mod commit_times;
mod commits;
mod history;
pub mod replay;
