//! Markers without a bracket: `HUMAN:`, `- DEFERRED`, `保留：` and `🛫 2026-09-18`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::words::{self, Form, WORDS_OF_NEED};
use super::{Found, Meaning};
use crate::calendar::Day;
use crate::calendar::spelling::{Certainty, date_at_start};
use crate::normalize::{
    is_blank, is_dash, is_emphasis, is_letter_or_digit, narrow, normalize, offset_after, pattern,
    simplify, strip_word,
};
use crate::queue::MarkerError;

/// A colon, or a spaced dash.
static JOINER_AFTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[ *_\\]*(?::| -+ )[*_\\]*"));
/// A spaced dash before a word. It is matched backwards from the word.
static DASH_BEFORE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[ *_\\]* -+ "));

/// So many characters on each side of a word are looked at.
const NEAR: usize = 32;
/// More characters than any date has.
const LONGEST_DATE: usize = 24;

/// The marker that the capitals at `word` are: after a spaced dash, before a colon, or first in the
/// text and before a spaced dash.
pub fn capitals(text: &str, word: Range<usize>) -> Found {
    let (before, typed, after) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let meaning = Meaning::of(words::find(Form::Bare, |known| {
        known.len() <= typed.len() && strip_word(typed, known) == Some("")
    })?);
    let is_letter = |c| narrow(c).is_ascii_alphanumeric();
    if before.trim_end_matches('_').ends_with(is_letter)
        || after.trim_start_matches('_').starts_with(is_letter)
    {
        return None;
    }
    let is_gap = |c| is_blank(c) || is_emphasis(c);
    let (previous, next) = (before.trim_end_matches(is_gap), after.trim_start_matches(is_gap));
    let has_colon = next.starts_with([':', '：']);
    if previous.ends_with(is_dash) {
        let backwards = simplify(before.chars().rev().take(NEAR));
        let dash = DASH_BEFORE.find(&backwards).map(|found| {
            word.start
                - before.chars().rev().take(found.end() - 1).map(char::len_utf8).sum::<usize>()
        });
        let needs_person = has_colon
            || !next.contains(is_letter_or_digit)
            || next
                .split(|c| !is_letter(c))
                .take(2)
                .any(|word| WORDS_OF_NEED.contains(&&*normalize(word)));
        let is_plain_word =
            words::is_compound(after) || (strip_word(typed, "human").is_some() && !needs_person);
        if let Some(dash) = dash.filter(|_| !is_plain_word) {
            let rest = if has_colon { next.trim_start_matches([':', '：']) } else { after };
            return Some((dash..text.len() - rest.trim_start_matches(is_emphasis).len(), meaning));
        }
    }
    let start = before.trim_end_matches(is_emphasis).len();
    if !has_colon && (start > 0 || !next.starts_with(is_dash)) {
        return None;
    }
    let near = simplify(after.chars().take(NEAR));
    Some((start..word.end + offset_after(after, JOINER_AFTER.find(&near)?.as_str()), meaning))
}

/// Japanese has no capitals, so there the word must stand by itself before the `colon`.
pub fn japanese_before_colon(text: &str, colon: Range<usize>) -> Found {
    let before = text[..colon.start].trim_end_matches(|c| is_emphasis(c) || c == ' ');
    let rest = before.trim_end_matches(is_letter_or_digit);
    let keyword =
        words::find(Form::Bare, |known| !known.is_ascii() && known == &before[rest.len()..])?;
    let after = text[colon.end..].trim_start_matches(is_emphasis);
    Some((rest.trim_end_matches(is_emphasis).len()..text.len() - after.len(), Meaning::of(keyword)))
}

/// The date after the start or schedule sign at `sign`.
pub fn after_sign(text: &str, sign: Range<usize>, today: Day) -> Found {
    let start = text[sign.end..].trim_start_matches(|c| is_blank(c) || is_emphasis(c));
    let is_in_date = |c| narrow(c).is_ascii_digit() || is_dash(c) || "/.年月日".contains(narrow(c));
    let length =
        start.chars().take(LONGEST_DATE).take_while(|&c| is_in_date(c)).map(char::len_utf8).sum();
    let typed = start[..length].trim_end_matches('.');
    let (written, _) =
        date_at_start(&normalize(typed)).filter(|date| date.0.certainty == Certainty::Sure)?;
    let meaning = match written.resolve(today) {
        None => Meaning::unreadable(MarkerError::ImpossibleDate, None, None),
        date => Meaning { date, lacks_year: written.year.is_none(), ..Meaning::default() },
    };
    Some((sign.start..text.len() - start.len() + typed.len(), meaning))
}
