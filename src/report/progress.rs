//! The runner's lines.

use std::time::Duration;

use anstyle::Style;

use super::AnswerText;
use super::layout::{BOLD, GREEN, RED, YELLOW};
use super::words::{self, duration, repair_name};
use crate::dispatch::{Unit, Work};
use crate::escape::shorten;
use crate::memory::{Ending, Outcome, Unfinished};

pub struct Event {
    pub style: Style,
    /// One or two words.
    pub label: String,
    pub text: String,
}

impl Event {
    /// Something that is neither the start nor the end of a unit.
    pub fn note(label: &str, text: impl Into<String>) -> Self {
        Self { style: YELLOW, label: label.to_owned(), text: text.into() }
    }

    pub fn started(unit: &Unit, text: &AnswerText, model: Option<&str>) -> Self {
        let what = match (&unit.work, text.lineno) {
            (Work::Repair(repair), _) => repair_name(repair.damage()).to_owned(),
            (Work::Probe, _) => "probe: does the agent work at all?".to_owned(),
            (_, Some(line)) => {
                format!("line {line}: {}", shorten(text.row.as_deref().unwrap_or_default(), 100))
            }
            (_, None) => "refill: no row is actionable".to_owned(),
        };
        let attempt =
            unit.attempt.map(|attempt| format!(" (try {})", attempt.number)).unwrap_or_default();
        let model = model.map(|model| format!(" [{model}]")).unwrap_or_default();
        Self { style: BOLD, label: "start".to_owned(), text: format!("{what}{attempt}{model}") }
    }

    pub fn ended(ending: &Ending, was_probe: bool, span: Duration) -> Self {
        let Ending { outcome, exit, last_line } = ending;
        let mut text = format!("after {}", duration(span));
        if was_probe && *outcome == Outcome::NoResult {
            return Self { style: GREEN, label: "answered".to_owned(), text };
        }
        if *exit != 0 && *outcome != Outcome::Interrupted {
            text += &format!("; the agent {}", words::ending(Unfinished::Exited(*exit)));
        }
        text.extend(last_line.iter().map(|line| format!("; its last line: {line}")));
        let style = if outcome.came_to_nothing() { RED } else { GREEN };
        Self { style, label: words::outcome(*outcome), text }
    }

    pub fn checked(status: i32, span: Duration) -> Self {
        let (style, result) = match status {
            0 => (GREEN, "passed".to_owned()),
            _ => (RED, words::ending(Unfinished::Exited(status))),
        };
        Self {
            style,
            label: "check".to_owned(),
            text: format!("{result} after {}", duration(span)),
        }
    }
}
