//! What the inside of one bracket means. All input here has been normalized.

use super::Meaning;
use super::words::{self, Form, Keyword};
use crate::calendar::Day;
use crate::calendar::spelling::{Certainty, WrittenDate, date_at_start};
use crate::normalize::{is_dash, is_japanese, is_letter_or_digit};
use crate::queue::{Kind, MarkerError};

/// A would-be fraction this many days ahead was likely meant as a date.
const SOON: i32 = 60;
/// A kind in the middle of more words than this is prose.
const TAG_WORDS: usize = 3;

/// Reads a bracket. With `has_more`, another bracket or a code span follows `inside` in it.
pub fn read(inside: &str, has_more: bool, leading: bool, today: Day) -> Meaning {
    // An emoji before the first word and a full stop after the last are decoration.
    let inside =
        inside.trim_start_matches(|c: char| c == ' ' || !(c.is_ascii() || is_letter_or_digit(c)));
    let inside = inside.trim_end_matches(['.', '。', '!']);
    // In mid-text a date alone means nothing, and real plans have many.
    if !leading && !inside.contains(char::is_alphabetic) {
        return Meaning::default();
    }
    let mut parts = Parts { leading, ..Parts::default() };
    match date_before_from_word(inside) {
        Some((before, written, after)) => {
            [before, after]
                .iter()
                .for_each(|words| parts.collect(words.trim_matches(is_separator), today));
            (parts.date, parts.not_before) = (Some((written, written.resolve(today))), true);
            parts.meaning.has_note |= parts.other_words > 0;
        }
        None => parts.collect(inside, today),
    }
    parts.other_words += usize::from(has_more);
    if let Some(keyword) = words::at_end(inside) {
        parts.open_note(keyword);
    }
    parts.judge(today)
}

/// The date in `9/20以降`, and the words around both. `1-3から選ぶ` has a range, and no date.
fn date_before_from_word(inside: &str) -> Option<(&str, WrittenDate, &str)> {
    let (before, after) = words::FROM_WORDS
        .iter()
        .filter(|_| !inside.is_ascii())
        .find_map(|word| inside.split_once(word))?;
    let before = before.trim_end();
    let start = before
        .trim_end_matches(|c: char| c.is_ascii_digit() || is_dash(c) || "/.年月日".contains(c));
    let date = before[start.len()..].trim_start_matches(|c: char| !c.is_ascii_digit());
    let (written, _) = date_at_start(date).filter(|(_, rest)| rest.is_empty())?;
    let is_range =
        written.certainty == Certainty::Doubtful && !after.is_empty() && !date.contains('/');
    (!is_range).then_some((start, written, after))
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
    meaning: Meaning,
    /// `wait` or `skip`, if it turns out to stand with nothing but markers.
    unless_prose: Option<Keyword>,
    not_before: bool,
    /// The latest date, or one that is not in the calendar.
    date: Option<(WrittenDate, Option<Day>)>,
    /// Words that are no marker.
    other_words: usize,
    starts_with_other_word: bool,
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
                .filter(|word| !in_prose || matches!(word.1, Keyword::Kind(_)));
            let after = if let Some((form, keyword, after)) = word {
                self.word(form, keyword, after);
                after
            } else if let Some((written, after)) = date_at_start(rest) {
                self.date(written, today);
                after
            } else if self.meaning.has_note {
                rest.trim_start_matches(|c| !is_comma(c))
            } else {
                in_prose = true;
                let after = self.other_word(rest, rest.len() == inside.len());
                if self.starts_with_other_word && !self.leading && !self.meaning.has_note {
                    return;
                }
                after
            };
            rest = after.trim_start_matches(is_separator);
            in_prose &= !after[..after.len() - rest.len()].contains(is_comma);
        }
    }

    fn word(&mut self, form: Form, keyword: Keyword, after: &str) {
        match form {
            Form::Opening => self.open_note(keyword),
            Form::Alone(joiners) => {
                let next = after.trim_start();
                // A space after a Japanese word sets it off as a colon would.
                let is_set_off = after.starts_with(' ') && next.starts_with(is_japanese);
                if next.starts_with(|c| c == ':' || is_dash(c))
                    || is_set_off
                    || joiners.iter().any(|word| words::after_word(next, word).is_some())
                {
                    self.open_note(keyword);
                } else if self.leading && next.chars().next().is_none_or(is_comma) {
                    self.meaning.add(keyword);
                } else {
                    self.unless_prose = Some(keyword);
                }
            }
            _ if keyword == Keyword::NotBefore => self.not_before = true,
            _ => self.meaning.add(keyword),
        }
    }

    /// After a word like "blocked", the rest of the bracket is the writer's own note.
    fn open_note(&mut self, keyword: Keyword) {
        self.meaning.add(keyword);
        self.meaning.has_note = true;
    }

    fn date(&mut self, written: WrittenDate, today: Day) {
        let day = written.resolve(today);
        if self
            .date
            .is_none_or(|(_, earlier)| earlier.is_some() && (day.is_none() || day > earlier))
        {
            self.date = Some((written, day));
        }
    }

    /// Takes one word that is no marker, and gives what follows it.
    fn other_word<'a>(&mut self, text: &'a str, is_first: bool) -> &'a str {
        let first = text.chars().next().map_or(0, char::len_utf8);
        let after = text[first..].trim_start_matches(|c: char| !is_separator(c) || is_dash(c));
        let word = &text[..text.len() - after.len()];
        self.other_words += 1;
        self.starts_with_other_word |= is_first;
        if let Some(keyword) = words::at_end(word) {
            self.open_note(keyword);
        }
        if self.leading && date_at_start(after.trim_start_matches(is_separator)).is_some() {
            self.misspelt_kind = self.misspelt_kind.or_else(|| words::nearest_kind(word));
        }
        self.has_date_hint |= self.leading && words::DATE_HINTS.contains(&word);
        after
    }

    fn judge(self, today: Day) -> Meaning {
        let mut meaning = self.meaning;
        let has_kind = meaning.kind.is_some();
        let is_prose = self.other_words > 0 && !meaning.has_note;
        meaning.generator &= self.leading && !is_prose;
        // With one of these beside it, even `9/20` is a date.
        let is_surely_a_date = has_kind || meaning.generator || self.not_before;
        let is_doubtful = !is_surely_a_date
            && self.date.is_some_and(|date| date.0.certainty == Certainty::Doubtful);
        if let Some(keyword) = self.unless_prose.filter(|_| !is_prose && !is_doubtful) {
            meaning.add(keyword);
        }

        // `(outline 1/3)` is a word and a fraction.
        let is_fraction = is_doubtful
            && self.date.is_some_and(|(written, day)| written.day < 10 || !is_soon(day, today));
        if self.misspelt_kind.is_some() && !is_fraction {
            return self.unreadable(MarkerError::MisspeltKind);
        }
        if self.not_before && (is_prose || self.date.is_none()) {
            return self.unreadable(MarkerError::NoDate);
        }
        if is_prose {
            return self.judge_prose(meaning, today);
        }
        match self.date {
            Some((written, day)) if is_doubtful => {
                let day = day.or_else(|| written.resolve_day_first(today));
                if is_soon(day, today) && self.leading && meaning.is_nothing() {
                    return Meaning::unreadable(MarkerError::FractionOrDate, None, day);
                }
            }
            Some((written, day)) if is_surely_a_date || (self.leading && !meaning.has_note) => {
                match day {
                    Some(_) => (meaning.date, meaning.lacks_year) = (day, written.year.is_none()),
                    None => return self.unreadable(MarkerError::ImpossibleDate),
                }
            }
            _ => {}
        }
        if !self.leading && meaning.date.is_none() {
            meaning.kind = None;
        }
        meaning
    }

    fn unreadable(&self, error: MarkerError) -> Meaning {
        let (kind, date) =
            (self.meaning.kind.or(self.misspelt_kind), self.date.and_then(|(_, day)| day));
        Meaning::unreadable(error, kind, date)
    }

    /// A bracket with ordinary words in it is plain text, unless it was surely meant as a marker.
    fn judge_prose(&self, meaning: Meaning, today: Day) -> Meaning {
        let has_kind = meaning.kind.is_some();
        if self.leading
            && has_kind
            && (!self.starts_with_other_word || self.other_words < TAG_WORDS)
        {
            return self.unreadable(MarkerError::ExtraWords);
        }
        let suspect_date = self.date.filter(|_| !self.starts_with_other_word || self.has_date_hint);
        let is_marker_like = has_kind || self.has_date_hint;
        let may_be_early = suspect_date.is_some_and(|(written, day)| match written.certainty {
            Certainty::Doubtful => is_marker_like && is_soon(day, today),
            certainty => {
                (is_marker_like || (self.leading && certainty == Certainty::Sure))
                    && day.is_none_or(|day| day > today)
            }
        });
        if may_be_early {
            self.unreadable(MarkerError::ExtraWords)
        } else {
            Meaning { kind: None, ..meaning }
        }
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
