//! What is remembered of an agent's output.

use serde::{Deserialize, Serialize};

use super::{Dollars, DownCause, PlanUsage, Spending, tidy};
use crate::calendar::Timestamp;

/// The facts of one run of an agent. All text is masked, and has no control characters but line
/// breaks and tabs. Of an agent whose output is no known stream, there is only the message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Heard {
    /// Whether the output was a known stream.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_stream: bool,
    /// Its last message, or the error that it ended on. About 2,000 characters at most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// These two are as in [`Spending`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Dollars>,
    /// Whether it had done anything yet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub used_tool: bool,
    /// The limit or failed login that it ended on, or was still retrying.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub down: Option<DownCause>,
    /// When that limit ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resets: Option<Timestamp>,
    /// How much of its plan is used.
    #[serde(skip_serializing_if = "PlanUsage::is_empty")]
    pub plan: PlanUsage,
    /// The first few tool calls that were not permitted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<String>,
}

impl Heard {
    pub fn spending(&self) -> Spending {
        Spending { tokens: self.tokens, cost: self.cost }
    }

    /// The message as one short line. A stream's message makes its point first, and plain output
    /// last.
    pub fn one_line(&self) -> Option<String> {
        let message = self.message.as_deref()?;
        if self.is_stream { Some(tidy::one_line(message)) } else { tidy::last_line(message) }
    }
}
