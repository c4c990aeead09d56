//! Reads a program's output as it comes, so that the program never waits on its pipe.

use std::io::{self, Read};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use crate::log::LogWriter;
use crate::stream::{Channel, Listener, OutputTail};

const CHUNK_BYTES: usize = 64 << 10;

/// Keeps what is needed of output of any size.
#[derive(Default)]
pub struct Output {
    /// For an agent. Its standard output and error are read apart, at the price of their order.
    pub listener: Option<Listener>,
    /// For any other program.
    pub tail: OutputTail,
    pub log: Option<LogWriter>,
    /// How much has been read so far.
    pub bytes: u64,
}

impl Output {
    fn push(&mut self, channel: Channel, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        if let Some(log) = &mut self.log {
            log.push(channel, bytes);
        }
        match &mut self.listener {
            Some(listener) => listener.push(channel, bytes),
            None => self.tail.push(bytes),
        }
    }
}

pub struct Capture {
    output: Arc<Mutex<Output>>,
    /// It disconnects once every pipe has ended.
    reading: mpsc::Receiver<()>,
}

fn lock(output: &Mutex<Output>) -> MutexGuard<'_, Output> {
    output.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Capture {
    /// Fills `output` with what `command` prints, once that is started.
    pub fn start(command: &mut Command, output: Output) -> io::Result<Self> {
        let reads_apart = output.listener.is_some();
        let output = Arc::new(Mutex::new(output));
        let (is_reading, reading) = mpsc::channel();
        let open_pipe = |channel| {
            let (mut reader, writer) = io::pipe()?;
            let (output, is_reading) = (Arc::clone(&output), is_reading.clone());
            std::thread::Builder::new().spawn(move || {
                let mut chunk = vec![0; CHUNK_BYTES];
                while let Ok(length @ 1..) = reader.read(&mut chunk) {
                    lock(&output).push(channel, &chunk[..length]);
                }
                drop(is_reading);
            })?;
            io::Result::Ok(writer)
        };
        let stdout = open_pipe(Channel::Stdout)?;
        let stderr = if reads_apart { open_pipe(Channel::Stderr)? } else { stdout.try_clone()? };
        command.stdout(stdout).stderr(stderr);
        Ok(Self { output, reading })
    }

    pub fn so_far(&self) -> MutexGuard<'_, Output> {
        lock(&self.output)
    }

    /// Ends the log. A process that was left running may hold a pipe, so the wait is short, and
    /// whatever comes after it is lost.
    pub fn finish(self) -> Output {
        let _ = self.reading.recv_timeout(Duration::from_secs(1));
        Output { log: None, ..std::mem::take(&mut self.so_far()) }
    }
}
