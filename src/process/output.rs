//! A program's output, which may be of any size and hold anything. Only its two ends are kept.

use std::fs::File;
use std::io::{self, PipeReader, Write};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use crate::escape::{shorten, visible};

/// So many bytes of the start go to the log as they come, and so many of the end at the end.
const HEAD: u64 = 1 << 20;
const TAIL: usize = 1 << 16;
const LAST_LINE_CHARS: usize = 300;

/// The end of a program's output.
#[derive(Default)]
pub struct Tail {
    bytes: Vec<u8>,
    /// How many bytes there were in all.
    total: u64,
    log: Option<File>,
}

pub struct Capture {
    tail: Arc<Mutex<Tail>>,
    /// It disconnects at the end of the output.
    reading: mpsc::Receiver<()>,
}

/// What the reading thread writes to.
struct Shared(Arc<Mutex<Tail>>);

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut tail = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let room = HEAD.saturating_sub(tail.total) as usize;
        // A full disk is no reason to leave the program waiting on its pipe.
        let _ = tail.log.as_mut().map(|log| log.write_all(&bytes[..bytes.len().min(room)]));
        tail.total += bytes.len() as u64;
        tail.bytes.extend_from_slice(bytes);
        if let Some(surplus) = tail.bytes.len().checked_sub(2 * TAIL) {
            tail.bytes.drain(..surplus + TAIL);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Capture {
    pub fn start(mut output: PipeReader, log: Option<File>) -> io::Result<Self> {
        let tail = Arc::new(Mutex::new(Tail { log, ..Tail::default() }));
        let (is_reading, reading) = mpsc::channel();
        let mut shared = Shared(Arc::clone(&tail));
        std::thread::Builder::new().spawn(move || {
            let _ = io::copy(&mut output, &mut shared);
            drop(is_reading);
        })?;
        Ok(Self { tail, reading })
    }

    /// Ends the log. A process that was left running may hold the pipe, so the wait is short.
    pub fn finish(self) -> Tail {
        let _ = self.reading.recv_timeout(Duration::from_secs(1));
        let mut tail =
            std::mem::take(&mut *self.tail.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((mut log, unlogged)) = tail.log.take().zip(tail.total.checked_sub(HEAD)) {
            let kept = unlogged.min(tail.bytes.len() as u64);
            if unlogged > kept {
                let _ = write!(log, "\n[{} bytes are left out here]\n", unlogged - kept);
            }
            let _ = log.write_all(&tail.bytes[tail.bytes.len() - kept as usize..]);
        }
        tail
    }
}

impl Tail {
    /// About the last `most` bytes, without colour codes or control characters.
    pub fn text(&self, most: usize) -> String {
        let end = String::from_utf8_lossy(&self.bytes[self.bytes.len().saturating_sub(most)..]);
        let plain = anstream::adapter::strip_str(&end).to_string();
        let lines: Vec<_> = plain.lines().flat_map(|line| line.split('\r')).map(visible).collect();
        lines.join("\n").trim().to_owned()
    }

    /// The last line that has a word on it. A stack trace is passed over for the message above it.
    pub fn last_line(&self) -> Option<String> {
        let text = self.text(TAIL);
        let is_stack_frame =
            |line: &str| line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ");
        let line = text
            .lines()
            .rfind(|line| line.contains(char::is_alphanumeric) && !is_stack_frame(line))?;
        Some(shorten(line.trim(), LAST_LINE_CHARS).into_owned())
    }
}
