//! What the loop is told. `report/` puts it into words.

use crate::calendar::Timestamp;
use crate::exit::Exit;
use crate::memory::*;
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

/// What a unit is told of what came before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// The tries that its row has had, and after how many it is stuck.
    pub tries: u32,
    pub max_tries: u32,
    pub retry: Option<Retry>,
    pub earlier: EarlierTries,
    /// How this worker's last unit ended, if it came to nothing and may have left files that are
    /// not known to be its own.
    pub after: Option<Exit>,
    /// The uncommitted files that it is to go on with, and all others.
    pub own_files: Files,
    pub other_files: Files,
    pub queue_is_edited: bool,
    pub check_command: Option<String>,
    /// The end of the check's output, while that fails.
    pub check_output: Option<String>,
    /// For a repair: the rows that a wipe took, the tree's fault, and the unit before.
    pub lost: Vec<String>,
    pub last_good_queue: Option<String>,
    pub fault: Option<TreeFault>,
    pub before: Option<EarlierUnit>,
    /// For a refill: the index of the row that already says that there is nothing to add.
    pub standing_wait: Option<usize>,
    /// For a review.
    pub finished: Vec<FinishedRow>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EarlierUnit {
    pub text: String,
    /// With those of its row's other tries.
    pub left: EarlierTries,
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
