//! The 23:00 mail: the verdict first, then what to change, then what to read.

mod findings;
mod layout;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::Report;
use crate::forecast::Morning;
use crate::memory::Recent;
use crate::memory::record::Fate;
use crate::queue::{Reason, State};
use layout::{Entry, Line, Section, clip, plain};

/// With the warnings that cron puts in the same mail.
pub const MOST_LINES: usize = 60;
const BAR_WIDTH: usize = 16;
/// How many entries of a list are worth more than a finding's second instance.
const GLANCE: usize = 3;

const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();

pub struct Brief<'a> {
    pub report: &'a Report<'a>,
    pub recent: &'a Recent,
    pub lines: usize,
    pub colour: bool,
}

pub fn write(out: &mut impl Write, brief: &Brief) -> io::Result<()> {
    let Brief { report, recent, .. } = brief;
    let Some(first) = report.mornings.first() else { return Ok(()) };
    let (day, tally) = (first.day, &first.tally);
    let head = vec![
        verdict(report.mornings, recent),
        plain(format!("{}, {} {day} (UTC{})", report.file, day.weekday(), day.morning_offset())),
        plain(format!("{} open: {} actionable, {tally}", tally.open(), tally[State::Actionable])),
    ];

    let refilled = recent.refilled.iter().map(|row| match (row.line, row.fate) {
        (Some(line), _) => listed(format!("line {line}"), &row.text),
        (_, Some(fate)) => listed(fate_word(fate), &row.text),
        _ => listed("new", &row.text),
    });
    let closed = recent.closed.iter().map(|(text, fate)| listed(fate_word(*fate), text));
    let sections = vec![
        findings::section(report),
        list("Opened by refills, for you to read", refilled),
        rows(report, "Waiting on you", |reason| reason.state() == State::Blocked),
        rows(report, "Held by their box ([ ] frees one)", |reason| reason.is_held_by_box()),
        chart(report.mornings),
        list("Closed yesterday", closed),
    ];
    layout::write(out, head, sections, brief.lines, brief.colour)
}

fn verdict(mornings: &[Morning], recent: &Recent) -> Line {
    let all = mornings
        .iter()
        .flat_map(|morning| morning.findings.iter().map(|finding| (morning.day, finding)));
    match all.min_by_key(|&(day, finding)| findings::urgency(day, finding)) {
        Some((day, finding)) => Line(
            RED.bold(),
            format!("FIX TONIGHT: {} on {} {day}", findings::headline(finding.code), day.weekday()),
        ),
        None if recent.refilled.is_empty() => {
            Line(GREEN.bold(), "OK: the loop has work".to_owned())
        }
        None => Line(GREEN.bold(), "OK: the loop has work, and wrote some of it itself".to_owned()),
    }
}

fn list<'a>(title: &str, entries: impl ExactSizeIterator<Item = Entry> + 'a) -> Section<'a> {
    Section::new(Some(format!("{title}: {}", entries.len())), entries, GLANCE)
}

fn listed(label: impl AsRef<str>, text: &str) -> Entry {
    vec![plain(format!("  {}: {}", label.as_ref(), clip(text)))]
}

fn fate_word(fate: Fate) -> &'static str {
    match fate {
        Fate::Ticked => "done",
        Fate::Deleted => "deleted",
        Fate::Reworded => "reworded",
    }
}

fn rows<'a>(report: &'a Report, title: &str, wanted: impl Fn(&Reason) -> bool) -> Section<'a> {
    let rows: Vec<_> = report
        .queue
        .standings(report.stuck)
        .filter(|(_, reason)| wanted(reason))
        .map(|(row, _)| row)
        .collect();
    list(title, rows.into_iter().map(|row| listed(format!("line {}", row.line), &row.text)))
}

/// The bar comes before anything of uneven width, since mail is rarely shown in a fixed font.
fn chart(mornings: &[Morning]) -> Section<'_> {
    let mornings = if mornings.len() > 1 { mornings } else { &[] };
    let tallest =
        mornings.iter().map(|morning| morning.tally[State::Actionable]).fold(BAR_WIDTH, usize::max);
    let bars = mornings.iter().map(move |Morning { day, tally, findings }| {
        let count = tally[State::Actionable];
        let bar = "█".repeat((count * BAR_WIDTH).div_ceil(tallest));
        let mut words = vec![bar, count.to_string()];
        words.extend(findings.iter().map(|finding| finding.code.to_string()));
        words.dedup();
        let style = if findings.is_empty() { GREEN } else { RED };
        vec![Line(style, format!("  {day} {} {}", day.weekday(), words.join(" ").trim_start()))]
    });
    Section::new(Some("Actionable each morning".to_owned()), bars, GLANCE)
}
