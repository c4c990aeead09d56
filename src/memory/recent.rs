//! What the loop did lately, for the person who reads the brief.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::Sight;
use super::record::{Fate, Opened, Origin, Record, RowId};
use crate::calendar::{Day, Moment};
use crate::queue::Queue;

/// The rows closed on the day before a morning, and those that refills opened.
#[derive(Default)]
pub struct Recent {
    pub closed: Vec<(String, Fate)>,
    pub refilled: Vec<Refilled>,
}

/// A row that an agent wrote for itself.
pub struct Refilled {
    pub text: String,
    /// Its line, while it is open.
    pub line: Option<u32>,
    pub fate: Option<Fate>,
}

impl Recent {
    /// Whether `record` is from before all that the brief for `morning` looks at.
    pub fn is_too_old(record: &Record, morning: Day, now: Moment) -> bool {
        record.day < morning.plus(-1) && !is_in_last_day(record, now)
    }

    /// `sight` holds what changed after the last of `records`, which no call has recorded yet.
    pub fn gather(records: &[Record], sight: &Sight, queue: &Queue, now: Moment) -> Self {
        let is_yesterday = |record: &Record| record.day == queue.day().plus(-1);
        let recorded = records
            .iter()
            .map(|record| (&record.changes, is_yesterday(record), is_in_last_day(record, now)));
        let unrecorded = (&sight.changes, records.last().is_some_and(is_yesterday), true);

        let mut closed_yesterday = Vec::new();
        // A refill's row is followed through notes and new words, which may be new orders.
        let mut refilled: BTreeMap<RowId, Refilled> = BTreeMap::new();
        for (changes, yesterday, in_last_day) in recorded.chain([unrecorded]) {
            let Some(changes) = changes else { continue };
            let mut rewritten = BTreeSet::new();
            for closed in &changes.closed {
                if let Some(into) = closed.into {
                    rewritten.extend(refilled.remove(&closed.id).map(|_| into));
                    continue;
                }
                closed_yesterday.extend(yesterday.then(|| (closed.text.clone(), closed.how)));
                let gone =
                    Refilled { text: closed.text.clone(), line: None, fate: Some(closed.how) };
                refilled.entry(closed.id).and_modify(|row| *row = gone);
            }
            for Opened { id, text, origin, .. } in &changes.opened {
                if rewritten.contains(id)
                    || (*origin == Origin::Refill && (yesterday || in_last_day))
                {
                    refilled.insert(*id, Refilled { text: text.clone(), line: None, fate: None });
                }
            }
        }
        for (&id, row) in sight.ids.iter().zip(queue.rows()) {
            let open = || Refilled { text: row.text.to_string(), line: Some(row.line), fate: None };
            refilled.entry(id).and_modify(|row| *row = open());
        }
        let mut refilled: Vec<_> = refilled.into_values().collect();
        // Those still open can yet be stopped, so they are the last to be cut from a long list.
        refilled.sort_by_key(|row| row.line.is_none());
        Self { closed: closed_yesterday, refilled }
    }
}

fn is_in_last_day(record: &Record, now: Moment) -> bool {
    record.time.plus(Duration::from_secs(24 * 60 * 60)) >= now
}
