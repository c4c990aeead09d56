//! The 23:00 mail: the verdict first, then what to change, then what to read.

pub(super) mod findings;
mod to_read;

pub use to_read::is_to_read;

use super::layout::{self, GREEN, Lines, PLAIN, RED, Section, YELLOW, clip, wrap};
use super::{Report, ledger};
use crate::forecast::Morning;
use crate::forecast::to_read::ToRead;
use crate::memory::CloseReason;
use crate::queue::{Counts, Row, State};

/// With the warnings that cron puts in the same mail.
pub const MOST_LINES: usize = 60;
const BAR_WIDTH: usize = 16;

pub struct Brief {
    lines: Lines,
}

/// Whether the brief of a night with no finding is still worth sending.
pub fn has_something_to_read(report: &Report) -> bool {
    report.to_read != ToRead::default() || to_read::warnings(report).next().is_some()
}

impl Brief {
    /// It has at most `room` lines, unless one question alone is longer.
    pub fn new(report: &Report, room: usize) -> Self {
        let Some(Morning { day, counts, .. }) = report.mornings.first() else {
            return Self { lines: Vec::new() };
        };
        let head = [
            verdict(report),
            wrap(
                PLAIN,
                "",
                &format!("{}, {} {day} (UTC{})", report.file, day.weekday(), day.morning_offset()),
            ),
            wrap(PLAIN, "", &open_rows(counts)),
        ];
        let marked = &report.to_read.marked;
        let mut sections = vec![findings::section(report)];
        sections.extend(to_read::sections(report));
        sections.push(waiting(report, marked));
        sections.push(rows(report, "Held by their box ([ ] frees one)", marked, |row| {
            row.has_held_box()
        }));
        sections.push(chart(report.mornings));
        if let Some(health) = report.health {
            sections.push(ledger::section(health));
            let closed = health.closed(report.queue);
            for (title, day) in
                [("Done today", report.now.day()), ("Done yesterday", report.now.day().plus(-1))]
            {
                let done = closed
                    .iter()
                    .filter(|(row, _)| row.how == CloseReason::Ticked && row.at.time.day() == day);
                let done: Vec<_> = done.map(|(row, _)| &row.text).collect();
                sections.push(Section::counted(
                    title,
                    done.into_iter().map(|text| clip(PLAIN, text, 1)),
                ));
            }
        }
        Self { lines: layout::fit(head.concat(), sections, room) }
    }

    pub fn write(&self, out: &mut impl std::io::Write) -> std::io::Result<()> {
        layout::write(out, &self.lines)
    }

    pub fn to_plain_text(&self) -> String {
        layout::to_plain_text(&self.lines)
    }
}

pub(super) fn open_rows(counts: &Counts) -> String {
    format!("{} open: {} actionable, {counts}", counts.open(), counts[State::Actionable])
}

/// Whether to act, to read or to sleep.
fn verdict(report: &Report) -> Lines {
    let (style, text) = match (findings::headline(report), to_read::headline(report)) {
        (Some(problem), _) if report.now.is_evening() => (RED, format!("FIX TONIGHT: {problem}")),
        (Some(problem), _) => (RED, format!("FIX TODAY: {problem}")),
        (None, Some(news)) => (YELLOW, format!("READ: {news}")),
        (None, None) => (GREEN, "OK: the loop has work".to_owned()),
    };
    wrap(style.bold(), "", &text)
}

/// The blocked rows, less those at the indexes `shown` above.
pub(super) fn waiting<'a>(report: &'a Report, shown: &[usize]) -> Section<'a> {
    rows(report, "Waiting on you", shown, |row| row.state() == State::Blocked)
}

/// A row that waits is a question, and is never cut.
fn rows<'a>(
    report: &'a Report,
    title: &str,
    shown: &[usize],
    wanted: fn(&Row) -> bool,
) -> Section<'a> {
    let (rows, answered) = (report.queue.rows(), findings::question_line(report));
    let indexes = (0..rows.len()).filter(|index| {
        let row = &rows[*index];
        wanted(row) && shown.binary_search(index).is_err() && Some(row.line) != answered
    });
    let indexes: Vec<_> = indexes.collect();
    Section::counted(title, indexes.into_iter().map(|index| to_read::question(report, index)))
}

/// The bar comes before anything of uneven width, since mail is rarely shown in a fixed font.
fn chart(mornings: &[Morning]) -> Section<'_> {
    let mornings = if mornings.len() > 1 { mornings } else { &[] };
    let tallest = mornings
        .iter()
        .map(|morning| morning.counts[State::Actionable])
        .fold(BAR_WIDTH, usize::max);
    let bars = mornings.iter().map(move |Morning { day, counts, findings }| {
        let count = counts[State::Actionable];
        let bar = "█".repeat((count * BAR_WIDTH).div_ceil(tallest));
        let mut words = vec![bar, count.to_string()];
        words.extend(findings.iter().map(|finding| finding.code.to_string()));
        words.dedup();
        let style = if findings.is_empty() { GREEN } else { RED };
        wrap(style, "  ", &format!("{day} {} {}", day.weekday(), words.join(" ").trim_start()))
    });
    Section::new(Some("Actionable each morning".to_owned()), bars)
}
