//! Sets a queue beside the memory: which row is which, who changed it, and whether it is damaged.

use std::collections::BTreeSet;

use super::diff::{QueueDiff, compare};
use super::record::{Changes, CloseReason, Origin};
use super::{Damage, Exit, Handout, Memory, RowId, Task, Worker};
use crate::calendar::Timestamp;
use crate::queue::{Queue, State};

/// So many rows must go without a tick before a queue counts as wiped.
const FEWEST_LOST: usize = 3;

/// What a call sees.
#[derive(Debug, Default)]
pub struct Observation {
    /// `None` for a damaged or wiped file, which is compared with nothing.
    pub changes: Option<Changes>,
    /// The id of each open row, unless `changes` is `None`.
    pub ids: Vec<RowId>,
    /// The rows that a wipe took. With `changes` too, the file has been taken as it stands.
    pub lost: Vec<String>,
}

impl Memory {
    /// Takes in `queue` as the next call would, but ends no unit. Its stuck rows are blocked.
    pub(crate) fn look_ahead(&mut self, queue: &mut Queue, now: Timestamp) -> Observation {
        let seen = self.observe(queue, &self.last_caller.clone().unwrap_or_default(), None, now);
        seen.changes.iter().for_each(|changes| self.apply_changes(changes, now));
        self.block_stuck_rows(queue, &seen.ids, |_| false);
        seen
    }

    /// `exit` is how the caller's unit ended, if it has. Rows whose held box an agent left there
    /// are reopened in `queue`.
    pub(crate) fn observe(
        &self,
        queue: &mut Queue,
        caller: &Worker,
        exit: Option<&Exit>,
        now: Timestamp,
    ) -> Observation {
        if queue.conflict().is_some() {
            return Observation::default();
        }
        let own = self.unit_of(caller).filter(|unit| unit.task != Task::Probe);
        let others = self.others_at_work(caller, now).map(|(_, unit)| unit);
        let out: Vec<_> = own.into_iter().chain(others).map(|unit| unit.task).collect();
        let QueueDiff { mut changes, ids } = compare(&self.rows, queue, &out);
        changes.during_unit = !out.is_empty();

        let lost = self.lost_rows(&changes, ids.len(), &out);
        let repair_is_over = own.is_some_and(|unit| unit.task == Task::Repair(Damage::Wipe))
            && exit.is_some_and(|exit| exit.status == 0 && !exit.interrupted);
        if !lost.is_empty() && !repair_is_over {
            return Observation { lost, ..Observation::default() };
        }

        changes.in_progress = self.reopen_rows_in_progress(queue, &ids, &out, own, exit);
        self.note_states(&mut changes, queue, &ids, &out);
        self.note_origins(&mut changes, queue, &ids, &out);
        Observation { changes: Some(changes), ids, lost }
    }

    /// The rows that went without a tick, if they make the queue wiped.
    fn lost_rows(&self, changes: &Changes, open: usize, out: &[Task]) -> Vec<String> {
        let deleted = || changes.closed.iter().filter(|row| row.how == CloseReason::Deleted);
        let not_out = deleted().filter(|row| !is_out(out, row.id));
        let is_wiped = (changes.during_unit || self.wiped)
            && 2 * open < self.rows.open.len()
            && not_out.count() >= FEWEST_LOST;
        if !is_wiped {
            return Vec::new();
        }
        let mut lost: Vec<_> = deleted().collect();
        lost.sort_by_key(|row| row.id);
        lost.into_iter().map(|row| row.text.clone()).collect()
    }

    /// To an agent `[-]` means "under way". Gives the rows that stay open after their unit ends.
    fn reopen_rows_in_progress(
        &self,
        queue: &mut Queue,
        ids: &[RowId],
        out: &[Task],
        own: Option<&Handout>,
        exit: Option<&Exit>,
    ) -> Vec<RowId> {
        let own_row = own.and_then(|unit| unit.task.row());
        let (mut indexes, mut lasting) = (Vec::new(), Vec::new());
        for (index, (row, &id)) in queue.rows().iter().zip(ids).enumerate() {
            if !row.has_held_box() {
                continue;
            }
            let ending = exit.filter(|_| own_row == Some(id));
            // A person who presses Ctrl-C and then writes `[-]` means it.
            if self.rows.in_progress.contains(&id) || ending.is_some_and(|exit| !exit.is_signal()) {
                lasting.push(id);
                indexes.push(index);
            } else if ending.is_none() && is_out(out, id) {
                indexes.push(index);
            }
        }
        if !indexes.is_empty() {
            queue.reopen(&indexes);
        }
        lasting
    }

    fn note_states(&self, changes: &mut Changes, queue: &Queue, ids: &[RowId], out: &[Task]) {
        let mut set_aside = Vec::new();
        for (row, &id) in queue.rows().iter().zip(ids) {
            let state = row.state();
            if state == State::Blocked || row.is_set_aside() {
                set_aside.push(id);
            }
            let waits = matches!(state, State::Blocked | State::Postponed | State::Held);
            if waits && self.tries.contains_key(&id) {
                changes.reset.push(id);
            }
        }
        let set_aside = BTreeSet::from_iter(set_aside);
        changes.set_aside = set_aside.difference(&self.rows.set_aside).copied().collect();
        changes.freed = self.rows.set_aside.difference(&set_aside).copied().collect();
        // A version 1 record does not say which rows were set aside already.
        let is_new = |id: &RowId| self.version > 1 || *id > self.rows.last_id || is_out(out, *id);
        if changes.during_unit {
            changes.marked = changes.set_aside.iter().copied().filter(is_new).collect();
        }
    }

    /// New rows are a refill's if one was out, or if a try put work ahead of its own row.
    fn note_origins(&self, changes: &mut Changes, queue: &Queue, ids: &[RowId], out: &[Task]) {
        let new: Vec<_> = (0..ids.len()).filter(|&index| ids[index] > self.rows.last_id).collect();
        let mut credit = |is_planned: &dyn Fn(usize) -> bool| {
            let rows = changes.opened.iter_mut().zip(&new).filter(|(_, index)| is_planned(**index));
            rows.for_each(|(row, _)| row.origin = Origin::Refill);
        };
        if self.refill_unseen || out.iter().any(|task| matches!(task, Task::Refill { .. })) {
            credit(&|_| true);
        }
        for index in out.iter().filter_map(|task| index_of(ids, task.row()?)) {
            let is_ahead = queue.goes_before(index);
            let is_work = |&new: &usize| is_ahead(new) && queue.rows()[new].blocker().is_none();
            if queue.generator() == Some(index) {
                credit(&|_| true);
            } else if new.iter().any(is_work) {
                credit(&is_ahead);
            }
        }
    }
}

pub fn index_of(ids: &[RowId], id: RowId) -> Option<usize> {
    ids.iter().position(|&other| other == id)
}

fn is_out(out: &[Task], id: RowId) -> bool {
    out.iter().any(|task| task.row() == Some(id))
}
