//! What the loop is told. `report/` puts it into words.

use crate::calendar::Timestamp;
use crate::exit::Exit;
use crate::memory::{Check, Retry, Stop, Wait, Work};
use crate::queue::{Kind, Queue};

/// The answer to one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// There is work.
    Unit(Unit),
    /// A person has to look.
    Stop(Stop),
    /// Ask again soon.
    Wait(Wait),
}

/// One unit of work for an agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    /// What it is for.
    pub work: Work,
    /// The index of its row in [`Queue::rows`], if it has one.
    pub row: Option<usize>,
    /// Which model it is for.
    pub kind: Kind,
    pub(crate) context: Context,
}

/// What the loop remembers that a unit should be told.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// The tries that its row has had, and after how many it is stuck.
    pub tries: u32,
    pub max_tries: u32,
    pub retry: Option<Retry>,
    /// How this worker's last unit ended, if it came to nothing.
    pub after: Option<Exit>,
    /// The rows that a wipe took.
    pub lost: Vec<String>,
    pub check: Option<Check>,
}

impl Unit {
    pub(super) fn new(work: Work, row: Option<usize>, queue: &Queue) -> Self {
        let kind = row.map_or(Kind::Upstream, |index| queue.rows()[index].kind);
        Self { work, row, kind, context: Context::default() }
    }
}

impl Answer {
    /// When a stop or a wait may end by itself, other than on the next day.
    pub(crate) fn until(&self) -> Option<Timestamp> {
        use Stop::{MaxIdle, MaxUnits, SameRowLimit};
        match *self {
            Self::Stop(
                SameRowLimit { until, .. } | MaxIdle { until, .. } | MaxUnits { until, .. },
            ) => until,
            Self::Wait(Wait::Worker { until, .. } | Wait::AgentDown { until, .. }) => Some(until),
            _ => None,
        }
    }
}
