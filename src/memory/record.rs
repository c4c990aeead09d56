//! One line of the journal. This is stored data: `docs/journal.md` describes it, and a change that
//! an older release could misread needs a new [`VERSION`].

use serde::{Deserialize, Serialize};

use super::{Changes, Ending, Handout, Repair, TreeEvent, TreeFault, Worker, is_default};
use crate::calendar::{Day, Timestamp};
use crate::stream::{Dollars, DownCause};

pub const VERSION: u64 = 3;

/// All that one call saw and answered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub version: u64,
    pub time: Timestamp,
    pub day: Day,
    pub worker: Worker,
    /// The queue's path from the state folder, where the last record had another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub queue: Option<String>,
    /// The commit and the branch that the work tree was on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub head: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub branch: Option<String>,
    /// The call came from `--run`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub runner: bool,
    /// A hash of the command line of its first agent, where it starts a unit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub command: Option<u64>,
    /// That runner looks at its work tree.
    #[serde(default, skip_serializing_if = "is_default")]
    pub watched: bool,
    pub max_tries: u32,
    /// Its `--review`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub review: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub check: Option<Check>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: FileState,
    /// `None` for a file with a merge conflict, which is compared with nothing.
    pub changes: Option<Changes>,
    /// How the unit that this worker had out ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ended: Option<Ending>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<TreeEvent>,
    /// `None` where a runner ended its unit, and had work of its own to do before the next.
    pub answer: Option<RecordedAnswer>,
}

/// The latest result of a runner's `--check`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub command: String,
    pub passed: bool,
    /// The end of what it printed. A record has the last few lines, if it failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output: String,
}

/// What has become of the queue's file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileState {
    #[default]
    Sound,
    /// Most of its rows went during a unit, or the file itself did.
    Wiped,
    /// It went during the unit that had its last rows.
    Finished,
    /// It went, and a repair did not bring it back.
    Gone,
}

/// What a call was answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum RecordedAnswer {
    Unit(Handout),
    Stop(Stop),
    Wait(Wait),
    /// `--resume`.
    Resume,
    /// `--suspend`, and the `--resume` that lifts only that.
    Suspend,
    Continue,
    /// The runner ended. SIGTERM may not have been a person's choice.
    Exit {
        terminated: bool,
    },
}

/// Why the loop stands stopped. `until` is when one more unit gets through, if one ever does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "for", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Stop {
    /// `count` refills, or units to make this `repair`, were followed by no finished row.
    SameRowLimit { count: u32, repair: Option<Repair>, until: Option<Timestamp> },
    /// `count` units to this worker finished no row.
    MaxIdle { count: u32, until: Option<Timestamp> },
    /// This worker has had `count` units in 24 hours.
    MaxUnits { count: u32, until: Option<Timestamp> },
    /// All workers have `spent` so much in 24 hours.
    MaxCost { spent: Dollars, until: Option<Timestamp> },
    /// They have used so many `tokens`.
    MaxTokens { tokens: u64, until: Option<Timestamp> },
    /// There is a cap in `money`, or else in tokens, and the agent gives no such figure.
    NoFigure { money: bool },
    /// A refill found nothing to add, for this `cause`, and the row on `line` says so.
    Rest {
        line: u32,
        #[serde(default)]
        cause: RestCause,
    },
    /// The queue's file is gone, with its plan `finished` or not.
    NoQueue { finished: bool },
    /// The goal is still as `--init` left it.
    NoGoal,
    /// The work tree has this `fault`, and no unit is to repair it.
    Tree { fault: Box<TreeFault> },
    /// The `row` with this text lost a wait or a date when a unit undid the queue's uncommitted edits.
    LostWait { row: String },
}

/// What a loop that rests is waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RestCause {
    /// The answer to the refill's own question.
    #[default]
    Question,
    /// A next goal.
    GoalMet,
    /// A person, for the row on this line.
    Row(u32),
    /// This day, on which a row frees up.
    Date(Day),
}

/// Why the loop has to wait, and `until` when at the latest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "for", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Wait {
    /// An `other` worker has a unit out.
    Worker { other: Worker, until: Timestamp },
    /// The agent has been down `since` then, for this `cause` if that is known.
    AgentDown { since: Timestamp, until: Timestamp, cause: Option<DownCause> },
    /// So many `percent` of its plan are used.
    Usage { percent: u16, until: Timestamp },
    /// It is outside `--hours`.
    Hours { until: Timestamp },
    /// Its owner has suspended it `since` then.
    Suspended { since: Timestamp },
}

impl Stop {
    /// It bounds the bill for 24 hours, so `--resume` does not lift it.
    pub(crate) fn is_cap(&self) -> bool {
        matches!(self, Self::MaxUnits { .. } | Self::MaxCost { .. } | Self::MaxTokens { .. })
    }
}

impl RecordedAnswer {
    /// The owner wants no work now.
    pub fn is_time_off(&self) -> bool {
        matches!(self, Self::Wait(Wait::Hours { .. } | Wait::Suspended { .. }))
    }
}
