//! What a caller says.

use std::collections::BTreeSet;

use super::Limits;
use crate::calendar::Timestamp;
use crate::exit::Exit;
use crate::memory::{Check, Memory, RecordedUnit, Worker};

/// One call that is remembered. Its day is the one that the queue is seen from.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub now: Timestamp,
    pub worker: Worker,
    /// How the unit that this worker has out ended. It is ignored if there is none.
    pub exit: Exit,
    pub last_line: Option<String>,
    /// The latest result of the project's check, if the caller runs one.
    pub check: Option<Check>,
    /// The refills that the driver has counted for itself.
    pub same_row: u32,
    pub limits: Limits,
    pub is_runner: bool,
    /// The queue's path from the state folder, if that is news, and the commit that it is on.
    pub queue_path: Option<String>,
    pub head: Option<String>,
    /// The queue's file is gone, and is read as empty.
    pub queue_is_missing: bool,
    /// The workers whose runner is alive.
    pub live_runners: BTreeSet<Worker>,
}

impl Call {
    /// The units that other workers hold: for their lease, or for as long as their runner lives.
    pub fn others<'m>(&self, memory: &'m Memory) -> impl Iterator<Item = &'m RecordedUnit> {
        let workers = memory.workers.keys().filter(|worker| **worker != self.worker);
        workers.filter_map(|worker| memory.unit_out(worker)).filter(|unit| {
            self.now.is_within(unit.started.time, unit.handout.until)
                || self.live_runners.contains(&unit.worker)
        })
    }
}
