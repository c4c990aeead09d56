//! Whether another runner is at work in the same tree, on this queue or any other.
//!
//! During a unit each holds a shared lock on one file, into which it has written its name.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::git::Repository;
use crate::state::folder::open_private;

pub struct Sharing {
    path: PathBuf,
    name: [u8; 8],
    lock: Option<File>,
}

impl Sharing {
    /// `own_file` is a path that no other runner has.
    pub fn new(repository: &Repository, own_file: &Path) -> Self {
        let name = xxh3_64(own_file.as_os_str().as_encoded_bytes()).to_le_bytes();
        Self { path: repository.git_folder.join("refill-loop.lock"), name, lock: None }
    }

    /// Gives whether no other runner has a unit under way.
    pub fn begin(&mut self) -> bool {
        let is_alone = self.is_idle();
        // On Windows a lock bars writers, so the name has a file of its own.
        let is_written = fs::write(self.path.with_extension("worker"), self.name).is_ok();
        self.lock = open_private(&self.path).ok().filter(|file| file.lock_shared().is_ok());
        is_alone && is_written && self.lock.is_some()
    }

    /// Gives whether no other runner has begun one since.
    pub fn end(&mut self) -> bool {
        // A child that is being started may hold a copy of the file for an instant.
        let _ = self.lock.take().map(|file| file.unlock());
        self.is_idle()
            && fs::read(self.path.with_extension("worker")).is_ok_and(|last| last == self.name)
    }

    /// No unit is under way.
    pub fn is_idle(&self) -> bool {
        open_private(&self.path).is_ok_and(|file| file.try_lock().is_ok() && file.unlock().is_ok())
    }
}
