//! The open rows as the last call saw them, and what has been tried.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::record::{Changes, RowId, Worker};
use crate::calendar::Day;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    #[serde(deserialize_with = "in_bulk")]
    pub(super) open: BTreeMap<RowId, Known>,
    /// The open rows that have been handed out.
    pub(super) handed: BTreeMap<RowId, Handed>,
    pub(super) ticks: usize,
    pub(super) last_id: RowId,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Known {
    pub text: String,
    pub twins: usize,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Handed {
    pub tries: u32,
    pub first_text: String,
    pub last_day: Day,
    pub last_worker: Worker,
}

impl Roster {
    pub fn apply(&mut self, changes: &Changes) {
        self.ticks = changes.ticks;
        for closed in &changes.closed {
            self.open.remove(&closed.id);
            self.handed.remove(&closed.id);
        }
        for opened in &changes.opened {
            self.open.insert(opened.id, Known { text: opened.text.clone(), twins: opened.twins });
            self.last_id = self.last_id.max(opened.id);
        }
        for noted in &changes.noted {
            self.open.entry(noted.id).and_modify(|known| known.text.clone_from(&noted.text));
        }
        for &id in &changes.reset {
            self.handed.entry(id).and_modify(|handed| handed.tries = 0);
        }
    }

    pub(super) fn hand_out(&mut self, id: RowId, day: Day, worker: &Worker) {
        let Some(known) = self.open.get(&id) else { return };
        let earlier = self.handed.remove(&id).filter(|handed| handed.tries > 0);
        let (tries, first_text) =
            earlier.map_or_else(|| (0, known.text.clone()), |h| (h.tries, h.first_text));
        let handed = Handed {
            tries: tries.saturating_add(1),
            first_text,
            last_day: day,
            last_worker: worker.clone(),
        };
        self.handed.insert(id, handed);
    }
}

/// A snapshot holds a map as a list of pairs, and a sorted list builds one quickest.
fn in_bulk<'de, D: serde::Deserializer<'de>>(pairs: D) -> Result<BTreeMap<RowId, Known>, D::Error> {
    Vec::<(RowId, Known)>::deserialize(pairs).map(BTreeMap::from_iter)
}
