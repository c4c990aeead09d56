//! Where the last 24 hours went.

use std::time::Duration;

use crate::calendar::Timestamp;

const MINUTES: usize = 24 * 60;

/// What a stretch of time went to. With several workers, the first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Work,
    NoResult,
    AgentDown,
    Stopped,
    NotRunning,
}

impl Cause {
    pub const ALL: [Self; 5] =
        [Self::Work, Self::NoResult, Self::AgentDown, Self::Stopped, Self::NotRunning];
}

#[derive(Debug)]
pub struct Ledger {
    end: Timestamp,
    /// The cause of each minute, the latest first.
    minutes: Vec<Cause>,
}

impl Ledger {
    pub fn new(end: Timestamp) -> Self {
        Self { end, minutes: vec![Cause::NotRunning; MINUTES] }
    }

    pub fn add(&mut self, cause: Cause, start: Timestamp, end: Timestamp) {
        let minutes_ago = |time| ((self.end.since(time).as_secs() + 30) / 60).min(MINUTES as u64);
        let range = minutes_ago(end) as usize..minutes_ago(start) as usize;
        for minute in self.minutes.get_mut(range).unwrap_or_default() {
            *minute = cause.min(*minute);
        }
    }

    pub fn total(&self, cause: Cause) -> Duration {
        Duration::from_secs(60 * count(&self.minutes, cause) as u64)
    }

    /// What most of each hour went to, oldest first. An hour in which the loop ran at all shows.
    pub fn hours(&self) -> impl Iterator<Item = Cause> {
        self.minutes.chunks(60).rev().map(|hour| {
            let running = hour.iter().copied().filter(|&cause| cause != Cause::NotRunning);
            running.max_by_key(|&cause| count(hour, cause)).unwrap_or(Cause::NotRunning)
        })
    }
}

fn count(minutes: &[Cause], cause: Cause) -> usize {
    minutes.iter().filter(|&&minute| minute == cause).count()
}
