//! The committed versions of one file, oldest first, one in memory at a time.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::commit_times::corrected;
use crate::calendar::Timestamp;
use crate::git::{Change, Commit, Repository};

const FIRST_PARENTS: [&str; 4] = ["--first-parent", "--diff-merges=first-parent", "-M", "-l0"];
/// So many renames are followed forwards, from an old name.
const MOST_RENAMES: usize = 20;

/// A commit that changed the file.
pub struct Version {
    pub commit: String,
    /// Never before that of the version before.
    pub time: Timestamp,
    /// The tip of the branch that it was merged from.
    pub merged: Option<String>,
    /// `None` where the file was deleted.
    blob: Option<String>,
}

pub struct History {
    pub versions: Vec<Version>,
    /// How many commit times were corrected.
    pub corrected: usize,
    /// The last commit deleted the file, and is not among the versions.
    pub is_deleted: bool,
    /// Its last path, and each that it has had, from the top of the work tree.
    pub name: String,
    pub names: BTreeSet<String>,
}

impl History {
    /// Follows first parents and renames.
    pub fn of_queue(repository: &Repository, now: Timestamp) -> Result<Self> {
        repository.check_version()?;
        ensure!(
            !repository.lacks_old_files(),
            "this is a partial clone, and git would fetch each old version by itself; \
             run \"git fetch --refetch --no-filter\" first"
        );
        let mut name = repository.file.clone();
        let mut commits = log_of(repository, &name)?;
        for _ in 0..MOST_RENAMES {
            let Some(last) = commits.last().filter(|last| last.changes[0].blob.is_none()) else {
                break;
            };
            let mut changes = all_changes(repository, last)?.into_iter();
            let Some(renamed) = changes.find(|change| change.source.as_ref() == Some(&name)) else {
                break;
            };
            name = renamed.path;
            commits = log_of(repository, &name)?;
        }
        let is_deleted = commits.pop_if(|commit| commit.changes[0].blob.is_none()).is_some();
        let names = commits.iter().map(|commit| commit.changes[0].path.clone()).collect();
        ensure!(!commits.is_empty(), "was never committed on this branch");

        let stated: Vec<_> = commits.iter().map(|commit| commit.seconds).collect();
        let times = corrected(&stated, now.unix_seconds());
        let corrected = stated.iter().zip(&times).filter(|(stated, taken)| stated != taken).count();
        let versions = commits.into_iter().zip(times).map(|(mut commit, seconds)| Version {
            time: Timestamp::from_unix_millis(seconds * 1000).unwrap_or(now),
            blob: commit.changes.swap_remove(0).blob,
            merged: commit.merged,
            commit: commit.id,
        });
        Ok(Self { versions: versions.collect(), corrected, is_deleted, name, names })
    }

    /// How many commits changed the file on the branches that were merged.
    pub fn merged_versions(&self, repository: &Repository) -> Result<usize> {
        let direct = self.versions.iter().filter(|version| version.merged.is_none()).count();
        if direct == self.versions.len() {
            return Ok(0);
        }
        let all =
            repository.count_commits(&Vec::from_iter(self.names.iter().map(String::as_str)))?;
        Ok(all.saturating_sub(direct + usize::from(self.is_deleted)))
    }

    /// Calls `visit` with each version's index and bytes.
    pub fn each_version(
        &self,
        repository: &Repository,
        mut visit: impl FnMut(usize, Option<&[u8]>),
    ) -> Result<()> {
        let blobs = self.versions.iter().filter_map(|version| version.blob.as_ref());
        repository.read_blobs(blobs, |read_next| {
            let mut bytes = Vec::new();
            self.versions.iter().enumerate().try_for_each(|(index, version)| {
                if version.blob.is_some() {
                    read_next(&mut bytes)
                        .with_context(|| format!("git cannot read commit {}", version.commit))?;
                }
                visit(index, version.blob.as_ref().map(|_| &bytes[..]));
                Ok(())
            })
        })
    }
}

/// The commits that changed the file `name`, oldest first, each with that one change.
fn log_of(repository: &Repository, name: &str) -> Result<Vec<Commit>> {
    let mut commits =
        repository.log(&[&FIRST_PARENTS[..], &["--follow", "HEAD"]].concat(), &[name])?;
    commits.retain(|commit| !commit.changes.is_empty());
    // `--follow` goes on into the file that this one was copied from. That is right only if it was
    // moved, and a link was left in its place.
    for (index, commit) in commits.iter().enumerate().filter(|(_, it)| it.changes[0].is_copy) {
        let source = commit.changes[0].source.as_ref();
        let is_now_link = |change: &Change| change.blob.is_none() && Some(&change.path) == source;
        if !all_changes(repository, commit)?.iter().any(is_now_link) {
            commits.truncate(index + 1);
            break;
        }
    }
    commits.reverse();
    Ok(commits)
}

fn all_changes(repository: &Repository, commit: &Commit) -> Result<Vec<Change>> {
    let log = repository.log(&[&FIRST_PARENTS[..], &["-1", &commit.id]].concat(), &[])?;
    Ok(log.into_iter().flat_map(|commit| commit.changes).collect())
}
