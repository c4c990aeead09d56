//! A log for each unit and each check. The oldest are deleted, so that the folder stays small.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use crate::calendar::Timestamp;
use crate::state::folder::{Folder, LOGS, open_private};

const MOST_BYTES: u64 = 32 << 20;
const MOST_FILES: usize = 500;

pub struct Logs {
    /// Oldest first, with their sizes. That of the last is not yet known.
    files: VecDeque<(PathBuf, u64)>,
    written: u64,
}

impl Logs {
    pub fn open(folder: &Folder) -> Self {
        let entries = fs::read_dir(folder.path.join(LOGS)).into_iter().flatten().flatten();
        let logs = entries.filter(|entry| entry.path().extension().is_some_and(|end| end == "log"));
        let mut files: Vec<_> =
            logs.map(|log| (log.path(), log.metadata().map_or(0, |it| it.len()))).collect();
        files.sort();
        Self { files: files.into(), written: 0 }
    }

    /// A new log, named so that it sorts by time.
    pub fn create(&mut self, folder: &Folder, now: Timestamp, name: &str) -> io::Result<File> {
        if let Some((path, size)) = self.files.back_mut() {
            *size = path.metadata().map_or(0, |metadata| metadata.len());
        }
        let mut total: u64 = self.files.iter().map(|(_, size)| size).sum();
        while (total > MOST_BYTES || self.files.len() >= MOST_FILES)
            && let Some((oldest, size)) = self.files.pop_front()
        {
            // Another worker's runner may have deleted it.
            let _ = fs::remove_file(oldest);
            total -= size;
        }
        self.written += 1;
        let (time, runner) = (now.format("%Y%m%d-%H%M%S"), std::process::id());
        let path =
            folder.subfolder(LOGS)?.join(format!("{time}-{runner}-{:05}-{name}.log", self.written));
        let file = open_private(&path)?;
        self.files.push_back((path, 0));
        Ok(file)
    }
}
