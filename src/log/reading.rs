//! Reads a log that may be growing, and being cut, meanwhile.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::{END_BYTES, START_BYTES, note, parse_note};
use crate::secrets::Secrets;
use crate::stream::{Channel, Listener};

const CHUNK_BYTES: u64 = 64 << 10;
const LONGEST_NOTE: u64 = 64;

pub enum LogPiece {
    Bytes(Vec<u8>),
    /// So many bytes were cut out before they could be read.
    Gap(u64),
}

pub struct LogReader {
    file: File,
    /// In all that was written, with what has been left out since.
    position: u64,
}

impl LogReader {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::open(path)?, position: 0 })
    }

    /// The next piece, or none if there is no more for now.
    pub fn next_piece(&mut self) -> io::Result<Option<LogPiece>> {
        let bytes = loop {
            if self.position < START_BYTES {
                break read_at(&self.file, self.position, START_BYTES - self.position)?;
            }
            let cut = self.left_out()?;
            let (left_out, note_bytes) = cut.map_or((0, 0), |it| (it, note(it).len() as u64));
            let first_kept = START_BYTES.saturating_add(left_out);
            if self.position < first_kept {
                let gap = first_kept - std::mem::replace(&mut self.position, first_kept);
                return Ok(Some(LogPiece::Gap(gap)));
            }
            let bytes = read_at(&self.file, self.position - left_out + note_bytes, CHUNK_BYTES)?;
            // After a cut meanwhile, these would be the wrong bytes.
            if self.left_out()? == cut {
                break bytes;
            }
        };
        self.position = self.position.saturating_add(bytes.len() as u64);
        Ok((!bytes.is_empty()).then_some(LogPiece::Bytes(bytes)))
    }

    fn left_out(&self) -> io::Result<Option<u64>> {
        let left_out = parse_note(&read_at(&self.file, START_BYTES, LONGEST_NOTE)?);
        // The agent may have printed any number there.
        Ok(left_out.filter(|left_out| *left_out < u64::MAX / 2))
    }
}

/// Up to `most` bytes, and a chunk at most.
fn read_at(mut file: &File, offset: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(most.min(CHUNK_BYTES) as usize);
    file.seek(SeekFrom::Start(offset))?;
    file.take(most.min(CHUNK_BYTES)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What the agent that is writing this log is doing now, as its [`Listener`] would say. It reads
/// the first 64 KiB, which tell whose stream it is, and the last 256 KiB.
pub fn doing_now(path: &Path, secrets: &Secrets) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let mut listener = Listener::new(secrets.clone());
    let start = read_at(&file, 0, CHUNK_BYTES).ok()?;
    let end_offset = file.metadata().ok()?.len().saturating_sub(END_BYTES);
    let is_whole = end_offset <= start.len() as u64;
    if !is_whole {
        file.seek(SeekFrom::Start(end_offset)).ok()?;
    }
    let mut end = Vec::new();
    file.take(END_BYTES).read_to_end(&mut end).ok()?;

    listener.push(Channel::Stdout, &start);
    if !is_whole {
        listener = listener.after_gap();
    }
    listener.push(Channel::Stdout, &end);
    listener.doing()
}
