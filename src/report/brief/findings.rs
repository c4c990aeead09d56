//! The findings of a brief: where, which row, and the fix.

use anstyle::Style;

use super::RED;
use super::layout::{Entry, Line, Section, clip, plain};
use crate::calendar::Day;
use crate::forecast::{Code, Finding};
use crate::report::Report;

pub fn headline(code: Code) -> &'static str {
    match code {
        Code::F1 => "the loop has nothing to take",
        Code::F2 => "the queue can't refill itself",
        Code::F3 => "the loop will run short",
        Code::F4 => "part of the queue doesn't read",
        Code::F5 => "the loop will pass over a stuck row",
        Code::F6 => "the loop may not be running",
    }
}

/// The lowest leads. While the loop is not running, that comes first: it may be why rows are stuck.
pub fn urgency(day: Day, finding: &Finding) -> impl Ord + use<> {
    (day, finding.code != Code::F6, finding.code)
}

/// A finding that comes back each morning is given once. The first of each code is never cut.
pub fn section<'a>(report: &'a Report) -> Section<'a> {
    let mut firsts: Vec<(Day, &Finding)> = Vec::new();
    let mut others = Vec::new();
    for morning in report.mornings {
        for finding in &morning.findings {
            match firsts.iter().find(|(_, first)| first.code == finding.code) {
                None => firsts.push((morning.day, finding)),
                Some(&(day, _)) if day == morning.day => others.push((day, finding)),
                Some(_) => {}
            }
        }
    }
    firsts.sort_by_key(|&(day, finding)| urgency(day, finding));
    let essential = firsts.len();
    firsts.append(&mut others);
    Section::new(
        None,
        firsts.into_iter().map(|(day, finding)| entry(report, day, finding)),
        essential,
    )
}

fn entry(report: &Report, day: Day, finding: &Finding) -> Entry {
    let Finding { code, line, message, fix } = finding;
    let what = match code {
        Code::F1 | Code::F3 => {
            let mornings = report
                .mornings
                .iter()
                .filter(|morning| morning.findings.iter().any(|other| other.code == *code));
            match mornings.count() - 1 {
                0 => format!("{} on {day}", headline(*code)),
                later => format!("{} on {day}, and on {later} more", headline(*code)),
            }
        }
        // The first sentence is the cause, and the rest is for logs.
        _ => message
            .rsplit_once(". The ")
            .map_or(&**message, |(cause, _)| cause)
            .trim_end_matches('.')
            .to_owned(),
    };
    let place = line.map(|line| {
        let typed = report.queue.typed_at(line).unwrap_or_default();
        plain(format!("  {}:{line}  {}", report.file, clip(&typed)).trim_end())
    });
    let lines = [Some(plain("")), Some(Line(RED, format!("{code}  {what}"))), place];
    lines
        .into_iter()
        .flatten()
        .chain([Line(Style::new().bold(), format!("  Fix: {fix}"))])
        .collect()
}
