//! Markers: the parts of a row's text that say what kind it is and whether it must wait.

mod bare;
mod bracket;
pub mod heading;
pub mod id;
pub mod reference;
mod scan;
#[cfg(test)]
mod tests;
pub mod whole_text;
mod words;

use std::borrow::Cow;
use std::ops::Range;

pub use scan::{Wanted, scan};
use words::Keyword;
pub use words::Label;

use super::markdown::Paragraph;
use super::{Kind, MarkerError};
use crate::calendar::Day;
use crate::normalize::is_blank;

/// The bytes and the meaning of what may be a marker.
type Found = Option<(Range<usize>, Meaning)>;

/// One marker in a text.
pub struct Marker {
    /// Its bytes, with any emphasis around it.
    pub span: Range<usize>,
    /// It stands before the first ordinary word.
    pub leading: bool,
    pub meaning: Meaning,
}

/// What a marker or a heading says.
#[derive(Clone, Copy, Default)]
pub struct Meaning {
    pub kind: Option<Kind>,
    pub date: Option<Day>,
    pub lacks_year: bool,
    pub generator: bool,
    pub blocked: bool,
    pub held: bool,
    pub goes_last: bool,
    pub in_order: bool,
    /// It is a heading like "Task 1".
    pub is_task: bool,
    /// It names rows to wait for, as in `(after T1)`.
    pub has_reference: bool,
    /// It has words of the writer's own, as in `(blocked by the bank)`.
    pub has_note: bool,
    /// Why it doesn't read. The kind and the date are then only what its fix should keep.
    pub error: Option<MarkerError>,
}

impl Meaning {
    fn of(keyword: Keyword) -> Self {
        let mut meaning = Self::default();
        meaning.add(keyword);
        meaning
    }

    fn add(&mut self, keyword: Keyword) {
        match keyword {
            Keyword::Kind(kind) => self.kind = self.kind.or(Some(kind)),
            Keyword::Generator => self.generator = true,
            Keyword::Blocked => self.blocked = true,
            Keyword::Held => self.held = true,
            Keyword::GoesLast => self.goes_last = true,
            Keyword::InOrder => self.in_order = true,
            Keyword::Task => self.is_task = true,
            Keyword::NotBefore => {}
        }
    }

    fn unreadable(error: MarkerError, kind: Option<Kind>, date: Option<Day>) -> Self {
        Self { error: Some(error), kind, date, ..Self::default() }
    }

    fn is_nothing(&self) -> bool {
        let has_values = self.kind.is_some() || self.date.is_some() || self.error.is_some();
        !(has_values
            || self.generator
            || self.blocked
            || self.held
            || self.in_order
            || self.has_reference)
    }
}

/// A row's text: what was `typed`, less its leading kinds and dates.
pub fn row_text<'a>(typed: &Cow<'a, str>, markers: &[Marker]) -> Cow<'a, str> {
    without(typed, markers, |Marker { leading, meaning, .. }| {
        *leading
            && (meaning.kind.is_some() || meaning.date.is_some())
            && !meaning.has_note
            && meaning.error.is_none()
    })
}

/// What a row is known by: what was `typed`, less every marker and any tidying of spaces. Two
/// errors stay, because whether they are errors depends on the day and a row's identity must not.
pub fn identity<'a>(typed: &Cow<'a, str>, markers: &[Marker]) -> Cow<'a, str> {
    let text = without(typed, markers, |marker| {
        !matches!(marker.meaning.error, Some(MarkerError::FractionOrDate | MarkerError::ExtraWords))
    });
    if text.contains("  ") || memchr::memchr(b'\t', text.as_bytes()).is_some() {
        return text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into();
    }
    text
}

/// The same, for a row whose markers have not been found yet.
pub fn unmarked<'a>(paragraph: &Paragraph<'a>, today: Day) -> Cow<'a, str> {
    identity(&paragraph.text, &scan(paragraph, Wanted::All, today))
}

/// `text` less the markers that are `left_out`, and the blanks that they leave behind.
fn without<'a>(
    text: &Cow<'a, str>,
    markers: &[Marker],
    left_out: fn(&Marker) -> bool,
) -> Cow<'a, str> {
    let mut kept = String::new();
    let mut from = 0;
    for marker in markers.iter().filter(|marker| left_out(marker)) {
        let before = &text[from..marker.span.start.max(from)];
        from = marker.span.end;
        if marker.leading {
            kept.push_str(before);
            from = text.len() - text[from..].trim_start_matches(is_blank).len();
        } else {
            kept.push_str(before.trim_end_matches(is_blank));
        }
    }
    match text {
        Cow::Borrowed(text) if kept.is_empty() => Cow::Borrowed(text[from..].trim_start()),
        _ => (kept + &text[from..]).trim().to_owned().into(),
    }
}
