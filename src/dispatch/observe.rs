//! Sets a queue beside the memory: which row is which, who changed it, and whether it is wiped.

use std::collections::BTreeSet;

use super::{Call, waits};
use crate::exit::Exit;
use crate::memory::*;
use crate::queue::{Queue, State};

/// So many rows must go without a tick, besides those that are out, before a queue is wiped.
const FEWEST_LOST: usize = 3;

/// What a call sees.
#[derive(Debug, Default)]
pub struct Observation {
    /// The id of each open row, unless the file is damaged or wiped.
    pub ids: Vec<RowId>,
    /// The rows that a wipe took, also on the call that takes the file as it stands.
    pub lost: Vec<String>,
    pub lost_ids: Vec<RowId>,
    pub outline: Option<Outline>,
}

impl Observation {
    pub fn index_of(&self, id: RowId) -> Option<usize> {
        self.ids.iter().position(|&other| other == id)
    }
}

pub struct Observer<'a> {
    memory: &'a Memory,
    /// The units that are out, the caller's first, and their rows.
    out: Vec<&'a RecordedUnit>,
    rows: Vec<RowId>,
    /// The caller's unit, if it has ended, and how.
    ended: Option<(&'a Handout, Exit)>,
    call: &'a Call,
}

impl<'a> Observer<'a> {
    pub fn new(memory: &'a Memory, call: &'a Call, exit: Option<Exit>) -> Self {
        let own = memory.unit_out(&call.worker);
        let out: Vec<_> = own.into_iter().chain(call.others(memory)).collect();
        let rows = out.iter().flat_map(|unit| unit.handout.rows()).collect();
        let ended = own.map(|unit| &unit.handout).zip(exit);
        Self { memory, out, rows, ended, call }
    }

    /// Fills in the `file` and the `changes` of `record`.
    pub fn observe(&self, queue: &mut Queue, record: &mut Record) -> Observation {
        let (known, was_wiped) = (&self.memory.rows, self.memory.file == FileState::Wiped);
        // Another commit's queue is no later version of this one.
        if queue.conflict().is_some() || self.call.fault().is_some_and(TreeFault::is_elsewhere) {
            record.file = if was_wiped { FileState::Wiped } else { FileState::Sound };
            return Observation::default();
        }
        let Comparison { mut changes, mut outline, lost } = compare(known, queue, &self.rows);
        changes.during_unit = !self.out.is_empty();
        let others = lost.iter().filter(|id| !self.rows.contains(id)).count();
        let is_wiped = (changes.during_unit || was_wiped)
            && (self.call.queue_is_missing
                || (others >= FEWEST_LOST && 2 * lost.len() > known.open.len()));
        let file = self.file_state(is_wiped);
        let lost_ids = if is_wiped && file != FileState::Finished { lost } else { Vec::new() };
        let lost = lost_ids.iter().filter_map(|&id| Some(known.text(id)?.to_owned())).collect();
        let mut seen = Observation { lost, lost_ids, ..Observation::default() };
        if file == FileState::Sound {
            seen.ids = outline.rows.iter().filter_map(|row| row.id).collect();
            changes.in_progress = self.reopen(queue, &seen.ids);
            outline.answered = waits::hold_new_questions(known, queue, &seen.ids);
            outline.held = waits::held_rows(queue, &seen.ids);
            if changes.during_unit {
                waits::note_released(&mut changes, known, queue, &seen.ids, &outline);
            }
            seen.outline = Some(outline);
            self.note_states(&mut changes, queue, &seen.ids);
            self.note_origins(&mut changes, queue, &seen);
        } else {
            // The other rows stay known, so that they are themselves when they come back.
            let is_done =
                |row: &Closed| row.how == CloseReason::Ticked || file == FileState::Finished;
            changes.closed.retain(|row| self.rows.contains(&row.id) && is_done(row));
            (changes.opened, changes.noted, changes.rules_added, changes.rules_removed) =
                Default::default();
            changes.in_progress.clone_from(&known.in_progress);
            changes.lost_waits.clone_from(&known.lost_waits);
        }
        (record.file, record.changes) = (file, Some(changes));
        seen
    }

    /// After one repair that did not fail, the file is taken as it stands.
    fn file_state(&self, is_wiped: bool) -> FileState {
        let last_id = self.memory.rows.last_id;
        let had_last_rows = self.out.iter().any(|it| it.handout.is_last && it.last_id == last_id);
        let ended = self.ended.map(|(unit, _)| unit.work).filter(|_| self.call.has_succeeded());
        match self.memory.file {
            FileState::Finished | FileState::Gone if self.call.queue_is_missing => self.memory.file,
            _ if self.call.queue_is_missing && had_last_rows => FileState::Finished,
            _ if is_wiped && ended != Some(Work::Repair(Repair::Wipe)) => FileState::Wiped,
            _ if self.call.queue_is_missing => FileState::Gone,
            _ => FileState::Sound,
        }
    }

    /// To an agent `[-]` means "under way", so a row that it left so is reopened in `queue`. Gives
    /// those that stay open after their unit.
    fn reopen(&self, queue: &mut Queue, ids: &[RowId]) -> Vec<RowId> {
        let (mut indexes, mut lasting) = (Vec::new(), Vec::new());
        for index in (0..ids.len()).filter(|&index| queue.rows()[index].has_held_box()) {
            let id = ids[index];
            let exit = self
                .ended
                .filter(|(unit, _)| unit.rows().any(|own| own == id))
                .map(|(_, exit)| exit);
            // A person who presses Ctrl-C on a script and then writes `[-]` means it.
            let is_agents =
                self.rows.contains(&id) && !matches!(exit, Some(Exit::Status(130 | 143)));
            let was_left = self.memory.rows.in_progress.contains(&id);
            indexes.extend((was_left || is_agents).then_some(index));
            lasting.extend((was_left || (is_agents && exit.is_some())).then_some(id));
        }
        if !indexes.is_empty() {
            queue.reopen(&indexes);
        }
        lasting
    }

    fn note_states(&self, changes: &mut Changes, queue: &Queue, ids: &[RowId]) {
        let (known, next_week) = (&self.memory.rows, Some(queue.day().plus(7)));
        let (mut set_aside, mut far_off) = (Vec::new(), Vec::new());
        for (index, (row, &id)) in queue.rows().iter().zip(ids).enumerate() {
            // A queue that is restored from git lacks what was never committed.
            let is_restored = self.memory.file == FileState::Wiped && changes.during_unit;
            let lost_its_wait = known.lost_waits.contains(&id)
                || (is_restored && (known.set_aside.contains(&id) || known.far_off.contains(&id)))
                || self.call.lost_waits.iter().any(|text| text == queue.identity(index));
            changes.lost_waits.extend((lost_its_wait && !row.waits()).then_some(id));
            set_aside.extend(row.waits_for_person().then_some(id));

            far_off.extend((row.date > next_week).then_some(id));
            if known.set_aside.contains(&id) && !row.waits_for_person() {
                changes.answers.extend(queue.answer(row).map(|answer| (id, answer)));
            }
            let loses_tries =
                known.tries.contains_key(&id) && (row.waits() || row.state() == State::Held);
            changes.reset.extend(loses_tries.then_some(id));
        }
        let [set_aside, far_off] = [set_aside, far_off].map(BTreeSet::from_iter);
        changes.far_off = far_off.difference(&known.far_off).copied().collect();
        changes.near = known.far_off.difference(&far_off).copied().collect();
        changes.set_aside = set_aside.difference(&known.set_aside).copied().collect();
        changes.freed = known.set_aside.difference(&set_aside).copied().collect();
        let is_news =
            |id: &RowId| self.memory.version > 1 || *id > known.last_id || self.rows.contains(id);
        if changes.during_unit {
            changes.marked = changes.set_aside.iter().copied().filter(is_news).collect();
        }
    }

    /// New rows are a refill's if one was out, or if a try put work ahead of its own row.
    fn note_origins(&self, changes: &mut Changes, queue: &Queue, seen: &Observation) {
        let is_new = |&index: &usize| seen.ids[index] > self.memory.rows.last_id;
        let new: Vec<_> = (0..seen.ids.len()).filter(is_new).collect();
        let is_no_repair = |unit: &&RecordedUnit| !matches!(unit.handout.work, Work::Repair(_));
        for &unit in &self.out {
            // A repair brings to light what the unit before it wrote.
            let unit =
                Some(unit).filter(is_no_repair).or(self.memory.units.iter().rfind(is_no_repair));
            let own = unit.and_then(|unit| seen.index_of(unit.row()?));
            let is_refill = unit.is_some_and(|it| it.handout.work == Work::Refill)
                || (own.is_some() && own == queue.generator());
            let is_ahead = own.map(|own| queue.goes_before(own));
            let is_ahead = |index: usize| is_ahead.as_ref().is_some_and(|is_ahead| is_ahead(index));
            let has_plan =
                new.iter().any(|&new| is_ahead(new) && queue.rows()[new].blocker().is_none());
            for (row, &index) in changes.opened.iter_mut().zip(&new) {
                if is_refill || (has_plan && is_ahead(index)) {
                    row.origin = Origin::Refill;
                }
            }
        }
    }
}
