//! What became of the rows that refills opened, beside all other rows.

use anyhow::{Context, Result, ensure};
use foldhash::{HashMap, HashSet};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use super::commits::{CallTime, WorkCommits};
use crate::calendar::Timestamp;
use crate::dispatch::{Call, look_ahead};
use crate::git::Repository;
use crate::memory::{Changes, CloseReason, Handout, Origin, RecordedAnswer, RowId, Work};
use crate::queue::{Queue, State};
use crate::state::folder::Folder;
use crate::state::journal::{self, Journal, Loaded};

#[derive(Default, Serialize)]
pub struct Audit {
    pub refill: OriginCounts,
    pub other: OriginCounts,
    /// Why the commits could not be read.
    #[serde(skip)]
    pub without_git: Option<String>,
}

#[derive(Default, Serialize)]
pub struct OriginCounts {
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
struct RowCounter {
    audit: Audit,
    /// Each open row's origin and first try.
    open: HashMap<RowId, (Origin, Option<CallTime>)>,
    /// Those that have a ticked copy, and so are done however they go.
    repeated: HashSet<RowId>,
    /// A hash of each text so far.
    texts: HashSet<u128>,
    /// Each done row that was tried: its origin, its first try, and the call that saw it closed.
    worked: Vec<(Origin, CallTime, CallTime)>,
}

/// Counts what the journal in `folder` says, and what has changed in `queue` since.
pub fn audit(queue: &mut Queue, folder: &Folder, now: Timestamp) -> Result<Audit> {
    let mut counter = RowCounter::default();
    let (journal, mut loaded) = (Journal::open(&folder.path)?, Loaded::default());
    journal.read_on(&mut loaded, |memory, record| {
        memory.apply(record);
        let call = CallTime { time: record.time, head: record.head.clone() };
        counter.enter(record.changes.as_ref(), &call);
        if let Some(RecordedAnswer::Unit(Handout { work: Work::Row, row: Some(id), .. })) =
            record.answer
            && let Some((_, first_try)) = counter.open.get_mut(&id)
        {
            first_try.get_or_insert(call);
        }
    })?;
    let mut memory = loaded.memory;
    memory.rows.outline = journal.outline();
    let path = folder.path.display();
    ensure!(memory.last_call().is_some(), "{path}: the loop has recorded no call there");
    folder.check_queue(&memory)?;
    let step = look_ahead(&mut memory, queue, Call { now, ..Call::default() });
    let file = folder.queue.as_deref().context("standard input has no repository");
    let repository = file.and_then(Repository::around);
    let head = repository.as_ref().ok().and_then(|it| it.head()?.commit);
    counter.enter(step.record.changes.as_ref(), &CallTime { time: now, head });

    let RowCounter { mut audit, open, worked, .. } = counter;
    open.values().for_each(|&(origin, _)| audit.of(origin).open += 1);
    for (id, row) in step.seen.ids.iter().zip(queue.rows()) {
        if let Some(&(origin, _)) = open.get(id).filter(|_| row.state() == State::Stuck) {
            audit.of(origin).stuck += 1;
        }
    }

    match repository {
        Err(cause) => audit.without_git = Some(cause.to_string()),
        Ok(repository) => {
            let mut files = journal::FILES.map(|file| folder.path.join(file)).to_vec();
            files.extend(folder.queue.clone());
            let since = worked.iter().map(|(_, first_try, _)| first_try.time).min().unwrap_or(now);
            let commits = WorkCommits::since(&repository, since, now, &files)?;
            for origin in [Origin::Refill, Origin::Other] {
                let rows = worked.iter().filter(|(of, ..)| *of == origin);
                let empty = rows.filter(|(_, first, last)| !commits.any_between(first, last));
                audit.of(origin).nothing_to_show = Some(empty.count());
            }
        }
    }
    Ok(audit)
}

impl Audit {
    fn of(&mut self, origin: Origin) -> &mut OriginCounts {
        match origin {
            Origin::Refill => &mut self.refill,
            Origin::Other => &mut self.other,
        }
    }
}

impl RowCounter {
    fn enter(&mut self, changes: Option<&Changes>, call: &CallTime) {
        let Some(changes) = changes else { return };
        self.repeated.extend(&changes.repeated);
        for closed in &changes.closed {
            let Some((origin, first_try)) = self.open.remove(&closed.id) else { continue };
            if self.repeated.remove(&closed.id) || closed.how == CloseReason::Ticked {
                self.audit.of(origin).done += 1;
                self.worked.extend(first_try.map(|first_try| (origin, first_try, call.clone())));
            } else {
                self.audit.of(origin).dropped += 1;
            }
        }
        for opened in &changes.opened {
            let is_new_text = self.texts.insert(xxh3_128(opened.text.as_bytes()));
            if self.open.insert(opened.id, (opened.origin, None)).is_none() {
                let counts = self.audit.of(opened.origin);
                counts.opened += 1;
                counts.repeats += usize::from(opened.duplicates > 0 || !is_new_text);
            }
        }
    }
}
