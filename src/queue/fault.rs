//! Why a row is unreadable, and the fix.

use std::fmt;

use super::markers::{Flaw, Meant};
use crate::calendar::Day;

/// What went wrong.
#[derive(Clone, Copy)]
pub enum Slip {
    Marker(Flaw, Meant),
    /// With the line that opens it.
    OpenFence(u32),
    OpenComment(u32),
    Adrift,
}

/// A line that makes one row or more unreadable. It prints as the cause.
pub struct Fault {
    /// The line to change.
    pub line: u32,
    slip: Slip,
    marker: String,
    /// For the example in the fix.
    today: Day,
}

impl Fault {
    pub(super) fn new(slip: Slip, row_line: u32, marker: &str, today: Day) -> Self {
        let line = match slip {
            Slip::OpenFence(line) | Slip::OpenComment(line) => line,
            Slip::Marker(..) | Slip::Adrift => row_line,
        };
        Self { line, slip, marker: quoted(marker), today }
    }

    /// One sentence that mends it.
    pub fn fix(&self) -> String {
        let Self { line, marker, .. } = self;
        let (flaw, Meant { kind, date }) = match self.slip {
            Slip::OpenFence(_) => {
                return format!(
                    "Close the code fence that opens on line {line}, or delete that line."
                );
            }
            Slip::OpenComment(_) => {
                return format!(
                    "Close the comment that opens on line {line}, or delete that line."
                );
            }
            Slip::Adrift => return format!("Unindent line {line}."),
            Slip::Marker(flaw, meant) => (flaw, meant),
        };
        let word = kind.map_or("not before".to_owned(), |kind| kind.to_string());
        let example = format!("({word} {})", date.unwrap_or(self.today.plus(1)));
        let proviso = match (flaw, date) {
            (Flaw::FractionOrDate, _) => " if it is a date, or (part 1/3) if not",
            (_, Some(_)) => "",
            (_, None) if kind.is_some() => ", but give the day you meant, or none",
            (_, None) => ", but give the day you meant",
        };
        format!("Replace {marker} on line {line} with {example}{proviso}.")
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { line, marker, .. } = self;
        let complaint = match self.slip {
            Slip::OpenFence(_) => {
                return write!(f, "the code fence on line {line} is never closed");
            }
            Slip::OpenComment(_) => return write!(f, "the comment on line {line} is never closed"),
            Slip::Adrift => return write!(f, "line {line} is indented too far to be a list item"),
            Slip::Marker(Flaw::ExtraWords, _) => {
                "has something in it that is neither a marker nor a date"
            }
            Slip::Marker(Flaw::MisspeltKind, _) => "has a misspelt kind",
            Slip::Marker(Flaw::ImpossibleDate, _) => "has no real day in year-month-day order",
            Slip::Marker(Flaw::FractionOrDate, _) => "could be a date, a fraction or a range",
            Slip::Marker(Flaw::NoDate, _) => "needs a date and nothing else",
            Slip::Marker(Flaw::Unclosed, _) => "has no closing bracket",
        };
        write!(f, "{marker} on line {line} {complaint}")
    }
}

/// A marker in quotation marks, cut short if it would not fit in a one-line message.
pub fn quoted(marker: &str) -> String {
    const MOST_CHARS: usize = 40;
    match marker.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("\"{}…\"", &marker[..end]),
        None => format!("\"{marker}\""),
    }
}
