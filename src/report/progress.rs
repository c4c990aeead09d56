//! The runner's lines.

use std::time::Duration;

use anstyle::Style;

use super::layout::{BOLD, GREEN, RED, YELLOW};
use super::words::{self, duration, optional, repair_name};
use super::{AnswerText, tree};
use crate::dispatch::Unit;
use crate::escape::shorten;
use crate::exit::Exit;
use crate::memory::{Ending, TreeEvent, Work};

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

    /// `agent` names the model, or the fallback.
    pub fn started(number: u64, unit: &Unit, text: &AnswerText, agent: Option<&str>) -> Self {
        let what = match (&unit.work, text.lineno) {
            (Work::Repair(repair), _) => repair_name(*repair).to_owned(),
            (Work::Review, _) => {
                format!("review of {}", words::count(unit.context.finished.len(), "row"))
            }
            (Work::Probe, _) => "asking whether the agent works at all".to_owned(),
            (_, Some(line)) => {
                format!("line {line}: {}", shorten(text.row.as_deref().unwrap_or_default(), 100))
            }
            (_, None) => "refill: no row is ready, so the agent plans more".to_owned(),
        };
        let tries = unit.context.tries;
        let attempt = optional(" (try ", (tries > 0).then(|| tries + 1), ")");
        let number = optional("#", (!text.probe).then_some(number), " ");
        let text = format!("{number}{what}{attempt}{}", optional(" [", agent, "]"));
        Self { style: BOLD, ..Self::note("start", text) }
    }

    /// A probe has no `number`.
    pub fn ended(number: Option<u64>, ending: &Ending, span: Duration) -> Self {
        let [figures, faults, message] = words::ending(ending);
        let mut text = format!("{}after {}", optional("#", number, " "), duration(span));
        for (separator, part) in [(", ", figures), ("; ", faults), (": ", message)] {
            text += &optional(separator, part, "");
        }
        let style = if ending.outcome.came_to_nothing() { RED } else { GREEN };
        Self { style, label: words::outcome(ending.outcome), text }
    }

    pub fn of_tree(event: &TreeEvent) -> Self {
        let (sentence, command) = tree::event(event);
        Self::note("files", sentence + &optional(" ", command, ""))
    }

    pub fn checked(exit: Exit, span: Duration) -> Self {
        let (style, result) = match exit {
            Exit::SUCCESS => (GREEN, "passed".to_owned()),
            _ => (RED, words::exit(exit)),
        };
        Self { style, ..Self::note("check", format!("{result} after {}", duration(span))) }
    }
}
