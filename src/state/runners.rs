//! Which runners are alive, and whether they go on. Each holds a lock on a file of its own, whose
//! time is its last sign of life. That can be set on a full disk too.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::folder::{Folder, open_private, unusable};
use crate::calendar::Timestamp;
use crate::escape::shorten;
use crate::forecast::workers::{Doing, Heartbeat, STANDS_STILL};
use crate::memory::{Memory, Worker};

const RUNNERS: &str = "runners";
/// The file always has this size, so that an error fits when the disk is full.
const SIZE: usize = 2000;
const MOST_CHARS: usize = 300;
const BEAT: Duration = Duration::from_secs(30);

pub struct RunnerLock {
    file: File,
    pub path: PathBuf,
    last_beat: Option<Timestamp>,
    doing: Doing,
}

impl RunnerLock {
    /// Notes that the runner goes on, and with what.
    pub fn beat(&mut self, doing: Doing) {
        if let Ok(now) = Timestamp::now() {
            self.beat_at(now, doing);
        }
    }

    /// The same, as of the time at which it decided to go on.
    pub fn beat_at(&mut self, now: Timestamp, doing: Doing) {
        let is_recent = self.last_beat.is_some_and(|last| now.is_within(last, last.plus(BEAT)));
        if doing != self.doing || !is_recent {
            self.last_beat = Some(now);
            self.write(doing);
        }
    }

    /// Notes why it does not.
    pub fn note_error(&mut self, error: &str) {
        self.write(Doing::Failing(shorten(error, MOST_CHARS).into()));
    }

    fn write(&mut self, doing: Doing) {
        let mut bytes = serde_json::to_vec(&doing).unwrap_or_default();
        bytes.resize(SIZE, b' ');
        let _ = self.file.rewind().and_then(|()| self.file.write_all(&bytes));
        let _ = self.last_beat.map(|time| self.file.set_modified(time.into()));
        self.doing = doing;
    }
}

impl Folder {
    pub fn runner_file(&self, worker: &Worker) -> PathBuf {
        let name = xxh3_64(worker.0.as_deref().unwrap_or_default().as_bytes());
        self.path.join(RUNNERS).join(format!("{name:016x}"))
    }

    pub fn lock_runner(&self, worker: &Worker) -> Result<RunnerLock> {
        let path = self.runner_file(worker);
        let file = self.subfolder(RUNNERS).and_then(|_| open_private(&path));
        let file = file.with_context(|| unusable(&self.path))?;
        // Another call takes the lock for an instant, to see whether it is free.
        for _ in 0..5 {
            match file.try_lock() {
                Ok(()) => {
                    return Ok(RunnerLock { file, path, last_beat: None, doing: Doing::Unknown });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
                Err(TryLockError::Error(error)) => return Err(error).context(unusable(&self.path)),
            }
        }
        bail!(
            "{worker} is already running on this queue; see --status, or give this runner another --worker name"
        )
    }

    pub fn runner_is_alive(&self, worker: &Worker) -> bool {
        File::open(self.runner_file(worker))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Of the live runners. On a machine that has just woken, each gets a moment to give a sign.
    pub fn heartbeats(&self, memory: &Memory, now: Timestamp) -> BTreeMap<Worker, Heartbeat> {
        let alive = memory.workers.keys().filter(|worker| self.runner_is_alive(worker));
        let read = |worker: &Worker| {
            let path = self.runner_file(worker);
            let time = || Timestamp::from_system(path.metadata().ok()?.modified().ok()?);
            let stands_still = || time().is_some_and(|time| now.since(time) > STANDS_STILL);
            for _ in (0..30).take_while(|_| stands_still()) {
                std::thread::sleep(Duration::from_millis(100));
            }
            let bytes = fs::read(&path).unwrap_or_default();
            let doing = serde_json::from_slice(&bytes).unwrap_or(Doing::Unknown);
            (worker.clone(), Heartbeat { time: time().unwrap_or(now), doing })
        };
        alive.map(read).collect()
    }
}
