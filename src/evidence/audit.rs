//! What became of the rows that refills opened, beside all other rows.

use std::path::Path;

use anyhow::{Context, Result};
use foldhash::{HashMap, HashSet};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use super::commits::{Commits, Stamp};
use super::git::Repository;
use super::head;
use crate::calendar::Moment;
use crate::journal::{self, Journal};
use crate::memory::Memory;
use crate::memory::record::{Changes, Fate, Given, Origin, RowId};
use crate::queue::{Queue, State};

#[derive(Default, Serialize)]
pub struct Audit {
    pub refill: Counts,
    pub other: Counts,
    /// Why the commits could not be read.
    #[serde(skip)]
    pub without_git: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Counts {
    pub opened: usize,
    pub done: usize,
    pub dropped: usize,
    pub open: usize,
    pub stuck: usize,
    pub repeats: usize,
    pub nothing_to_show: Option<usize>,
}

/// The fold over the journal.
#[derive(Default)]
struct Ledger {
    audit: Audit,
    /// Each open row's origin and first try.
    open: HashMap<RowId, (Origin, Option<Stamp>)>,
    /// A hash of each text so far.
    texts: HashSet<u128>,
    /// Each done row that was tried: its origin, its first try, and the call that saw it closed.
    worked: Vec<(Origin, Stamp, Stamp)>,
}

/// Counts what the journal in `folder` says, and what has changed in `queue` since.
pub fn audit(queue: &Queue, path: Option<&Path>, folder: &Path, now: Moment) -> Result<Audit> {
    let mut ledger = Ledger::default();
    let mut memory = Memory::default();
    Journal::open(folder)?.each_record(|record| {
        memory.apply(&record);
        let stamp = Stamp { time: record.time, head: record.head };
        ledger.enter(record.changes.as_ref(), &stamp);
        if let Given::Row { id, .. } = record.answer
            && let Some((_, first_try)) = ledger.open.get_mut(&id)
        {
            first_try.get_or_insert(stamp);
        }
    })?;
    memory
        .last_call()
        .with_context(|| format!("{}: the loop has recorded no call there", folder.display()))?;
    let (sight, stuck) = memory.look_ahead(queue);
    ledger.enter(
        sight.changes.as_ref(),
        &Stamp { time: now, head: path.and_then(head::of_work_tree_around) },
    );

    let Ledger { mut audit, open, worked, .. } = ledger;
    open.values().for_each(|&(origin, _)| audit.of(origin).open += 1);
    for (id, (_, reason)) in sight.ids.iter().zip(queue.standings(&stuck)) {
        if let Some(&(origin, _)) = open.get(id).filter(|_| reason.state() == State::Stuck) {
            audit.of(origin).stuck += 1;
        }
    }

    match path.context("standard input has no repository").and_then(Repository::around) {
        Err(cause) => audit.without_git = Some(cause.to_string()),
        Ok(repository) => {
            let files: Vec<_> = journal::FILES
                .iter()
                .map(|file| folder.join(file))
                .chain(path.map(Path::to_owned))
                .collect();
            let since = worked.iter().map(|(_, first_try, _)| first_try.time).min().unwrap_or(now);
            let commits = Commits::since(&repository, since, &files)?;
            for origin in [Origin::Refill, Origin::Other] {
                let empty = worked
                    .iter()
                    .filter(|(of, first, last)| *of == origin && !commits.any_between(first, last));
                audit.of(origin).nothing_to_show = Some(empty.count());
            }
        }
    }
    Ok(audit)
}

impl Audit {
    fn of(&mut self, origin: Origin) -> &mut Counts {
        match origin {
            Origin::Refill => &mut self.refill,
            Origin::Other => &mut self.other,
        }
    }
}

impl Ledger {
    fn enter(&mut self, changes: Option<&Changes>, stamp: &Stamp) {
        let Some(changes) = changes else { return };
        for closed in &changes.closed {
            let Some((origin, first_try)) = self.open.remove(&closed.id) else { continue };
            if closed.how == Fate::Ticked {
                self.audit.of(origin).done += 1;
                self.worked.extend(first_try.map(|first_try| (origin, first_try, stamp.clone())));
            } else {
                self.audit.of(origin).dropped += 1;
            }
        }
        for opened in &changes.opened {
            let is_new_text = self.texts.insert(xxh3_128(opened.text.as_bytes()));
            if self.open.insert(opened.id, (opened.origin, None)).is_none() {
                let counts = self.audit.of(opened.origin);
                counts.opened += 1;
                counts.repeats += usize::from(opened.twins > 0 || !is_new_text);
            }
        }
    }
}
