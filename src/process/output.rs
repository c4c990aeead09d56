//! Reads a program's output as it comes, so that the program never waits on its pipe.

use std::io::{self, PipeReader, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use crate::log::LogWriter;
use crate::stream::{Channel, Listener, OutputTail};

const CHUNK_BYTES: usize = 64 << 10;

/// Keeps what is needed of output of any size.
pub trait Reader: Send + 'static {
    /// Whether standard output and error are read apart, at the price of their order.
    const READS_APART: bool;

    fn push(&mut self, channel: Channel, bytes: &[u8]);
}

impl Reader for Listener {
    const READS_APART: bool = true;

    fn push(&mut self, channel: Channel, bytes: &[u8]) {
        self.push(channel, bytes);
    }
}

impl Reader for OutputTail {
    const READS_APART: bool = false;

    fn push(&mut self, _: Channel, bytes: &[u8]) {
        self.push(bytes);
    }
}

/// What has been read so far.
pub struct Output<R> {
    pub reader: R,
    pub bytes: u64,
    log: Option<LogWriter>,
}

pub struct Capture<R> {
    /// It is taken at the end, after which any more is dropped.
    output: Arc<Mutex<Option<Output<R>>>>,
    /// It disconnects once every pipe has ended.
    reading: mpsc::Receiver<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<R: Reader> Capture<R> {
    pub fn start(
        pipes: Vec<(Channel, PipeReader)>,
        reader: R,
        log: Option<LogWriter>,
    ) -> io::Result<Self> {
        let output = Arc::new(Mutex::new(Some(Output { reader, bytes: 0, log })));
        let (is_reading, reading) = mpsc::channel();
        for (channel, mut pipe) in pipes {
            let (output, is_reading) = (Arc::clone(&output), is_reading.clone());
            std::thread::Builder::new().spawn(move || {
                let mut chunk = vec![0; CHUNK_BYTES];
                while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                    if let Some(output) = &mut *lock(&output) {
                        output.bytes += length as u64;
                        output.log.iter_mut().for_each(|log| log.push(channel, &chunk[..length]));
                        output.reader.push(channel, &chunk[..length]);
                    }
                }
                drop(is_reading);
            })?;
        }
        Ok(Self { output, reading })
    }

    pub fn inspect<T>(&self, look: impl FnOnce(&Output<R>) -> Option<T>) -> Option<T> {
        lock(&self.output).as_ref().and_then(look)
    }

    /// Ends the log. A process that was left running may hold a pipe, so the wait is short.
    pub fn finish(self) -> io::Result<R> {
        let _ = self.reading.recv_timeout(Duration::from_secs(1));
        let output = lock(&self.output).take();
        output.map(|output| output.reader).ok_or(io::ErrorKind::UnexpectedEof.into())
    }
}
