//! What a caller says.

use std::time::Duration;

use crate::calendar::Timestamp;
use crate::memory::{Check, Exit, Worker};

/// What keeps a failing loop from spending without bound. `docs/running-a-loop.md` has the reasons.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Refills and repairs without a finished row before a stop.
    pub same_row_limit: u32,
    /// Tries before a row is stuck.
    pub max_tries: u32,
    /// Units to one worker without a finished row before a stop.
    pub max_idle: u32,
    /// Units to one worker in a day.
    pub max_units: u32,
    /// How long after the last unit a stop first lets one through.
    pub pause: Duration,
    /// How long a worker holds a unit at most.
    pub lease: Duration,
}

impl Limits {
    /// The defaults of the flags.
    pub const DEFAULT: Self = Self {
        same_row_limit: 3,
        max_tries: 3,
        max_idle: 10,
        max_units: 200,
        pause: Duration::from_secs(15 * 60),
        lease: Duration::from_secs(120 * 60),
    };
}

/// One call that is remembered. Its day is the one that the queue is seen from.
#[derive(Clone, Debug)]
pub struct Call {
    /// When it is made.
    pub now: Timestamp,
    /// Who makes it.
    pub worker: Worker,
    /// How the unit that this worker has out ended. It is ignored if there is none.
    pub exit: Exit,
    /// The latest result of the project's check, if the caller runs one.
    pub check: Option<Check>,
    /// The refills that the driver has counted for itself.
    pub same_row: u32,
    /// Its limits.
    pub limits: Limits,
}

impl Call {
    /// A call with the default of every flag.
    pub fn at(now: Timestamp) -> Self {
        let (worker, exit) = (Worker::default(), Exit::default());
        Self { now, worker, exit, check: None, same_row: 0, limits: Limits::DEFAULT }
    }
}
