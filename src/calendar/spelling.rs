//! The ways people write a date. All input here has been normalized.

use std::str::FromStr;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;

use super::Day;
use crate::normalize::{normalize, offset_after, pattern, simplify};

const MONTHS: &str =
    "january february march april may june july august september october november december";

/// `09-16`, `9/16` or `2026.09.16`. A third number after the day is a year in the wrong place.
static NUMBERS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([0-9]+)([-/.])([0-9]+)(?:([-/.])([0-9]+))?"));
/// `9月16日` or `2026年9月16日`.
static JAPANESE: LazyLock<Regex> =
    LazyLock::new(|| pattern("^(?:([0-9]+) ?年 ?)?([0-9]+) ?月 ?([0-9]+)(?: ?日)?"));
/// `sep 16`, `2026 sep 16`, `september 16th, 2026` or `16-sep-2026`.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let (day, month, gap) = ("([0-9]+)(?:st|nd|rd|th)?", r"([a-z]+)\.?", "[-, ]*");
    pattern(&format!(
        r"^(?:(?:([0-9]{{4}}){gap})?{month}{gap}{day}|{day}{gap}{month})(?:{gap}([0-9]{{4}}))?"
    ))
});
/// More characters than any date has.
const LONGEST: usize = 40;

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
pub struct WrittenDate {
    pub year: Option<i32>,
    month: u32,
    pub day: u32,
    pub certainty: Certainty,
}

impl WrittenDate {
    /// A year has four digits, and a month and a day one or two.
    fn new(year: Option<&str>, month: u32, day: &str) -> Option<Self> {
        let year = match year {
            Some(year) => Some(year.parse().ok().filter(|_| year.len() == 4)?),
            None => None,
        };
        Some(Self { year, month, day: short_number(day)?, certainty: Certainty::Sure })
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
pub fn date_at_start(text: &str) -> Option<(WrittenDate, &str)> {
    text.bytes().take(LONGEST).find(u8::is_ascii_digit)?;
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_digits = after_digits.len() < text.len();
    let mut words = after_digits.split(|c: char| !c.is_ascii_alphabetic()).take(4);
    let has_month =
        words.find(|word| word.len() > 2).is_some_and(|word| month_number(word).is_some());
    if !has_digits && !has_month {
        return None;
    }
    let start = simplify(text.chars().take(LONGEST));
    let mut next = start.trim_start_matches(|c: char| c.is_ascii_digit()).chars();
    let (date, length) = match (next.next(), next.next()) {
        (Some('-' | '/' | '.'), Some('0'..='9')) => numbers(&start),
        (Some('年' | '月'), _) | (Some(' '), Some('年' | '月')) => japanese(&start),
        _ => has_month.then(|| named(&start))?,
    }?;
    Some((date, &text[offset_after(text, &start[..length])..]))
}

fn numbers(text: &str) -> Option<(WrittenDate, usize)> {
    let found = NUMBERS.captures(text)?;
    let (first, separator, second) = (&found[1], &found[2], &found[3]);
    let third = found.get(5).map(|third| third.as_str());
    if first.len() == 4 {
        return Some((
            WrittenDate::new(Some(first), short_number(second)?, third?)?,
            found[0].len(),
        ));
    }
    let mut date = WrittenDate::new(None, short_number(first)?, second)?;
    match (separator, third.filter(|_| found[4] == *separator).map(str::len)) {
        // With the year last, nothing says which number is the month. No calendar has month 0.
        (_, Some(4)) | ("-" | "/", Some(2)) => {
            return Some((WrittenDate { month: 0, ..date }, found[0].len()));
        }
        // `1.2` and `1.2.10` are versions.
        (".", _) => return None,
        _ => {}
    }
    let is_doubtful = match separator {
        "/" => date.month <= date.day || date.month > 12 || date.day == 0,
        _ => date.month < date.day && (first.len() == 1 || date.month > 12),
    };
    if ![first, second].iter().any(|number| number.len() == 2 && number.starts_with('0')) {
        date.certainty = if is_doubtful { Certainty::Doubtful } else { Certainty::Likely };
    }
    Some((date, found.get(3)?.end()))
}

fn japanese(text: &str) -> Option<(WrittenDate, usize)> {
    let found = JAPANESE.captures(text)?;
    let year = found.get(1).map(|year| year.as_str());
    Some((WrittenDate::new(year, short_number(&found[2])?, &found[3])?, found[0].len()))
}

fn named(text: &str) -> Option<(WrittenDate, usize)> {
    let found = NAMED.captures(text)?;
    let either = |one, other| found.get(one).or(found.get(other)).map(|part| part.as_str());
    Some((
        WrittenDate::new(either(1, 6), month_number(either(2, 5)?)?, either(3, 4)?)?,
        found[0].len(),
    ))
}

/// Of a name in full, or cut to three letters, or `sept`.
pub fn month_number(word: &str) -> Option<u32> {
    let is_short = word.len() == 3 || word == "sept";
    let is_it = |name: &str| if is_short { name.starts_with(word) } else { name == word };
    (1..).zip(MONTHS.split(' ')).find(|(_, name)| is_it(name)).map(|(number, _)| number)
}

fn short_number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| digits.len() <= 2)
}

impl FromStr for Day {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        // Scripts pass this form on every call, and it needs no pattern.
        if let Some(day) = Self::from_iso(text) {
            return Ok(day);
        }
        let day = match date_at_start(&normalize(text)) {
            Some((WrittenDate { year: Some(year), month, day, .. }, "")) => {
                Self::new(year, month, day)
            }
            _ => None,
        };
        day.context("expected a real day with its year, as in 2026-09-15")
    }
}
