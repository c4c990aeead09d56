//! A unit that has gone out, and what happened to it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::is_default;
use super::{Commits, Head, Moment, RowId};
use crate::calendar::Timestamp;
use crate::exit::Exit;
use crate::queue::Kind;
use crate::stream::{Heard, Spending};

/// So many other rows of a `Task N` section count as a unit's own. Each may take a search.
const MOST_ROWS: usize = 100;

/// Who calls. Calls without a name are all one worker.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Worker(pub Option<String>);

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Some(name) => write!(f, "worker {name}"),
            None => f.write_str("the loop"),
        }
    }
}

/// What a unit is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// Do a row.
    Row,
    /// Write new rows. Its row, if it has one, is the generator.
    Refill,
    /// Fix something before any row goes out.
    Repair(Repair),
    /// Check the work of finished rows, and open rows for what it lacks.
    Review,
    /// Say one word, to show whether the agent works at all.
    Probe,
}

/// What a repair is to fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repair {
    /// The queue has a merge conflict.
    Conflict,
    /// Most of the queue's rows are gone.
    Wipe,
    /// `--check` fails.
    Check,
    /// A unit left git in the middle of something, or on no branch.
    Tree,
    /// A finished row's work is not committed.
    Uncommitted,
}

/// Why a stuck row goes out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Retry {
    /// The agent has just finished another row, so it works.
    AfterDone,
    /// There is nothing else to do but refill.
    BeforeRefill,
}

/// Which of a runner's agents a unit goes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentRole {
    #[default]
    First,
    Fallback,
}

/// What is known of a unit when it goes out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handout {
    pub work: Work,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub row: Option<RowId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retry: Option<Retry>,
    /// The other rows of its `Task N` section.
    #[serde(default, skip_serializing_if = "is_default")]
    pub with_rows: Vec<RowId>,
    /// The queue has no other work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_last: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub agent: AgentRole,
    /// The end of the lease.
    pub until: Timestamp,
}

impl Handout {
    /// The rows that it is to do, which a generator is not.
    pub fn rows(&self) -> impl Iterator<Item = RowId> {
        let first = self.row.filter(|_| self.work == Work::Row);
        first.into_iter().chain(self.with_rows.iter().copied().take(MOST_ROWS))
    }
}

/// How a unit ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub exit: Exit,
    /// What a runner heard of the agent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub heard: Option<Box<Heard>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub commits: Commits,
}

impl Ending {
    pub fn heard(&self) -> &Heard {
        static NOTHING: std::sync::LazyLock<Heard> = std::sync::LazyLock::new(Heard::default);
        self.heard.as_deref().unwrap_or(&NOTHING)
    }

    /// The agent's stream said that it is down, whatever its exit status.
    pub fn reports_outage(&self) -> bool {
        self.heard().down.is_some() && !self.exit.was_cut_short()
    }

    /// Whether there is any sign that the agent got as far as doing something.
    pub fn shows_work(&self) -> bool {
        self.heard().used_tool || self.commits.count > 0 || !self.outcome.came_to_nothing()
    }
}

/// Every unit ends in exactly one of these. `dispatch/outcome.rs` says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Done,
    SetAside {
        /// The row that now waits for a person: its own, or after a refill the one to rest on.
        #[serde(default, skip_serializing_if = "is_default")]
        waits_for: Option<RowId>,
    },
    Planned {
        /// No actionable row follows its row, which is therefore an unmarked generator.
        #[serde(default, skip_serializing_if = "is_default")]
        as_generator: bool,
    },
    Repaired,
    Reviewed,
    /// A probe succeeded.
    Answered,
    Interrupted,
    /// The agent's exit status was not 0, or it said that it is down. A probe then says whose fault that was.
    Failed,
    NoResult,
}

impl Outcome {
    pub fn came_to_nothing(self) -> bool {
        matches!(self, Self::Interrupted | Self::Failed | Self::NoResult)
    }
}

/// Any unit but a probe. Those belong to the unit whose failure they follow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedUnit {
    /// From 1.
    pub number: u64,
    pub worker: Worker,
    pub started: Moment,
    pub handout: Handout,
    /// A hash of its row's text, by which that is known if it is written again.
    pub text_hash: u64,
    /// Rows with a higher id are new since it went out.
    pub last_id: RowId,
    /// Where it started from.
    pub head: Head,
    /// A runner that looks at its work tree gave it out.
    pub is_watched: bool,
    /// A hash of the command line of that runner's first agent.
    pub command: Option<u64>,
    /// Its row has been ticked or deleted, which another worker's call may be first to see.
    pub row_closed: bool,
    pub end: Option<UnitEnd>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitEnd {
    pub at: Moment,
    pub ending: Ending,
    /// Whether it made a commit, if it ran in git.
    pub committed: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub probes: Probes,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probes {
    pub failed: u32,
    pub last_failure: Option<Box<(Timestamp, Ending)>>,
    /// What those of the last day used, if anything.
    pub spent: Vec<(Timestamp, Spending)>,
    pub answered: Option<Timestamp>,
}

/// Why a unit finished nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Miss {
    /// The agent worked, and got nowhere.
    Fruitless,
    /// It failed, and the agent said that it is down or the probe after it failed too.
    Outage,
    /// It timed out after a commit.
    Slow,
}

impl UnitEnd {
    pub fn outcome(&self) -> Outcome {
        self.ending.outcome
    }

    pub fn met_outage(&self) -> bool {
        self.probes.failed > 0 || self.ending.reports_outage()
    }

    /// When it ended, or the probe that succeeded did.
    pub fn last_time(&self) -> Timestamp {
        self.probes.answered.unwrap_or(self.at.time)
    }
}

impl RecordedUnit {
    pub fn outcome(&self) -> Option<Outcome> {
        self.end.as_ref().map(UnitEnd::outcome)
    }

    /// The first of its rows, which it is judged by.
    pub fn row(&self) -> Option<RowId> {
        self.handout.rows().next()
    }

    /// The agent was down before it had done anything. Such a unit counts toward nothing.
    pub fn was_turned_away(&self) -> bool {
        self.end.as_ref().is_some_and(|end| end.ending.reports_outage() && !end.ending.shows_work())
    }

    /// An outage or an interruption says nothing of what the agent can do.
    pub fn had_its_chance(&self) -> bool {
        self.miss() != Some(Miss::Outage) && self.outcome() != Some(Outcome::Interrupted)
    }

    /// `None` if it had a result or was interrupted, or until the probe after a failure has ended.
    pub fn miss(&self) -> Option<Miss> {
        let end @ UnitEnd { ending, committed, probes, .. } = self.end.as_ref()?;
        match ending.outcome {
            Outcome::NoResult => Some(Miss::Fruitless),
            Outcome::Failed if end.met_outage() => Some(Miss::Outage),
            Outcome::Failed if probes.answered.is_none() => None,
            Outcome::Failed
                if matches!(ending.exit, Exit::TimedOut | Exit::Stalled)
                    && *committed == Some(true) =>
            {
                Some(Miss::Slow)
            }
            Outcome::Failed => Some(Miss::Fruitless),
            _ => None,
        }
    }
}
