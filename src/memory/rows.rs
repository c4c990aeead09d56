//! The open rows as the last call saw them, with their tries.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Changes, Miss, Origin, Retry, RowId};
use crate::calendar::Day;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct KnownRows {
    /// Each one's text without markers, sorted by id.
    pub open: Vec<(RowId, String)>,
    pub last_id: RowId,
    pub from_refill: BTreeSet<RowId>,
    /// The blocked and held ones.
    pub set_aside: BTreeSet<RowId>,
    /// Those that are dated over a week ahead.
    pub far_off: BTreeSet<RowId>,
    /// Those whose held box an agent left there.
    pub in_progress: Vec<RowId>,
    /// Those that were meant to wait, until a unit undid the queue's uncommitted edits.
    pub lost_waits: Vec<RowId>,
    pub tries: BTreeMap<RowId, Vec<Try>>,
    /// Where they stood. It changes with every tick, so it is stored by itself.
    #[serde(skip)]
    pub outline: Outline,
}

/// A unit that left its row open. These outlast the list of units.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Try {
    /// The number of the call that started it.
    pub call: u64,
    pub miss: Miss,
    pub retry: Option<Retry>,
}

impl KnownRows {
    pub fn position(&self, id: RowId) -> Result<usize, usize> {
        self.open.binary_search_by_key(&id, |row| row.0)
    }

    pub fn text(&self, id: RowId) -> Option<&str> {
        Some(&self.open[self.position(id).ok()?].1)
    }

    pub fn apply(&mut self, changes: &Changes) {
        let closed: BTreeSet<_> = changes.closed.iter().map(|row| row.id).collect();
        if !closed.is_empty() {
            self.open.retain(|row| !closed.contains(&row.0));
        }
        let opened = changes.opened.iter().map(|row| (row.id, &row.text));
        for (id, text) in opened.chain(changes.noted.iter().map(|row| (row.id, &row.text))) {
            match self.position(id) {
                Ok(at) => self.open[at].1.clone_from(text),
                Err(at) => self.open.insert(at, (id, text.clone())),
            }
            self.last_id = self.last_id.max(id);
        }
        let planned = changes.opened.iter().filter(|row| row.origin == Origin::Refill);
        self.from_refill.extend(planned.map(|row| row.id));
        self.set_aside.extend(&changes.set_aside);
        closed.iter().for_each(|id| _ = self.from_refill.remove(id));
        closed.iter().chain(&changes.freed).for_each(|id| _ = self.set_aside.remove(id));
        self.far_off.extend(&changes.far_off);
        closed.iter().chain(&changes.near).for_each(|id| _ = self.far_off.remove(id));
        closed.iter().chain(&changes.reset).for_each(|id| _ = self.tries.remove(id));
        self.in_progress.clone_from(&changes.in_progress);
        self.lost_waits.clone_from(&changes.lost_waits);
    }
}

/// The version of the queue that the last call saw. It may be missing or out of date, which only
/// makes equal and reworded rows harder to tell, and a wait that was taken away harder to see.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub rows: Vec<OutlineRow>,
    /// How the file ended, by which one that is still being saved is known.
    pub last_words: String,
    /// The lines of its goal and its rules.
    pub rules: Vec<String>,
    pub held: Vec<(RowId, Hold)>,
    pub answered: Vec<Answered>,
}

/// What a row waits for, other than a person.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hold {
    Until(Day),
    After(RowId),
    InOrder(RowId),
}

/// A row with a hash of its answers, and the waits that it had when those were first seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answered {
    pub id: RowId,
    pub answers: u64,
    pub waits: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineRow {
    /// `None` if it is ticked.
    pub id: Option<RowId>,
    /// Hashes of its text and of the headings above it.
    pub text: u64,
    pub headings: Option<u64>,
}
