//! Writes a log, in bounded disk.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::{END_BYTES, MOST_BYTES, START_BYTES, note};
use crate::stream::Channel;

/// So much of standard error may wait for the end of an event.
const MOST_HELD_BYTES: usize = 64 << 10;

/// The log of one unit or check. It is whole once this is dropped.
#[derive(Debug)]
pub struct LogWriter {
    file: File,
    length: u64,
    /// All that was written, with what has been left out since.
    total: u64,
    /// Whose line the file ends in the middle of.
    open_line: Option<Channel>,
    /// Whether that line is standard output's and looks like JSON, which must not be torn.
    is_in_event: bool,
    held_errors: Vec<u8>,
}

impl LogWriter {
    /// A new, empty log that only its owner can read.
    ///
    /// # Errors
    /// If the file can't be made.
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.read(true).write(true).create(true).truncate(true).open(path)?;
        let held_errors = Vec::new();
        Ok(Self { file, length: 0, total: 0, open_line: None, is_in_event: false, held_errors })
    }

    /// Takes the next chunk, which may end anywhere. It is in the file at once, but for errors that
    /// come in the middle of a line of JSON.
    pub fn push(&mut self, channel: Channel, mut bytes: &[u8]) {
        if channel == Channel::Stderr {
            self.held_errors.extend_from_slice(bytes);
            if !self.is_in_event || self.held_errors.len() > MOST_HELD_BYTES {
                self.release_errors();
            }
            return;
        }
        if !self.held_errors.is_empty()
            && let Some(line_feed) = memchr::memchr(b'\n', bytes)
        {
            self.write_lines(channel, &bytes[..=line_feed]);
            self.release_errors();
            bytes = &bytes[line_feed + 1..];
        }
        self.write_lines(channel, bytes);
    }

    fn release_errors(&mut self) {
        let errors = std::mem::take(&mut self.held_errors);
        self.write_lines(Channel::Stderr, &errors);
    }

    /// The two channels never share a line.
    fn write_lines(&mut self, channel: Channel, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        if self.open_line.take_if(|open| *open != channel).is_some() {
            self.write(b"\n");
        }
        let line_start = memchr::memrchr(b'\n', bytes).map(|line_feed| line_feed + 1);
        if let Some(start) = line_start.or(self.open_line.is_none().then_some(0)) {
            self.is_in_event = channel == Channel::Stdout && bytes.get(start) == Some(&b'{');
        }
        self.open_line = (line_start != Some(bytes.len())).then_some(channel);
        self.write(bytes);
    }

    /// A full disk is no reason to leave the program waiting on its pipe, so errors lose bytes.
    fn write(&mut self, bytes: &[u8]) {
        for piece in bytes.chunks(END_BYTES as usize) {
            let has_room = self.length + piece.len() as u64 <= MOST_BYTES;
            if (has_room || self.cut().is_ok()) && self.file.write_all(piece).is_ok() {
                self.length += piece.len() as u64;
                self.total += piece.len() as u64;
            } else if let Ok(end) = self.file.seek(SeekFrom::End(0)) {
                self.total += end.saturating_sub(self.length);
                self.length = end;
            }
        }
    }

    /// Moves the latest end up to the start. The old note goes before the new one is written, so
    /// that a reader never takes one cut's bytes for another's.
    fn cut(&mut self) -> io::Result<()> {
        let mut end = note(self.total.saturating_sub(START_BYTES + END_BYTES)).into_bytes();
        self.file.seek(SeekFrom::End(-(END_BYTES as i64)))?;
        (&self.file).take(END_BYTES).read_to_end(&mut end)?;
        self.file.set_len(START_BYTES)?;
        self.file.seek(SeekFrom::Start(START_BYTES))?;
        self.file.write_all(&end)?;
        self.length = START_BYTES + end.len() as u64;
        Ok(())
    }
}

impl Drop for LogWriter {
    fn drop(&mut self) {
        self.release_errors();
    }
}
