//! The history, for the replay and the audit.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use anyhow::{Context, Result};

use super::Repository;
use crate::source;

pub(super) const LINK_MODE: &str = "120000";

/// Undoes each setting that changes what `git log` prints.
pub(super) const PLAIN_LOG: &str = "log -z --root --no-abbrev --no-color --no-decorate --no-notes \
    --no-relative --no-show-signature --no-textconv --encoding=UTF-8 -O/dev/null --ignore-missing";

/// One commit in a log.
pub struct Commit {
    pub id: String,
    /// The committer's time, in Unix seconds.
    pub seconds: i64,
    /// The tip of the branch that it merged.
    pub merged: Option<String>,
    pub changes: Vec<Change>,
}

/// What a commit did to one file.
pub struct Change {
    /// `None` if it deleted the file, or left a symbolic link in its place.
    pub blob: Option<String>,
    /// From the top of the work tree.
    pub path: String,
    /// The file that this one was renamed or copied from.
    pub source: Option<String>,
    pub is_copy: bool,
}

impl Repository {
    /// The commits of `git log ARGUMENTS -- PATHS`, newest first. A branch with no commit has none.
    pub fn log(&self, arguments: &[&str], paths: &[&str]) -> Result<Vec<Commit>> {
        let plain: Vec<_> = PLAIN_LOG.split_whitespace().collect();
        let format = ["--raw", "--format=%H%x20%ct%x20%P"];
        let log = self.run(&[&plain[..], &format, arguments, &["--"], paths].concat())?;
        parse_log(&log).context("git printed a log that does not read")
    }

    /// How many commits but merges changed these files.
    pub fn count_commits(&self, paths: &[&str]) -> Result<usize> {
        let count =
            self.run(&[&["rev-list", "--count", "--no-merges", "HEAD", "--"], paths].concat())?;
        Ok(count.trim().parse()?)
    }

    pub fn is_shallow(&self) -> Result<bool> {
        Ok(self.run(&["rev-parse", "--is-shallow-repository"])?.starts_with("true"))
    }

    /// Whether this is a partial clone, for which git would fetch old files one at a time.
    pub fn lacks_old_files(&self) -> bool {
        let is_partial = self.run(&[
            "config",
            "--get-regexp",
            r"^remote\..*\.promisor$|^extensions\.partialclone$",
        ]);
        let missing =
            || self.run(&["rev-list", "--objects", "--quiet", "--missing=print", "HEAD", "--"]);
        is_partial.is_ok() && missing().is_ok_and(|missing| missing.contains('?'))
    }

    pub fn blob(&self, id: &str) -> Result<Vec<u8>> {
        self.output(&["cat-file", "blob", id])
    }

    /// Calls `visit` with a function that reads the next of `blobs`, through one `git cat-file`.
    pub fn read_blobs<'a>(
        &self,
        mut blobs: impl Iterator<Item = &'a String> + Send,
        visit: impl FnOnce(&mut dyn FnMut(&mut Vec<u8>) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let mut git = self.git(&["cat-file", "--batch", "--buffer"]);
        let mut child =
            git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut questions, answers) =
            child.stdin.take().zip(child.stdout.take()).context("git has no pipes")?;
        let read = std::thread::scope(|scope| {
            // Asked from a thread, since git stops reading while its own output waits.
            scope.spawn(move || {
                blobs.try_for_each(|blob| questions.write_all(format!("{blob}\n").as_bytes()))
            });
            let mut answers = BufReader::with_capacity(1 << 16, answers);
            visit(&mut |bytes| read_blob(&mut answers, bytes))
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

/// Each field ends in a NUL: `ID TIME PARENTS`, then `:MODE MODE BLOB BLOB STATUS` and one path for
/// each file, or two for a rename or a copy.
fn parse_log(log: &str) -> Option<Vec<Commit>> {
    let mut commits: Vec<Commit> = Vec::new();
    let mut fields = log.split_terminator('\0');
    while let Some(field) = fields.next() {
        let words: Vec<_> = field.split_whitespace().collect();
        match words[..] {
            [old_mode, mode, _, blob, status] if old_mode.starts_with(':') => {
                let source = if status.starts_with(['R', 'C']) { fields.next() } else { None };
                commits.last_mut()?.changes.push(Change {
                    blob: (status != "D" && mode != LINK_MODE).then(|| blob.to_owned()),
                    source: source.map(str::to_owned),
                    path: fields.next()?.to_owned(),
                    is_copy: status.starts_with('C'),
                });
            }
            [id, ref rest @ ..] => commits.push(Commit {
                id: id.to_owned(),
                seconds: rest.first().and_then(|seconds| seconds.parse().ok()).unwrap_or(0),
                merged: rest.get(2).map(|&parent| parent.to_owned()),
                changes: Vec::new(),
            }),
            [] => return None,
        }
    }
    Some(commits)
}
