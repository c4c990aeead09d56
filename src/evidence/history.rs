//! The committed versions of one file, oldest first, one in memory at a time.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::commit_times::corrected;
use super::git::{Change, Commit, Repository};
use crate::calendar::Timestamp;
use crate::source;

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
        let mut arguments = vec!["rev-list", "--count", "--no-merges", "HEAD", "--"];
        arguments.extend(self.names.iter().map(String::as_str));
        let all: usize = repository.run(&arguments)?.trim().parse()?;
        Ok(all.saturating_sub(direct + usize::from(self.is_deleted)))
    }

    /// Calls `visit` with each version's index and bytes, through one `git cat-file`.
    pub fn each_version(
        &self,
        repository: &Repository,
        mut visit: impl FnMut(usize, Option<&[u8]>),
    ) -> Result<()> {
        let mut git = repository.git();
        git.args(["cat-file", "--batch", "--buffer"]);
        let mut child =
            git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut questions, answers) =
            child.stdin.take().zip(child.stdout.take()).context("git has no pipes")?;
        let read = std::thread::scope(|scope| {
            // Asked from a thread, since git stops reading while its own output waits.
            let mut blobs = self.versions.iter().filter_map(|version| version.blob.as_ref());
            scope.spawn(move || {
                blobs.try_for_each(|blob| questions.write_all(format!("{blob}\n").as_bytes()))
            });
            let mut answers = BufReader::with_capacity(1 << 16, answers);
            let mut bytes = Vec::new();
            self.versions.iter().enumerate().try_for_each(|(index, version)| {
                if version.blob.is_some() {
                    read_blob(&mut answers, &mut bytes)
                        .with_context(|| format!("git cannot read commit {}", version.commit))?;
                }
                visit(index, version.blob.as_ref().map(|_| &bytes[..]));
                Ok(())
            })
        });
        child.wait()?;
        read
    }
}

/// Reads `ID TYPE SIZE`, then that many bytes and a newline.
fn read_blob(answers: &mut impl BufRead, bytes: &mut Vec<u8>) -> Result<()> {
    let mut header = String::new();
    answers.read_line(&mut header)?;
    let size = header
        .split_whitespace()
        .nth(2)
        .and_then(|size| size.parse().ok())
        .context("the object is missing")?;
    let mut blob = answers.take(size);
    bytes.clear();
    source::read_within_limit(&mut blob, bytes)?;
    std::io::copy(&mut blob, &mut std::io::sink())?;
    Ok(answers.read_exact(&mut [0])?)
}

/// The commits that changed the file `name`, oldest first, each with that one change.
fn log_of(repository: &Repository, name: &str) -> Result<Vec<Commit>> {
    let mut commits =
        repository.log(&[&FIRST_PARENTS[..], &["--follow", "HEAD"]].concat(), &[name])?;
    commits.retain(|commit| !commit.changes.is_empty());
    // `--follow` goes on into the file that this one was copied from. That is right only if it was
    // moved, and a link was left in its place.
    let mut end = commits.len();
    for (index, commit) in commits.iter().enumerate().filter(|(_, it)| it.changes[0].is_copy) {
        let is_now_link = |change: &Change| {
            change.blob.is_none() && Some(&change.path) == commit.changes[0].source.as_ref()
        };
        if !all_changes(repository, commit)?.iter().any(is_now_link) {
            end = index + 1;
            break;
        }
    }
    commits.truncate(end);
    commits.reverse();
    Ok(commits)
}

fn all_changes(repository: &Repository, commit: &Commit) -> Result<Vec<Change>> {
    let log = repository.log(&[&FIRST_PARENTS[..], &["-1", &commit.id]].concat(), &[])?;
    Ok(log.into_iter().flat_map(|commit| commit.changes).collect())
}
