//! The open rows as the last call saw them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::record::{Changes, Origin};

/// The number that a row keeps from when it is first seen until it closes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct RowId(pub(super) u64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrackedRows {
    #[serde(deserialize_with = "from_sorted_pairs")]
    pub open: BTreeMap<RowId, TrackedRow>,
    /// The blocked and held ones.
    pub set_aside: BTreeSet<RowId>,
    /// Those whose held box an agent left there.
    pub in_progress: Vec<RowId>,
    pub ticks: usize,
    pub last_id: RowId,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackedRow {
    /// Without markers.
    pub text: String,
    pub origin: Origin,
    /// So many ticks with this text are other rows'.
    pub duplicates: usize,
}

impl TrackedRows {
    pub fn apply(&mut self, changes: &Changes) {
        self.ticks = changes.ticks;
        for closed in &changes.closed {
            self.open.remove(&closed.id);
            self.set_aside.remove(&closed.id);
        }
        for row in &changes.opened {
            let (text, origin, duplicates) = (row.text.clone(), row.origin, row.duplicates);
            self.open.insert(row.id, TrackedRow { text, origin, duplicates });
            self.last_id = self.last_id.max(row.id);
        }
        for noted in &changes.noted {
            self.open.entry(noted.id).and_modify(|row| row.text.clone_from(&noted.text));
        }
        for &id in &changes.repeated {
            self.open.entry(id).and_modify(|row| row.duplicates = row.duplicates.saturating_add(1));
        }
        self.set_aside.extend(&changes.set_aside);
        for id in &changes.freed {
            self.set_aside.remove(id);
        }
        self.in_progress.clone_from(&changes.in_progress);
    }
}

/// A snapshot holds a map as a list of pairs. Building it in one go is several times as quick as
/// inserting them one by one.
fn from_sorted_pairs<'de, D: serde::Deserializer<'de>>(
    pairs: D,
) -> Result<BTreeMap<RowId, TrackedRow>, D::Error> {
    Vec::<(RowId, TrackedRow)>::deserialize(pairs).map(BTreeMap::from_iter)
}
