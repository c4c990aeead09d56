//! What the loop is told. `report/` puts it into words.

use serde::{Deserialize, Serialize};

use crate::calendar::Timestamp;
use crate::memory::{Check, Damage, Retry, Unfinished, Worker};
use crate::queue::{Conflict, Kind};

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
    /// What it is.
    pub work: Work,
    /// Which model it is for.
    pub kind: Kind,
    /// For a row that has been tried before.
    pub attempt: Option<Attempt>,
    /// How this worker's last unit ended, if it came to nothing.
    pub after: Option<Unfinished>,
}

/// The kinds of unit. An index is into [`Queue::rows`](crate::Queue::rows).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Work {
    /// Do this row.
    Row(usize),
    /// Write new rows, as this row of the queue says.
    Generator(usize),
    /// Write new rows.
    Refill,
    /// Fix something before any row goes out.
    Repair(Repair),
    /// Say one word, to show whether the agent works at all.
    Probe,
}

/// What a repair is to fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repair {
    /// A merge conflict in the queue.
    Conflict(Conflict),
    /// These rows went without a tick.
    Wipe(Vec<String>),
    /// The check fails.
    Check(Check),
}

/// Which try of its row a unit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attempt {
    /// From 2.
    pub number: u32,
    /// After so many the row is stuck.
    pub max_tries: u32,
    /// Why it goes out though it is stuck.
    pub retry: Option<Retry>,
}

/// Why the loop stands stopped. `until` is when one more unit gets through, if one ever does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "brake", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Stop {
    /// `count` refills, or repairs of `damage`, were followed by no finished row.
    SameRowLimit {
        #[serde(default)]
        count: u32,
        damage: Option<Damage>,
        until: Option<Timestamp>,
    },
    /// `count` units to this worker finished no row.
    MaxIdle {
        #[serde(default)]
        count: u32,
        until: Option<Timestamp>,
    },
    /// This worker has had `count` units today.
    MaxUnits {
        #[serde(default)]
        count: u32,
    },
    /// A refill found nothing to add, and the row on `line` waits for a person.
    Rest { line: u32 },
}

/// A [`Stop`] without its details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Brake {
    SameRowLimit,
    MaxIdle,
    MaxUnits,
    Rest,
}

/// Why the loop has to wait, and `until` when at the latest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "for", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Wait {
    /// An `other` worker has a unit out.
    Worker { other: Worker, until: Timestamp },
    /// The agent has failed every probe `since` a unit failed.
    AgentDown { since: Timestamp, until: Timestamp },
}

impl Answer {
    /// When a stop or a wait may end by itself, other than on the next day.
    pub fn until(&self) -> Option<Timestamp> {
        match *self {
            Self::Stop(Stop::SameRowLimit { until, .. } | Stop::MaxIdle { until, .. }) => until,
            Self::Wait(Wait::Worker { until, .. } | Wait::AgentDown { until, .. }) => Some(until),
            _ => None,
        }
    }
}

impl Repair {
    pub(crate) fn damage(&self) -> Damage {
        match self {
            Self::Conflict(_) => Damage::Conflict,
            Self::Wipe(_) => Damage::Wipe,
            Self::Check(_) => Damage::Check,
        }
    }
}

impl Stop {
    pub(crate) fn brake(&self) -> Brake {
        match self {
            Self::SameRowLimit { .. } => Brake::SameRowLimit,
            Self::MaxIdle { .. } => Brake::MaxIdle,
            Self::MaxUnits { .. } => Brake::MaxUnits,
            Self::Rest { .. } => Brake::Rest,
        }
    }
}
