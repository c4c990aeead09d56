//! Findings, as data. `report/finding.rs` puts them into words.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::calendar::{Day, Timestamp};
use crate::dispatch::outage::Outage;
use crate::exit::Exit;
use crate::memory::{Stop, TreeFault, Worker};
use crate::queue::{Blocker, Conflict, Counts, InsertionPoint, Language};
use crate::stream::DownCause;

/// The kinds of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Code {
    /// No row is actionable.
    F1,
    /// The row that writes new rows is dated, blocked, set aside or ticked.
    F2,
    /// Fewer rows are actionable than the pace.
    F3,
    /// A row is unreadable, or the file has a merge conflict or is wiped.
    F4,
    /// A row is stuck.
    F5,
    /// The loop is silent, hung or stopped, or its agent is down.
    F6,
    /// A day's units finished no row.
    F7,
}

impl Code {
    /// Every code, in order.
    pub const ALL: [Self; 7] =
        [Self::F1, Self::F2, Self::F3, Self::F4, Self::F5, Self::F6, Self::F7];
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Code {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.into_iter().find(|code| code.to_string().eq_ignore_ascii_case(text));
        found.ok_or("expected a code from F1 to F7")
    }
}

/// Something that a person should put right before the morning. It prints as its message.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// The line to look at, if one line is to blame.
    pub line: Option<u32>,
    /// What is wrong.
    pub(crate) problem: Problem,
    /// What clears it.
    pub fix: Fix,
}

/// What is wrong.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// No row is actionable on `day`.
    NothingToTake { day: Day, counts: Counts },
    /// Only the generator is, and it has stopped finding work.
    OnlyGenerator { day: Day },
    /// The last unit finished the plan, and put the file away.
    PlanFinished,
    /// Fewer rows are actionable on `day` than `pace`.
    TooFew { day: Day, counts: Counts, pace: usize },
    /// The marked generator can't go out.
    Generator(GeneratorProblem),
    /// No row is marked as the generator, and the last one has this date.
    LastRowDated(Day),
    /// The file has a merge conflict.
    Conflict(Conflict),
    /// So many rows went without a tick.
    Wiped(usize),
    /// The file is gone, and its plan was not finished.
    FileGone,
    /// A line makes rows unreadable.
    Unreadable(Blocker),
    /// In a replay, or among all projects, the queue could not be read, for this cause.
    NoFile(String),
    /// A row is still open after so many tries.
    Stuck(u32),
    /// The state folder has no call.
    NeverCalled,
    /// The last call was on this day.
    Silent(Day),
    /// One `worker` is in `trouble`.
    Worker { worker: Worker, trouble: Trouble, agent: LastWords },
    /// So many `units` ended in the last 24 hours, and none of their rows stands closed.
    NothingFinished { units: usize, agent: LastWords },
}

/// Why a marked generator can't go out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GeneratorProblem {
    /// It waits for a person.
    Blocked,
    /// It is held.
    SetAside,
    /// It has this date.
    Dated(Day),
    /// Its box is ticked.
    Ticked,
}

/// What keeps one worker from working.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// Its runner lives, but has not gone on since this time, perhaps for this error.
    StandsStill(Timestamp, Option<String>),
    /// Its runner ended without a word, after its call at this time.
    RunnerDied(Timestamp),
    /// The unit that went out at this time is past its lease.
    Overdue(Timestamp),
    /// Its agent is down.
    AgentDown(Outage),
    /// Repairs have left the check failing.
    CheckFails,
    /// It stands stopped by `--max-idle`.
    Idle,
    /// It stands in a stop that only a person ends.
    Stopped(Stop),
}

/// What is known of how the agent's last unit came to nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LastWords {
    /// How it ended.
    pub exit: Option<Exit>,
    /// The last line that it printed.
    pub line: Option<String>,
    /// The tool calls that it was not permitted.
    pub refused: Vec<String>,
}

/// What clears a finding. It prints as a sentence, and compares equal to that sentence.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Fix {
    /// Take these `blockers` from the row on `line`.
    Remove { line: u32, blockers: Vec<Blocker> },
    /// Add `count` rows `at` a place where they will be taken.
    AddRows { count: usize, at: InsertionPoint },
    /// Answer the `question` on `line`, in its `language`.
    Answer { line: u32, question: String, language: Language },
    /// Write a next goal, and delete the row on this line, which asks for one.
    NextGoal(u32),
    /// The file is still as `--init` wrote it.
    WriteGoal,
    /// The file has text but no rows, so its work may be in another form.
    RewriteAsRows,
    /// Open the box on this line.
    OpenBox(u32),
    /// Resolve this conflict.
    Resolve(Conflict),
    /// Bring the lost rows back.
    RestoreRows,
    /// Rewrite the line that does not read.
    RewriteLine(Blocker),
    /// Put right what keeps a listed project from being read.
    Settings,
    /// Commit the queue as text.
    CommitAsText,
    /// Reword, split or block the stuck row on `line`, whose markers are in `language`. A mark on a
    /// row that `is_answered` would be lifted.
    RewriteRow { line: u32, language: Language, is_answered: bool },
    /// Start the loop for the first time.
    Start,
    /// Start it again.
    Restart,
    /// Clear what holds up the runner.
    Runner,
    /// Write the next plan where the last one was.
    NextPlan,
    /// Get the agent working.
    Agent,
    /// Get an agent that is down to answer.
    Reach,
    /// Log the agent in.
    LogIn,
    /// Wait for the usage limit to end, or lift it.
    Limit,
    /// Have the agent report what it uses, or drop the cap.
    GiveFigures,
    /// Make the check pass.
    Check,
    /// Undo this fault of the work tree, or any that git shows.
    Tree(Option<Box<TreeFault>>),
    /// Make the row wait again.
    RestoreWait,
}

impl Fix {
    pub(crate) fn for_outage(cause: Option<DownCause>) -> Self {
        match cause {
            Some(DownCause::Login) => Self::LogIn,
            Some(DownCause::UsageLimit) => Self::Limit,
            None => Self::Reach,
        }
    }
}

impl Finding {
    pub(crate) fn new(line: Option<u32>, problem: Problem, fix: Fix) -> Self {
        let code = match problem {
            Problem::NothingToTake { .. }
            | Problem::OnlyGenerator { .. }
            | Problem::PlanFinished => Code::F1,
            Problem::Generator(_) | Problem::LastRowDated(_) => Code::F2,
            Problem::TooFew { .. } => Code::F3,
            Problem::Conflict(_) | Problem::Wiped(_) | Problem::FileGone => Code::F4,
            Problem::Unreadable(_) | Problem::NoFile(_) => Code::F4,
            Problem::Stuck(_) => Code::F5,
            Problem::NeverCalled | Problem::Silent(_) | Problem::Worker { .. } => Code::F6,
            Problem::NothingFinished { .. } => Code::F7,
        };
        Self { code, line, problem, fix }
    }
}
