//! Sleeps until the answer may be another.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;

use super::signals;
use crate::calendar::Timestamp;
use crate::memory::recent::HEARTBEAT;

const POLL: Duration = Duration::from_secs(1);

/// When a file was last written, and its size.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Ends at `until`, on a new day, at a signal, when `has_changed`, or when a heartbeat is due.
/// `has_changed` is given the time so far.
pub fn sleep(
    until: Option<Timestamp>,
    mut has_changed: impl FnMut(Duration) -> bool,
) -> Result<()> {
    let (started, start) = (Instant::now(), Timestamp::now()?);
    let end = until.into_iter().fold(start.plus(HEARTBEAT), Timestamp::min);
    let mut now = start;
    while now.is_within(start, end) && now.day() == start.day() && signals::ending().is_none() {
        std::thread::park_timeout(end.since(now).min(POLL));
        if has_changed(started.elapsed()) {
            break;
        }
        now = Timestamp::now()?;
    }
    Ok(())
}
