//! `--status`: is it running, what did it finish, what came to nothing, and what waits on me?

use std::io::{self, Write};

use super::brief::problems;
use super::layout::{self, BOLD, GREEN, PLAIN, Paragraph, RED, YELLOW, clip};
use super::words::{self, duration, join, non_empty, optional, unit_name, when};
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
    let mut needs: Vec<_> = problems::all(report).into_iter().map(|it| it.paragraph).collect();
    let waiting = report.blocked().into_iter().map(|index| report.with_reason(index));
    needs.extend(Paragraph::listing("These rows wait for you:", waiting));
    page.extend(layout::fit(needs, ROOM));
    let counts = report.queue.counts();
    let (open, ready) = (words::are(counts.open(), "row"), counts[State::Actionable]);
    let line = format!("{}: {open} open, and {ready} can be taken now.", report.file);
    page.push(Paragraph::new(PLAIN, line));
    if !is_short {
        page.push(ledger::paragraph(health));
        let ended: Vec<_> = health.memory.units.iter().filter(|unit| unit.end.is_some()).collect();
        let last = ended.len().saturating_sub(LAST_UNITS)..ended.len();
        let add = |paragraph, at| past_unit(paragraph, ended[at], ended.get(at + 1).copied());
        page.extend(
            (!last.is_empty()).then(|| last.fold(Paragraph::new(BOLD, "The latest work"), add)),
        );
    }
    layout::write(out, &page, width)
}

fn worker(status: &WorkerStatus, health: &Health, report: &Report) -> Paragraph {
    let WorkerStatus { memory, worker, call, now, .. } = *status;
    let activity = &status.activity(&health.seen);
    let since = when(call.at.time, now);
    let so_far = format!("since {since} ({})", duration(now.since(call.at.time)));
    let is_checking = status.heartbeat.is_none_or(|beat| beat.doing == Doing::Check);
    let outage = status.outage().filter(|_| !status.is_time_off());
    let (covered, down) = if is_covered(memory, worker) { (outage, None) } else { (None, outage) };
    let (style, title) = match (activity, &down) {
        (Activity::NotRunning(_), _) => (RED, format!("Not running since {since}")),
        (_, Some(outage)) => (RED, words::capital(&words::outage(outage, Some(now)))),
        (Activity::Working(..), _) => (GREEN, format!("Working {so_far}")),
        (Activity::BetweenUnits, _) if is_checking => {
            (GREEN, format!("Checking the work {so_far}"))
        }
        (Activity::BetweenUnits, _) => (GREEN, "Between rows".to_owned()),
        (Activity::Waiting(_), _) => (YELLOW, "Waiting".to_owned()),
        (Activity::Stopped(stop), _) => (YELLOW, words::stop_label(stop).to_owned()),
        (Activity::Resumed, _) => (GREEN, "Resumed, and about to go on".to_owned()),
    };
    let name = words::worker_note(worker);
    let mut lines = Vec::from_iter(why(activity).map(|why| words::capital(&why)));
    if let Activity::Working(unit, index) = activity {
        let number = optional("#", memory.unit_out(worker).map(|unit| unit.number), " ");
        let line = optional("line ", index.map(|index| report.queue.rows()[index].line), ": ");
        lines.push(format!("{number}{line}{}", clip(unit_name(unit), ROW_CHARS)));
        lines.extend(doing(status).map(|doing| format!("Now: {doing}")));
    }
    if let Some(outage) = covered {
        lines.push(format!("The fallback works, as {}", words::outage(&outage, Some(now))));
    }
    if memory.suspended.is_some() && !status.is_time_off() {
        lines.push("Suspended: no more work starts until --resume".to_owned());
    }
    // A finding gives the agent's last words itself.
    let is_on_real_unit =
        matches!(activity, Activity::Working(unit, _) if unit.work != Work::Probe);
    if !is_on_real_unit
        && status.finding().is_none()
        && (down.is_some() || matches!(activity, Activity::Stopped(Stop::SameRowLimit { .. })))
        && let Some(line) = last_words(memory, worker).line
    {
        lines.push(format!("The agent said: {}", words::quoted_message(&line)));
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
    let parts = [figures, faults, message.map(|it| clip(&it, ROW_CHARS))];
    let is_repeated = next.and_then(|it| it.end.as_ref()).is_some_and(|it| it.ending == *ending);
    let details = non_empty(join(parts.iter().flatten(), "; ")).filter(|_| !is_repeated);
    paragraph
        .styled(style, format!("  #{number} {clock}  {word:9}  {span:>10}  {name}"))
        .say(details.map(|details| format!("    {details}")))
}
