//! The runner's lines.

use std::time::Duration;

use anstyle::Style;

use super::layout::{BOLD, GREEN, RED, YELLOW};
use super::words::{self, duration, repair_name};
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
        let tries = Some(unit.context.tries).filter(|&tries| tries > 0);
        let attempt = tries.map(|tries| format!(" (try {})", tries + 1)).unwrap_or_default();
        let number = if text.probe { String::new() } else { format!("#{number} ") };
        let model = agent.map(|model| format!(" [{model}]")).unwrap_or_default();
        Self {
            style: BOLD,
            label: "start".to_owned(),
            text: format!("{number}{what}{attempt}{model}"),
        }
    }

    /// A probe has no `number`.
    pub fn ended(number: Option<u64>, ending: &Ending, span: Duration) -> Self {
        let [figures, faults, message] = words::ending(ending);
        let mut text = number.map(|number| format!("#{number} ")).unwrap_or_default();
        text += &format!("after {}", duration(span));
        text.extend(figures.map(|figures| format!(", {figures}")));
        text.extend(faults.map(|faults| format!("; {faults}")));
        text.extend(message.map(|message| format!(": {message}")));
        let style = if ending.outcome.came_to_nothing() { RED } else { GREEN };
        Self { style, label: words::outcome(ending.outcome), text }
    }

    pub fn of_tree(event: &TreeEvent) -> Self {
        let (sentence, command) = tree::event(event);
        Self::note(
            "files",
            [Some(sentence), command].into_iter().flatten().collect::<Vec<_>>().join(" "),
        )
    }

    pub fn checked(exit: Exit, span: Duration) -> Self {
        let (style, result) = match exit {
            Exit::SUCCESS => (GREEN, "passed".to_owned()),
            _ => (RED, words::exit(exit)),
        };
        Self {
            style,
            label: "check".to_owned(),
            text: format!("{result} after {}", duration(span)),
        }
    }
}
