//! The clock, and sleeping. With the `internals` feature, a test can move the clock of a runner.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Timestamp;

/// Pins the clock, for tests and demonstrations.
const NOW_VARIABLE: &str = "REFILL_LOOP_NOW";
const MADE_UP_NAP: Duration = Duration::from_millis(1);

/// The made-up time, and how long the machine has been awake. The file holds them as two numbers of
/// milliseconds.
fn made_up() -> Option<(i64, Duration)> {
    let path = cfg!(feature = "internals").then(|| std::env::var_os("REFILL_LOOP_CLOCK"))??;
    let text = std::fs::read_to_string(path).ok()?;
    let (now, awake) = text.split_once(' ')?;
    Some((now.parse().ok()?, Duration::from_millis(awake.parse().ok()?)))
}

impl Timestamp {
    /// The clock, in local time, to the millisecond that the journal keeps.
    ///
    /// # Errors
    /// If `REFILL_LOOP_NOW`, which pins the clock, is no time.
    pub fn now() -> Result<Self> {
        let now = match (made_up(), std::env::var(NOW_VARIABLE)) {
            (Some((now, _)), _) => now,
            (_, Ok(pinned)) => pinned.parse::<Self>().context(NOW_VARIABLE)?.unix_millis(),
            _ => Self::real_millis(),
        };
        Self::from_unix_millis(now).context("the clock is out of range")
    }
}

/// Measures the time that the machine is awake.
#[derive(Clone, Copy)]
pub struct Stopwatch(Duration);

impl Stopwatch {
    pub fn start() -> Self {
        static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
        Self(made_up().map_or_else(|| FIRST.elapsed(), |(_, awake)| awake))
    }

    pub fn elapsed(self) -> Duration {
        Self::start().0.saturating_sub(self.0)
    }
}

/// Sleeps for up to `span`. A signal, or the end of a child, cuts that short.
pub fn nap(span: Duration) {
    std::thread::park_timeout(if made_up().is_some() { MADE_UP_NAP } else { span });
}
