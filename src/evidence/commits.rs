//! The commits that changed something besides the queue, set in time beside the loop's calls.

use std::path::PathBuf;

use anyhow::Result;
use foldhash::HashMap;

use super::history::History;
use crate::calendar::Timestamp;
use crate::git::Repository;

/// When a call was made.
#[derive(Clone)]
pub struct CallTime {
    pub time: Timestamp,
    pub head: Option<String>,
}

/// A second, and a place in the history to order what happened within it.
type Position = (i64, usize);

pub struct WorkCommits {
    /// From 1, oldest first.
    places: HashMap<String, usize>,
    with_work: Vec<Position>,
}

impl WorkCommits {
    /// Those on any branch since `since`. Changes to the queue, under any name that it has had, and
    /// to the loop's `own_files` are not work.
    pub fn since(
        repository: &Repository,
        since: Timestamp,
        now: Timestamp,
        own_files: &[PathBuf],
    ) -> Result<Self> {
        repository.check_version()?;
        let since = format!("--max-age={}", since.unix_seconds().max(0));
        let options = ["HEAD", "--branches", "--date-order", "--no-renames", "--diff-merges=off"];
        let log = repository.log(&[&options[..], &[&since]].concat(), &[])?;
        // A queue that was never committed has no history, and no name to leave out.
        let mut bookkeeping =
            History::of_queue(repository, now).map(|history| history.names).unwrap_or_default();
        bookkeeping.extend(own_files.iter().filter_map(|path| repository.name_of(path)));
        let mut commits = Self { places: HashMap::default(), with_work: Vec::new() };
        for (place, commit) in (1..).zip(log.into_iter().rev()) {
            if commit.changes.iter().any(|change| !bookkeeping.contains(&change.path)) {
                commits.with_work.push((commit.seconds, place));
            }
            commits.places.insert(commit.id, place);
        }
        commits.with_work.sort_unstable();
        Ok(commits)
    }

    /// Whether work was committed after one call and before another. Within the second of a call
    /// whose commit is not known, it is given the benefit of the doubt.
    pub fn any_between(&self, first: &CallTime, last: &CallTime) -> bool {
        let position = |stamp: &CallTime, in_doubt| {
            let place = stamp.head.as_ref().and_then(|head| self.places.get(head));
            (stamp.time.unix_seconds(), place.copied().unwrap_or(in_doubt))
        };
        let (after, until) = (position(first, 0), position(last, usize::MAX));
        let next = self.with_work.partition_point(|&commit| commit <= after);
        self.with_work.get(next).is_some_and(|&commit| commit <= until)
    }
}
