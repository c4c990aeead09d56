//! The last 24 hours as a strip, the hours by cause, and the units by outcome.

use super::layout::{BOLD, Paragraph};
use super::words::{self, OUTCOMES, join, outcome_key};
use crate::dispatch::spending;
use crate::forecast::Health;
use crate::forecast::ledger::{Cause, Ledger};

/// A cause's sign in the strip, and its JSON key. Block signs have one width in any font.
pub fn sign_and_key(cause: Cause) -> (char, &'static str) {
    match cause {
        Cause::Work => ('█', "work"),
        Cause::NoResult => ('▒', "no_result"),
        Cause::AgentDown => ('▄', "agent_down"),
        Cause::Stopped => ('░', "stopped"),
        Cause::TimeOff => ('▂', "time_off"),
        Cause::NotRunning => ('▁', "not_running"),
    }
}

/// To a tenth.
pub fn hours(ledger: &Ledger, cause: Cause) -> f64 {
    (ledger.total(cause).as_secs_f64() / 360.0).round() / 10.0
}

pub fn totals(health: &Health) -> [(&'static str, usize); OUTCOMES.len()] {
    OUTCOMES.map(|key| {
        (key, health.units().filter(|it| it.outcome().map(outcome_key) == Some(key)).count())
    })
}

pub fn paragraph(health: &Health) -> Paragraph {
    let ledger = Ledger::new(&health.memory, health.now);
    let strip: String = ledger.hours().map(|cause| sign_and_key(cause).0).collect();
    let legend = Cause::ALL.into_iter().filter(|&cause| hours(&ledger, cause) > 0.0).map(|cause| {
        let (sign, key) = sign_and_key(cause);
        format!("{sign} {} {} h", key.replace('_', " "), hours(&ledger, cause))
    });
    let totals = totals(health).into_iter().filter(|&(_, count)| count > 0);
    let totals = totals.map(|(key, count)| format!("{count} {}", key.replace('_', " ")));
    let totals = totals.chain(words::spending(spending::total(&health.memory, health.since)));
    let clock = health.now.clock();
    let lines = [format!("{clock} {strip} {clock}"), join(legend, "  "), join(totals, ", ")];
    Paragraph::new(BOLD, "The last 24 hours")
        .say(lines.into_iter().filter(|it| !it.is_empty()).map(|line| format!("  {line}")))
}
