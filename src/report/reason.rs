//! Why a row is in its state, and how a person frees it.

use std::fmt;

use super::words::shorten;
use crate::queue::BlockerKind::*;
use crate::queue::{
    Blocker, Conflict, Counts, Flaw, InsertionPoint, Meant, Queue, State, Warning, WarningKind,
};

pub fn reason(queue: &Queue, index: usize) -> impl fmt::Display {
    let row = &queue.rows()[index];
    let Some(blocker) = row.blocker() else {
        return if queue.generator() == Some(index) { "the generator: goes last" } else { "ready" }
            .to_owned();
    };
    let words = match blocker.kind {
        HeldBox => "box is neither [ ] nor [x]",
        BlockedBox => "box is [!]",
        OptionalBox => "optional task",
        HoldMarker(_) => "marked as set aside",
        WaitMarker(_) => "marked as waiting",
        HeldHeading | BlockedHeading => "under the heading",
        StruckThrough => "struck through",
        Placeholder => "names no work",
        Quote => "in a block quote",
        Date(_) => "its day has not come",
        Out => "out now",
        SubRows(1) => "1 open sub-row goes first",
        SubRows(count) => return format!("{count} open sub-rows go first"),
        Stuck { tries } => return format!("still open after try {tries}"),
        _ => return format!("{}. {}", cause(blocker), fix(blocker)),
    };
    if blocker.line == row.line {
        words.to_owned()
    } else {
        format!("{words} on line {}", blocker.line)
    }
}

pub fn cause(Blocker { kind, line }: &Blocker) -> String {
    let bad = match kind {
        UnclosedFence => return format!("the code fence on line {line} is never closed"),
        UnclosedComment => return format!("the comment on line {line} is never closed"),
        BadMarker(bad) => bad,
        _ => return format!("line {line} is indented too far to be a list item"),
    };
    let complaint = match bad.1 {
        Flaw::ExtraWords => "has something in it that is neither a marker nor a date",
        Flaw::MisspeltKind => "has a misspelt kind",
        Flaw::ImpossibleDate => "has no real day in year-month-day order",
        Flaw::FractionOrDate => "could be a date, a fraction or a range",
        Flaw::NoDate => "needs a date and nothing else",
        Flaw::Unclosed => "has no closing bracket",
    };
    format!("\"{}\" on line {line} {complaint}", shorten(&bad.0, 40))
}

pub fn fix(Blocker { kind, line }: &Blocker) -> String {
    let (marker, flaw, Meant { kind, date }, today) = match kind {
        UnclosedFence => {
            return format!("Close the code fence that opens on line {line}, or delete that line.");
        }
        UnclosedComment => {
            return format!("Close the comment that opens on line {line}, or delete that line.");
        }
        BadMarker(bad) => &**bad,
        _ => return format!("Unindent line {line}."),
    };
    let word = kind.map_or("not before".to_owned(), |kind| kind.to_string());
    let example = format!("({word} {})", date.unwrap_or(today.plus(1)));
    let proviso = match (flaw, date) {
        (Flaw::FractionOrDate, _) => " if it is a date, or (part 1/3) if not",
        (_, Some(_)) => "",
        (_, None) if kind.is_some() => ", but give the day you meant, or none",
        (_, None) => ", but give the day you meant",
    };
    format!("Replace \"{}\" on line {line} with {example}{proviso}.", shorten(marker, 40))
}

pub fn how_to_remove(row_line: u32, blockers: &[Blocker]) -> String {
    let mut steps = Vec::new();
    for Blocker { kind, line } in blockers {
        let step = match kind {
            Date(_) => format!("remove the date from line {line}"),
            BlockedBox | HeldBox | OptionalBox => format!("change the box on line {line} to [ ]"),
            WaitMarker(marker) | HoldMarker(marker) => {
                format!("remove \"{}\" from line {line}", shorten(marker, 40))
            }
            BlockedHeading | HeldHeading => {
                format!("move line {row_line} above the heading on line {line}")
            }
            StruckThrough => format!("remove the ~~ from line {line}"),
            Placeholder => format!("write the task on line {line}"),
            Quote => format!("remove the > from line {line}"),
            _ => continue,
        };
        if steps.len() < 4 && !steps.contains(&step) {
            steps.push(step);
        }
    }
    let mut sentence = steps.join(", and ") + ".";
    sentence[..1].make_ascii_uppercase();
    sentence
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} blocked on a human, {} postponed",
            self[State::Blocked],
            self[State::Postponed]
        )?;
        self.rarer_states().try_for_each(|(state, count)| write!(f, ", {count} {state}"))
    }
}

impl fmt::Display for InsertionPoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Above(line) => write!(f, "above line {line}"),
            Self::AtEnd => f.write_str("at the end of the file"),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            WarningKind::NoRows => f.write_str("the file has no rows; write one as \"- [ ] text\""),
            WarningKind::BoxInHeading => {
                f.write_str("a box in a heading is no row; write it as \"- [ ] text\"")
            }
            WarningKind::StrayBox => {
                f.write_str("this box makes no row; write it as \"- [ ] text\"")
            }
            WarningKind::StrayFence => f.write_str("this code block may hide rows"),
            WarningKind::NeedsYear(day) => {
                write!(f, "this date is far away and is read as {day}; add the year")
            }
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "the queue has a merge conflict on lines {} to {}",
            self.first_line, self.last_line
        )
    }
}
