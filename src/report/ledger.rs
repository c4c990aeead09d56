//! The last 24 hours as a strip, the hours by cause, and the units by outcome.

use super::layout::{PLAIN, Section, wrap};
use super::words::{OUTCOMES, outcome_key};
use crate::forecast::Health;
use crate::forecast::ledger::{Cause, Ledger};

/// A cause's sign in the strip, and its JSON key. Block signs have one width in any font.
pub fn sign_and_key(cause: Cause) -> (char, &'static str) {
    match cause {
        Cause::Work => ('█', "work"),
        Cause::NoResult => ('▒', "no_result"),
        Cause::AgentDown => ('▄', "agent_down"),
        Cause::Stopped => ('░', "stopped"),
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

pub fn section(health: &Health) -> Section<'static> {
    let ledger = Ledger::new(&health.memory, health.now);
    let strip: String = ledger.hours().map(|cause| sign_and_key(cause).0).collect();
    let legend = Cause::ALL.map(|cause| {
        let (sign, key) = sign_and_key(cause);
        format!("{sign} {} {} h", key.replace('_', " "), hours(&ledger, cause))
    });
    let totals = totals(health).into_iter().filter(|&(_, count)| count > 0);
    let totals: Vec<_> =
        totals.map(|(key, count)| format!("{count} {}", key.replace('_', " "))).collect();
    let clock = health.now.clock();
    let lines = [
        format!("{clock} {strip} {clock}"),
        legend[..2].join("  "),
        legend[2..].join("  "),
        format!(
            "Units: {}",
            if totals.is_empty() { "none ended".to_owned() } else { totals.join(", ") }
        ),
    ];
    let spent =
        super::words::spending(crate::dispatch::spending::total(&health.memory, health.units()));
    let spent = spent.map(|spent| format!("Spent: {spent}"));
    let lines = lines.iter().chain(&spent).flat_map(|line| wrap(PLAIN, "  ", line)).collect();
    Section::new(Some("The last 24 hours".to_owned()), [lines].into_iter()).urgent(1)
}
