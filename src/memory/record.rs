//! One line of the journal. This is stored data: `docs/journal.md` describes it, and a change that
//! an older release could misread needs a new [`VERSION`].

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Outcome, RowId, Task, Worker};
use crate::calendar::{Day, Timestamp};
use crate::dispatch::{Stop, Wait};
use crate::queue::Kind;

pub const VERSION: u64 = 2;

/// All that one call saw and answered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub(crate) version: u64,
    pub(crate) time: Timestamp,
    pub(crate) day: Day,
    pub(crate) worker: Worker,
    /// The queue's path from the state folder, where the last record had another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) queue: Option<String>,
    /// The commit that the queue's repository was on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) head: Option<String>,
    /// The call came from `--run`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) runner: bool,
    pub(crate) max_tries: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) check: Option<Check>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) wiped: bool,
    /// `None` for a damaged or wiped file, which is compared with nothing.
    pub(crate) changes: Option<Changes>,
    /// How the unit that this worker had out ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ended: Option<Ending>,
    pub(crate) answer: RecordedAnswer,
}

/// The latest result of a runner's `--check`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    /// The shell command.
    pub command: String,
    /// Whether it exited 0.
    pub passed: bool,
    /// The end of what it printed. This goes to the repair, and is not recorded.
    #[serde(skip)]
    pub output: String,
}

/// How the queue differs from what the last call saw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    /// How many rows stood ticked.
    pub ticks: usize,
    /// A unit was out, so these may be an agent's edits.
    #[serde(skip_serializing_if = "is_default")]
    pub during_unit: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub closed: Vec<Closed>,
    #[serde(skip_serializing_if = "is_default")]
    pub opened: Vec<Opened>,
    /// Rows that stayed themselves under another text.
    #[serde(skip_serializing_if = "is_default")]
    pub noted: Vec<Noted>,
    /// Rows that were ticked while they were out, and stand open again.
    #[serde(skip_serializing_if = "is_default")]
    pub repeated: Vec<RowId>,
    /// Rows that lost their tries.
    #[serde(skip_serializing_if = "is_default")]
    pub reset: Vec<RowId>,
    /// Rows that became blocked or held.
    #[serde(skip_serializing_if = "is_default")]
    pub set_aside: Vec<RowId>,
    /// Rows that are so no longer.
    #[serde(skip_serializing_if = "is_default")]
    pub freed: Vec<RowId>,
    /// Those of `set_aside` that a unit may have marked.
    #[serde(skip_serializing_if = "is_default")]
    pub marked: Vec<RowId>,
    /// Every row whose `[-]` means "under way", because an agent left it there.
    #[serde(skip_serializing_if = "is_default")]
    pub in_progress: Vec<RowId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub id: RowId,
    pub text: String,
    pub origin: Origin,
    /// How many rows with the same text were in the file first, ticked or open.
    #[serde(rename = "twins", default, skip_serializing_if = "is_default")]
    pub duplicates: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Closed {
    pub id: RowId,
    pub text: String,
    pub how: CloseReason,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noted {
    pub id: RowId,
    pub text: String,
    /// The old text, if the new one does not contain it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Refill,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CloseReason {
    Ticked,
    Deleted,
    /// A new row seems to stand for it.
    Reworded,
}

/// How a unit ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// What became of it.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The agent's exit status.
    pub exit: i32,
    /// The last line that the agent printed, if the unit came to nothing and that is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub last_line: Option<String>,
}

/// What a call was answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum RecordedAnswer {
    Unit {
        task: Task,
        kind: Kind,
        /// The row's text, if it has a row.
        text: String,
        line: Option<u32>,
        /// The end of the lease.
        until: Timestamp,
    },
    Stop(Stop),
    Wait(Wait),
    /// `--resume`.
    Resume,
    /// The runner ended.
    Exit {
        /// By SIGTERM, which may not have been a person's choice.
        terminated: bool,
    },
}

impl Record {
    /// When the call was made.
    pub fn time(&self) -> Timestamp {
        self.time
    }

    /// Reads one line of any version up to today's. A line that is no record gives `None`.
    ///
    /// # Errors
    /// A record of a newer version is refused.
    pub fn parse(line: &[u8]) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct AnyVersion {
            version: u64,
        }
        let record = serde_json::from_slice::<Self>(line).ok();
        if let Some(record) = record.filter(|record| record.version == VERSION) {
            return Ok(Some(record));
        }
        let Ok(AnyVersion { version }) = serde_json::from_slice(line) else { return Ok(None) };
        ensure!(
            version <= VERSION,
            "written by a newer release (format version {version}); upgrade refill-loop"
        );
        Ok(if version == 1 { super::version1::parse(line) } else { None })
    }
}

impl Changes {
    /// Whether no row changed.
    pub fn is_empty(&self) -> bool {
        let lists = [&self.repeated, &self.reset, &self.set_aside, &self.freed];
        self.closed.is_empty()
            && self.opened.is_empty()
            && self.noted.is_empty()
            && lists.iter().all(|list| list.is_empty())
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
