//! What changed between two versions of a queue. The loop, the replay and the audit all ask here.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::matching::{ByText, match_equal_texts, without_number};
use super::record::{Changes, CloseReason, Closed, Noted, Opened, Origin};
use super::{RowId, Task, TrackedRows};
use crate::queue::Queue;

/// A queue, set beside the version before it.
pub struct QueueDiff {
    pub changes: Changes,
    /// The id of each open row.
    pub ids: Vec<RowId>,
}

/// `out` are the tasks that workers have now, the caller's first.
pub fn compare(before: &TrackedRows, queue: &Queue, out: &[Task]) -> QueueDiff {
    let out_rows: Vec<_> = out.iter().filter_map(|task| task.row()).collect();
    let (ids, gone) = match_equal_texts(before, queue, &out_rows);
    let ticked_texts: Vec<_> = queue.ticked().collect();
    let mut ticked = HashMap::default();
    ticked_texts.iter().for_each(|text| *ticked.entry(&**text).or_default() += 1);
    let mut diff = Diff {
        before,
        queue,
        new: (0..ids.len()).filter(|&index| ids[index].is_none()).collect(),
        ids,
        gone,
        ticked,
        spare_ticks: ticked_texts.len().saturating_sub(before.ticks),
        changes: Changes { ticks: ticked_texts.len(), ..Changes::default() },
    };

    // Each step explains some of the rows that are gone, the surest first.
    diff.follow_renumbered_rows();
    diff.close(CloseReason::Ticked, |diff, id| diff.has_own_tick(id));
    diff.find_ticks_with_notes();
    out.iter().for_each(|&task| diff.follow_row_that_is_out(task));
    diff.close(CloseReason::Ticked, |diff, id| {
        diff.spare_ticks > 0 && diff.ticked.contains_key(diff.text(id))
    });
    diff.find_reworded_rows();
    diff.close(CloseReason::Deleted, |_, _| true);
    diff.open_new_rows()
}

struct Diff<'a> {
    before: &'a TrackedRows,
    queue: &'a Queue<'a>,
    ids: Vec<Option<RowId>>,
    /// The indexes of the open rows that have no id.
    new: BTreeSet<usize>,
    /// The rows that were open, and are not yet explained.
    gone: Vec<RowId>,
    /// How many ticked rows have each text.
    ticked: HashMap<&'a str, usize>,
    /// New ticks that no row accounts for yet.
    spare_ticks: usize,
    changes: Changes,
}

impl<'a> Diff<'a> {
    fn text(&self, id: RowId) -> &'a str {
        self.before.open.get(&id).map_or("", |row| &row.text)
    }

    fn has_own_tick(&self, id: RowId) -> bool {
        let row = self.before.open.get(&id);
        row.is_some_and(|row| self.ticked.get(&*row.text) > Some(&row.duplicates))
    }

    fn new_rows_by_text(&self) -> ByText<'a> {
        self.new.iter().map(|&index| (self.queue.identity(index), index)).collect()
    }

    /// Closes each row that is gone and passes `test`.
    fn close(&mut self, how: CloseReason, mut test: impl FnMut(&Self, RowId) -> bool) {
        for id in std::mem::take(&mut self.gone) {
            if !test(self, id) {
                self.gone.push(id);
                continue;
            }
            self.spare_ticks = self.spare_ticks.saturating_sub((how == CloseReason::Ticked).into());
            self.changes.closed.push(Closed { id, text: self.text(id).to_owned(), how });
        }
    }

    /// The new row at `index` is the row `id`.
    fn follow(&mut self, id: RowId, index: usize) {
        self.new.remove(&index);
        self.ids[index] = Some(id);
        let (old, text) = (self.text(id), self.queue.identity(index).to_owned());
        let was = (!text.contains(without_number(old))).then(|| old.to_owned());
        self.changes.noted.push(Noted { id, text, was });
    }

    fn find_ticks_with_notes(&mut self) {
        if self.gone.is_empty() || self.spare_ticks == 0 {
            return;
        }
        let mut ticked: ByText = self.ticked.keys().copied().zip(0..).collect();
        self.close(CloseReason::Ticked, |diff, id| {
            // The tick that matches a repeated text may be an old one.
            let is_first = diff.before.open.get(&id).is_some_and(|row| row.duplicates == 0);
            diff.spare_ticks > 0 && is_first && ticked.take_with_notes(diff.text(id)).is_some()
        });
    }

    fn follow_renumbered_rows(&mut self) {
        if self.gone.is_empty() {
            return;
        }
        let mut new = self.new_rows_by_text();
        for id in std::mem::take(&mut self.gone) {
            match new.take_equal(self.text(id)) {
                Some(index) => self.follow(id, index),
                None => self.gone.push(id),
            }
        }
    }

    /// Agents add notes to their row, reword it, and tick it under other words.
    fn follow_row_that_is_out(&mut self, task: Task) {
        let Task::Row { id, above, below, .. } = task else { return };
        let Some(position) = self.gone.iter().position(|&gone| gone == id) else {
            if self.spare_ticks > 0 && self.has_own_tick(id) && self.ids.contains(&Some(id)) {
                self.spare_ticks -= 1;
                self.changes.repeated.push(id);
            }
            return;
        };
        let text = self.text(id);
        let mut new = self.new.iter().copied();
        let with_notes = new.find(|&index| self.queue.identity(index).contains(text));
        if with_notes.is_none() && self.spare_ticks > 0 {
            return self.close(CloseReason::Ticked, |_, gone| gone == id);
        }
        match with_notes.or_else(|| self.new_row_between(above, below)) {
            Some(index) => {
                self.gone.remove(position);
                self.follow(id, index);
            }
            None => self.close(CloseReason::Deleted, |_, gone| gone == id),
        }
    }

    /// Of several, the last outermost one, so that the others count as planned ahead of it.
    fn new_row_between(&self, above: Option<RowId>, below: Option<RowId>) -> Option<usize> {
        let index_of = |id: Option<RowId>| id.and(self.ids.iter().position(|&other| other == id));
        let place = index_of(above).unwrap_or(0)..index_of(below).unwrap_or(usize::MAX);
        self.new.iter().copied().rfind(|index| {
            let parent = self.queue.rows()[*index].parent;
            place.contains(index) && parent.is_none_or(|row| !self.new.contains(&(row as usize)))
        })
    }

    /// A row was reworded if a new one starts with its text, or if as many came as went.
    fn find_reworded_rows(&mut self) {
        if self.gone.is_empty() {
            return;
        }
        let mut new = self.new_rows_by_text();
        let is_one_for_one = self.spare_ticks == 0 && self.gone.len() == self.new.len();
        self.close(CloseReason::Reworded, |diff, id| {
            is_one_for_one || new.take_with_notes(diff.text(id)).is_some()
        });
    }

    fn open_new_rows(mut self) -> QueueDiff {
        let queue = self.queue;
        let mut duplicates: HashMap<&str, usize> = HashMap::default();
        for text in self.new.iter().map(|&index| queue.identity(index)) {
            duplicates.insert(text, self.ticked.get(text).copied().unwrap_or(0));
        }
        for index in (0..self.ids.len()).filter(|&index| self.ids[index].is_some()) {
            duplicates.get_mut(queue.identity(index)).into_iter().for_each(|count| *count += 1);
        }
        let mut id = self.before.last_id;
        let ids = self.ids.iter().enumerate().map(|(index, known)| {
            known.unwrap_or_else(|| {
                id = RowId(id.0.wrapping_add(1));
                let text = queue.identity(index);
                let count = duplicates.entry(text).or_default();
                let duplicates = std::mem::replace(count, *count + 1);
                let (text, origin) = (text.to_owned(), Origin::Other);
                self.changes.opened.push(Opened { id, text, origin, duplicates });
                id
            })
        });
        QueueDiff { ids: ids.collect(), changes: self.changes }
    }
}
