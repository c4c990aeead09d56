//! What needs a fix, in plain words: one paragraph for each cause.

use super::day::{morning_name, ready};
use crate::calendar::Day;
use crate::forecast::workers::Activity;
use crate::forecast::{Code, Finding, Fix, Problem, Trouble};
use crate::memory::{RowId, Stop, Worker};
use crate::queue::State;
use crate::report::layout::{Paragraph, RED, clip};
use crate::report::words::{self, join, non_empty, optional};
use crate::report::{ROW_CHARS, Report, finding, why};

/// So many findings of one kind get a paragraph each, and the others share a list.
const IN_FULL: usize = 2;
const SHARED_LISTS: [(Code, &str); 2] =
    [(Code::F4, "These lines can't be read either:"), (Code::F5, "These rows are stuck too:")];

pub struct Explained {
    pub headline: String,
    pub paragraph: Paragraph,
    /// The rows that it tells of.
    pub rows: Vec<RowId>,
    /// It is the loop's own, and so explains a day without work.
    pub is_of_loop: bool,
}

/// Causes come before their effects: a broken loop, a broken file, a lack of rows, and one bad row.
fn rank(finding: &Finding) -> u8 {
    match (finding.code, &finding.problem) {
        (Code::F6, _) => 0,
        (_, Problem::Conflict(_) | Problem::Wiped(_) | Problem::FileGone | Problem::NoFile(_)) => 1,
        (Code::F7, _) => 2,
        (Code::F1 | Code::F2 | Code::F3, _) => 3,
        _ => 4,
    }
}

/// Whether `later` is only an effect of `first`, or is cleared with it.
fn is_explained(later: &Finding, first: &Finding) -> bool {
    let is_worker = |it: &Finding| matches!(it.problem, Problem::Worker { .. });
    match (first.code, later.code) {
        _ if is_worker(first) && is_worker(later) => false,
        (Code::F6, Code::F7) => true,
        (Code::F6, _) if later.fix == Fix::Agent => true,
        (Code::F1 | Code::F3, Code::F1 | Code::F3) => true,
        _ => {
            later.fix == first.fix
                || (later.line.is_some() && later.line == first.line && later.code == Code::F2)
        }
    }
}

pub fn all(report: &Report) -> Vec<Explained> {
    let mut findings = Vec::new();
    for morning in report.mornings {
        findings.extend(morning.findings.iter().map(|finding| (morning.day, finding)));
    }
    findings.sort_by_key(|&(day, finding)| (day, rank(finding), finding.code));
    // To add rows is no cure for those that can't be read or are stuck.
    let has_bad_row = findings.iter().any(|(_, it)| rank(it) == 4);
    findings.retain(|(_, it)| {
        !(has_bad_row && it.code == Code::F1 && matches!(it.fix, Fix::AddRows { .. }))
    });
    let (mut all, mut told, mut listed) = (Vec::new(), Vec::<&Finding>::new(), Vec::new());
    for (day, finding) in findings {
        let alike = told.iter().filter(|it| it.code == finding.code);
        if rank(finding) == 4 && alike.count() >= IN_FULL {
            listed.push(finding);
        } else if !told.iter().any(|first| is_explained(finding, first)) {
            told.push(finding);
            all.push(explain(report, day, finding));
        }
    }
    for (code, title) in SHARED_LISTS {
        let lines: Vec<_> =
            listed.iter().filter(|it| it.code == code).filter_map(|it| it.line).collect();
        if !lines.is_empty() {
            let rows = lines.iter().filter_map(|&line| report.row_on(line)?.1).collect();
            let quotes = lines.iter().map(|&line| quote(report, line));
            let paragraph = Paragraph::new(RED, title).list(quotes);
            all.push(Explained { headline: String::new(), paragraph, rows, is_of_loop: false });
        }
    }
    all
}

fn has_ended(report: &Report, worker: &Worker) -> bool {
    report.health.is_some_and(|health| {
        let status = health.workers().find(|status| status.worker == worker);
        status.is_some_and(|it| matches!(it.activity(&health.seen), Activity::NotRunning(_)))
    })
}

fn quote(report: &Report, line: u32) -> String {
    format!("Line {line}: {}", clip(report.queue.typed_at(line).unwrap_or_default(), ROW_CHARS))
}

fn explain(report: &Report, day: Day, finding: &Finding) -> Explained {
    let (Finding { line, problem, fix, .. }, queue) = (finding, report.queue);
    let (headline, cause) = cause(report, day, finding);
    let row = line.and_then(|line| report.row_on(line));
    let mut rows = Vec::from_iter(row.and_then(|(_, id)| id));
    let mut paragraph = Paragraph::cause(&cause);
    match (fix, row, report.health) {
        (Fix::Answer { .. }, Some((index, id)), Some(health)) => {
            let question = paragraph.question(queue, index, &health.memory, id);
            let paragraph = question.how_to_answer(queue, index).whole();
            return Explained { headline, paragraph, rows, is_of_loop: false };
        }
        (Fix::AddRows { .. } | Fix::NextGoal(_), ..) => rows.clear(),
        (Fix::Remove { .. }, Some((index, _)), _)
            if queue.rows()[index].state() == State::Blocked =>
        {
            paragraph = paragraph.say([report.with_reason(index)]).whole();
        }
        _ => paragraph = paragraph.say(line.map(|line| quote(report, line))),
    }
    let mut log = None;
    match (problem, report.health.map(|health| &health.memory)) {
        (Problem::Stuck(_), Some(memory)) => {
            if let Some(last) = rows.first().and_then(|id| memory.earlier.get(id)?.last.as_ref()) {
                let said =
                    words::last_words(Some(last.exit), last.message.as_deref(), &last.refused);
                (paragraph, log) = (paragraph.say(said), Some(last.number));
            }
        }
        (Problem::Worker { worker, trouble, .. }, Some(memory)) => {
            paragraph = paragraph.evidence(memory, worker, trouble);
            if matches!(trouble, Trouble::AgentDown(_) | Trouble::Idle | Trouble::CheckFails) {
                log = report.last_unit_of(worker);
            }
        }
        (Problem::NothingFinished { .. }, Some(memory)) => {
            if let Some((unit, _)) = memory.ended().next_back() {
                paragraph = paragraph.evidence(memory, &unit.worker, &Trouble::Idle);
                log = Some(unit.number);
            }
        }
        _ => {}
    }
    if let Some(&id) = rows.first() {
        paragraph = paragraph.leftovers(report.to_read, id);
    }
    paragraph = paragraph.log(report, log).fix(fix, report.names);
    if let Problem::Worker { worker, .. } = problem
        && *fix != Fix::Restart
        && has_ended(report, worker)
    {
        let start = report.names.start.clone();
        paragraph = paragraph.say(["The loop is not running, so start it too."]).command("", start);
    }
    let is_of_loop = rank(finding) <= 2 || matches!(problem, Problem::Stuck(_));
    Explained { headline, paragraph, rows, is_of_loop }
}

/// The headline, and the first sentence.
fn cause(report: &Report, day: Day, finding: &Finding) -> (String, String) {
    let name = morning_name(report, day);
    let no_row = &format!("no row is ready for {name}");
    let own = &finding::cause(finding, Some(report.now));
    let (headline, cause): (&str, &str) = match (&finding.problem, &finding.fix) {
        (_, Fix::NextGoal(_)) => {
            (why::GOAL_MET, "the agent finds the goal met, and has nothing more to plan")
        }
        (_, Fix::WriteGoal) => {
            (why::NO_GOAL, "the agent is not called until the queue has a goal or a row")
        }
        (_, Fix::Answer { .. }) => (why::NEEDS_ANSWER, "no row is ready until you answer"),
        (Problem::NothingToTake { counts, .. }, _) => {
            let part =
                |state, what| (counts[state] > 0).then(|| format!("{} {what}", counts[state]));
            let parts = [
                part(State::Blocked, "for you"),
                part(State::Postponed, "for a date"),
                part(State::Held, "held back"),
            ];
            let waiting = non_empty(join(parts.iter().flatten(), ", "));
            (no_row, &format!("{no_row}{}", optional(". Rows that wait: ", waiting, "")))
        }
        (Problem::OnlyGenerator { .. }, _) => {
            (no_row, &format!("{no_row}, and the agent has stopped finding more"))
        }
        (Problem::TooFew { pace, .. }, _) => {
            let morning = report.mornings.iter().find(|it| it.day == day);
            let rows = words::are(morning.map_or(0, |morning| ready(report, morning)), "row");
            let cause = format!("{rows} ready for {name}, and the loop does {pace} in a day");
            return (format!("too few rows are ready for {name}"), cause);
        }
        (Problem::Generator(_), _) => ("the queue can't refill itself", own),
        (Problem::LastRowDated(_), _) => (
            "the queue can't refill itself",
            "the last row, which may be the one that writes new rows, has a date",
        ),
        (Problem::PlanFinished, _) => (why::stop_headline(&Stop::NoQueue { finished: true }), own),
        (Problem::Conflict(_), _) => ("the queue has a merge conflict", own),
        (Problem::Wiped(_), _) => ("the queue was wiped", own),
        (Problem::FileGone, _) => ("the queue's file is gone", own),
        (Problem::NoFile(_), _) => ("the project can't be read", own),
        (Problem::Unreadable(_), _) => ("a row can't be read, and is kept back", own),
        (Problem::Stuck(_), _) => ("a row is stuck", own),
        (Problem::NeverCalled, _) => ("the loop has never run", own),
        (Problem::Silent(_), _) => ("the loop is not running", own),
        (Problem::NothingFinished { .. }, _) => ("the agent finished nothing", own),
        (Problem::Worker { trouble, .. }, _) => (&finding::headline(trouble), own),
    };
    (headline.to_owned(), cause.to_owned())
}
