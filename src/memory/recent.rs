//! What the loop did lately, for the person who reads the brief.

use std::time::Duration;

use foldhash::HashMap;

use super::Sight;
use super::record::{Fate, Origin, Record};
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

        let mut recent = Self::default();
        let mut places = HashMap::default();
        for (changes, yesterday, in_last_day) in recorded.chain([unrecorded]) {
            let Some(changes) = changes else { continue };
            for closed in &changes.closed {
                if yesterday && closed.how != Fate::Reworded {
                    recent.closed.push((closed.text.clone(), closed.how));
                }
                if let Some(&place) = places.get(&closed.id) {
                    let row: &mut Refilled = &mut recent.refilled[place];
                    row.fate = Some(closed.how);
                }
            }
            for opened in changes
                .opened
                .iter()
                .filter(|row| row.origin == Origin::Refill && (yesterday || in_last_day))
            {
                places.insert(opened.id, recent.refilled.len());
                recent.refilled.push(Refilled {
                    text: opened.text.clone(),
                    line: None,
                    fate: None,
                });
            }
        }
        for (id, row) in sight.ids.iter().zip(queue.rows()) {
            if let Some(&place) = places.get(id) {
                recent.refilled[place].line = Some(row.line);
            }
        }
        // Those still open can yet be stopped, so they are the last to be cut from a long list.
        recent.refilled.sort_by_key(|row| row.line.is_none());
        recent
    }
}

fn is_in_last_day(record: &Record, now: Moment) -> bool {
    record.time.plus(Duration::from_secs(24 * 60 * 60)) >= now
}
