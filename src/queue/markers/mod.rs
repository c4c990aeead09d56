//! Markers: the parts of a row's text that say what kind it is and whether it must wait.

mod bare;
mod bracket;
mod inline;
mod scan;
pub mod title;
mod words;

use std::borrow::Cow;
use std::ops::Range;

pub use scan::Scanner;
use words::Meaning;

use super::Kind;
use crate::calendar::Day;
use crate::calendar::spelling::Spelled;
use crate::fold::is_blank;

/// Beyond this many days, the nearest year may not be the one that was meant.
const FAR: i32 = 150;

/// One marker in a text.
pub struct Marker {
    /// Its bytes, with any emphasis around it.
    pub span: Range<usize>,
    /// It stands before the first ordinary word.
    pub leading: bool,
    pub says: Says,
}

/// What a marker says.
#[derive(Clone, Copy, Default)]
pub struct Says {
    pub kind: Option<Kind>,
    pub generator: bool,
    pub date: Option<Day>,
    /// The date has no year and is far away.
    pub needs_year: bool,
    pub lacks_year: bool,
    pub blocked: bool,
    pub held: bool,
    /// It has words of the writer's own, as in `(blocked by the bank)`.
    pub has_note: bool,
    pub flaw: Option<(Flaw, Meant)>,
}

/// As much of a flawed marker as does read, so that its fix can keep that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Meant {
    pub kind: Option<Kind>,
    pub date: Option<Day>,
}

/// Why something that was meant as a marker doesn't read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    ExtraWords,
    MisspeltKind,
    ImpossibleDate,
    FractionOrDate,
    NoDate,
    Unclosed,
}

impl Says {
    fn flawed(flaw: Flaw, meant: Meant) -> Self {
        Self { flaw: Some((flaw, meant)), ..Self::default() }
    }

    fn of(meaning: Meaning) -> Self {
        let mut says = Self::default();
        says.add(meaning);
        says
    }

    fn add(&mut self, meaning: Meaning) {
        match meaning {
            Meaning::Kind(kind) => self.kind = self.kind.or(Some(kind)),
            Meaning::Generator => self.generator = true,
            Meaning::Blocked => self.blocked = true,
            Meaning::Held => self.held = true,
            Meaning::NotBefore => {}
        }
    }

    fn set_date(&mut self, spelled: Spelled, day: Day, today: Day) {
        (self.date, self.lacks_year) = (Some(day), spelled.year.is_none());
        self.needs_year = spelled.year.is_none() && day.days_after(today).abs() > FAR;
    }

    fn has_kind_or_date(&self) -> bool {
        self.kind.is_some() || self.date.is_some()
    }

    fn is_nothing(&self) -> bool {
        !(self.has_kind_or_date()
            || self.generator
            || self.blocked
            || self.held
            || self.flaw.is_some())
    }
}

/// A row's text: what was `typed`, less its leading kinds and dates.
pub fn row_text<'a>(typed: Cow<'a, str>, markers: &[Marker]) -> Cow<'a, str> {
    without(typed, markers.iter().filter(|marker| marker.is_left_out_of_text()))
}

/// What was `typed`, less every marker. Two flaws stay, because whether they are flaws depends on
/// the day and a row's identity must not.
pub fn unmarked<'a>(typed: Cow<'a, str>, markers: &[Marker]) -> Cow<'a, str> {
    let stays = |marker: &Marker| {
        matches!(marker.says.flaw, Some((Flaw::FractionOrDate | Flaw::ExtraWords, _)))
    };
    without(typed, markers.iter().filter(|marker| !stays(marker)))
}

impl Marker {
    pub fn is_left_out_of_text(&self) -> bool {
        self.leading && self.says.has_kind_or_date() && !self.says.has_note
    }
}

/// `text` less `markers`, which are in order, and the blanks that they leave behind.
fn without<'a, 'm>(text: Cow<'a, str>, markers: impl Iterator<Item = &'m Marker>) -> Cow<'a, str> {
    let mut kept = String::new();
    let mut from = 0;
    for marker in markers {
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
        _ if from == 0 => text,
        _ => Cow::Owned((kept + &text[from..]).trim().to_owned()),
    }
}
