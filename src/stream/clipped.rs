//! Holds output of any size in bounded memory.

use std::borrow::Cow;

/// So much of each end of a line is kept. What makes an event longer is nearly always a string, a
/// file's content say, so the two ends together are still the event.
const LINE_END_BYTES: usize = 256 << 10;
/// How far a cut may move to fall between words.
const LONGEST_WORD: usize = 4096;

/// The first `START` and the last `END` bytes of all that was pushed.
#[derive(Debug, Default)]
pub struct Clipped<const START: usize, const END: usize> {
    bytes: Vec<u8>,
}

impl<const START: usize, const END: usize> Clipped<START, END> {
    pub fn push(&mut self, bytes: &[u8]) {
        for piece in bytes.chunks(END / 2) {
            // Room to spare saves moving the end for every small piece.
            if self.bytes.len() + piece.len() > START + 2 * END {
                self.bytes.drain(START..self.bytes.len() - END);
            }
            self.bytes.extend_from_slice(piece);
        }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
    }

    /// The two ends are joined between words, so as not to split an escape or a secret.
    pub fn text(&self) -> Cow<'_, str> {
        if self.bytes.len() <= START + END {
            return decode(&self.bytes);
        }
        let start = &self.bytes[..START];
        let end = &self.bytes[self.bytes.len() - END..];
        let last_word = start.iter().rev().take(LONGEST_WORD).position(u8::is_ascii_whitespace);
        let first_word = end.iter().take(LONGEST_WORD).position(u8::is_ascii_whitespace);
        let start = decode(&start[..start.len() - last_word.unwrap_or(0)]);
        [start, "…".into(), decode(&end[first_word.unwrap_or(0)..])].concat().into()
    }
}

/// `from_utf8` is several times as fast as the lossy way, and nearly always enough.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
}

/// Makes lines of chunks. An over-long line loses its middle.
#[derive(Debug, Default)]
pub struct LineSplitter {
    unfinished: Clipped<LINE_END_BYTES, LINE_END_BYTES>,
}

impl LineSplitter {
    /// Visits each line that `bytes` finish, without its line feed.
    pub fn push(&mut self, bytes: &[u8], mut visit: impl FnMut(&str)) {
        for piece in bytes.chunks(LINE_END_BYTES) {
            let Some(first) = memchr::memchr(b'\n', piece) else {
                self.unfinished.push(piece);
                continue;
            };
            self.unfinished.push(&piece[..first]);
            visit(&self.unfinished.text());
            self.unfinished.clear();

            let last = memchr::memrchr(b'\n', piece).unwrap_or(first);
            let (whole_lines, mut start) = (decode(&piece[first + 1..last + 1]), 0);
            for end in memchr::memchr_iter(b'\n', whole_lines.as_bytes()) {
                visit(&whole_lines[start..end]);
                start = end + 1;
            }
            self.unfinished.push(&piece[last + 1..]);
        }
    }

    /// Visits a last line that has no line feed.
    pub fn finish(&mut self, visit: impl FnMut(&str)) {
        if !self.unfinished.bytes.is_empty() {
            self.push(b"\n", visit);
        }
    }
}
