//! How the queue differed from what the last call saw, as a record holds it.

use serde::{Deserialize, Serialize};

use super::is_default;

/// The number that a row keeps from when it is first seen until it closes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct RowId(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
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
    /// Rows that got a ticked copy while they were out, and still stand open.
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
    /// The answers with which rows of `freed` and `released` were freed.
    #[serde(skip_serializing_if = "is_default")]
    pub answers: Vec<(RowId, String)>,
    /// Rows that became dated over a week ahead, and those that are so no longer.
    #[serde(skip_serializing_if = "is_default")]
    pub far_off: Vec<RowId>,
    #[serde(skip_serializing_if = "is_default")]
    pub near: Vec<RowId>,
    /// Rows whose wait for a day or another row a unit took away, or whose question it answered too.
    #[serde(alias = "undated", skip_serializing_if = "is_default")]
    pub released: Vec<RowId>,
    /// Lines of the goal and the rules.
    #[serde(skip_serializing_if = "is_default")]
    pub rules_added: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub rules_removed: Vec<String>,
    /// Every row whose `[-]` means "under way", because an agent left it there.
    #[serde(skip_serializing_if = "is_default")]
    pub in_progress: Vec<RowId>,
    /// Every row that can be taken only because a unit undid the queue's uncommitted edits.
    #[serde(skip_serializing_if = "is_default")]
    pub lost_waits: Vec<RowId>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CloseReason {
    Ticked,
    Deleted,
    /// A new row seems to stand for it.
    Reworded,
}
