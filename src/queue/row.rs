//! One open row.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;

use super::obstacle::{Bar, Cause};
use crate::calendar::Day;

/// What a row needs, so that a driver can choose a cheap or a costly model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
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

/// An open row, with what it takes on from the headings and items above it.
pub struct Row<'a> {
    /// The line of its box, from 1.
    pub line: u32,
    /// Its own kind, or its nearest ancestor's.
    pub kind: Kind,
    /// The latest date on it or above it.
    pub date: Option<Day>,
    /// Its first paragraph as typed, less leading kinds and dates.
    pub text: Cow<'a, str>,
    pub(super) node: u32,
    /// The strongest thing, other than a date, that keeps it from the loop.
    pub(super) bar: Option<Bar>,
    pub(super) marked_generator: bool,
    /// Markers are left in `text`.
    pub(super) text_has_markers: bool,
    /// The index of the nearest open row above it.
    pub(crate) parent: Option<u32>,
    /// How many rows have this one as `parent` and are not set aside.
    pub(crate) sub_rows: u32,
}

impl Row<'_> {
    /// Held for itself, and not merely until its sub-rows are done.
    pub(crate) fn is_set_aside(&self) -> bool {
        matches!(self.bar, Some(Bar { cause: Cause::Held(_), .. }))
    }
}
