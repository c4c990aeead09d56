//! A file that the user named. Every error about it starts with that name.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};

use crate::source::{self, Text};

/// A file that may be half saved must have stood still for this long, and is waited for no longer than that.
const SAVED_AFTER: Duration = Duration::from_secs(2);
const LONGEST_SAVE: Duration = Duration::from_secs(30);

/// When a file was last written, and its size.
pub type Stamp = Option<(SystemTime, u64)>;

#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    pub name: String,
}

impl Input {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), name: path.display().to_string() }
    }

    pub fn is_stdin(&self) -> bool {
        source::is_stdin(&self.path)
    }

    pub fn name_in_prompt(&self) -> String {
        if self.is_stdin() { "which was given on standard input" } else { &self.name }.to_owned()
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        self.named(source::read(&self.path))
    }

    pub fn is_missing(&self) -> bool {
        !self.is_stdin() && self.path.try_exists().is_ok_and(|exists| !exists)
    }

    pub fn stamp(&self) -> Stamp {
        let metadata = self.path.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len()))
    }

    /// A file that is read in the middle of a save may lack its last `(wait)`. So if it has lost
    /// its `last_words`, or the line break after them, it is read once it stands still.
    pub fn read_when_saved(&self, last_words: &str) -> Result<Vec<u8>> {
        let (started, read) = (Instant::now(), self.read());
        let is_whole = |bytes: &Vec<u8>| {
            let Ok(text) = Text::decode(bytes) else { return false };
            let has_break = text.as_str().ends_with(['\n', '\r']) || !last_words.ends_with('\n');
            has_break && text.as_str().rfind(last_words.trim_end()).is_some()
        };
        if last_words.is_empty() || read.as_ref().is_ok_and(is_whole) {
            return read;
        }
        let (mut stamp, mut changed) = (self.stamp(), started);
        let is_old = |stamp: Stamp| {
            stamp.is_some_and(|(time, _)| time.elapsed().is_ok_and(|age| age > SAVED_AFTER))
        };
        while !is_old(stamp) && changed.elapsed() < SAVED_AFTER && started.elapsed() < LONGEST_SAVE
        {
            std::thread::sleep(Duration::from_millis(50));
            if stamp != self.stamp() {
                (stamp, changed) = (self.stamp(), Instant::now());
            }
        }
        self.read()
    }

    pub fn decode<'b>(&self, bytes: &'b [u8]) -> Result<Text<'b>> {
        self.named(Text::decode(bytes))
    }

    pub fn named<T>(&self, result: Result<T>) -> Result<T> {
        let name = if self.is_stdin() { "- (standard input)" } else { &self.name };
        result.with_context(|| name.to_owned())
    }
}
