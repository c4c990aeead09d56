//! The names of saved files, and when they go.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::calendar::Timestamp;
use crate::git::{OUR_REFS, Repository};
use crate::memory::{SAVED_FOR, Worker};

/// Edits are copied whenever they have changed, so only a worker's latest copies are kept.
const MOST_COPIES: usize = 10;

/// Each queue of each work tree has its own folder of refs, numbered from 1.
pub struct Refs {
    prefix: String,
    /// How the names of this worker's copies end.
    copy: String,
}

impl Refs {
    pub fn new(repository: &Repository, queue: &Path, worker: &Worker) -> Self {
        let tree = repository.git_folder.file_name().unwrap_or_default().as_encoded_bytes();
        let queue =
            queue.strip_prefix(&repository.top).unwrap_or(queue).as_os_str().as_encoded_bytes();
        let worker =
            worker.0.as_ref().map(|name| format!("-{:04x}", xxh3_64(name.as_bytes()) as u16));
        Self {
            prefix: format!("{OUR_REFS}{:06x}/", xxh3_64_with_seed(queue, xxh3_64(tree)) >> 40),
            copy: format!("-edits{}", worker.unwrap_or_default()),
        }
    }

    pub fn next(&self, repository: &Repository) -> Result<String> {
        Ok(self.after(&repository.saved_refs(&self.prefix)?))
    }

    /// Also makes room for it.
    pub fn next_copy(&self, repository: &Repository) -> Result<String> {
        let refs = repository.saved_refs(&self.prefix)?;
        let mut copies: Vec<_> =
            refs.iter().map(|it| &it.0).filter(|name| name.contains(&self.copy)).collect();
        copies.retain(|name| name.trim_end_matches("-staged").ends_with(&self.copy));
        copies.sort_by_key(|name| std::cmp::Reverse(self.number(name)));
        repository.delete_refs(copies.get(MOST_COPIES - 1..).unwrap_or_default())?;
        Ok(self.after(&refs) + &self.copy)
    }

    fn after(&self, refs: &[(String, Timestamp)]) -> String {
        let last = refs.iter().filter_map(|(name, _)| self.number(name)).max();
        format!("{}{}", self.prefix, last.map_or(1, |last| u64::from(last) + 1))
    }

    fn number(&self, name: &str) -> Option<u32> {
        name.strip_prefix(&self.prefix)?.split('-').next()?.parse().ok()
    }

    /// Those that share a number go together.
    pub fn prune(&self, repository: &Repository, needed: &BTreeSet<String>) -> Result<()> {
        let needed: BTreeSet<_> = needed.iter().filter_map(|name| self.number(name)).collect();
        let (refs, now) = (repository.saved_refs(&self.prefix)?, Timestamp::now()?);
        let old = refs.iter().filter(|(name, time)| {
            now.since(*time) > SAVED_FOR
                && self.number(name).is_some_and(|number| !needed.contains(&number))
        });
        repository.delete_refs(&Vec::from_iter(old.map(|it| &it.0)))
    }
}
