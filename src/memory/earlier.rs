//! What later units are told of earlier ones. It outlasts the list of units.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Commits, Memory, Moment, Outcome, Record, RecordedUnit, Repair, RowId, Saved, TreeEvent, Work,
};
use crate::calendar::{DAY, Timestamp};
use crate::exit::Exit;
use crate::stream::Heard;

/// How long saved files are kept once nothing needs them.
pub const SAVED_FOR: Duration = Duration::from_secs(90 * 24 * 60 * 60);
/// A row that is retried every day would otherwise save without bound.
const SAVES_PER_ROW: usize = 10;
/// So many rows may wait for a review that keeps failing, besides those that make one due.
const UNREVIEWED_BACKLOG: usize = 30;

/// What a row's tries so far have left.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EarlierTries {
    pub last: Option<LastTry>,
    pub commits: Commits,
    /// Its leftovers, the latest last.
    pub saved: Vec<Saved>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastTry {
    /// Of its unit.
    pub number: u64,
    pub outcome: Outcome,
    pub exit: Exit,
    pub message: Option<String>,
    /// The tool calls that were not permitted.
    pub refused: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FinishedRow {
    /// The number of the call that ended its unit.
    pub call: u64,
    pub text: String,
    /// Of all its tries.
    pub commits: Commits,
}

impl Memory {
    pub(super) fn note_events(&mut self, record: &Record, at: Moment) {
        for event in &record.events {
            self.events.push((at.time, event.clone()));
            if let TreeEvent::PutAway { row, saved, .. } = event {
                let all = &mut self.earlier.entry(*row).or_default().saved;
                all.push(saved.clone());
                let surplus = all.drain(..all.len().saturating_sub(SAVES_PER_ROW));
                self.released.extend(surplus.map(|saved| (saved.name, at.time)));
            }
        }
    }

    /// For the unit at `index`, which has just ended.
    pub(super) fn note_work(&mut self, index: usize, review: u32) {
        let unit = &self.units[index];
        let Some(end) = &unit.end else { return };
        let ids = end.ending.commits.ids.iter().cloned();
        self.has_committed |= end.ending.commits.count > 0;
        match (unit.row(), unit.handout.work, end.outcome()) {
            (Some(id), _, Outcome::Done) if review > 0 => {
                let mut commits =
                    self.earlier.get(&id).map(|it| it.commits.clone()).unwrap_or_default();
                commits.extend(ids);
                let later =
                    self.closed.iter().rev().take_while(|row| row.at.call > unit.started.call);
                let mut texts: Vec<_> = later
                    .filter(|row| unit.handout.with_rows.contains(&row.id))
                    .map(|row| &row.text)
                    .collect();
                texts.push(&unit.handout.text);
                let row = |text: &String| FinishedRow {
                    call: end.at.call,
                    text: text.clone(),
                    commits: commits.clone(),
                };
                self.unreviewed.extend(texts.into_iter().rev().map(row));
                let surplus =
                    self.unreviewed.len().saturating_sub(review as usize + UNREVIEWED_BACKLOG);
                self.unreviewed.drain(..surplus);
            }
            (Some(_), _, Outcome::Done) => {}
            (Some(id), ..) => self.earlier.entry(id).or_default().commits.extend(ids),
            (_, Work::Repair(Repair::Uncommitted | Repair::Check), _) => {
                if let Some(row) = self.unreviewed.last_mut() {
                    row.commits.extend(ids);
                }
            }
            (_, _, Outcome::Reviewed) => self.unreviewed.retain(|row| row.call > unit.started.call),
            _ => {}
        }
    }

    /// For the unit at `index`, once it is known whose fault its ending was. What an outage or an
    /// interruption says is kept only for want of anything better.
    pub(super) fn note_last_try(&mut self, index: usize) {
        let unit = &self.units[index];
        let Some((id, ending)) = unit.row().zip(unit.end.as_ref().map(|end| &end.ending)) else {
            return;
        };
        let last = &mut self.earlier.entry(id).or_default().last;
        if unit.had_its_chance()
            || (last.is_none() && (ending.shows_work() || ending.exit == Exit::RunnerDied))
        {
            let Heard { message, refused, .. } = ending.heard().clone();
            let (number, outcome, exit) = (unit.number, ending.outcome, ending.exit);
            *last = Some(LastTry { number, outcome, exit, message, refused });
        }
    }

    pub(super) fn forget_closed_rows(&mut self, now: Timestamp) {
        // A repair may still be told of the row that a unit has just finished.
        let latest = self
            .workers
            .keys()
            .filter_map(|worker| self.units_of(worker).rfind(|unit| unit.row().is_some()));
        let is_fresh =
            |unit: &&RecordedUnit| unit.end.as_ref().is_none_or(|end| now.since(end.at.time) < DAY);
        let out: Vec<RowId> = latest.filter(is_fresh).filter_map(RecordedUnit::row).collect();
        self.earlier.retain(|id, earlier| {
            let is_needed = self.rows.text(*id).is_some() || out.contains(id);
            if !is_needed {
                self.released.extend(earlier.saved.drain(..).map(|saved| (saved.name, now)));
            }
            is_needed
        });
    }

    /// The refs that are to be kept however old they are.
    pub fn needed_refs(&self) -> impl Iterator<Item = &String> {
        let of_rows = self.earlier.values().flat_map(|it| &it.saved).map(|saved| &saved.name);
        of_rows.chain(self.released.keys())
    }
}
