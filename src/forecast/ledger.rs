//! Where the last 24 hours went.

use std::time::Duration;

use crate::calendar::Timestamp;
use crate::memory::{LONGEST_SLEEP, Memory, Miss, RecordedAnswer};

const MINUTES: usize = 24 * 60;

/// What a stretch of time went to. With several workers, the first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Work,
    /// Outside `--hours`, or suspended.
    TimeOff,
    NoResult,
    AgentDown,
    Stopped,
    NotRunning,
}

impl Cause {
    pub const ALL: [Self; 6] = [
        Self::Work,
        Self::NoResult,
        Self::AgentDown,
        Self::Stopped,
        Self::NotRunning,
        Self::TimeOff,
    ];
}

/// The cause of each minute, the latest first.
#[derive(Debug)]
pub struct Ledger(Vec<Cause>);

impl Ledger {
    pub fn new(memory: &Memory, now: Timestamp) -> Self {
        let mut minutes = vec![Cause::NotRunning; MINUTES];
        let ago = |time| ((now.since(time).as_secs() + 30) / 60).min(MINUTES as u64) as usize;
        let mut add = |cause: Cause, start, end| {
            let span = minutes.get_mut(ago(end)..ago(start)).unwrap_or_default();
            span.iter_mut().for_each(|minute| *minute = cause.min(*minute));
        };
        for unit in &memory.units {
            let cause = match unit.outcome() {
                _ if unit.miss() == Some(Miss::Outage) => Cause::AgentDown,
                Some(outcome) if outcome.came_to_nothing() => Cause::NoResult,
                None if unit.handout.until < now && !unit.row_closed => Cause::NoResult,
                _ => Cause::Work,
            };
            add(
                cause,
                unit.started.time,
                unit.end.as_ref().map_or(now, |end| end.at.time).min(unit.handout.until),
            );
            if let Some(end) = &unit.end {
                let silence = end
                    .probes
                    .last_failure
                    .as_ref()
                    .map(|failure| failure.0)
                    .or(end.ending.reports_outage().then_some(end.at.time))
                    .map(|time| time.plus(LONGEST_SLEEP));
                let last = silence.into_iter().chain(end.probes.answered).min();
                add(
                    if end.met_outage() { Cause::AgentDown } else { cause },
                    end.at.time,
                    last.unwrap_or(end.at.time),
                );
            }
        }
        for (index, stop) in memory.stops.iter().enumerate() {
            let is_last = memory.stops[index + 1..].iter().all(|later| later.worker != stop.worker);
            let goes_on = memory.workers.get(&stop.worker).filter(|call| {
                is_last
                    && call.at.time == stop.until
                    && matches!(
                        call.answer,
                        Some(RecordedAnswer::Stop(_) | RecordedAnswer::Wait(_))
                    )
            });
            let cause = if stop.is_time_off { Cause::TimeOff } else { Cause::Stopped };
            add(
                cause,
                stop.first.time,
                goes_on.map_or(stop.until, |_| stop.until.plus(LONGEST_SLEEP)),
            );
        }
        Self(minutes)
    }

    pub fn total(&self, cause: Cause) -> Duration {
        Duration::from_secs(60 * count(&self.0, cause) as u64)
    }

    /// What most of each hour went to, oldest first. An hour in which the loop ran at all shows.
    pub fn hours(&self) -> impl Iterator<Item = Cause> {
        self.0.chunks(60).rev().map(|hour| {
            let running = hour.iter().copied().filter(|&cause| cause != Cause::NotRunning);
            running.max_by_key(|&cause| count(hour, cause)).unwrap_or(Cause::NotRunning)
        })
    }
}

fn count(minutes: &[Cause], cause: Cause) -> usize {
    minutes.iter().filter(|&&minute| minute == cause).count()
}
