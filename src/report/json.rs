//! The forecast as JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Report, json_line};
use crate::calendar::Day;
use crate::forecast::Finding;
use crate::queue::{Kind, State};

#[derive(Serialize)]
struct Forecast<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    project: Option<&'a str>,
    file: &'a str,
    mornings: Vec<Morning<'a>>,
    #[serde(serialize_with = "rows")]
    rows: &'a Report<'a>,
    warnings: Vec<Warning>,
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
    date: Option<Day>,
    text: &'a str,
    reason: Cow<'a, str>,
}

#[derive(Serialize)]
struct Warning {
    lineno: u32,
    message: String,
}

/// One of several `has_name`.
pub fn write(out: &mut impl Write, report: &Report, has_name: bool) -> io::Result<()> {
    let mornings = report.mornings.iter().map(|morning| Morning {
        date: morning.day,
        open: morning.counts.open(),
        actionable: morning.counts[State::Actionable],
        blocked: morning.counts[State::Blocked],
        postponed: morning.counts[State::Postponed],
        held: morning.counts[State::Held],
        unreadable: morning.counts[State::Unreadable],
        stuck: morning.counts[State::Stuck],
        next_date: morning.counts.next,
        findings: &morning.findings,
    });
    let warnings =
        report.warnings.iter().map(|it| Warning { lineno: it.line, message: it.to_string() });
    let (mornings, warnings) = (mornings.collect(), warnings.collect());
    let project = has_name.then_some(report.names.project.as_str());
    json_line(out, &Forecast { project, file: report.file, mornings, rows: report, warnings })
}

/// Written one by one, since there may be very many.
fn rows<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.queue.rows().iter().enumerate().map(|(index, row)| {
        let (lineno, state, reason) = (row.line, row.state(), report.reason(index));
        Row { lineno, state, kind: row.kind, date: row.date, text: &row.text, reason }
    }))
}
