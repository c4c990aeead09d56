//! The state folder on disk.

pub mod folder;
pub mod journal;
pub mod logs;
pub mod runners;
pub mod snapshot;
