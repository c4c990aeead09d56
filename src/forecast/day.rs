//! What a day came to.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::Health;
use super::ledger::{Cause, Ledger};
use crate::calendar::HOUR;
use crate::dispatch::outage::outages;
use crate::dispatch::spending;
use crate::memory::AgentRole;
use crate::queue::Queue;
use crate::stream::{DownCause, Spending};

#[derive(Default)]
pub struct DayTotals {
    pub done: usize,
    pub files: usize,
    pub added: u64,
    pub removed: u64,
    pub spent: Spending,
    /// For each branch that was worked on: the commit before the day's first, and its last.
    pub ranges: Vec<(Option<String>, String)>,
    /// The time lost while the agent was down, and whether that was all for usage limits.
    pub down: Duration,
    pub is_all_limits: bool,
    pub fruitless: Duration,
    pub stopped: Duration,
}

impl DayTotals {
    pub fn new(health: &Health, queue: &Queue) -> Self {
        let (memory, ledger) = (&health.memory, Ledger::new(&health.memory, health.now));
        let outages =
            memory.workers.keys().flat_map(|worker| outages(memory, worker, AgentRole::First));
        let limits = outages.filter(|outage| outage.cause == Some(DownCause::UsageLimit));
        let limits: Duration =
            limits.map(|it| it.until.unwrap_or(health.now).since(it.since.max(health.since))).sum();
        let down = ledger.total(Cause::AgentDown);
        let mut day = Self {
            done: health.done(queue).len(),
            spent: spending::total(memory, health.since),
            down,
            is_all_limits: !limits.is_zero() && down.saturating_sub(limits) < HOUR,
            fruitless: ledger.total(Cause::NoResult),
            stopped: ledger.total(Cause::Stopped),
            ..Self::default()
        };
        let (mut files, mut ranges) = (BTreeSet::<u32>::new(), BTreeMap::new());
        for (unit, end) in health.units().filter_map(|unit| Some((unit, unit.end.as_ref()?))) {
            let commits = &end.ending.commits;
            let Some(last) = commits.ids.last() else { continue };
            ranges
                .entry(&unit.head.branch)
                .or_insert((unit.head.commit.clone(), String::new()))
                .1
                .clone_from(last);
            files.extend(&commits.file_hashes);
            day.files += (commits.files as usize).saturating_sub(commits.file_hashes.len());
            day.added = day.added.saturating_add(commits.added);
            day.removed = day.removed.saturating_add(commits.removed);
        }
        Self { files: day.files + files.len(), ranges: ranges.into_values().collect(), ..day }
    }
}
