//! What the loop is told. `report/` puts it into words.

use super::Context;
use crate::calendar::Timestamp;
use crate::memory::{AgentRole, Stop, Wait, Work};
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
    pub(crate) agent: AgentRole,
    pub(crate) context: Box<Context>,
}

impl Unit {
    pub(super) fn new(work: Work, row: Option<usize>, queue: &Queue) -> Self {
        let kind = row.map_or(Kind::Upstream, |index| queue.task_kind(index));
        Self { work, row, kind, agent: AgentRole::First, context: Box::default() }
    }
}

impl Answer {
    /// When a stop or a wait may end by itself, other than on the next day.
    pub(crate) fn until(&self) -> Option<Timestamp> {
        use Stop::{MaxCost, MaxIdle, MaxTokens, MaxUnits, SameRowLimit};
        match *self {
            Self::Stop(
                SameRowLimit { until, .. } | MaxIdle { until, .. } | MaxUnits { until, .. },
            ) => until,
            Self::Stop(MaxCost { until, .. } | MaxTokens { until, .. }) => until,
            Self::Wait(
                Wait::Worker { until, .. }
                | Wait::AgentDown { until, .. }
                | Wait::Usage { until, .. }
                | Wait::Hours { until },
            ) => Some(until),
            _ => None,
        }
    }
}
