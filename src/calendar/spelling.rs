//! The ways people write a date. All input here has been folded.

use std::str::FromStr;

use anyhow::{Context, Result};

use super::Day;
use crate::fold::{fold, is_dash};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// How sure it is, from the spelling alone, that a date was meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// As likely a fraction or a range: `9/20`, `1-2`.
    Doubtful,
    /// A date when it stands alone, but not in `10-15 min`.
    Likely,
    /// It has a year, a month's name or a leading zero.
    Sure,
}

/// Something in the shape of a date, which need not be in the calendar.
#[derive(Clone, Copy)]
pub struct Spelled {
    pub year: Option<i32>,
    month: u32,
    day: u32,
    pub certainty: Certainty,
}

impl Spelled {
    /// With the year last, nothing says which number is the month. No calendar has this day.
    const YEAR_LAST: Self = Self::sure(None, 0, 0);

    const fn sure(year: Option<i32>, month: u32, day: u32) -> Self {
        Self { year, month, day, certainty: Certainty::Sure }
    }

    /// The day meant, as seen from `today`.
    pub fn resolve(self, today: Day) -> Option<Day> {
        match self.year {
            Some(year) => Day::new(year, self.month, self.day),
            None => today.nearest(self.month, self.day),
        }
    }

    /// The day meant by someone who puts the day first.
    pub fn resolve_day_first(self, today: Day) -> Option<Day> {
        Self { month: self.day, day: self.month, ..self }.resolve(today)
    }
}

/// The date that `text` starts with, and what follows it.
pub fn date_at_start(text: &str) -> Option<(Spelled, &str)> {
    match number(text) {
        Some((year, 4, rest)) => after_year(year as i32, rest),
        Some(_) => numbers(text).or_else(|| kanji(None, text)).or_else(|| day_then_name(text)),
        None => name_then_day(text),
    }
}

impl FromStr for Day {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let day = match date_at_start(&fold(text)) {
            Some((Spelled { year: Some(year), month, day, .. }, "")) => Self::new(year, month, day),
            _ => None,
        };
        day.context("expected a real day with its year, as in 2026-09-15")
    }
}

/// `-09-16`, `/9/16`, `.09.16`, `年9月16日` or ` sep 16`.
fn after_year(year: i32, text: &str) -> Option<(Spelled, &str)> {
    if let Some(rest) = text.trim_start().strip_prefix('年') {
        return kanji(Some(year), rest.trim_start());
    }
    if let Some((date, rest)) = name_then_day(skip_gap(text)) {
        return Some((Spelled { year: Some(year), ..date }, rest));
    }
    let (month, _, rest) = short_number(text.strip_prefix(is_separator)?)?;
    let (day, _, rest) = short_number(rest.strip_prefix(is_separator)?)?;
    Some((Spelled::sure(Some(year), month, day), rest))
}

/// `09-16` or `9/16`.
fn numbers(text: &str) -> Option<(Spelled, &str)> {
    let (month, month_digits, rest) = short_number(text)?;
    let separator = rest.chars().next().filter(|&c| is_separator(c))?;
    let second = &rest[separator.len_utf8()..];
    let (day, day_digits, rest) = short_number(second)?;
    match (separator, rest.strip_prefix(separator).and_then(number)) {
        (_, Some((_, 4, rest))) => return Some((Spelled::YEAR_LAST, rest)),
        // `1.2` and `1.2.10` are versions.
        ('.', _) => return None,
        (_, Some((_, 2, rest))) => return Some((Spelled::YEAR_LAST, rest)),
        _ => {}
    }
    let padded = |digits, text: &str| digits == 2 && text.starts_with('0');
    let could_be_range = month < day && (month_digits == 1 || month > 12);
    let certainty = if padded(month_digits, text) || padded(day_digits, second) {
        Certainty::Sure
    } else if separator == '/' || could_be_range {
        Certainty::Doubtful
    } else {
        Certainty::Likely
    };
    Some((Spelled { year: None, month, day, certainty }, rest))
}

/// `9月16日`.
fn kanji(year: Option<i32>, text: &str) -> Option<(Spelled, &str)> {
    let (month, _, rest) = short_number(text)?;
    let (day, _, rest) = short_number(rest.trim_start().strip_prefix('月')?.trim_start())?;
    Some((Spelled::sure(year, month, day), rest.trim_start().strip_prefix('日').unwrap_or(rest)))
}

/// `sep 16` or `september 16th, 2026`.
fn name_then_day(text: &str) -> Option<(Spelled, &str)> {
    let (month, rest) = month_name(text)?;
    let (day, rest) = ordinal(skip_gap(rest))?;
    Some(with_any_year(month, day, rest))
}

/// `16 september 2026` or `16-sep`.
fn day_then_name(text: &str) -> Option<(Spelled, &str)> {
    let (day, rest) = ordinal(text)?;
    let (month, rest) = month_name(skip_gap(rest))?;
    Some(with_any_year(month, day, rest))
}

fn with_any_year(month: u32, day: u32, rest: &str) -> (Spelled, &str) {
    match number(skip_gap(rest)) {
        Some((year, 4, rest)) => (Spelled::sure(Some(year as i32), month, day), rest),
        _ => (Spelled::sure(None, month, day), rest),
    }
}

/// A name in full, or cut to three letters, or `sept`.
fn month_name(text: &str) -> Option<(u32, &str)> {
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    let is_short = word.len() == 3 || word == "sept";
    let (month, _) = (1..)
        .zip(MONTHS)
        .find(|(_, name)| if is_short { name.starts_with(word) } else { *name == word })?;
    Some((month, rest.strip_prefix('.').unwrap_or(rest)))
}

fn ordinal(text: &str) -> Option<(u32, &str)> {
    let (day, _, rest) = short_number(text)?;
    let after_suffix = ["st", "nd", "rd", "th"].iter().find_map(|end| rest.strip_prefix(end));
    Some((day, after_suffix.unwrap_or(rest)))
}

/// The value, how many digits it has, and what follows.
fn number(text: &str) -> Option<(u32, usize, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, digits.len(), rest))
}

fn short_number(text: &str) -> Option<(u32, usize, &str)> {
    number(text).filter(|&(_, digits, _)| digits <= 2)
}

fn is_separator(c: char) -> bool {
    matches!(c, '/' | '.') || is_dash(c)
}

fn skip_gap(text: &str) -> &str {
    text.trim_start_matches(|c| matches!(c, ' ' | ',') || is_dash(c))
}
