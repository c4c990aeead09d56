//! Markers without a bracket: `HUMAN:`, `- DEFERRED` and `🛫 2026-09-18`.

use std::ops::Range;

use super::words::{self, Form};
use super::{Flaw, Meant, Says};
use crate::calendar::Day;
use crate::calendar::spelling::{Certainty, date_at_start};
use crate::fold::{after_folded, fold, is_blank, is_dash, is_emphasis, narrow};

/// More characters than any date has.
const LONGEST_DATE: usize = 24;

pub type Found = Option<(Range<usize>, Says)>;

/// The word in capitals before the colon at `colon`.
pub fn before_colon(text: &str, colon: Range<usize>) -> Found {
    let before = text[..colon.start].trim_end_matches(|c| is_emphasis(c) || c == ' ');
    let rest = before.trim_end_matches(is_capital);
    let is_whole = !rest.trim_end_matches('_').ends_with(is_word_letter);
    let says = capitals(&before[rest.len()..]).filter(|_| is_whole)?;
    let after = text[colon.end..].trim_start_matches(is_emphasis);
    Some((rest.trim_end_matches(is_emphasis).len()..text.len() - after.len(), says))
}

/// The word in capitals after the dash at `dash`, or alone before it, if the dash is spaced.
pub fn beside_dash(text: &str, dash: usize) -> Found {
    if !text[..dash].ends_with(is_blank) {
        return None;
    }
    let spaced = text[dash..].trim_start_matches(is_dash).strip_prefix(is_blank)?;
    let first_word =
        before_colon(text, dash..text.len() - spaced.len()).filter(|(span, _)| span.start == 0);
    if first_word.is_some() {
        return first_word;
    }
    let word = spaced.trim_start_matches(|c| is_blank(c) || is_emphasis(c));
    let rest = word.trim_start_matches(is_capital);
    let is_whole =
        !rest.trim_start_matches('_').starts_with(is_word_letter) && !words::is_compound(rest);
    let says = capitals(&word[..word.len() - rest.len()]).filter(|_| is_whole)?;
    Some((dash..text.len() - rest.trim_start_matches(is_emphasis).len(), says))
}

/// The date after the start or schedule sign at `sign`.
pub fn after_sign(text: &str, sign: Range<usize>, today: Day) -> Found {
    let start = text[sign.end..].trim_start_matches(|c| is_blank(c) || is_emphasis(c));
    let is_in_date = |c| narrow(c).is_ascii_digit() || is_dash(c) || "/.年月日".contains(narrow(c));
    let length =
        start.chars().take(LONGEST_DATE).take_while(|&c| is_in_date(c)).map(char::len_utf8).sum();
    let typed = start[..length].trim_end_matches('.');
    let (spelled, _) =
        date_at_start(&fold(typed)).filter(|date| date.0.certainty == Certainty::Sure)?;
    let mut says = Says::default();
    match spelled.resolve(today) {
        Some(day) => says.set_date(spelled, day, today),
        None => says = Says::flawed(Flaw::ImpossibleDate, Meant::default()),
    }
    Some((sign.start..text.len() - start.len() + typed.len(), says))
}

fn capitals(word: &str) -> Option<Says> {
    words::find(Form::Capitals, |known| after_folded(word, known) == Some("")).map(Says::of)
}

fn is_capital(c: char) -> bool {
    narrow(c).is_ascii_uppercase()
}

fn is_word_letter(c: char) -> bool {
    narrow(c).is_ascii_alphanumeric()
}
