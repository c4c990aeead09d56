//! Runs the forecast over the queue's history, morning by morning, beside what each day closed.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::git::Repository;
use super::history::History;
use crate::calendar::Day;
use crate::forecast::{Code, Finding, Outlook, forecast};
use crate::memory::record::Fate;
use crate::memory::{Roster, compare};
use crate::queue::{Queue, State};
use crate::source::Text;

#[derive(Serialize)]
pub struct Replay {
    pub mornings: Vec<PastMorning>,
    pub totals: Totals,
    pub shallow: bool,
    /// What the reader should know of the history itself.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct PastMorning {
    pub date: Day,
    /// `None` where the evening's version can't be read.
    pub open: Option<usize>,
    pub actionable: Option<usize>,
    pub findings: Vec<Finding>,
    /// The open rows that this day's commits ticked or deleted.
    pub closed: usize,
}

#[derive(Serialize)]
pub struct Totals {
    pub mornings: usize,
    pub warned: usize,
    pub idle: usize,
    pub idle_and_warned: usize,
}

pub fn replay(path: &Path, outlook: &Outlook) -> Result<Replay> {
    let repository = Repository::around(path)?;
    let history = History::of_queue(&repository)?;
    let versions = &history.versions;
    let mut notes = Vec::new();
    if repository.is_shallow {
        notes.push("the clone is shallow, so older mornings are missing; \"git fetch --unshallow\" brings them".to_owned());
    }
    if history.is_deleted {
        notes
            .push("it has since been deleted, so the replay ends with its last version".to_owned());
    }
    if history.reordered > 0 {
        notes.push(format!(
            "commit times are out of order: {} moved to a neighbour's",
            history.reordered
        ));
    }

    let mut mornings = Vec::new();
    let mut closed: BTreeMap<Day, usize> = BTreeMap::new();
    let mut roster = Roster::default();
    history.each_version(&repository, |index, bytes| {
        let version = &versions[index];
        let text = bytes.map_or_else(|| Err(anyhow!("deleted")), Text::decode);
        let read = |day| {
            text.as_ref()
                .map_err(|cause| anyhow!("{cause}"))
                .and_then(|text| Queue::read(text, day))
        };
        let day = version.time.day();
        match read(day) {
            Ok(queue) => *closed.entry(day).or_default() += close(&mut roster, &queue),
            Err(cause) => {
                notes.push(format!("commit {:.8} of {day} is passed over: {cause}", version.commit))
            }
        }
        // This version is the evening's until the next one is, or until the history ends.
        let last_day = versions[versions.len() - 1].time.day();
        let superseded = versions.get(index + 1).map(|next| next.time.first_morning_forecast());
        let days = std::iter::successors(Some(version.time.first_morning_forecast()), |day| {
            Some(day.plus(1))
        });
        let days =
            days.take_while(|&day| day <= last_day && superseded.is_none_or(|next| day < next));
        mornings.extend(days.map(|day| PastMorning::forecast(read(day), day, outlook)));
    })?;
    for morning in &mut mornings {
        morning.closed = closed.get(&morning.date).copied().unwrap_or(0);
    }

    let count =
        |test: fn(&PastMorning) -> bool| mornings.iter().filter(|morning| test(morning)).count();
    let totals = Totals {
        mornings: mornings.len(),
        warned: count(|morning| !morning.findings.is_empty()),
        idle: count(|morning| morning.closed == 0),
        idle_and_warned: count(|morning| morning.closed == 0 && !morning.findings.is_empty()),
    };
    Ok(Replay { mornings, totals, shallow: repository.is_shallow, notes })
}

/// Moves `roster` on to `queue`, and gives how many rows that ticks or deletes.
fn close(roster: &mut Roster, queue: &Queue) -> usize {
    if queue.conflict().is_some() {
        return 0;
    }
    let changes = compare(roster, queue, &[]).changes;
    roster.apply(&changes);
    changes.closed.iter().filter(|closed| closed.how != Fate::Reworded).count()
}

impl PastMorning {
    fn forecast(queue: Result<Queue>, date: Day, outlook: &Outlook) -> Self {
        let mut past = Self { date, open: None, actionable: None, findings: Vec::new(), closed: 0 };
        match queue {
            Ok(queue) => {
                for morning in forecast(&queue, outlook, None) {
                    past.open = Some(morning.tally.open());
                    past.actionable = Some(morning.tally[State::Actionable]);
                    past.findings = morning.findings;
                }
            }
            // The forecast would have failed that night, which is a warning too.
            Err(cause) if !outlook.ignore.contains(&Code::F4) => past.findings.push(Finding {
                code: Code::F4,
                line: None,
                message: format!("the queue could not be read: {cause}."),
                fix: "Commit the queue as UTF-8 text.".to_owned(),
            }),
            Err(_) => {}
        }
        past
    }
}
