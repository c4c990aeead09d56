//! Keeps a copy of uncommitted edits, which an agent's `git stash` or `git reset` may undo.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;

use super::leftovers::{MOST_BYTES, MOST_FILES};
use super::stamp::{FileKind, FileStamp};
use super::{Effects, Look, Watcher};
use crate::calendar::{Day, Timestamp};
use crate::git::{Entry, GitPath};
use crate::memory::{RowId, TreeEvent, is_reworded};
use crate::queue::Queue;
use crate::source::Text;

const MESSAGE: &str = "Uncommitted edits, as they were before a unit";
/// So many files, of up to this size, are compared line by line after a unit has changed them.
const MOST_COMPARED: usize = 20;
const COMPARED_BYTES: u64 = 256 << 10;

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
        let edits = status.files.iter().filter(|(path, it)| {
            it.committed.is_some() || it.is_in_index || **path == self.queue[0]
        });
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

    /// The queue as the last copy has it, for `git show`.
    pub(super) fn copy_of_queue(&self) -> Option<String> {
        let copy = self.copy.as_ref().filter(|copy| copy.queue.is_some())?;
        Some(format!("{}:{}", copy.name, self.repository.file))
    }

    /// Finds the copied edits of which a unit has left nothing. `committed` are the files that its
    /// commits changed.
    pub(super) fn find_undone_edits(
        &mut self,
        before: &Look,
        committed: &BTreeSet<GitPath>,
        row: Option<RowId>,
        effects: &mut Effects,
    ) -> Result<()> {
        let queue = &self.queue[0];
        let stamp_in = |look: &Look| row.zip(look.stamps.get(queue).copied().flatten());
        let is_own_edit = self.own_queue_edit.is_some() && self.own_queue_edit == stamp_in(before);
        self.own_queue_edit = stamp_in(&self.look);
        // What a half-done command had in the tree is nobody's edit, and what it keeps comes back.
        let is_in_limbo = before.status.half_done.is_some() || self.repository.has_autostash();
        let Some(copy) = self.copy.as_ref().filter(|_| !is_in_limbo) else { return Ok(()) };
        let is_as_committed =
            |path| !self.look.stamps.contains_key(path) && !committed.contains(path);
        let changed = copy.files.iter().filter(|&(path, (stamp, _))| {
            path != queue && !self.is_leftover(path) && self.look.stamps.get(path) != Some(stamp)
        });
        let stamp_now = |path: &GitPath| FileStamp::of(&self.repository, path);
        // A file that was only renamed has kept its stamp.
        let stamps = LazyCell::new(|| {
            BTreeSet::from_iter(self.look.stamps.keys().chain(committed).map(stamp_now))
        });
        let is_deleted = |path: &GitPath| {
            copy.files[path]
                .0
                .is_some_and(|old| stamp_now(path).is_none() && !stamps.contains(&Some(old)))
        };
        let (mut files, others): (Vec<_>, Vec<_>) = changed
            .map(|(path, _)| path)
            .partition(|&path| is_as_committed(path) || is_deleted(path));
        let compared = others.into_iter().take(MOST_COMPARED);
        files.extend(compared.filter(|path| self.is_overwritten(copy, path).unwrap_or(false)));
        files.sort();
        let mut undone = vec![files];

        let old = copy.files.get(queue).and_then(|(_, entry)| entry.committed.as_ref());
        if let Some((edited, old)) = copy.queue.as_ref().zip(old).filter(|_| !self.is_queue_spoilt)
        {
            let (old, now) = (self.repository.blob(&old.blob)?, self.read_queue());
            if let [Ok(old), Ok(edited), Ok(now)] =
                [&old, edited, &now].map(|bytes| Text::decode(bytes))
            {
                effects.lost_waits =
                    lost_waits([&old, &edited, &now], copy.day).unwrap_or_default();
                let had_edits = !is_own_edit && unticked(&edited).ne(unticked(&old));
                self.own_queue_edit.take_if(|_| had_edits);
                let is_undone = (had_edits && unticked(&now).eq(unticked(&old)))
                    || (!is_own_edit && is_as_committed(queue));
                undone.extend((is_undone || !effects.lost_waits.is_empty()).then(|| vec![queue]));
            }
        }
        for paths in undone.into_iter().filter(|paths| !paths.is_empty()) {
            let name = self.refs.next(&self.repository)?;
            self.repository.save_part(&name, &copy.name, MESSAGE, &paths)?;
            effects.events.push(TreeEvent::Undone { saved: self.saved(name, &paths) });
        }
        Ok(())
    }

    /// Whether the file has none of the lines left that its edit added, whatever else it has now.
    fn is_overwritten(&self, copy: &EditsCopy, path: &GitPath) -> Option<bool> {
        let (stamp, entry) = copy.files.get(path)?;
        let now =
            FileStamp::of(&self.repository, path).filter(|now| Some(now) != stamp.as_ref())?;
        let is_small =
            |stamp: FileStamp| stamp.size <= COMPARED_BYTES && stamp.kind != FileKind::Other;
        stamp.filter(|&stamp| is_small(stamp) && is_small(now))?;
        let old = self.repository.blob(&entry.committed.as_ref()?.blob).ok()?;
        let edited =
            self.repository.blob(&format!("{}:{}", copy.name, str::from_utf8(path).ok()?)).ok()?;
        let now = fs::read(self.repository.path_of(path)).ok()?;
        let [old, edited, now] = [&old, &edited, &now].map(|bytes| {
            let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
            BTreeSet::from_iter(lines.filter(|line| !line.is_empty()))
        });
        let mut added = edited.difference(&old).peekable();
        Some(added.peek().is_some() && added.all(|line| !now.contains(line)))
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
    let texts =
        |waits| anyhow::Ok(BTreeSet::from_iter(rows(edited, waits)?.into_iter().map(|row| row.0)));
    let (waited, was_free) = (texts(true)?, texts(false)?);
    // The edit that made a row wait may have reworded it too.
    let did_wait = |text: &String| {
        waited.contains(text)
            || (!was_free.contains(text)
                && waited.iter().take(MOST_COMPARED).any(|it| is_reworded(text, it)))
    };
    let (free_before, free) = (rows(old, false)?, rows(now, false)?);
    Ok(free.intersection(&free_before).map(|row| row.0.clone()).filter(did_wait).collect())
}
