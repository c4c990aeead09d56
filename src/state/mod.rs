//! The state folder on disk, and the one call that reads and extends it.

pub mod caller;
pub mod folder;
pub mod journal;
mod snapshot;
