//! What is uncommitted or half done in a work tree.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::{GitPath, Repository, fields};
use crate::memory::{HalfDone, Head};

const STATUS: &str = "status --porcelain=v2 -z --branch --no-ahead-behind --untracked-files=all \
    --ignored=matching --no-renames --ignore-submodules=all";
/// What git keeps in a work tree's own git folder meanwhile. `REBASE_HEAD` outlives its rebase.
const SIGNS: [(&str, HalfDone); 7] = [
    ("rebase-merge", HalfDone::Rebase),
    ("rebase-apply", HalfDone::Rebase),
    ("BISECT_LOG", HalfDone::Bisect),
    ("MERGE_HEAD", HalfDone::Merge),
    ("CHERRY_PICK_HEAD", HalfDone::CherryPick),
    ("REVERT_HEAD", HalfDone::Revert),
    ("sequencer", HalfDone::CherryPick),
];

#[derive(Debug, Default)]
pub struct Status {
    pub head: Head,
    pub half_done: Option<HalfDone>,
    /// A nested repository ends with a slash.
    pub files: BTreeMap<GitPath, Entry>,
    /// A folder ends with a slash.
    ignored: BTreeSet<GitPath>,
}

/// An uncommitted file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// As it was last committed, unless it is new.
    pub committed: Option<StoredFile>,
    pub staged: Option<StoredFile>,
    /// It is staged, unmerged, or announced with `git add -N`.
    pub is_in_index: bool,
    /// The staged version is neither the committed one nor the file's.
    pub is_half_staged: bool,
    pub is_unmerged: bool,
    pub is_submodule: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredFile {
    pub mode: String,
    pub blob: String,
}

impl Status {
    pub fn ignores(&self, path: &[u8]) -> bool {
        let ends = memchr::memchr_iter(b'/', path).map(|slash| slash + 1).chain([path.len()]);
        ends.into_iter().any(|end| self.ignored.contains(&path[..end]))
    }

    fn add(&mut self, field: &[u8]) -> Option<()> {
        let count = match field[0] {
            b'1' => 9,
            b'u' => 11,
            _ => 2,
        };
        let mut words: Vec<_> = field.splitn(count, |&byte| byte == b' ').collect();
        let path = words.pop()?.to_vec();
        let words: Vec<_> = words.into_iter().map(str::from_utf8).collect::<Result<_, _>>().ok()?;
        let version = |mode: &str, blob: &str| {
            (mode != "000000").then(|| StoredFile { mode: mode.to_owned(), blob: blob.to_owned() })
        };
        match words[..] {
            ["#"] => match String::from_utf8_lossy(&path).split_once(' ')? {
                (_, "(initial)" | "(detached)") => {}
                ("branch.oid", id) => self.head.commit = Some(id.to_owned()),
                ("branch.head", name) => self.head.branch = Some(name.to_owned()),
                _ => {}
            },
            ["!"] => _ = self.ignored.insert(path),
            // After `git rm --cached`, a path is listed twice.
            ["?"] => _ = self.files.entry(path).or_default(),
            ["u", ..] => {
                _ = self.files.insert(
                    path,
                    Entry { is_unmerged: true, is_in_index: true, ..Entry::default() },
                )
            }
            ["1", changes, submodule, old_mode, mode, _, old_blob, blob] => {
                let entry = self.files.entry(path).or_default();
                (entry.committed, entry.staged) =
                    (version(old_mode, old_blob), version(mode, blob));
                entry.is_half_staged = !changes.contains('.') && entry.staged.is_some();
                (entry.is_submodule, entry.is_in_index) =
                    (submodule.starts_with('S'), !changes.starts_with('D'));
            }
            _ => return None,
        }
        Some(())
    }
}

impl Repository {
    pub fn status(&self) -> Result<Status> {
        let output = self.output(&Vec::from_iter(STATUS.split_whitespace()))?;
        let mut status = Status::default();
        fields(&output)
            .try_for_each(|field| status.add(field))
            .context("git printed a status that does not read")?;
        // Where git keeps its refs in a table, two of the signs are in that.
        let has_table = self.git_folder.join("reftable").exists();
        let is_there = |name: &str| {
            self.git_folder.join(name).exists()
                || (has_table
                    && name.ends_with("_HEAD")
                    && self.run(&["rev-parse", "--verify", name]).is_ok())
        };
        let unmerged =
            status.files.values().any(|file| file.is_unmerged).then_some(HalfDone::Unmerged);
        status.half_done =
            SIGNS.into_iter().find(|sign| is_there(sign.0)).map(|sign| sign.1).or(unmerged);
        Ok(status)
    }

    /// A half-done command has put the uncommitted edits aside, and brings them back at its end.
    pub fn has_autostash(&self) -> bool {
        ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"]
            .iter()
            .any(|name| self.git_folder.join(name).exists())
    }

    /// Another git is at work, as while its editor is open, or was killed.
    pub fn is_locked(&self) -> bool {
        self.git_folder.join("index.lock").exists()
    }
}
