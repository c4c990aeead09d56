//! The kind, the state and the language that a row may have.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::normalize::is_japanese;

/// What a row needs, so that a driver can choose a cheap or a costly model. The cheapest is least.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A script can do it.
    Routine,
    /// Someone has to decide.
    #[default]
    Judgment,
    /// The plan itself is in question.
    Upstream,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Every open row is in exactly one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// The loop may take it.
    Actionable,
    /// It waits for a human.
    Blocked,
    /// It waits for its date.
    Postponed,
    /// It is set aside, or waits for its sub-rows or for another row.
    Held,
    /// Something on it or above it doesn't read.
    Unreadable,
    /// It was tried too often.
    Stuck,
    /// Another worker has it.
    Claimed,
}

impl State {
    pub(super) const COUNT: usize = Self::Claimed as usize + 1;
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// The language of a row's markers, in which a fix for it is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// As in `(wait)`.
    #[default]
    English,
    /// As in `(待)`.
    Japanese,
}

impl Language {
    /// That of the first letter in `text` that tells.
    pub(super) fn of(text: &str) -> Option<Self> {
        let letter = text.chars().find(|&c| c.is_ascii_alphabetic() || is_japanese(c))?;
        Some(if letter.is_ascii() { Self::English } else { Self::Japanese })
    }
}
