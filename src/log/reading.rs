//! Reads a log that may be growing, and being cut, meanwhile.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::{START_BYTES, note, parse_note};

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
