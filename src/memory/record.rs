//! One line of the journal. This is stored data: `docs/journal.md` describes it, and a change that
//! an older release could misread needs a new [`VERSION`].

use std::fmt;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::calendar::{Day, Moment};

pub const VERSION: u64 = 1;

/// The number that a row keeps from when it is first seen until it closes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct RowId(pub(super) u64);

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

/// All that one call saw and answered.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub(crate) version: u64,
    pub(crate) time: Moment,
    pub(crate) day: Day,
    pub(crate) worker: Worker,
    /// The commit that the queue's repository was on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) head: Option<String>,
    pub(crate) max_tries: u32,
    /// `None` for a damaged file, which is compared with nothing.
    pub(crate) changes: Option<Changes>,
    pub(crate) answer: Given,
}

/// How the queue differs from what the last call saw.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Changes {
    pub ticks: usize,
    pub progress: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<Closed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opened: Vec<Opened>,
    /// Rows that stayed themselves under a longer text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noted: Vec<Noted>,
    /// Rows that lost their tries.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reset: Vec<RowId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Opened {
    pub id: RowId,
    pub text: String,
    pub origin: Origin,
    /// How many rows with the same text were in the file first, ticked or open.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub twins: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Closed {
    pub id: RowId,
    pub text: String,
    pub how: Fate,
    /// The new row that a reworded one became.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub into: Option<RowId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Noted {
    pub id: RowId,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Refill,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Ticked,
    Deleted,
    /// A new row took its place.
    Reworded,
}

/// What a call was answered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Given {
    /// `free` is a daily retry that does not count towards `--max-idle`.
    Row {
        id: RowId,
        line: u32,
        free: bool,
        until: Moment,
    },
    Refill {
        until: Moment,
    },
    Repair {
        until: Moment,
    },
    Stop {
        brake: Brake,
    },
    Wait,
}

/// The flag that stopped a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Brake {
    SameRowLimit,
    MaxIdle,
    MaxUnits,
}

impl Record {
    /// Reads one line. A line that is no record gives `None`.
    ///
    /// # Errors
    /// A record of a newer version is refused.
    pub fn parse(line: &[u8]) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct AnyVersion {
            version: u64,
        }
        let record = serde_json::from_slice::<Self>(line).ok();
        let version = match &record {
            Some(record) => record.version,
            None => serde_json::from_slice(line).map_or(VERSION, |any: AnyVersion| any.version),
        };
        ensure!(
            version <= VERSION,
            "written by a newer release (format version {version}); upgrade refill-loop"
        );
        Ok(record)
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
