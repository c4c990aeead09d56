//! The end of every mail: what today came to, and what tomorrow has.

use std::time::Duration;

use crate::calendar::Day;
use crate::forecast::Morning;
use crate::forecast::day::DayTotals;
use crate::queue::{State, Waits};
use crate::report::Report;
use crate::report::layout::{BOLD, Paragraph};
use crate::report::tree::short_id;
use crate::report::words::{self, count, join, non_empty, optional};

/// With the blank line above it.
pub const MOST_LINES: usize = 4;
const BAR_WIDTH: usize = 16;
/// Less than this is not worth a sentence.
const NOTABLE: Duration = Duration::from_secs(20 * 60);

pub fn summary(report: &Report, totals: Option<&DayTotals>) -> Paragraph {
    let ranges = totals.iter().flat_map(|day| &day.ranges);
    let ranges = ranges
        .map(|(first, last)| optional("", first.as_deref().map(short_id), "..") + short_id(last));
    Paragraph::default()
        .say(totals.map(today))
        .command("To review: git log -p ", non_empty(join(ranges, " ")))
        .say(report.mornings.first().map(|morning| tomorrow(report, morning)))
}

fn today(day: &DayTotals) -> String {
    let mut line = format!("Today: {} done", count(day.done, "row"));
    if day.files > 0 {
        line += &format!(", {}, +{} -{}", count(day.files, "file"), day.added, day.removed);
    }
    line += &optional(", ", words::spending(day.spent), "");
    let down = if day.is_all_limits { "A usage limit took" } else { "The agent was down for" };
    let lost = [
        (down, day.down),
        ("Tries that finished nothing took", day.fruitless),
        ("The loop stood stopped for", day.stopped),
    ];
    let lost = lost.into_iter().filter(|(_, span)| *span >= NOTABLE);
    line.extend(lost.map(|(cause, span)| format!(". {cause} {}", words::roughly(span))));
    line + "."
}

/// `tomorrow`, `today` or `Tue 2026-09-15`.
pub fn morning_name(report: &Report, day: Day) -> String {
    match day.days_after(report.now.day()) {
        0 => "today".to_owned(),
        1 => "tomorrow".to_owned(),
        _ => format!("{} {day}", day.weekday()),
    }
}

/// The generator is no work.
pub fn ready(report: &Report, morning: &Morning) -> usize {
    let generator = report.queue.generator().map(|index| &report.queue.rows()[index]);
    let plans =
        generator.is_some_and(|it| it.state_on(morning.day, Waits::ALL) == State::Actionable);
    morning.counts[State::Actionable].saturating_sub(plans.into())
}

fn tomorrow(report: &Report, morning: &Morning) -> String {
    let rows = match ready(report, morning) {
        _ if report.health.is_some_and(|it| it.memory.suspended.is_some()) => {
            "the loop stays suspended".to_owned()
        }
        0 if morning.findings.is_empty() => "the agent plans new rows".to_owned(),
        0 => "no row is ready".to_owned(),
        ready => format!("{} ready", words::are(ready, "row")),
    };
    let waiting = match morning.counts[State::Blocked] {
        0 => String::new(),
        1 => ", and 1 waits for you".to_owned(),
        blocked => format!(", and {blocked} wait for you"),
    };
    let name = morning_name(report, morning.day);
    words::sentence(&format!("{}: {rows}{waiting}", if name == "today" { "next" } else { &name }))
}

/// The bar comes before anything of uneven width, since mail is rarely shown in a fixed font.
pub fn chart(report: &Report) -> Option<Paragraph> {
    let tallest =
        report.mornings.iter().map(|morning| ready(report, morning)).fold(BAR_WIDTH, usize::max);
    let bars = report.mornings.iter().map(|morning| {
        let count = ready(report, morning);
        let bar =
            "█".repeat((count * BAR_WIDTH).div_ceil(tallest)) + if count > 0 { " " } else { "" };
        format!("{} {} {bar}{count}", morning.day, morning.day.weekday())
    });
    (report.mornings.len() > 1)
        .then(|| Paragraph::new(BOLD, "Rows that are ready each morning:").list(bars))
}
