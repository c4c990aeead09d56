//! `--status`: is it running, what did it finish, what came to nothing, and what waits on me?

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::brief::{findings, open_rows, waiting};
use super::layout::{self, GREEN, Lines, PLAIN, RED, Section, YELLOW, clip, wrap};
use super::words::{self, duration, unit_name, when};
use super::{Report, finding, json_line, ledger, why};
use crate::dispatch::outage::is_covered;
use crate::dispatch::spending;
use crate::forecast::Health;
use crate::forecast::ledger::{Cause, Ledger};
use crate::forecast::workers::{Activity, Doing, WorkerStatus, last_words};
use crate::memory::{Miss, RecordedUnit, UnitEnd, Work};
use crate::queue::State;
use crate::secrets::mask;

const SCREEN: usize = 48;
const LAST_UNITS: usize = 10;

pub fn text(out: &mut impl Write, report: &Report, health: &Health) -> io::Result<()> {
    let mut head: Lines =
        health.workers().flat_map(|status| worker(&status, health, report)).collect();
    if head.is_empty() {
        head = wrap(RED.bold(), "", "Not running: no call has been recorded for this queue");
    }
    head.extend(wrap(
        PLAIN,
        "",
        &format!("{}, {}", report.file, open_rows(&report.queue.counts())),
    ));
    let ended = health.memory.units.iter().filter(|unit| unit.end.is_some());
    let mut last: Vec<_> = ended.rev().take(LAST_UNITS).collect();
    last.reverse();
    let units = (0..last.len()).map(|index| past_unit(last[index], last.get(index + 1).copied()));
    let sections = vec![
        findings::section(report),
        waiting(report, &[]),
        ledger::section(health),
        Section::new(Some("The last units".to_owned()), units).urgent(LAST_UNITS),
    ];
    layout::write(out, &layout::fit(head, sections, SCREEN))
}

fn worker(status: &WorkerStatus, health: &Health, report: &Report) -> Lines {
    let (now, activity) = (report.now, &status.activity(&health.seen));
    let since = |time| format!("since {} ({})", when(time, now), duration(now.since(time)));
    let (style, mut title) =
        match (activity, status.outage().filter(|_| !is_covered(status.memory, status.worker))) {
            (Activity::NotRunning(_), _) => {
                (RED, format!("Not running since {}", when(status.call.at.time, now)))
            }
            (_, Some(outage)) => {
                let resets = outage
                    .resets
                    .map(|time| format!(", until {}", when(time, now)))
                    .unwrap_or_default();
                (
                    RED,
                    format!(
                        "The agent {} {}{resets}",
                        words::down(outage.cause),
                        since(outage.since)
                    ),
                )
            }
            (Activity::Working(..), _) => {
                (GREEN, format!("Working {}", since(status.call.at.time)))
            }
            (Activity::BetweenUnits, _) => {
                (GREEN, format!("Checking the last unit's work {}", since(status.call.at.time)))
            }
            (Activity::Waiting(_), _) => (YELLOW, "Waiting".to_owned()),
            (Activity::Stopped(_), _) => (YELLOW, "Stopped".to_owned()),
            (Activity::Resumed, _) => (GREEN, "Resumed, and about to ask again".to_owned()),
        };
    title.extend(status.worker.0.as_ref().map(|name| format!(" (worker {name})")));
    let mut lines = wrap(style.bold(), "", &title);
    lines.extend(why(activity, status).iter().flat_map(|why| wrap(PLAIN, "  ", why)));
    if let Activity::Working(unit, index) = activity {
        let line = index.map(|index| format!("line {}: ", report.queue.rows()[index].line));
        let number = status.memory.unit_out(status.worker).map(|unit| format!("#{} ", unit.number));
        lines.extend(clip(
            PLAIN,
            &format!(
                "{}{}{}",
                number.unwrap_or_default(),
                line.unwrap_or_default(),
                unit_name(unit)
            ),
            2,
        ));
        lines.extend(
            doing(status).iter().flat_map(|doing| clip(PLAIN, &format!("Now: {doing}"), 2)),
        );
    }
    if let Some(outage) = status.outage().filter(|_| is_covered(status.memory, status.worker)) {
        lines.extend(wrap(
            YELLOW,
            "  ",
            &format!(
                "The fallback works, as the first agent {} {}",
                words::down(outage.cause),
                since(outage.since)
            ),
        ));
    }
    // A finding gives the agent's last words itself.
    let is_on_real_unit =
        matches!(activity, Activity::Working(unit, _) if unit.work != Work::Probe);
    if !is_on_real_unit && status.finding().is_none() {
        lines.extend(
            finding::last_words(&last_words(status.memory, status.worker))
                .flat_map(|it| wrap(PLAIN, "  ", &it)),
        );
    }
    lines
}

fn doing<'a>(status: &WorkerStatus<'a>) -> Option<&'a str> {
    if let Doing::Agent(doing) = &status.heartbeat?.doing { doing.as_deref() } else { None }
}

/// Why it is stopped or waits, and what ends that.
fn why(activity: &Activity, status: &WorkerStatus) -> Option<String> {
    match activity {
        Activity::Stopped(stop) | Activity::NotRunning(Some(stop)) => {
            Some(why::stop(stop, Some(status.worker)))
        }
        Activity::Waiting(wait) => Some(why::wait(wait)),
        _ => None,
    }
}

/// Its figures and words are left to the `next` unit, if that ended in the same way.
fn past_unit(unit: &RecordedUnit, next: Option<&RecordedUnit>) -> Lines {
    let Some(UnitEnd { at, ending, .. }) = &unit.end else { return Lines::new() };
    let (started, outcome) = (unit.started.time, ending.outcome);
    let (clock, word, span) =
        (started.clock(), words::outcome(outcome), duration(at.time.since(started)));
    let style = if outcome.came_to_nothing() { YELLOW } else { PLAIN };
    let mut lines = clip(
        style,
        &format!("#{} {clock}  {word:9}  {span:>10}  {}", unit.number, unit_name(&unit.handout)),
        1,
    );
    if next.and_then(|next| next.end.as_ref()).is_none_or(|next| next.ending != *ending) {
        let [figures, faults, message] = words::ending(ending);
        let was_down = unit.miss() == Some(Miss::Outage) && !ending.reports_outage();
        let faults = faults.map(|faults| if was_down { faults + ", and was down" } else { faults });
        let parts: Vec<_> = [figures, faults, message].into_iter().flatten().collect();
        if !parts.is_empty() {
            lines.extend(clip(PLAIN, &format!("  {}", parts.join("; ")), 2));
        }
    }
    lines
}

pub fn json(out: &mut impl Write, report: &Report, health: &Health) -> io::Result<()> {
    let units = health.units().map(|unit| {
        let (end, ending) = unit.end.as_ref().map(|end| (end.at.time, &end.ending)).unzip();
        json!({
            "number": unit.number,
            "row": mask(unit_name(&unit.handout)),
            "outcome": unit.outcome().map(words::outcome_key),
            "started": unit.started.time,
            "ended": end,
            "worker": unit.worker,
            "exit": ending.map(|ending| ending.exit.status()),
            "last_line": ending.filter(|it| it.outcome.came_to_nothing()).and_then(|it| it.heard().one_line()),
            "agent": unit.handout.agent,
            "commits": ending.map_or(&[][..], |it| &it.commits.ids),
            "message": ending.and_then(|it| it.heard().message.as_ref()),
            "tokens": ending.and_then(|it| it.heard().tokens),
            "cost": ending.and_then(|it| it.heard().cost),
            "log": (report.log)(unit.number).and_then(|log| std::path::absolute(log).ok()).as_deref().map(Path::to_string_lossy),
        })
    });
    let rows = report.queue.rows().iter().enumerate();
    let waiting = rows.filter(|(_, row)| row.state() == State::Blocked);
    let waiting = waiting
        .map(|(index, row)| json!({"lineno": row.line, "text": report.queue.with_reason(index)}));
    let totals = ledger::totals(health).map(|(key, count)| (key.to_owned(), count.into()));
    let spent = Ledger::new(&health.memory, health.now);
    let hours = Cause::ALL
        .map(|it| (ledger::sign_and_key(it).1.to_owned(), ledger::hours(&spent, it).into()));
    let status = json!({
        "file": report.file,
        "workers": health.workers().map(|status| worker_json(&status, &status.activity(&health.seen))).collect::<Value>(),
        "findings": report.mornings.first().map(|morning| &morning.findings),
        "waiting": waiting.collect::<Value>(),
        "units": units.collect::<Value>(),
        "totals": Map::from_iter(totals),
        "spent": spending::total(&health.memory, health.units()),
        "hours": Map::from_iter(hours),
    });
    json_line(out, &status)
}

fn worker_json(status: &WorkerStatus, activity: &Activity) -> Value {
    let (state, unit) = match activity {
        Activity::Working(unit, _) => ("working", Some(unit)),
        Activity::BetweenUnits => ("working", None),
        Activity::Stopped(_) => ("stopped", None),
        Activity::Waiting(_) | Activity::Resumed => ("waiting", None),
        Activity::NotRunning(_) => ("not_running", None),
    };
    json!({
        "name": status.worker,
        "state": state,
        "row": unit.map(unit_name),
        "since": unit.map(|_| status.call.at.time),
        "why": why(activity, status),
        "doing": doing(status),
        "down_since": status.outage().map(|outage| outage.since),
        "down_cause": status.outage().and_then(|outage| outage.cause),
        "last_call": status.call.at.time,
        "last_line": last_words(status.memory, status.worker).line,
    })
}
