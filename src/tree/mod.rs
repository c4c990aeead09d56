//! Watches a runner's work tree: which uncommitted files are whose, and whether a row can be worked
//! on there at all. It is the one part that moves users' files, so in doubt it leaves them.

mod edits;
mod leftovers;
mod refs;
mod sharing;
mod stamp;
#[cfg(all(test, unix))]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::calendar::clock::Stopwatch;
use crate::dispatch::TreeFacts;
use crate::git::work_tree::real_path;
use crate::git::{GitPath, Repository, Status};
use crate::memory::{
    Files, HalfDone, Head, Repair, RowId, Saved, TreeEvent, TreeFault, Work, Worker,
};
use crate::state::folder::{Folder, open_private};
use crate::state::snapshot;
use edits::EditsCopy;
use leftovers::Leftovers;
use refs::Refs;
use sharing::Sharing;
use stamp::FileStamp;

pub struct Watcher {
    pub repository: Repository,
    /// The agent's folder, from the top.
    subfolder: PathBuf,
    /// The queue, and any link by which it was named.
    queue: [GitPath; 2],
    look: Look,
    state: Handover,
    state_file: PathBuf,
    /// What `--resume` has accepted, for as long as it lasts.
    accepted: Option<HalfDone>,
    /// The branches when the unit started, and the copy of the edits that were uncommitted then.
    branches: BTreeSet<String>,
    copy: Option<EditsCopy>,
    is_queue_spoilt: bool,
    /// The queue before the unit that spoilt it, if that had uncommitted edits.
    last_good_queue: Option<String>,
    /// The row whose tries made all of the queue's edits but ticks, and how they left the file.
    own_queue_edit: Option<(RowId, FileStamp)>,
    refs: Refs,
    sharing: Sharing,
    /// Another worker was at work here during the last unit.
    was_shared: bool,
}

/// The tree at one moment.
#[derive(Default)]
struct Look {
    status: Status,
    /// Of each uncommitted file. One that is deleted has none.
    stamps: BTreeMap<GitPath, Option<FileStamp>>,
    taken: Option<Stopwatch>,
}

/// What a runner that ends in good order leaves for the next. After one that died, no file is known
/// to be a row's.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Handover {
    leftovers: Vec<Leftovers>,
    /// The loop's own branch, as it last was without a fault.
    own: Option<Head>,
    is_units_fault: bool,
}

/// What a unit did to the tree.
#[derive(Default)]
pub struct Effects {
    pub has_changed: bool,
    pub events: Vec<TreeEvent>,
    pub lost_waits: Vec<String>,
}

impl Watcher {
    /// For the tree that holds `project`, where `queue` is the queue as it was named.
    pub fn open(project: &Path, queue: &Path, folder: &Folder, worker: &Worker) -> Result<Self> {
        let (project, real_queue) = (real_path(project), real_path(queue));
        let repository =
            Repository::of_folder(&project, &real_queue).context("this is no git repository")?;
        repository.check_version()?;
        let link = real_path(project.join(queue).parent().unwrap_or(&project))
            .join(queue.file_name().unwrap_or_default());
        let link = Repository::of_folder(&project, &link).map(|it| it.file).unwrap_or_default();
        let state_file = folder.runner_file(worker).with_extension("tree");
        let state = fs::read(&state_file).ok().and_then(|bytes| snapshot::decode(&bytes));
        let state = state.filter(|_| fs::remove_file(&state_file).is_ok());
        let mut watcher = Self {
            subfolder: project.strip_prefix(&repository.top)?.to_owned(),
            queue: [repository.file.clone().into(), link.into()],
            look: Look::default(),
            state: state.unwrap_or_default(),
            accepted: None,
            branches: BTreeSet::new(),
            copy: None,
            is_queue_spoilt: false,
            last_good_queue: None,
            own_queue_edit: None,
            refs: Refs::new(&repository, &real_queue, worker),
            sharing: Sharing::new(&repository, &real_path(&state_file)),
            was_shared: false,
            state_file,
            repository,
        };
        watcher.look()?;
        // A runner that starts accepts the branch that it finds.
        if matches!(watcher.fault(), Some(TreeFault::Moved { on, .. }) if on.is_some() || !watcher.state.is_units_fault)
        {
            watcher.accept();
        }
        Ok(watcher)
    }

    /// Leaves what is known for the next runner.
    pub fn close(&self) {
        if !self.state.leftovers.is_empty() || self.state.is_units_fault {
            let _ = open_private(&self.state_file)
                .and_then(|file| snapshot::encode(file, &self.state, false));
        }
    }

    /// Looks between units. A leftover that has changed meanwhile is somebody else's from now on.
    pub fn look(&mut self) -> Result<()> {
        self.look = self.take_look()?;
        let stamps = &self.look.stamps;
        for leftovers in &mut self.state.leftovers {
            leftovers.files.retain(|path, stamp| stamps.get(path) == Some(stamp));
        }
        self.settle();
        Ok(())
    }

    fn take_look(&self) -> Result<Look> {
        let status = self.repository.status()?;
        let stamps =
            status.files.keys().map(|path| (path.clone(), FileStamp::of(&self.repository, path)));
        Ok(Look { stamps: stamps.collect(), status, taken: Some(Stopwatch::start()) })
    }

    fn settle(&mut self) {
        self.state.leftovers.retain_mut(|leftovers| {
            leftovers.mixed.retain(|path| self.look.stamps.contains_key(path));
            !(leftovers.files.is_empty() && leftovers.mixed.is_empty())
        });
        self.accepted.take_if(|accepted| Some(*accepted) != self.look.status.half_done);
        if self.fault().is_none() {
            self.state.is_units_fault = false;
            self.state.own =
                self.look.status.half_done.is_none().then(|| self.look.status.head.clone());
        }
    }

    /// How long ago the last look was.
    pub fn age(&self) -> std::time::Duration {
        self.look.taken.map_or(std::time::Duration::MAX, Stopwatch::elapsed)
    }

    pub fn fault(&self) -> Option<TreeFault> {
        let Status { head, half_done, .. } = &self.look.status;
        match (*half_done, &self.state.own) {
            (Some(half_done), _) => {
                (self.accepted != Some(half_done)).then_some(TreeFault::HalfDone(half_done))
            }
            (_, Some(own)) if own.branch != head.branch => {
                Some(TreeFault::Moved { on: head.branch.clone(), own: own.clone() })
            }
            _ => None,
        }
    }

    /// Takes the tree as it is.
    pub fn accept(&mut self) {
        (self.accepted, self.state.own) = (self.look.status.half_done, None);
        self.settle();
    }

    /// While the tree has a fault, this is where it stood before.
    pub fn head(&self) -> Head {
        self.state.own.as_ref().unwrap_or(&self.look.status.head).clone()
    }

    pub fn facts(&self) -> TreeFacts {
        let shown =
            |leftovers: &Leftovers| leftovers.files.keys().map(|path| self.shown(path)).collect();
        let others = self
            .look
            .stamps
            .keys()
            .filter(|path| !self.queue.contains(path) && !self.is_leftover(path));
        TreeFacts {
            fault: self.fault(),
            is_units_fault: self.state.is_units_fault,
            was_shared: self.was_shared,
            last_good_queue: self.last_good_queue.clone(),
            queue_is_edited: self
                .look
                .status
                .files
                .get(&self.queue[0])
                .is_some_and(|it| it.committed.is_some()),
            leftovers: self
                .state
                .leftovers
                .iter()
                .filter(|it| !it.files.is_empty())
                .map(|it| (it.row.as_ref().map(|row| row.0), shown(it)))
                .collect(),
            others: others.map(|path| self.shown(path)).collect(),
        }
    }

    /// `path` as the agent would type it.
    fn shown(&self, path: &[u8]) -> String {
        let (path, mut up) = (String::from_utf8_lossy(path), String::new());
        for folder in self.subfolder.ancestors().filter(|folder| *folder != Path::new("")) {
            match path.strip_prefix(&format!("{}/", folder.to_string_lossy().replace('\\', "/"))) {
                Some(rest) => return up + rest,
                None => up += "../",
            }
        }
        up + &path
    }

    fn files(&self, paths: &[&GitPath]) -> Files {
        paths.iter().map(|path| self.shown(path)).collect()
    }

    fn saved(&self, name: String, paths: &[&GitPath]) -> Saved {
        let (in_subfolder, is_queue) = (self.subfolder != Path::new(""), paths == [&self.queue[0]]);
        Saved { name, files: self.files(paths), in_subfolder, is_queue }
    }

    /// What the last unit left is a repair's to deal with, and so is a queue that it has spoilt.
    pub fn before_unit(&mut self, work: Work) -> Result<()> {
        self.state
            .leftovers
            .retain(|leftovers| matches!(work, Work::Repair(_)) || leftovers.row.is_some());
        self.is_queue_spoilt = matches!(work, Work::Repair(Repair::Wipe | Repair::Conflict));
        self.was_shared = !self.sharing.begin();
        self.branches = self.repository.branches()?;
        self.copy_edits()?;
        if !self.is_queue_spoilt {
            self.last_good_queue = self.copy_of_queue();
        }
        Ok(())
    }

    /// `row` is the unit's own, with its text. `was_worked_on` tells of the loop's earlier branches.
    pub fn after_unit(
        &mut self,
        row: Option<(RowId, String)>,
        was_worked_on: impl Fn(&str) -> bool,
    ) -> Result<Effects> {
        self.was_shared |= !self.sharing.end();
        // If git fails now, the leftovers are forgotten, since this unit may have changed them.
        let leftovers = std::mem::take(&mut self.state.leftovers);
        let after = self.take_look()?;
        let before = std::mem::replace(&mut self.look, after);
        let (old, new) = (&before.status.head, &self.look.status.head);
        let mut effects = Effects {
            has_changed: old != new || before.stamps != self.look.stamps,
            ..Effects::default()
        };
        let committed = match (&old.commit, &new.commit) {
            // It is asked only of uncommitted files, and a tidy unit is spared a run of git.
            _ if before.stamps.is_empty() && self.look.stamps.is_empty() => BTreeSet::new(),
            (Some(old), Some(new)) => self.repository.changed_files(old, new)?,
            _ => BTreeSet::new(),
        };
        self.state.leftovers = leftovers;
        let undone = self.find_undone_edits(
            &before,
            &committed,
            row.as_ref().map(|row| row.0),
            &mut effects,
        );
        self.note_leftovers(&before, &committed, row);
        if let Some(TreeFault::Moved { on: Some(name), .. }) = self.fault()
            && (!self.branches.contains(&name) || was_worked_on(&name))
        {
            effects.events.push(TreeEvent::NewBranch { name });
            self.accept();
        }
        self.state.is_units_fault = true;
        if self.was_shared {
            self.disown();
        }
        self.settle();
        undone.map(|()| effects)
    }

    /// For when another worker was at work here, whose files can't be told from the row's.
    pub fn disown(&mut self) {
        self.was_shared = true;
        self.state.leftovers.clear();
    }

    /// Deletes the saved files that are old, and not `needed`.
    pub fn prune(&self, needed: &BTreeSet<String>) -> Result<()> {
        self.refs.prune(&self.repository, needed)
    }
}
