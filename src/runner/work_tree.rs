//! The runner's git work between units. Where git fails, the loop goes on without it.

use std::time::Duration;

use anyhow::Result;

use super::Runner;
use super::signals::shutdown;
use crate::calendar::clock::{Stopwatch, nap};
use crate::dispatch::{NextWork, Unit};
use crate::forecast::workers::Doing;
use crate::memory::{RowId, TreeFault};
use crate::report::progress::Event;
use crate::tree::Watcher;

/// The look after one unit also serves as the look before the next, if that starts within this.
const FRESH: Duration = Duration::from_millis(500);
/// A loop that stands stopped for its tree asks git this often.
pub const LOOK_AGAIN: Duration = Duration::from_secs(60);
const LOCK_PATIENCE: Duration = Duration::from_secs(3 * 60);

impl Runner {
    fn with_git<T>(&mut self, work: impl FnOnce(&mut Watcher) -> Result<T>) -> Option<T> {
        let result = work(self.watcher.as_mut()?);
        result.inspect_err(|error| self.say_git_fails(error)).ok()
    }

    fn say_git_fails(&mut self, error: &anyhow::Error) {
        if !std::mem::replace(&mut self.has_said_git_fails, true) {
            let text =
                format!("{error:#}; the loop goes on, and may not see commits or leftover files");
            self.console.print(&Event::note("warning", text));
        }
    }

    pub(super) fn tree_has_fault(&self) -> bool {
        self.call.tree.as_ref().is_some_and(|tree| tree.fault.is_some())
    }

    /// Looks at the tree, unless that was done a moment ago and it `may_have_changed` in no other way.
    pub(super) fn look_at_tree(&mut self, may_have_changed: bool) {
        let Some(watcher) = &self.watcher else {
            // A first row may be to make the repository.
            let (queue, folder) = (&self.caller.input.path, &self.caller.folder);
            match self
                .settings
                .uses_git
                .then(|| Watcher::open(&self.project, queue, folder, &self.call.worker))
            {
                Some(Ok(watcher)) => self.watcher = Some(watcher),
                Some(Err(error)) => self.say_git_fails(&error),
                None => {}
            }
            return self.report_tree(true);
        };
        let is_due = match self.tree_has_fault() {
            true => watcher.age() >= LOOK_AGAIN,
            false => may_have_changed || watcher.age() >= FRESH,
        };
        if is_due {
            let has_worked = self.with_git(Watcher::look).is_some();
            self.report_tree(has_worked);
        }
    }

    /// Puts what the watcher knows into the next call.
    fn report_tree(&mut self, has_worked: bool) {
        let watcher = self.watcher.as_ref().filter(|_| has_worked);
        self.caller.repository = watcher.map(|watcher| watcher.repository.clone());
        self.call.head = watcher.map(Watcher::head).unwrap_or_default();
        self.call.tree = watcher.map(Watcher::facts);
    }

    /// If another git is at work in the tree, gives since when one has been seen there.
    fn note_lock(&mut self) -> Option<Stopwatch> {
        let is_locked = self.watcher.as_ref()?.repository.is_locked();
        is_locked.then(|| *self.locked_since.get_or_insert_with(Stopwatch::start))
    }

    /// Looks at the tree once no other git is at work in it, or has been for minutes.
    pub(super) fn look_when_unlocked(&mut self) {
        // A git that ends during the look may leave that out of date.
        self.note_lock();
        self.look_at_tree(false);
        while let Some(since) = self.note_lock()
            && since.elapsed() < LOCK_PATIENCE
            && shutdown().is_none()
        {
            self.console.show("git's index.lock has stood", since.elapsed(), None);
            self.lock.beat(Doing::Unknown);
            nap(Duration::from_millis(200));
        }
        if self.note_lock().is_none() {
            let was_locked = self.locked_since.take().is_some();
            self.accepts_lock = false;
            self.look_at_tree(was_locked);
        } else if let Some(tree) = self.call.tree.as_mut().filter(|_| !self.accepts_lock) {
            tree.fault.get_or_insert(TreeFault::Locked);
        }
    }

    /// For `--resume`.
    pub(super) fn accept_tree(&mut self) {
        self.accepts_lock = true;
        let has_worked =
            self.with_git(|watcher| watcher.look().map(|()| watcher.accept())).is_some();
        self.report_tree(has_worked);
    }

    pub(super) fn before_unit(&mut self, unit: &Unit) {
        self.look_at_tree(false);
        if self.call.tree.is_some() {
            self.with_git(|watcher| watcher.before_unit(unit.work));
        }
        let memory = &self.caller.loaded.memory;
        let today = memory.workers.get(&self.call.worker).map(|call| call.at.time.day());
        if std::mem::replace(&mut self.pruned_on, today) != today {
            let needed = memory.needed_refs().cloned().collect();
            self.with_git(|watcher| watcher.prune(&needed));
        }
    }

    /// Gives whether the unit may have changed anything.
    pub(super) fn after_unit(&mut self) -> bool {
        // Without a look before the unit, every uncommitted file would seem to be its own.
        if self.call.tree.is_none() {
            self.look_at_tree(true);
            return true;
        }
        let memory = &self.caller.loaded.memory;
        let unit = memory.unit_out(&self.call.worker);
        let row = unit.and_then(|unit| Some((unit.row()?, unit.handout.text.clone())));
        let branches = memory.branches.clone();
        let effects =
            self.with_git(|watcher| watcher.after_unit(row, |name| branches.contains_key(name)));
        self.report_tree(effects.is_some());
        let Some(effects) = effects else { return true };
        self.call.events.extend(effects.events);
        self.call.lost_waits.extend(effects.lost_waits);
        effects.has_changed
    }

    /// What the journal says of the unit that has just ended.
    pub(super) fn note_ending(&mut self, finished: Option<RowId>, has_company: bool) {
        let Some(watcher) = self.watcher.as_mut().filter(|_| self.call.tree.is_some()) else {
            return;
        };
        // A unit that did only part of a `Task N` section leaves its files to the rest.
        let memory = &self.caller.loaded.memory;
        let mut rest = memory
            .units_of(&self.call.worker)
            .next_back()
            .into_iter()
            .flat_map(|unit| &unit.handout.with_rows);
        let heir = rest.find_map(|&id| Some((id, memory.rows.text(id)?.to_owned())));
        finished.into_iter().for_each(|row| watcher.finish_row(row, heir.clone()));
        if has_company {
            watcher.disown();
        }
        self.report_tree(true);
    }

    /// For the unit that the last runner had out when it died.
    pub(super) fn note_death(&mut self) {
        let units = self.caller.loaded.memory.units_of(&self.call.worker);
        let unit = units.rev().find(|unit| unit.number == self.number && !unit.row_closed);
        let row = unit.and_then(|unit| Some((unit.row()?, unit.handout.text.clone())));
        if let Some((watcher, row)) = self.watcher.as_mut().zip(row) {
            watcher.suspect_all(row);
        }
    }

    /// Takes out the leftovers of the rows that the loop moves on from.
    pub(super) fn put_away(&mut self, next: &NextWork, has_company: bool) {
        self.look_at_tree(false);
        self.note_ending(None, has_company);
        if self.call.tree.is_some() && !self.tree_has_fault() {
            let mut events = Vec::new();
            self.with_git(|watcher| watcher.put_away(next, &mut events));
            self.report_tree(true);
            self.look_at_tree(false);
            self.call.events.extend(events);
        }
    }
}
