//! What the inside of one bracket means. All input here has been folded.

use super::words::{self, Form, Meaning};
use super::{Flaw, Meant, Says};
use crate::calendar::Day;
use crate::calendar::spelling::{Certainty, Spelled, date_at_start};
use crate::fold::{is_dash, is_wordy};
use crate::queue::Kind;

/// A would-be fraction this many days ahead was likely meant as a date.
const SOON: i32 = 60;
/// A kind in the middle of more words than this is prose.
const TAG_WORDS: usize = 3;

/// Reads a bracket. With `has_more`, another bracket or a code span follows `inside` in it.
pub fn read(inside: &str, has_more: bool, leading: bool, today: Day) -> Says {
    // An emoji before the first word and a full stop after the last are decoration.
    let inside = inside.trim_start_matches(|c: char| c == ' ' || !(c.is_ascii() || is_wordy(c)));
    let inside = inside.trim_end_matches(['.', '。', '!']);
    let mut parts = Parts { leading, ..Parts::default() };
    parts.collect(inside, today);
    parts.strays += usize::from(has_more);
    if let Some(meaning) = words::find(Form::Ending, |word| inside.ends_with(word)) {
        parts.open_note(meaning);
    }
    parts.judge(today)
}

/// Whether a leading bracket that never closes was on its way to a marker: `(rout`, `(09-`.
pub fn is_cut_short(inside: &str) -> bool {
    let is_kind_start = |word: &str| word.starts_with(inside);
    words::find(Form::Word, is_kind_start).is_some()
        || inside.chars().all(|c| c.is_ascii_digit() || is_dash(c))
}

/// The words of a bracket, sorted but not yet judged.
#[derive(Default)]
struct Parts {
    leading: bool,
    says: Says,
    /// `wait` or `skip`, if it turns out to stand with nothing but markers.
    unless_prose: Option<Meaning>,
    not_before: bool,
    /// The latest date, or one that is not in the calendar.
    date: Option<(Spelled, Option<Day>)>,
    /// Words that are no marker.
    strays: usize,
    starts_with_stray: bool,
    misspelt_kind: Option<Kind>,
    has_date_hint: bool,
}

impl Parts {
    fn collect(&mut self, inside: &str, today: Day) {
        let mut rest = inside;
        // In "not blocked" the second word is no marker. A comma starts afresh.
        let mut in_prose = false;
        while !rest.is_empty() {
            let word = words::at_start(rest)
                .filter(|word| !in_prose || matches!(word.1, Meaning::Kind(_)));
            let after = if let Some((form, meaning, after)) = word {
                self.word(form, meaning, after);
                after
            } else if let Some((spelled, after)) = date_at_start(rest) {
                self.date(spelled, today);
                after
            } else if self.says.has_note {
                rest.trim_start_matches(|c| !is_comma(c))
            } else {
                in_prose = true;
                let after = self.stray(rest, rest.len() == inside.len());
                if self.starts_with_stray && !self.leading && !self.says.has_note {
                    return;
                }
                after
            };
            rest = after.trim_start_matches(is_separator);
            in_prose &= !after[..after.len() - rest.len()].contains(is_comma);
        }
    }

    fn word(&mut self, form: Form, meaning: Meaning, after: &str) {
        match form {
            Form::Opening => self.open_note(meaning),
            Form::Alone(joiners) => {
                let next = after.trim_start();
                if next.starts_with(|c| c == ':' || is_dash(c))
                    || joiners.iter().any(|word| words::after_word(next, word).is_some())
                {
                    self.open_note(meaning);
                } else if self.leading && next.chars().next().is_none_or(is_comma) {
                    self.says.add(meaning);
                } else {
                    self.unless_prose = Some(meaning);
                }
            }
            _ if meaning == Meaning::NotBefore => self.not_before = true,
            _ => self.says.add(meaning),
        }
    }

    /// After a word like "blocked", the rest of the bracket is the writer's own note.
    fn open_note(&mut self, meaning: Meaning) {
        self.says.add(meaning);
        self.says.has_note = true;
    }

    fn date(&mut self, spelled: Spelled, today: Day) {
        let day = spelled.resolve(today);
        if self
            .date
            .is_none_or(|(_, earlier)| earlier.is_some() && (day.is_none() || day > earlier))
        {
            self.date = Some((spelled, day));
        }
    }

    /// Takes one word that is no marker, and gives what follows it.
    fn stray<'a>(&mut self, text: &'a str, is_first: bool) -> &'a str {
        let first = text.chars().next().map_or(0, char::len_utf8);
        let after = text[first..].trim_start_matches(|c: char| !is_separator(c) || is_dash(c));
        let word = &text[..text.len() - after.len()];
        self.strays += 1;
        self.starts_with_stray |= is_first;
        if let Some(meaning) = words::find(Form::Ending, |end| word.ends_with(end)) {
            self.open_note(meaning);
        }
        if self.leading && date_at_start(after.trim_start_matches(is_separator)).is_some() {
            self.misspelt_kind = self.misspelt_kind.or_else(|| words::nearest_kind(word));
        }
        self.has_date_hint |= self.leading && words::DATE_HINTS.contains(&word);
        after
    }

    fn judge(self, today: Day) -> Says {
        let mut says = self.says;
        let has_kind = says.kind.is_some();
        let is_prose = self.strays > 0 && !says.has_note;
        says.generator &= self.leading && !is_prose;
        // With one of these beside it, even `9/20` is a date.
        let anchored = has_kind || says.generator || self.not_before;
        let is_doubtful =
            !anchored && self.date.is_some_and(|date| date.0.certainty == Certainty::Doubtful);
        if let Some(meaning) = self.unless_prose.filter(|_| !is_prose && !is_doubtful) {
            says.add(meaning);
        }

        if self.misspelt_kind.is_some() {
            return self.flawed(Flaw::MisspeltKind);
        }
        if self.not_before && (is_prose || self.date.is_none()) {
            return self.flawed(Flaw::NoDate);
        }
        if is_prose {
            return self.judge_prose(says, today);
        }
        match self.date {
            Some((spelled, day)) if is_doubtful => {
                let day = day.or_else(|| spelled.resolve_day_first(today));
                if is_soon(day, today) && self.leading && says.is_nothing() {
                    return Says::flawed(Flaw::FractionOrDate, Meant { kind: None, date: day });
                }
            }
            Some((spelled, day)) if anchored || (self.leading && !says.has_note) => match day {
                Some(day) => says.set_date(spelled, day, today),
                None => return self.flawed(Flaw::ImpossibleDate),
            },
            _ => {}
        }
        if !self.leading && says.date.is_none() {
            says.kind = None;
        }
        says
    }

    fn flawed(&self, flaw: Flaw) -> Says {
        Says::flawed(
            flaw,
            Meant {
                kind: self.says.kind.or(self.misspelt_kind),
                date: self.date.and_then(|(_, day)| day),
            },
        )
    }

    /// A bracket with ordinary words in it is plain text, unless it was surely meant as a marker.
    fn judge_prose(&self, says: Says, today: Day) -> Says {
        let has_kind = says.kind.is_some();
        if self.leading && has_kind && (!self.starts_with_stray || self.strays < TAG_WORDS) {
            return self.flawed(Flaw::ExtraWords);
        }
        let suspect_date = self.date.filter(|_| !self.starts_with_stray || self.has_date_hint);
        let is_marker_like = has_kind || self.has_date_hint;
        let may_be_early = suspect_date.is_some_and(|(spelled, day)| match spelled.certainty {
            Certainty::Doubtful => is_marker_like && is_soon(day, today),
            certainty => {
                (is_marker_like || (self.leading && certainty == Certainty::Sure))
                    && day.is_none_or(|day| day > today)
            }
        });
        if may_be_early { self.flawed(Flaw::ExtraWords) } else { Says { kind: None, ..says } }
    }
}

fn is_soon(day: Option<Day>, today: Day) -> bool {
    day.is_some_and(|day| (1..=SOON).contains(&day.days_after(today)))
}

fn is_comma(c: char) -> bool {
    matches!(c, ',' | '、' | ';' | '・')
}

fn is_separator(c: char) -> bool {
    matches!(c, ' ' | ':') || is_comma(c) || is_dash(c)
}
