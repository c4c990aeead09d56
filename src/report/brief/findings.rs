//! The findings of a brief: the cause, the row, and the fix.

use crate::calendar::Day;
use crate::forecast::{Code, Finding, Fix, Problem};
use crate::report::layout::{BOLD, Lines, PLAIN, RED, Section, blank, clip, wrap};
use crate::report::{Report, finding};

/// Causes come before their effects: a broken loop, then a broken file, then a lack of rows.
fn rank(finding: &Finding) -> u8 {
    match (finding.code, &finding.problem) {
        (Code::F6, _) => 0,
        (_, Problem::Conflict(_) | Problem::Wiped(_) | Problem::FileGone) => 1,
        (Code::F7, _) => 2,
        (Code::F4 | Code::F5, _) => 3,
        _ => 4,
    }
}

fn all<'a>(report: &'a Report) -> impl Iterator<Item = (Day, &'a Finding)> {
    report.mornings.iter().flat_map(|morning| morning.findings.iter().map(|it| (morning.day, it)))
}

/// The most urgent finding. One bad row does not outweigh a morning with nothing to take.
pub fn headline(report: &Report) -> Option<String> {
    let (day, first) = all(report).min_by_key(|&(day, it)| (day, rank(it).min(3), it.code))?;
    let headline = finding::headline(&first.problem);
    Some(match first.code {
        Code::F1 | Code::F3 if first.problem != Problem::PlanFinished => {
            format!("{headline} on {} {day}", day.weekday())
        }
        _ => headline.to_owned(),
    })
}

/// The line of the question that a fix quotes.
pub fn question_line(report: &Report) -> Option<u32> {
    all(report).find(|(_, finding)| matches!(finding.fix, Fix::Answer { .. }))?.1.line
}

/// A finding that comes back each morning is given once. The first of each code is always shown.
pub fn section<'a>(report: &'a Report) -> Section<'a> {
    let (mut firsts, mut others): (Vec<(Day, &Finding)>, _) = Default::default();
    for (day, finding) in all(report) {
        match firsts.iter().find(|(_, first)| first.code == finding.code) {
            None => firsts.push((day, finding)),
            Some(&(first_day, _)) if first_day == day => Vec::push(&mut others, (day, finding)),
            Some(_) => {}
        }
    }
    firsts.sort_by_key(|&(day, finding)| (day, rank(finding), finding.code));
    let always = firsts.len();
    firsts.append(&mut others);
    let first_fix = firsts.first().map(|&(_, finding)| finding);
    let entries =
        firsts.into_iter().map(move |(day, finding)| entry(report, day, finding, first_fix));
    Section::new(None, entries).urgent(always)
}

/// What the `first` finding has said is not said again.
fn entry(report: &Report, day: Day, finding: &Finding, first: Option<&Finding>) -> Lines {
    let Finding { code, line, problem, fix } = finding;
    let mut cause = match problem {
        Problem::NothingToTake { .. } | Problem::TooFew { .. } => {
            format!("{} on {day}", finding::headline(problem))
        }
        _ => finding::cause(finding, Some(report.now)),
    };
    if matches!(code, Code::F1 | Code::F3) {
        let later = all(report).filter(|(other, it)| it.code == *code && *other > day).count();
        cause.extend((later > 0).then(|| format!(", and on {later} more")));
    }
    let mut lines = [blank(), wrap(RED, "", &format!("{code}  {cause}"))].concat();
    if let Some(line) = line.filter(|_| !matches!(fix, Fix::Answer { .. })) {
        let typed = report.queue.typed_at(line).unwrap_or_default();
        lines.extend(clip(PLAIN, format!("{}:{line}  {typed}", report.file).trim_end(), 2));
    }
    match first.filter(|first| first.code != *code && first.fix == *fix && first.code >= Code::F4) {
        Some(first) => lines.extend(wrap(BOLD, "  ", &format!("Fix: as for {}.", first.code))),
        None => {
            lines.extend(finding::evidence(problem).iter().flat_map(|it| wrap(PLAIN, "  ", it)));
            lines.extend(wrap(BOLD, "  ", &format!("Fix: {fix}")));
        }
    }
    lines
}
