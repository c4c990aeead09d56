//! The committed versions of one file, oldest first, one in memory at a time.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use super::git::Repository;
use crate::calendar::Moment;
use crate::source;

/// A commit that changed the file.
pub struct Version {
    pub commit: String,
    /// Never before that of the version before.
    pub time: Moment,
    /// `None` where the file was deleted.
    blob: Option<String>,
}

pub struct History {
    pub versions: Vec<Version>,
    /// How many commit times were out of order.
    pub reordered: usize,
    /// The last commit deleted the file, and is not among the versions.
    pub is_deleted: bool,
    /// Each path that it has had, from the top of the work tree.
    pub names: BTreeSet<String>,
}

impl History {
    /// Follows first parents and renames.
    pub fn of_queue(repository: &Repository) -> Result<Self> {
        let flags = ["--first-parent", "--diff-merges=first-parent", "--follow", "-M", "-l0", "--"];
        let mut commits =
            repository.log(flags.map(OsStr::new).into_iter().chain([&*repository.file]))?;
        commits.retain(|commit| !commit.changes.is_empty());
        // `--follow` goes on into the file that this one was copied from.
        if let Some(copy) = commits.iter().position(|commit| commit.changes[0].is_copy) {
            commits.truncate(copy + 1);
        }
        commits.reverse();
        let is_deleted = commits.pop_if(|commit| commit.changes[0].blob.is_none()).is_some();
        let names = commits.iter().map(|commit| commit.changes[0].path.clone()).collect();
        ensure!(!commits.is_empty(), "was never committed on this branch");

        let stated: Vec<_> = commits.iter().map(|commit| commit.seconds).collect();
        let times = in_order(&stated);
        let reordered = stated.iter().zip(&times).filter(|(stated, taken)| stated != taken).count();
        let versions = commits.into_iter().zip(times).map(|(mut commit, seconds)| {
            let time = Moment::from_unix_millis(seconds.saturating_mul(1000));
            let time =
                time.with_context(|| format!("commit {} has an impossible time", commit.id))?;
            Ok(Version { time, blob: commit.changes.swap_remove(0).blob, commit: commit.id })
        });
        Ok(Self { versions: versions.collect::<Result<_>>()?, reordered, is_deleted, names })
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

/// A commit can't be older than its parent, so a time that is too early takes its parent's. One
/// that is later than the next two is the wrong one instead, and takes the next's.
fn in_order(times: &[i64]) -> Vec<i64> {
    let mut latest = i64::MIN;
    let ordered = times.iter().enumerate().map(|(index, &time)| {
        let time = match times[index + 1..] {
            [next, after, ..] if time > after && next >= latest => time.min(next),
            _ => time,
        };
        latest = latest.max(time);
        latest
    });
    ordered.collect()
}
