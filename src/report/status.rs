//! `--status`: is it running, what did it finish, what came to nothing, and what waits on me?

use std::io::{self, Write};

use super::brief::problems;
use super::layout::{self, BOLD, GREEN, PLAIN, Paragraph, RED, YELLOW, clip};
use super::words::{self, duration, unit_name, when};
use super::{ROW_CHARS, Report, ledger, why};
use crate::dispatch::outage::is_covered;
use crate::forecast::Health;
use crate::forecast::workers::{Activity, Doing, WorkerStatus, last_words};
use crate::memory::{Miss, RecordedUnit, Stop, UnitEnd, Work};
use crate::queue::State;

/// For the problems and the rows that wait.
const ROOM: usize = 24;
const LAST_UNITS: usize = 10;
const NAME_CHARS: usize = 60;

/// Among several projects, each `is_short` of its history.
pub fn text(
    out: &mut impl Write,
    report: &Report,
    health: &Health,
    is_short: bool,
    width: Option<usize>,
) -> io::Result<()> {
    let mut page: Vec<_> = health.workers().map(|status| worker(&status, health, report)).collect();
    if page.is_empty() {
        page.push(Paragraph::new(RED.bold(), format!("{}: Not running", report.names.project)));
    }
    let (rows, problems) = (report.queue.rows(), problems::all(report));
    let waiting: Vec<_> =
        (0..rows.len()).filter(|&index| rows[index].state() == State::Blocked).collect();
    let items = waiting
        .iter()
        .map(|&index| format!("Line {}: {}", rows[index].line, report.queue.with_reason(index)));
    let waiting =
        (!waiting.is_empty()).then(|| Paragraph::new(BOLD, "These rows wait for you:").list(items));
    page.extend(layout::fit(
        problems.into_iter().map(|it| it.paragraph).chain(waiting).collect(),
        ROOM,
    ));
    let (counts, file) = (report.queue.counts(), report.file);
    let line = format!(
        "{file}: {} open, and {} can be taken now.",
        words::are(counts.open(), "row"),
        counts[State::Actionable]
    );
    page.push(Paragraph::new(PLAIN, line));
    page.extend((!is_short).then(|| ledger::paragraph(health)));

    let ended = health.memory.units.iter().filter(|unit| unit.end.is_some());
    let mut last: Vec<_> = ended.rev().take(if is_short { 0 } else { LAST_UNITS }).collect();
    last.reverse();
    let add = |paragraph, index| past_unit(paragraph, last[index], last.get(index + 1).copied());
    page.extend(
        (!last.is_empty())
            .then(|| (0..last.len()).fold(Paragraph::new(BOLD, "The latest work"), add)),
    );
    layout::write(out, &page, width)
}

fn worker(status: &WorkerStatus, health: &Health, report: &Report) -> Paragraph {
    let WorkerStatus { memory, worker, call, now, .. } = *status;
    let activity = &status.activity(&health.seen);
    let since = |time| format!("since {} ({})", when(time, now), duration(now.since(time)));
    let outage = status.outage().filter(|_| !status.is_time_off());
    let (covered, down) = if is_covered(memory, worker) { (outage, None) } else { (None, outage) };
    let (style, title) = match (activity, &down) {
        (Activity::NotRunning(_), _) => {
            (RED, format!("Not running since {}", when(call.at.time, now)))
        }
        (_, Some(outage)) => (RED, words::capital(&words::outage(outage, Some(now)))),
        (Activity::Working(..), _) => (GREEN, format!("Working {}", since(call.at.time))),
        (Activity::BetweenUnits, _)
            if status.heartbeat.is_some_and(|beat| beat.doing != Doing::Check) =>
        {
            (GREEN, "Between rows".to_owned())
        }
        (Activity::BetweenUnits, _) => {
            (GREEN, format!("Checking the work {}", since(call.at.time)))
        }
        (Activity::Waiting(_), _) => (YELLOW, "Waiting".to_owned()),
        (Activity::Stopped(stop), _) => (YELLOW, words::stop_label(stop).to_owned()),
        (Activity::Resumed, _) => (GREEN, "Resumed, and about to go on".to_owned()),
    };
    let name = words::worker_note(worker);
    let mut lines = Vec::from_iter(why(activity).map(|why| words::capital(&why)));
    if let Activity::Working(unit, index) = activity {
        let number =
            memory.unit_out(worker).map(|unit| format!("#{} ", unit.number)).unwrap_or_default();
        let line = index
            .map(|index| format!("line {}: ", report.queue.rows()[index].line))
            .unwrap_or_default();
        lines.push(format!("{number}{line}{}", clip(unit_name(unit), ROW_CHARS)));
        lines.extend(doing(status).map(|doing| format!("Now: {doing}")));
    }
    lines.extend(
        covered
            .map(|outage| format!("The fallback works, as {}", words::outage(&outage, Some(now)))),
    );
    lines.extend(
        memory
            .suspended
            .filter(|_| !status.is_time_off())
            .map(|_| "Suspended: no more work starts until --resume".to_owned()),
    );
    // A finding gives the agent's last words itself.
    let is_on_real_unit =
        matches!(activity, Activity::Working(unit, _) if unit.work != Work::Probe);
    if !is_on_real_unit
        && status.finding().is_none()
        && (down.is_some() || matches!(activity, Activity::Stopped(Stop::SameRowLimit { .. })))
    {
        let agent = last_words(memory, worker);
        lines.extend(
            agent.line.map(|line| format!("The agent said: {}", words::quoted_message(&line))),
        );
    }
    Paragraph::new(style.bold(), format!("{}{name}: {title}", report.names.project))
        .say(lines.iter().map(|line| format!("  {line}")))
}

pub(super) fn doing<'a>(status: &WorkerStatus<'a>) -> Option<&'a str> {
    if let Doing::Agent(doing) = &status.heartbeat?.doing { doing.as_deref() } else { None }
}

/// Why it is stopped or waits, and what ends that.
pub(super) fn why(activity: &Activity) -> Option<String> {
    match activity {
        Activity::Stopped(stop) => Some(why::stop(stop)),
        Activity::NotRunning(Some(stop)) => Some(why::stop_cause(stop)),
        Activity::Waiting(wait) => Some(why::wait(wait)),
        _ => None,
    }
}

/// Its figures and words are left to the `next` unit, if that ended in the same way.
fn past_unit(paragraph: Paragraph, unit: &RecordedUnit, next: Option<&RecordedUnit>) -> Paragraph {
    let Some(UnitEnd { at, ending, .. }) = &unit.end else { return paragraph };
    let (started, number, name) =
        (unit.started.time, unit.number, clip(unit_name(&unit.handout), NAME_CHARS));
    let (clock, word, span) =
        (started.clock(), words::outcome(ending.outcome), duration(at.time.since(started)));
    let style = if ending.outcome.came_to_nothing() { YELLOW } else { PLAIN };
    let [figures, faults, message] = words::ending(ending);
    let was_down = unit.miss() == Some(Miss::Outage) && !ending.reports_outage();
    let faults = faults.map(|faults| if was_down { faults + ", and was down" } else { faults });
    let parts: Vec<_> =
        [figures, faults, message.map(|it| clip(&it, ROW_CHARS))].into_iter().flatten().collect();
    let is_shown = !parts.is_empty()
        && next.and_then(|next| next.end.as_ref()).is_none_or(|next| next.ending != *ending);
    paragraph
        .styled(style, format!("  #{number} {clock}  {word:9}  {span:>10}  {name}"))
        .say(is_shown.then(|| format!("    {}", parts.join("; "))))
}
