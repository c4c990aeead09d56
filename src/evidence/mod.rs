//! Measures on the user's own history: would the forecast have warned, and are refills any good?

pub mod audit;
mod commits;
mod git;
pub mod head;
mod history;
pub mod replay;
