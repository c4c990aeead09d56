//! The night before: what the loop will find on each morning, and what is wrong with that.

pub(crate) mod day;
mod finding;
mod generator;
mod health;
pub(crate) mod ledger;
mod pace;
mod shortage;
pub(crate) mod to_read;
pub(crate) mod workers;

pub use finding::{Code, Finding, Fix, GeneratorProblem, LastWords, Problem, Trouble};
pub use health::Health;

use crate::calendar::Day;
use crate::queue::{Counts, Queue};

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

/// One morning of a forecast.
#[derive(Debug)]
pub struct Morning {
    /// Its date.
    pub day: Day,
    /// The open rows as the loop will find them.
    pub counts: Counts,
    /// In the order of their codes.
    pub findings: Vec<Finding>,
}

/// Forecasts each morning of `outlook`. A `health` must have been made from this `queue`.
pub fn forecast(queue: &Queue, outlook: &Outlook, health: Option<&Health>) -> Vec<Morning> {
    let days = pace::mornings(queue, outlook.days, outlook.pace.unwrap_or(0), true);
    judge(queue, outlook, health, days)
}

/// The same for mornings that each found the queue as it is, as those of one committed version did.
pub(crate) fn forecast_unchanged(queue: &Queue, outlook: &Outlook) -> Vec<Morning> {
    let days = pace::mornings(queue, outlook.days, outlook.pace.unwrap_or(0), false);
    judge(queue, outlook, None, days)
}

fn judge(
    queue: &Queue,
    outlook: &Outlook,
    health: Option<&Health>,
    days: Vec<pace::Supply>,
) -> Vec<Morning> {
    let generator = generator::finding(queue);
    let of_loop = health.map(|health| health.findings(queue)).unwrap_or_default();
    let mut shortage = shortage::Shortage::new(queue, health, outlook.pace);
    shortage.agent_is_suspect = health::agent_is_suspect(&of_loop);
    let mut mornings = Vec::new();
    for supply @ pace::Supply { day, counts, .. } in days {
        let mut findings = Vec::from_iter(shortage.finding(supply));
        findings.extend(generator.clone());
        if mornings.is_empty() {
            findings.extend(queue.conflict().map(|conflict| {
                let line = Some(conflict.first_line);
                Finding::new(line, Problem::Conflict(conflict), Fix::Resolve(conflict))
            }));
            findings.extend(queue.unreadable().iter().map(|blocker| {
                let problem = Problem::Unreadable(blocker.clone());
                Finding::new(Some(blocker.line), problem, Fix::RewriteLine(blocker.clone()))
            }));
            findings.extend(of_loop.iter().cloned());
        }
        // A loop that its owner has suspended has no tomorrow to lose.
        let is_suspended = health.is_some_and(|health| health.memory.suspended.is_some());
        findings.retain(|finding| !is_suspended && !outlook.ignore.contains(&finding.code));
        findings.sort_by_key(|finding| finding.code);
        mornings.push(Morning { day, counts, findings });
    }
    mornings
}
