//! The night before: what the loop will find on each morning, and what is wrong with that.

mod finding;
mod generator;
mod pace;
mod supply;

pub use finding::{Code, Finding};

use crate::calendar::Day;
use crate::memory::LastCall;
use crate::queue::{Hindrances, Queue, Tally};

/// What to forecast. The first morning is the day that the queue is seen from.
#[derive(Clone, Debug)]
pub struct Outlook {
    /// How many mornings in a row.
    pub days: u32,
    /// How many rows the loop closes in a day.
    pub pace: Option<usize>,
    /// Findings to leave out.
    pub ignore: Vec<Code>,
}

impl Default for Outlook {
    fn default() -> Self {
        Self { days: 1, pace: None, ignore: Vec::new() }
    }
}

/// What the state folder says of the loop.
pub struct Health {
    pub(crate) stuck: Hindrances,
    pub(crate) last_call: Option<LastCall>,
    pub(crate) max_silence: u32,
}

/// One morning of a forecast.
pub struct Morning {
    /// Its date.
    pub day: Day,
    /// The open rows as the loop will find them.
    pub tally: Tally,
    /// In the order of their codes.
    pub findings: Vec<Finding>,
}

/// Forecasts each morning of `outlook`.
pub fn forecast(queue: &Queue, outlook: &Outlook, health: Option<&Health>) -> Vec<Morning> {
    let nothing_stuck = Hindrances::new();
    let stuck = health.map_or(&nothing_stuck, |health| &health.stuck);
    let generator = generator::finding(queue);
    let mut supply = supply::Supply::new(queue, stuck, outlook.pace);
    let mut mornings = Vec::new();
    for (day, tally, taken) in pace::mornings(queue, stuck, outlook) {
        let mut findings: Vec<_> =
            supply.finding(day, &tally, taken).into_iter().chain(generator.clone()).collect();
        if mornings.is_empty() {
            findings.extend(queue.conflict().map(Finding::damaged));
            findings.extend(queue.faults().iter().map(Finding::unreadable));
            findings.extend(Finding::stuck_rows(queue, stuck));
            findings.extend(health.and_then(|health| Finding::silent_loop(health, day)));
        }
        findings.retain(|finding| !outlook.ignore.contains(&finding.code));
        findings.sort_by_key(|finding| finding.code);
        mornings.push(Morning { day, tally, findings });
    }
    mornings
}
