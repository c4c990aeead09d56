//! Runs the forecast over the queue's history, morning by morning, beside what each day closed.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::history::History;
use crate::calendar::{Day, Timestamp};
use crate::forecast::{Code, Finding, Fix, Outlook, Problem, forecast_unchanged};
use crate::git::Repository;
use crate::git::work_tree::real_path;
use crate::memory::{CloseReason, Comparison, KnownRows, compare};
use crate::queue::{Queue, State};
use crate::source::Text;

/// Of a version that stood for longer, only the last mornings are replayed.
pub const MOST_MORNINGS: i32 = 366;

#[derive(Default)]
pub struct Replay {
    pub mornings: Vec<PastMorning>,
    pub notes: Vec<Caveat>,
}

/// What the reader should know of the history itself.
pub enum Caveat {
    Shallow,
    Deleted,
    Renamed(String),
    /// So many commit times were corrected.
    WrongTimes(usize),
    /// So many `versions` came by merges. The `tip` is that of the branch that took longest.
    Merged {
        versions: usize,
        tip: String,
    },
    /// The file stood unchanged, and the mornings `from` one day `to` another are left out.
    LongPause {
        from: Day,
        to: Day,
    },
    PassedOver {
        commit: String,
        day: Day,
        cause: String,
    },
}

pub struct PastMorning {
    pub date: Day,
    /// How many rows were open and actionable, unless the evening's version can't be read.
    pub counts: Option<(usize, usize)>,
    of_morning: Vec<Finding>,
    /// F4, which is the same on each morning of a version.
    of_version: Rc<[Finding]>,
    /// The open rows that this day's commits ticked or deleted.
    pub closed: usize,
}

impl PastMorning {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.of_morning.iter().chain(&*self.of_version)
    }
}

pub fn replay(path: &Path, outlook: &Outlook, now: Timestamp) -> Result<Replay> {
    let open = |path: &Path| {
        let repository = Repository::around(path)?;
        anyhow::Ok((History::of_queue(&repository, now)?, repository))
    };
    // A queue that was moved out of the repository has its history where its link is.
    let link = real_path(&std::path::absolute(path)?.with_file_name(""))
        .join(path.file_name().unwrap_or_default());
    let (history, repository) = match open(&real_path(path)) {
        Err(error) if link.is_symlink() => open(&link).map_err(|_| error)?,
        opened => opened?,
    };
    let mut replay = Replay { mornings: Vec::new(), notes: notes(&history, &repository)? };

    let versions = &history.versions;
    let end = versions[versions.len() - 1].time.day().plus(1);
    let mut closed: BTreeMap<Day, usize> = BTreeMap::new();
    let mut rows = KnownRows::default();
    history.each_version(&repository, |index, bytes| {
        // This version is the evening's until the next one is, or until the history ends.
        let version = &versions[index];
        let end =
            versions.get(index + 1).map_or(end, |next| end.min(next.time.first_morning_forecast()));
        let from = version.time.first_morning_forecast();
        let first = from.max(end.plus(-MOST_MORNINGS));
        replay.notes.extend((from < first).then(|| Caveat::LongPause { from, to: first.plus(-1) }));
        let days = end.days_after(first).max(0).cast_unsigned();
        let outlook = Outlook { days, ..outlook.clone() };

        let day = version.time.day();
        let read = bytes.context("deleted").and_then(Text::decode).and_then(|text| {
            let queue = Queue::read(&text, first)?;
            *closed.entry(day).or_default() += close(&mut rows, &queue);
            replay.add_mornings(&queue, &outlook);
            Ok(())
        });
        if let Err(cause) = read.map_err(|cause| cause.to_string()) {
            replay.add_mornings_without_file(first, &outlook, &cause);
            replay.notes.push(Caveat::PassedOver { commit: version.commit.clone(), day, cause });
        }
    })?;
    for morning in &mut replay.mornings {
        morning.closed = closed.get(&morning.date).copied().unwrap_or(0);
    }
    Ok(replay)
}

fn notes(history: &History, repository: &Repository) -> Result<Vec<Caveat>> {
    let versions = history.merged_versions(repository)?;
    let merges = history.versions.iter().enumerate().filter_map(|(index, version)| {
        let before = index.checked_sub(1).map(|before| history.versions[before].time);
        let took = before.map_or(Duration::MAX, |before| version.time.since(before));
        Some((took, version.merged.clone()?))
    });
    let notes = [
        repository.is_shallow()?.then_some(Caveat::Shallow),
        (history.name != repository.file).then(|| Caveat::Renamed(history.name.clone())),
        history.is_deleted.then_some(Caveat::Deleted),
        (history.corrected > 0).then_some(Caveat::WrongTimes(history.corrected)),
        merges.max().filter(|_| versions > 0).map(|(_, tip)| Caveat::Merged { versions, tip }),
    ];
    Ok(notes.into_iter().flatten().collect())
}

/// Moves `rows` on to `queue`, and gives how many of them that ticks or deletes.
fn close(rows: &mut KnownRows, queue: &Queue) -> usize {
    if queue.conflict().is_some() {
        return 0;
    }
    let Comparison { changes, outline, .. } = compare(rows, queue, &[]);
    rows.apply(&changes);
    rows.outline = outline;
    changes.closed.iter().filter(|closed| closed.how != CloseReason::Reworded).count()
}

impl Replay {
    fn add_mornings(&mut self, queue: &Queue, outlook: &Outlook) {
        if outlook.days == 0 {
            return;
        }
        let mut shared = None;
        for morning in forecast_unchanged(queue, outlook) {
            let (of_version, of_morning): (Vec<_>, _) =
                morning.findings.into_iter().partition(|finding| finding.code == Code::F4);
            self.mornings.push(PastMorning {
                date: morning.day,
                counts: Some((morning.counts.open(), morning.counts[State::Actionable])),
                of_morning,
                of_version: Rc::clone(shared.get_or_insert_with(|| of_version.into())),
                closed: 0,
            });
        }
    }

    /// The forecast would have failed on those nights, which is a warning too.
    fn add_mornings_without_file(&mut self, first: Day, outlook: &Outlook, cause: &str) {
        let finding = Finding::new(None, Problem::NoFile(cause.to_owned()), Fix::CommitAsText);
        let shared: Rc<[_]> =
            Some(finding).into_iter().filter(|it| !outlook.ignore.contains(&it.code)).collect();
        self.mornings.extend((0..outlook.days.cast_signed()).map(|later| PastMorning {
            date: first.plus(later),
            counts: None,
            of_morning: Vec::new(),
            of_version: Rc::clone(&shared),
            closed: 0,
        }));
    }
}
