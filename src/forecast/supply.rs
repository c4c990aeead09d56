//! F1 and F3: whether a morning has enough to take.

use std::cell::OnceCell;

use super::{Code, Finding};
use crate::calendar::Day;
use crate::queue::{Hindrances, Queue, Room, State, Tally};

/// Judges the mornings in order.
pub struct Supply<'q> {
    queue: &'q Queue<'q>,
    stuck: &'q Hindrances,
    pace: Option<usize>,
    /// Rows that earlier days would have taken if they were there. New rows go to those days first.
    owed: usize,
    room: OnceCell<Room>,
    nearest_to_free: OnceCell<Option<usize>>,
}

impl<'q> Supply<'q> {
    pub fn new(queue: &'q Queue, stuck: &'q Hindrances, pace: Option<usize>) -> Self {
        Self {
            queue,
            stuck,
            pace,
            owed: 0,
            room: OnceCell::new(),
            nearest_to_free: OnceCell::new(),
        }
    }

    /// The finding for a morning that starts with `tally`, and whose day uses up `taken` rows.
    pub fn finding(&mut self, day: Day, tally: &Tally, taken: usize) -> Option<Finding> {
        let (actionable, open) = (tally[State::Actionable], tally.open());
        let short = self.pace.unwrap_or(1).saturating_sub(actionable);
        let needed = self.owed + short;
        self.owed += self.pace.unwrap_or(0) - taken;
        if short == 0 {
            return None;
        }
        let counts = format!("{actionable} of {open} open rows are actionable on {day} ({tally})");
        let (code, message) = match self.pace.filter(|_| actionable > 0) {
            Some(pace) => (
                Code::F3,
                format!("{counts}, fewer than the {pace} that the loop closes in a day."),
            ),
            None => (Code::F1, format!("{counts}. The loop has nothing to take.")),
        };
        // One freed row clears F1, unless an earlier day would use it up.
        let one_will_do = code == Code::F1 && (self.pace.is_none() || day == self.queue.day());
        let to_free = self.nearest_to_free.get_or_init(|| nearest_to_free(self.queue, self.stuck));
        if let Some(row) = to_free.filter(|_| one_will_do).map(|index| &self.queue.rows()[index]) {
            let fix = self.queue.how_to_free(row, Some(day));
            return Some(Finding { code, line: Some(row.line), message, fix });
        }
        let room = self.room.get_or_init(|| self.queue.room_for_rows());
        let fix = match needed {
            1 => format!("Add 1 undated row {room}."),
            _ => format!("Add {needed} undated rows {room}."),
        };
        let line = match *room {
            Room::Above(line) => Some(line),
            Room::AtEnd => None,
        };
        Some(Finding { code, line, message, fix })
    }
}

/// The postponed row whose day is nearest, or else the first blocked one, with nothing else
/// against it.
fn nearest_to_free(queue: &Queue, stuck: &Hindrances) -> Option<usize> {
    let candidates = queue.standings(stuck).enumerate().filter_map(|(index, (row, reason))| {
        let order = match reason.state() {
            State::Postponed => (false, row.date),
            State::Blocked => (true, None),
            _ => return None,
        };
        (row.sub_rows == 0 && !stuck.contains_key(&index)).then_some((order, index))
    });
    candidates.min().map(|(_, index)| index)
}
