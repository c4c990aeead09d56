//! Keeps a copy of uncommitted edits, which an agent's `git stash` or `git reset` may undo.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;

use super::leftovers::{MOST_BYTES, MOST_FILES};
use super::stamp::FileStamp;
use super::{Effects, Look, Watcher};
use crate::calendar::{Day, Timestamp};
use crate::git::{Entry, GitPath};
use crate::memory::TreeEvent;
use crate::queue::Queue;
use crate::source::Text;

const MESSAGE: &str = "Uncommitted edits, as they were before a unit";

pub struct EditsCopy {
    name: String,
    day: Day,
    files: BTreeMap<GitPath, (Option<FileStamp>, Entry)>,
    /// The queue, if it is one of them.
    queue: Option<Vec<u8>>,
}

impl Watcher {
    /// The last copy serves while the edits are the same.
    pub(super) fn copy_edits(&mut self) -> Result<()> {
        let Look { status, stamps, .. } = &self.look;
        let edits = status.files.iter().filter(|(_, it)| it.committed.is_some() || it.is_in_index);
        let mut edits: Vec<_> =
            edits.map(|(path, entry)| (path.clone(), (stamps[path], entry.clone()))).collect();
        let size = |edit: &(_, (Option<FileStamp>, _))| edit.1.0.map_or(0, |stamp| stamp.size);
        edits.sort_by_key(|edit| (!self.queue.contains(&edit.0), size(edit)));
        let mut bytes = 0;
        let fitting = edits.into_iter().take(MOST_FILES).take_while(|edit| {
            bytes += size(edit);
            bytes <= MOST_BYTES
        });
        let (files, day) = (BTreeMap::from_iter(fitting), Timestamp::now()?.day());
        self.copy.take_if(|copy| copy.files != files || copy.day != day);
        if self.copy.is_none() && !files.is_empty() {
            let name = self.refs.next_copy(&self.repository)?;
            self.save(&name, MESSAGE, &Vec::from_iter(files.keys()))?;
            let queue = files.contains_key(&self.queue[0]).then(|| self.read_queue());
            self.copy = Some(EditsCopy { name, day, files, queue });
        }
        Ok(())
    }

    fn read_queue(&self) -> Vec<u8> {
        fs::read(self.repository.path_of(&self.queue[0])).unwrap_or_default()
    }

    /// Finds the copied files that are now as they were last committed. `committed` are the files
    /// that the unit's commits changed.
    pub(super) fn find_undone_edits(
        &self,
        before: &Look,
        committed: &BTreeSet<GitPath>,
        effects: &mut Effects,
    ) -> Result<()> {
        // What a half-done command had in the tree is nobody's edit.
        let Some(copy) = self.copy.as_ref().filter(|_| before.status.half_done.is_none()) else {
            return Ok(());
        };
        let (queue, is_gone) = (&self.queue[0], |path| {
            !self.look.stamps.contains_key(path) && !committed.contains(path)
        });
        let files = copy
            .files
            .keys()
            .filter(|&path| is_gone(path) && path != queue && !self.is_leftover(path));
        let mut undone = vec![Vec::from_iter(files)];
        let old = copy.files.get(queue).and_then(|(_, entry)| entry.committed.as_ref());
        if let Some((edited, old)) = copy.queue.as_ref().zip(old).filter(|_| !self.is_queue_spoilt)
        {
            let (old, now) = (self.repository.blob(&old.blob)?, self.read_queue());
            if let [Ok(old), Ok(edited), Ok(now)] =
                [&old, edited, &now].map(|bytes| Text::decode(bytes))
            {
                effects.lost_waits =
                    lost_waits([&old, &edited, &now], copy.day).unwrap_or_default();
                let is_as_committed =
                    unticked(&now).eq(unticked(&old)) && unticked(&edited).ne(unticked(&old));
                if is_as_committed || is_gone(queue) || !effects.lost_waits.is_empty() {
                    undone.push(vec![queue]);
                }
            }
        }
        for paths in undone.into_iter().filter(|paths| !paths.is_empty()) {
            let name = self.refs.next(&self.repository)?;
            self.repository.save_part(&name, &copy.name, MESSAGE, &paths)?;
            effects.events.push(TreeEvent::Undone { saved: self.saved(name, &paths) });
        }
        Ok(())
    }
}

fn unticked<'t>(text: &'t Text) -> impl Iterator<Item = String> + 't {
    text.as_str().lines().map(|line| line.replace("[x]", "[ ]").replace("[X]", "[ ]"))
}

/// The texts of the rows that waited in the `edited` queue and are `now` as in the `old` one, if no
/// edit at all is left. An owner who lifts one wait leaves the other edits, or adds an answer.
fn lost_waits([old, edited, now]: [&Text; 3], day: Day) -> Result<Vec<String>> {
    let [old_lines, edited_lines, lines] =
        [old, edited, now].map(|text| BTreeSet::from_iter(unticked(text)));
    if edited_lines.difference(&old_lines).any(|line| lines.contains(line)) {
        return Ok(Vec::new());
    }
    let rows = |text, waits: bool| {
        let queue = Queue::read(text, day)?;
        let rows = queue.rows().iter().enumerate().filter(|(_, row)| row.waits() == waits);
        anyhow::Ok(BTreeSet::from_iter(
            rows.map(|(index, row)| (queue.identity(index).to_owned(), queue.details(row))),
        ))
    };
    let waited: BTreeSet<_> = rows(edited, true)?.into_iter().map(|row| row.0).collect();
    let (free_before, free) = (rows(old, false)?, rows(now, false)?);
    Ok(free
        .intersection(&free_before)
        .map(|row| row.0.clone())
        .filter(|text| waited.contains(text))
        .collect())
}
