//! The state folder on disk.

pub mod folder;
pub mod journal;
pub mod runners;
mod snapshot;
