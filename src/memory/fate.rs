//! How each row that is no longer open went: ticked, deleted or reworded.

use std::borrow::Cow;

use foldhash::HashMap;

use super::record::{Closed, Fate, Opened, RowId};
use super::roster::Roster;

/// Likeness is measured only while lost and new rows make at most this many pairs.
const MOST_PAIRS: usize = 400;

pub struct Judge<'a> {
    before: &'a Roster,
    /// How many ticked rows have each text.
    ticked: HashMap<&'a str, usize>,
    ticks_were_cleared: bool,
    /// New ticks that no row accounts for yet.
    spare_ticks: usize,
    closed: Vec<Closed>,
}

impl<'a> Judge<'a> {
    pub fn new(before: &'a Roster, ticked_texts: &'a [Cow<'a, str>], ticks: usize) -> Self {
        let mut ticked = HashMap::default();
        ticked_texts.iter().for_each(|text| *ticked.entry(&**text).or_default() += 1);
        let spare_ticks = ticks.saturating_sub(before.ticks);
        Self {
            before,
            ticked,
            ticks_were_cleared: ticks < before.ticks,
            spare_ticks,
            closed: Vec::new(),
        }
    }

    /// A row that was ticked and written again only looks as if it had stayed open. It has one more
    /// ticked twin than it had, and the file has a tick that no other row explains.
    pub fn find_written_again(&self, ids: &mut [Option<RowId>], gone: &mut Vec<RowId>) {
        let has_new_twin = |id: RowId| {
            let known = self.before.open.get(&id);
            known.is_some_and(|known| {
                self.ticked.get(&*known.text).is_some_and(|&twins| twins > known.twins)
            })
        };
        let unexplained = self.spare_ticks.saturating_sub(gone.len());
        gone.extend(
            ids.iter_mut().filter_map(|id| id.take_if(|id| has_new_twin(*id))).take(unexplained),
        );
    }

    /// Takes the rows that stand ticked under their own text.
    pub fn take_plain_ticks(&mut self, gone: &mut Vec<RowId>) {
        gone.retain(|&id| {
            // The twin of a repeat may be an old tick, unless there is a new one.
            let is_repeat = self.before.open.get(&id).is_some_and(|known| known.twins > 0);
            let is_new_tick = !is_repeat || self.spare_ticks > 0 || self.ticks_were_cleared;
            let text = self.text(id);
            let Some(count) = self.ticked.get_mut(text).filter(|count| **count > 0 && is_new_tick)
            else {
                return true;
            };
            *count -= 1;
            self.close(id, Fate::Ticked, None);
            false
        });
    }

    /// Whether a new tick could be that of a row that once read `text`.
    pub fn may_be_ticked(&self, text: &str) -> bool {
        self.spare_ticks > 0 && self.ticked.keys().any(|ticked| ticked.contains(text))
    }

    /// Judges the rest, beside the rows that are `new`.
    pub fn finish(mut self, gone: Vec<RowId>, new: &[Opened]) -> Vec<Closed> {
        let mut unclaimed: Vec<_> = new.iter().collect();
        let measures = gone.len().saturating_mul(new.len()) <= MOST_PAIRS;
        let mut rest = Vec::new();
        for id in gone {
            let text = self.text(id);
            if self.spare_ticks > 0 && self.before.handed.contains_key(&id) {
                self.close(id, Fate::Ticked, None);
            } else if measures
                && let Some(place) = unclaimed.iter().position(|new| is_alike(text, &new.text))
            {
                self.close(id, Fate::Reworded, Some(unclaimed.remove(place).id));
            } else {
                rest.push(id);
            }
        }
        let (ticked, rest) = rest.split_at(self.spare_ticks.min(rest.len()));
        ticked.iter().for_each(|&id| self.close(id, Fate::Ticked, None));
        if rest.len() == unclaimed.len() {
            rest.iter()
                .zip(unclaimed)
                .for_each(|(&id, new)| self.close(id, Fate::Reworded, Some(new.id)));
        } else {
            rest.iter().for_each(|&id| self.close(id, Fate::Deleted, None));
        }
        self.closed
    }

    fn text(&self, id: RowId) -> &'a str {
        self.before.open.get(&id).map_or("", |known| &known.text)
    }

    fn close(&mut self, id: RowId, how: Fate, into: Option<RowId>) {
        self.spare_ticks = self.spare_ticks.saturating_sub(usize::from(how == Fate::Ticked));
        self.closed.push(Closed { id, text: self.text(id).to_owned(), how, into });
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
