//! The forecast as JSON.

use std::fmt::Display;
use std::io::{self, Write};

use foldhash::HashMap;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::{Report, json_line};
use crate::calendar::Day;
use crate::forecast::Finding;
use crate::queue::{Kind, State, Warning};

#[derive(Serialize)]
struct Forecast<'a> {
    file: &'a str,
    mornings: Vec<Morning<'a>>,
    #[serde(serialize_with = "rows")]
    rows: &'a Report<'a>,
    warnings: Vec<Note<'a>>,
}

#[derive(Serialize)]
struct Morning<'a> {
    date: Day,
    open: usize,
    actionable: usize,
    blocked: usize,
    postponed: usize,
    held: usize,
    unreadable: usize,
    stuck: usize,
    next_date: Option<Day>,
    findings: &'a [Finding],
}

#[derive(Serialize)]
struct Row<'a> {
    lineno: u32,
    state: State,
    kind: Kind,
    date: Option<&'a str>,
    text: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
struct Note<'a> {
    lineno: u32,
    #[serde(serialize_with = "printed")]
    message: &'a Warning,
}

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let mornings = report.mornings.iter().map(|morning| Morning {
        date: morning.day,
        open: morning.tally.open(),
        actionable: morning.tally[State::Actionable],
        blocked: morning.tally[State::Blocked],
        postponed: morning.tally[State::Postponed],
        held: morning.tally[State::Held],
        unreadable: morning.tally[State::Unreadable],
        stuck: morning.tally[State::Stuck],
        next_date: morning.tally.next,
        findings: &morning.findings,
    });
    let warnings =
        report.queue.warnings().iter().map(|message| Note { lineno: message.line, message });
    json_line(
        out,
        &Forecast {
            file: report.file,
            mornings: mornings.collect(),
            rows: report,
            warnings: warnings.collect(),
        },
    )
}

/// Written as they are judged, since there may be very many. Most share their date and reason.
fn rows<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(None)?;
    let mut words = HashMap::default();
    for (row, reason) in report.queue.standings(report.stuck) {
        let in_words = || (row.date.map(|date| date.to_string()), reason.to_string());
        let (date, why) = words.entry((row.date, reason.ground)).or_insert_with(in_words);
        let (lineno, state, kind, date) = (row.line, reason.state(), row.kind, date.as_deref());
        list.serialize_element(&Row { lineno, state, kind, date, text: &row.text, reason: why })?;
    }
    list.end()
}

fn printed<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
