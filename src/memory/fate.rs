//! How each row that is no longer open went: ticked, deleted or reworded.

use std::borrow::Cow;

use foldhash::HashMap;

use super::record::{Closed, Fate, RowId};
use super::roster::Roster;

/// Likeness is measured only while lost and new rows make at most this many pairs.
const MOST_PAIRS: usize = 400;

pub struct Judge<'a> {
    before: &'a Roster,
    ticked: &'a [Cow<'a, str>],
    ticks_were_cleared: bool,
    /// New ticks that no row accounts for yet.
    spare_ticks: usize,
    closed: Vec<Closed>,
}

impl<'a> Judge<'a> {
    pub fn new(before: &'a Roster, ticked: &'a [Cow<'a, str>], ticks: usize) -> Self {
        let spare_ticks = ticks.saturating_sub(before.ticks);
        Self {
            before,
            ticked,
            ticks_were_cleared: ticks < before.ticks,
            spare_ticks,
            closed: Vec::new(),
        }
    }

    /// Takes the rows that stand ticked under their own text.
    pub fn take_plain_ticks(&mut self, gone: &mut Vec<RowId>) {
        let mut twins: HashMap<&str, usize> = gone.iter().map(|&id| (self.text(id), 0)).collect();
        for text in self.ticked {
            twins.entry(text).and_modify(|count| *count += 1);
        }
        gone.retain(|&id| {
            // The twin of a repeat may be an old tick, unless there is a new one.
            let is_repeat = self.before.open.get(&id).is_some_and(|known| known.repeat);
            let is_new_tick = !is_repeat || self.spare_ticks > 0 || self.ticks_were_cleared;
            let Some(count) =
                twins.get_mut(self.text(id)).filter(|count| **count > 0 && is_new_tick)
            else {
                return true;
            };
            *count -= 1;
            self.close(id, Fate::Ticked);
            false
        });
    }

    /// Whether a new tick could be that of a row that once read `text`.
    pub fn may_be_ticked(&self, text: &str) -> bool {
        self.spare_ticks > 0 && self.ticked.iter().any(|ticked| ticked.contains(text))
    }

    /// Judges the rest. `new` are the texts of the rows that were not there before.
    pub fn finish(mut self, gone: Vec<RowId>, new: &[&str]) -> Vec<Closed> {
        let mut unclaimed = new.to_vec();
        let measures = gone.len().saturating_mul(new.len()) <= MOST_PAIRS;
        let mut rest = Vec::new();
        for id in gone {
            let text = self.text(id);
            if self.spare_ticks > 0 && self.before.handed.contains_key(&id) {
                self.close(id, Fate::Ticked);
            } else if measures
                && let Some(place) = unclaimed.iter().position(|new| is_alike(text, new))
            {
                unclaimed.remove(place);
                self.close(id, Fate::Reworded);
            } else {
                rest.push(id);
            }
        }
        let (ticked, rest) = rest.split_at(self.spare_ticks.min(rest.len()));
        let fate = if rest.len() == unclaimed.len() { Fate::Reworded } else { Fate::Deleted };
        ticked.iter().for_each(|&id| self.close(id, Fate::Ticked));
        rest.iter().for_each(|&id| self.close(id, fate));
        self.closed
    }

    fn text(&self, id: RowId) -> &'a str {
        self.before.open.get(&id).map_or("", |known| &known.text)
    }

    fn close(&mut self, id: RowId, how: Fate) {
        self.spare_ticks = self.spare_ticks.saturating_sub(usize::from(how == Fate::Ticked));
        self.closed.push(Closed { id, text: self.text(id).to_owned(), how });
    }
}

/// Whether `new` is `old` with words added, or with a few changed.
fn is_alike(old: &str, new: &str) -> bool {
    const ALIKE: f64 = 0.8;
    let with_more =
        new.strip_prefix(old).is_some_and(|more| !more.starts_with(char::is_alphanumeric));
    let digits = |text| str::matches(text, char::is_numeric);
    // Rows that differ in a number are different rows, however alike their words.
    with_more || (digits(old).eq(digits(new)) && strsim::sorensen_dice(old, new) >= ALIKE)
}
