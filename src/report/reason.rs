//! Why a row is in its state, and how a person frees it.

use std::borrow::Cow;
use std::fmt;

use super::words::sentence;
use crate::escape::shorten;
use crate::queue::BlockerKind::*;
use crate::queue::{
    Blocker, Conflict, Counts, InsertionPoint, Kind, Language, MarkerError, Queue, State, Warning,
    WarningKind,
};

/// A marker is quoted up to so many characters, and a fix has so many steps, to stay one line.
const QUOTED_CHARS: usize = 40;
const MOST_STEPS: usize = 4;

fn quoted(text: &str) -> String {
    format!("\"{}\"", shorten(text, QUOTED_CHARS))
}

/// Why the row at `index` is in its state.
pub fn reason(queue: &Queue, index: usize) -> Cow<'static, str> {
    let row = &queue.rows()[index];
    let Some(blocker) = row.blocker() else {
        let last = if row.goes_last { "goes last" } else { "ready" };
        return if queue.generator() == Some(index) { "the generator: goes last" } else { last }
            .into();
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
        Out => "another worker has it",
        Date(_) => return "its day has not come".into(),
        SubRows(1) => "1 open sub-row goes first",
        SubRows(count) => return format!("{count} open sub-rows go first").into(),
        After { line } => return format!("waits for line {line}").into(),
        InOrder { line } => return format!("in order: line {line} goes first").into(),
        Stuck { tries } => return format!("still open after try {tries}").into(),
        _ => return format!("{}. {}", cause(blocker), fix(blocker)).into(),
    };
    if blocker.line == row.line {
        words.into()
    } else {
        format!("{words} on line {}", blocker.line).into()
    }
}

/// Why a blocker makes rows unreadable.
pub fn cause(Blocker { kind, line }: &Blocker) -> String {
    match kind {
        BadMarker(marker) => {
            format!("{} on line {line} {}", quoted(&marker.typed), complaint(marker.error))
        }
        Cycle(name) => {
            format!("line {line} waits for {}, which in turn waits for it", quoted(name))
        }
        NoSuchRow(words) => {
            format!("line {line} waits for {}, but no row starts so", quoted(words))
        }
        UnclosedFence => format!("the code fence on line {line} is never closed"),
        UnclosedComment => format!("the comment on line {line} is never closed"),
        _ => format!("line {line} is indented too far to be a list item"),
    }
}

fn complaint(error: MarkerError) -> &'static str {
    match error {
        MarkerError::ExtraWords => "has something in it that is neither a marker nor a date",
        MarkerError::MisspeltKind => "has a misspelt kind",
        MarkerError::ImpossibleDate => "has no real day in year-month-day order",
        MarkerError::FractionOrDate => "could be a date, a fraction or a range",
        MarkerError::NoDate => "needs a date and nothing else",
        MarkerError::Unclosed => "has no closing bracket",
    }
}

/// One sentence that makes those rows read.
pub fn fix(Blocker { kind, line }: &Blocker) -> String {
    let take = |name| format!("Take {} out of what line {line} waits for", quoted(name));
    let close = |what| format!("Close the {what} that opens on line {line}, or delete that line.");
    let marker = match kind {
        BadMarker(marker) => marker,
        Cycle(name) => return take(name) + ".",
        NoSuchRow(words) => return take(words) + ", or give the first words of the row you meant.",
        UnclosedFence => return close("code fence"),
        UnclosedComment => return close("comment"),
        _ => return format!("Unindent line {line}."),
    };
    let date = marker.date.unwrap_or(marker.tomorrow);
    let example = match (marker.language, marker.kind) {
        (Language::English, Some(kind)) => format!("({kind} {date})"),
        (Language::English, None) => format!("(not before {date})"),
        (Language::Japanese, Some(Kind::Routine)) => format!("(定型 {date})"),
        (Language::Japanese, Some(Kind::Judgment)) => format!("(判断 {date})"),
        (Language::Japanese, Some(Kind::Upstream)) => format!("(上流 {date})"),
        (Language::Japanese, None) => format!("({date}以降)"),
    };
    let proviso = match (marker.error, marker.date, marker.kind) {
        (MarkerError::FractionOrDate, ..) => " if it is a date, or (part 1/3) if not",
        (_, Some(_), _) => "",
        (_, None, Some(_)) => ", but give the day you meant, or none",
        (_, None, None) => ", but give the day you meant",
    };
    format!("Replace {} on line {line} with {example}{proviso}.", quoted(&marker.typed))
}

/// One sentence that takes `blockers` from the row on `row_line`.
pub fn how_to_remove<'a>(row_line: u32, blockers: impl IntoIterator<Item = &'a Blocker>) -> String {
    let mut steps = Vec::new();
    for Blocker { kind, line } in blockers {
        let step = match kind {
            Date(_) => format!("remove the date from line {line}"),
            BlockedBox | HeldBox | OptionalBox => format!("change the box on line {line} to [ ]"),
            WaitMarker(it) | HoldMarker(it) => format!("remove {} from line {line}", quoted(it)),
            BlockedHeading | HeldHeading => {
                format!("move line {row_line} above the heading on line {line}")
            }
            StruckThrough => format!("remove the ~~ from line {line}"),
            Placeholder => format!("write the task on line {line}"),
            Quote => format!("remove the > from line {line}"),
            _ => continue,
        };
        if steps.len() < MOST_STEPS && !steps.contains(&step) {
            steps.push(step);
        }
    }
    sentence(&steps.join(", and "))
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (blocked, postponed) = (self[State::Blocked], self[State::Postponed]);
        write!(f, "{blocked} blocked on a human, {postponed} postponed")?;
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
        let no_row = |what| format!("{what} as \"- [ ] text\"");
        f.write_str(&match &self.kind {
            WarningKind::NoRows => no_row("the file has no rows; write one"),
            WarningKind::BoxInHeading => no_row("a box in a heading is no row; write it"),
            WarningKind::StrayBox => no_row("this box makes no row; write it"),
            WarningKind::StrayFence => {
                "this code block holds rows and the start of another block; \
                if its fence is stray, delete it"
                    .to_owned()
            }
            WarningKind::NoSuchId(id) => {
                format!("no row has the id {}, so this does not wait for it", quoted(id))
            }
            WarningKind::NeedsYear(day) => {
                format!("this date is far away and is read as {day}; add the year")
            }
        })
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { first_line, last_line, .. } = self;
        write!(f, "the queue has a merge conflict on lines {first_line} to {last_line}")
    }
}
