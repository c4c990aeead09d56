//! What git showed of the work tree, as a record holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::RowId;
use super::is_default;

/// So many commits, and so many files, are named in a list. The others are counted.
const MOST_COMMITS: usize = 20;
const MOST_FILES: usize = 40;

/// Where a work tree stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    /// `None` before the first, and outside git.
    pub commit: Option<String>,
    /// `None` if HEAD is detached.
    pub branch: Option<String>,
}

/// What a unit committed. The files and lines leave out the queue.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Commits {
    /// The latest of them, oldest first.
    pub ids: Vec<String>,
    pub count: u32,
    pub files: u32,
    /// Of up to 100 files, so that a day's mail counts each once.
    #[serde(skip_serializing_if = "is_default")]
    pub file_hashes: Vec<u32>,
    pub added: u64,
    pub removed: u64,
    /// So many commits that the branch had before are no longer on it, in any form.
    #[serde(skip_serializing_if = "is_default")]
    pub vanished: u32,
}

impl Commits {
    pub fn extend(&mut self, ids: impl IntoIterator<Item = String>) {
        let before = self.ids.len();
        self.ids.extend(ids);
        self.count = self.count.saturating_add((self.ids.len() - before) as u32);
        self.ids.drain(..self.ids.len().saturating_sub(MOST_COMMITS));
        self.ids.shrink_to_fit();
    }
}

/// Files, as the agent's folder sees them. Where they are many, a folder stands for those in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Files {
    pub names: Vec<String>,
    pub count: usize,
    /// So many are neither named nor in a folder that is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unnamed: usize,
}

impl FromIterator<String> for Files {
    fn from_iter<I: IntoIterator<Item = String>>(paths: I) -> Self {
        let paths = Vec::from_iter(paths);
        let mut folders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for path in &paths {
            let end = path.find('/').filter(|_| paths.len() > MOST_FILES);
            folders.entry(end.map_or(path, |end| &path[..=end])).or_default().push(path);
        }
        let names = folders.iter().take(MOST_FILES).map(|(folder, files)| match files[..] {
            [only] => only.to_owned(),
            _ => (*folder).to_owned(),
        });
        let unnamed = folders.values().skip(MOST_FILES).map(Vec::len).sum();
        Self { names: names.collect(), count: paths.len(), unnamed }
    }
}

/// What git has begun and not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "they are git's own words")]
pub enum HalfDone {
    Rebase,
    Merge,
    CherryPick,
    Revert,
    Bisect,
    /// Files have conflicts, and no command is under way, as after `git stash pop`.
    Unmerged,
}

/// Why no row can be worked on in a work tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum TreeFault {
    /// Git is in the middle of this.
    HalfDone(HalfDone),
    /// It is `on` another branch than the loop's `own`, or on none.
    Moved { on: Option<String>, own: Head },
    /// `index.lock` has stood for minutes.
    Locked,
}

impl TreeFault {
    /// Whether the files are those of another commit than the loop's, the queue among them.
    pub(crate) fn is_elsewhere(&self) -> bool {
        matches!(self, Self::Moved { .. } | Self::HalfDone(HalfDone::Rebase | HalfDone::Bisect))
    }
}

/// Files that are kept as a commit under one of our refs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    #[serde(rename = "ref")]
    pub name: String,
    pub files: Files,
    /// The agent works below the top of the tree, where `git apply` would pass over some of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_subfolder: bool,
    /// It is the queue alone, in which the lines around an edit may have been ticked since.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_queue: bool,
}

/// Something that happened to the project's files, which its owner should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum TreeEvent {
    /// A row's leftovers were saved, and taken out of the tree.
    PutAway { row: RowId, text: String, saved: Saved },
    /// They were left in it, since they can't safely be moved.
    Stayed { row: RowId, text: String, files: Files },
    /// A unit undid uncommitted edits that were not its own.
    Undone { saved: Saved },
    /// A unit went on to this branch, and the loop with it.
    NewBranch { name: String },
    /// A unit changed files that the check's command names.
    CheckChanged { files: Files },
}
