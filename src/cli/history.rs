//! Reads a state folder for the forecast and the status, and writes nothing there.

use anyhow::Result;

use crate::calendar::Timestamp;
use crate::forecast::{Health, History};
use crate::queue::Queue;
use crate::state::folder::Folder;
use crate::state::journal::{Journal, Loaded};

/// Also gives how many of the journal's lines were passed over.
pub fn health(
    folder: &Folder,
    queue: &mut Queue,
    now: Timestamp,
    max_silence: u32,
) -> Result<(Health, usize)> {
    let journal = Journal::open(&folder.path)?;
    let Loaded { memory, skipped, .. } = journal.load()?;
    folder.check_queue(&memory)?;
    let runners = memory
        .workers
        .iter()
        .filter(|(worker, state)| state.has_runner && folder.runner_is_alive(worker));
    let live_runners = runners.map(|(worker, _)| worker.clone()).collect();
    let history =
        History { records: journal.last_records(now)?, memory, live_runners, now, max_silence };
    Ok((Health::new(history, queue), skipped))
}
