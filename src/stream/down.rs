//! Why an agent is down, and until when, from the words of its error.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::tidy::has_words;
use crate::calendar::spelling::month_number;
use crate::calendar::{DAY, Timestamp};

/// Phrases are matched at the start of a word, in lower case and without punctuation.
const LIMIT_PHRASES: &str = "usage limit,rate limit,hour limit,weekly limit,session limit,\
    hit your,too many requests,quota,insufficient quota,resource exhausted,exhausted your,\
    credit balance,out of credits,out of extra usage,billing error";
const LOGIN_PHRASES: &str = "authenticat,unauthenticated,unauthorized,auth error,auth method,\
    not logged in,run login,log in again,sign in again,login expired,api key,access token,\
    refresh token,oauth token";
/// A number is an HTTP status only after one of these. Elsewhere it may be a line or a count.
const BEFORE_A_STATUS: [&str; 5] = ["status", "error", "code", "http", "rejected"];
/// Further up are a plain agent's prompt and its tools' output, which may speak of anything.
const LAST_LINES: usize = 3;

/// Why an agent can do no work at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DownCause {
    /// A plan's limit, a rate limit, or no credit left.
    UsageLimit,
    /// It is not logged in, or its key is refused.
    Login,
}

impl DownCause {
    /// For the last message of a plain agent that is already known to be down. One that is up may
    /// use the same words about its work.
    pub fn from_plain_message(message: &str) -> Option<Self> {
        let last_lines = message.lines().rev().filter(|line| has_words(line));
        last_lines.take(LAST_LINES).find_map(Self::from_error_text)
    }

    pub(super) fn from_http_status(status: u16) -> Option<Self> {
        match status {
            429 => Some(Self::UsageLimit),
            401 => Some(Self::Login),
            _ => None,
        }
    }

    pub(super) fn from_error_text(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase().replace("disk quota", "");
        let words = words(&text);
        let mut statuses = words.windows(2).filter(|pair| BEFORE_A_STATUS.contains(&pair[0]));
        let text = format!(" {}", words.join(" "));
        let says = |phrases: &str| phrases.split(',').any(|it| text.contains(&format!(" {it}")));
        // Gemini's limit advises "another /auth method", so a limit comes first.
        statuses
            .find_map(|pair| Self::from_http_status(pair[1].parse().ok()?))
            .or_else(|| says(LIMIT_PHRASES).then_some(Self::UsageLimit))
            .or_else(|| says(LOGIN_PHRASES).then_some(Self::Login))
    }
}

/// The first words are enough, and bound the work.
fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).take(500).collect()
}

/// When a limit ends, if its error says so in one of the ways of Codex or Gemini CLI.
pub fn reset_time(error: &str, now: Timestamp) -> Option<Timestamp> {
    let error = error.to_ascii_lowercase();
    if let Some((_, span)) = error.split_once("reset after ") {
        return Some(now.plus(parse_span(words(span).first()?)?));
    }
    let at = |day: &str, hour: &str, minute: &str, half: &str| {
        let hour = hour.parse::<u8>().ok()? % 12 + if half == "pm" { 12 } else { 0 };
        format!("{day}T{hour:02}:{minute}:00{}", now.format("%:z")).parse::<Timestamp>().ok()
    };
    match words(error.split_once("try again at ")?.1)[..] {
        [hour, minute, half @ ("am" | "pm"), ..] => {
            let today = at(&now.format("%Y-%m-%d").to_string(), hour, minute, half)?;
            // The seconds are left out, so a time that has only just passed is today's.
            Some(if now.since(today).as_secs() > 3600 { today.plus(DAY) } else { today })
        }
        [month, day, year, hour, minute, half @ ("am" | "pm"), ..] if month.len() == 3 => {
            let month = month_number(month)?;
            let day = day.trim_end_matches(char::is_alphabetic);
            at(&format!("{year}-{month:02}-{day:0>2}"), hour, minute, half)
        }
        _ => None,
    }
}

/// As in `2h0m0s`.
fn parse_span(text: &str) -> Option<Duration> {
    let seconds = text.split_inclusive(char::is_alphabetic).map(|part| {
        let units = [('h', 3600), ('m', 60), ('s', 1)];
        units.into_iter().find_map(|(unit, seconds)| {
            Some(u64::from(part.strip_suffix(unit)?.parse::<u16>().ok()?) * seconds)
        })
    });
    seconds.sum::<Option<u64>>().map(Duration::from_secs)
}
