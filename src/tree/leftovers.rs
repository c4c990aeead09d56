//! A row's leftovers: the files that were clean before one of its tries, changed during it, and have
//! not changed outside them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::stamp::{self, FileKind, FileStamp};
use super::{Look, Watcher};
use crate::dispatch::NextWork;
use crate::git::{GitPath, Source};
use crate::memory::{RowId, TreeEvent};

/// More than this is no half-written change, and is not ours to copy or move.
pub const MOST_FILES: usize = 1000;
pub const MOST_BYTES: u64 = 50_000_000;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Leftovers {
    /// With its text. `None` for a finished row or a repair, whose files are never moved.
    pub row: Option<(RowId, String)>,
    pub files: BTreeMap<GitPath, Option<FileStamp>>,
    /// These may hold somebody else's work too, and so are only listed.
    pub mixed: BTreeSet<GitPath>,
    changed_ignore_rules: bool,
}

fn is_gitignore(path: &[u8]) -> bool {
    path.rsplit(|&byte| byte == b'/').next() == Some(b".gitignore")
}

impl Watcher {
    pub(super) fn is_leftover(&self, path: &GitPath) -> bool {
        self.state.leftovers.iter().any(|leftovers| leftovers.files.contains_key(path))
    }

    /// The row that has left files last, if it is open.
    pub fn row_with_leftovers(&self) -> Option<RowId> {
        self.state.leftovers.iter().rev().find_map(|leftovers| Some(leftovers.row.as_ref()?.0))
    }

    /// `committed` are the files that the unit's commits changed.
    pub(super) fn note_leftovers(
        &mut self,
        before: &Look,
        committed: &BTreeSet<GitPath>,
        row: Option<(RowId, String)>,
    ) {
        let now = &self.look.stamps;
        // Somebody else's file is still theirs under a new name.
        let others = before.stamps.iter().filter(|(path, _)| !self.is_leftover(path));
        let others: BTreeSet<_> =
            others.filter_map(|(_, stamp)| stamp.filter(|it| it.kind != FileKind::Other)).collect();
        let new = now.iter().filter(|(path, stamp)| {
            !(before.stamps.contains_key(*path)
                || before.status.ignores(path)
                || self.queue.contains(path))
                && stamp.is_none_or(|stamp| !others.contains(&stamp))
        });
        let mixed = before.status.files.iter().filter(|&(path, entry)| {
            let has_changed = now.get(path).is_some_and(|it| Some(it) != before.stamps.get(path));
            has_changed
                && entry.committed.is_some()
                && !self.is_leftover(path)
                && !self.queue.contains(path)
        });
        let mixed: Vec<_> = mixed.map(|(path, _)| path.clone()).collect();
        let mut changed = now
            .keys()
            .chain(before.stamps.keys())
            .filter(|it| now.get(*it) != before.stamps.get(*it));
        let changed_ignore_rules =
            changed.any(|it| is_gitignore(it)) || committed.iter().any(|it| is_gitignore(it));

        let all = &mut self.state.leftovers;
        for leftovers in all.iter_mut() {
            leftovers.files.retain(|path, stamp| now.get(path).map(|new| *stamp = *new).is_some());
        }
        let id = |row: &Option<(RowId, String)>| row.as_ref().map(|row| row.0);
        let mut own = all.extract_if(.., |it| id(&it.row) == id(&row)).next().unwrap_or_default();
        own.files.extend(new.map(|(path, stamp)| (path.clone(), *stamp)));
        own.mixed.extend(mixed);
        all.push(Leftovers { row, ..own });
        all.iter_mut().for_each(|leftovers| leftovers.changed_ignore_rules |= changed_ignore_rules);
    }

    /// For the `row` that a runner had out when it died. Any uncommitted file may be its own.
    pub fn suspect_all(&mut self, row: (RowId, String)) {
        let mixed =
            self.look.stamps.keys().filter(|path| !self.queue.contains(path)).cloned().collect();
        self.state.leftovers.push(Leftovers { row: Some(row), mixed, ..Leftovers::default() });
        self.settle();
    }

    /// What a finished row left goes to its `heir`, or else stays where it is.
    pub fn finish_row(&mut self, id: RowId, heir: Option<(RowId, String)>) {
        let own = self
            .state
            .leftovers
            .iter_mut()
            .filter(|it| it.row.as_ref().is_some_and(|row| row.0 == id));
        own.for_each(|leftovers| leftovers.row.clone_from(&heir));
    }

    /// Takes the leftovers of each row that the loop moves on from out of the tree. `events` says
    /// what was saved, also after an error.
    pub fn put_away(&mut self, next: &NextWork, events: &mut Vec<TreeEvent>) -> Result<()> {
        next.ticked.iter().for_each(|&id| self.finish_row(id, None));
        let is_left =
            |it: &mut Leftovers| it.row.as_ref().is_some_and(|row| !next.rows.contains(&row.0));
        let left: Vec<_> = self.state.leftovers.extract_if(.., is_left).collect();
        for leftovers in &left {
            let Some((row, text)) = leftovers.row.clone() else { continue };
            let (movable, mut saved) = (self.movable(leftovers), None);
            let result = self.save_and_take_out(&movable, &text, &mut saved);
            self.look.taken.take_if(|_| saved.is_some());
            let taken = saved.as_ref().map_or(&[][..], |(_, taken)| taken);
            let stayed: Vec<_> = leftovers
                .files
                .keys()
                .filter(|path| taken.binary_search(path).is_err())
                .chain(&leftovers.mixed)
                .collect();
            if !stayed.is_empty() {
                events.push(TreeEvent::Stayed {
                    row,
                    text: text.clone(),
                    files: self.files(&stayed),
                });
            }
            // Where only the index differed, no file went and none can be brought back.
            if let Some((name, taken)) = saved
                && !taken.is_empty()
                && !self.repository.changes_nothing(&name)
            {
                events.push(TreeEvent::PutAway { row, text, saved: self.saved(name, &taken) });
            }
            result?;
        }
        Ok(())
    }

    fn movable<'l>(&self, leftovers: &'l Leftovers) -> Vec<&'l GitPath> {
        let status = &self.look.status;
        // A file in the place of another's folder, or the reverse, can't be saved without that.
        let others: BTreeSet<&[u8]> = status
            .files
            .iter()
            .filter(|(path, entry)| {
                entry.committed.is_some() && !leftovers.files.contains_key(*path)
            })
            .map(|(path, _)| &path[..])
            .collect();
        let their_folders: BTreeSet<_> =
            others.iter().flat_map(|path| stamp::folders(path)).collect();
        let clashes = |path: &[u8]| {
            their_folders.contains(path) || stamp::folders(path).any(|it| others.contains(it))
        };
        let is_movable = |&(path, stamp): &(&GitPath, &Option<FileStamp>)| {
            status.files.get(path).is_some_and(|entry| {
                // Under the old rules, a new file may be one that the owner keeps out of git.
                let is_in_doubt = leftovers.changed_ignore_rules
                    && (entry.committed.is_none() || is_gitignore(path));
                !is_in_doubt && !clashes(path) && stamp::source(entry, *stamp).is_some()
            })
        };
        let files: Vec<_> = leftovers.files.iter().filter(is_movable).collect();
        let bytes: u64 = files.iter().filter_map(|file| Some(file.1.as_ref()?.size)).sum();
        let is_safe =
            status.half_done.is_none() && !self.repository.is_locked() && self.sharing.is_idle();
        let may_move = is_safe && files.len() <= MOST_FILES && bytes <= MOST_BYTES;
        files.into_iter().filter(|_| may_move).map(|file| file.0).collect()
    }

    /// Saves uncommitted files as they are now. A staged version that differs gets a ref beside it.
    pub(super) fn save(&self, name: &str, message: &str, paths: &[&GitPath]) -> Result<()> {
        let Look { status, stamps, .. } = &self.look;
        let entries = || paths.iter().filter_map(|&path| Some((path, status.files.get(path)?)));
        let files = entries()
            .filter_map(|(path, entry)| Some((path, stamp::source(entry, *stamps.get(path)?)?)));
        let parent = status.head.commit.as_deref();
        self.repository.save(name, parent, message, &Vec::from_iter(files))?;
        let staged = entries().filter(|(_, entry)| entry.is_half_staged);
        let staged: Vec<_> = staged
            .filter_map(|(path, entry)| Some((path, Source::Git(entry.staged.clone()?))))
            .collect();
        match staged.is_empty() {
            true => Ok(()),
            false => self.repository.save(&format!("{name}-staged"), parent, message, &staged),
        }
    }

    /// Sets `saved` to the ref and the files that it restores, as soon as any may have moved.
    fn save_and_take_out<'p>(
        &self,
        paths: &[&'p GitPath],
        row: &str,
        saved: &mut Option<(String, Vec<&'p GitPath>)>,
    ) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let (repository, message) = (&self.repository, format!("Leftovers of: {row}"));
        let name = self.refs.next(repository)?;
        self.save(&name, &message, paths)?;
        let (name, taken) = saved.insert((name, Vec::new()));
        let result = self.take_out(paths, taken);
        taken.sort();
        // A patch applies whole or not at all, so it must hold only what went.
        if !taken.is_empty() && taken.len() < paths.len() {
            let part = format!("{name}-moved");
            repository.save_part(&part, name, &message, taken)?;
            *name = part;
        }
        result
    }

    /// Each file is looked at again just before, since a write meanwhile has not been saved.
    fn take_out<'p>(&self, paths: &[&'p GitPath], taken: &mut Vec<&'p GitPath>) -> Result<()> {
        let (repository, Look { status, stamps, .. }) = (&self.repository, &self.look);
        let is_as_saved =
            |path: &&GitPath| stamps.get(*path) == Some(&FileStamp::of(repository, path));
        let is_tracked =
            |path: &&GitPath| status.files.get(*path).is_some_and(|it| it.committed.is_some());
        let (mut tracked, new): (Vec<_>, Vec<_>) = paths.iter().copied().partition(is_tracked);
        let is_staged = |path: &&GitPath| status.files.get(*path).is_some_and(|it| it.is_in_index);
        repository.unstage(&Vec::from_iter(new.iter().copied().filter(is_staged)))?;
        let project = repository.top.join(&self.subfolder);
        for path in new.into_iter().filter(is_as_saved) {
            let file = repository.path_of(path);
            if stamps.get(path) == Some(&None) || fs::remove_file(&file).is_ok() {
                taken.push(path);
                let emptied = file.ancestors().skip(1).take_while(|it| !project.starts_with(it));
                let _ = emptied.into_iter().try_for_each(fs::remove_dir);
            }
        }
        // Git would destroy whatever stands in a file's way.
        let is_folder = |path: &Path| path.symlink_metadata().is_ok_and(|it| it.is_dir());
        tracked.retain(|path| {
            is_as_saved(path)
                && stamp::first_obstacle(repository, path).is_none()
                && !is_folder(&repository.path_of(path))
        });
        let result = repository.restore(&tracked);
        taken.extend(tracked.into_iter().filter(|path| result.is_ok() || !is_as_saved(path)));
        result
    }
}
