//! What needs a fix, in plain words: one paragraph for each cause.

use super::day::{morning_name, ready};
use crate::calendar::Day;
use crate::forecast::workers::Activity;
use crate::forecast::{Code, Finding, Fix, Problem, Trouble};
use crate::memory::{RowId, Stop, Worker};
use crate::queue::State;
use crate::report::layout::{Paragraph, RED, clip};
use crate::report::words::{self, sentence};
use crate::report::{ROW_CHARS, Report, finding, why};

/// So many findings of one kind get a paragraph each, and the others share a list.
const IN_FULL: usize = 2;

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
    let mut findings: Vec<_> = report
        .mornings
        .iter()
        .flat_map(|it| it.findings.iter().map(|finding| (it.day, finding)))
        .collect();
    findings.sort_by_key(|&(day, finding)| (day, rank(finding), finding.code));
    // To add rows is no cure for those that can't be read or are stuck.
    let has_bad_row = findings.iter().any(|(_, it)| rank(it) == 4);
    findings.retain(|(_, it)| {
        !(has_bad_row && it.code == Code::F1 && matches!(it.fix, Fix::AddRows { .. }))
    });
    let (mut told, mut listed) = (Vec::<(Day, &Finding)>::new(), Vec::new());
    for (day, finding) in findings {
        if rank(finding) == 4
            && told.iter().filter(|(_, it)| it.code == finding.code).count() >= IN_FULL
        {
            listed.push(finding);
        } else if !told.iter().any(|(_, first)| is_explained(finding, first)) {
            told.push((day, finding));
        }
    }
    let mut all: Vec<_> =
        told.into_iter().map(|(day, finding)| explain(report, day, finding)).collect();
    for (code, title) in
        [(Code::F4, "These lines can't be read either:"), (Code::F5, "These rows are stuck too:")]
    {
        let lines: Vec<_> =
            listed.iter().filter(|it| it.code == code).filter_map(|it| it.line).collect();
        let rows = lines.iter().filter_map(|&line| report.row_on(line)?.1).collect();
        let paragraph =
            Paragraph::new(RED, title).list(lines.iter().map(|&line| quote(report, line)));
        all.extend((!lines.is_empty()).then_some(Explained {
            headline: String::new(),
            paragraph,
            rows,
            is_of_loop: false,
        }));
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
    let Finding { line, problem, fix, .. } = finding;
    let (row, (headline, cause)) =
        (line.and_then(|line| report.row_on(line)), cause(report, day, finding));
    let (mut rows, names) = (Vec::from_iter(row.and_then(|row| row.1)), report.names);
    let mut paragraph = Paragraph::new(
        RED,
        sentence(&cause.unwrap_or_else(|| finding::cause(finding, Some(report.now)))),
    );
    let memory = report.health.map(|health| &health.memory);
    match (problem, fix, row.zip(memory)) {
        (_, Fix::Answer { .. }, Some(((index, id), memory))) => {
            let paragraph = paragraph
                .question(report.queue, index, memory, id)
                .how_to_answer(report.queue, index);
            return Explained { headline, paragraph: paragraph.whole(), rows, is_of_loop: false };
        }
        (_, Fix::AddRows { .. } | Fix::NextGoal(_), _) => rows.clear(),
        (_, Fix::Remove { .. }, _)
            if row.is_some_and(|row| report.queue.rows()[row.0].state() == State::Blocked) =>
        {
            let whole = row.map(|(index, _)| {
                format!(
                    "Line {}: {}",
                    report.queue.rows()[index].line,
                    report.queue.with_reason(index)
                )
            });
            paragraph = paragraph.say(whole).whole();
        }
        _ => paragraph = paragraph.say(line.map(|line| quote(report, line))),
    }
    let mut log = None;
    match (problem, memory) {
        (Problem::Stuck(_), Some(memory)) => {
            let last = rows.first().and_then(|id| memory.earlier.get(id)?.last.as_ref());
            paragraph = paragraph.say(last.into_iter().flat_map(|it| {
                words::last_words(Some(it.exit), it.message.as_deref(), &it.refused)
            }));
            log = last.map(|last| last.number);
        }
        (Problem::Worker { worker, trouble, .. }, Some(memory)) => {
            paragraph = paragraph.evidence(memory, worker, trouble);
            let has_log =
                matches!(trouble, Trouble::AgentDown(_) | Trouble::Idle | Trouble::CheckFails);
            log = memory
                .units_of(worker)
                .rfind(|unit| has_log && unit.end.is_some())
                .map(|unit| unit.number);
        }
        (Problem::NothingFinished { .. }, Some(memory)) => {
            let last = memory.ended().next_back().map(|(unit, _)| unit);
            paragraph = last
                .into_iter()
                .fold(paragraph, |it, unit| it.evidence(memory, &unit.worker, &Trouble::Idle));
            log = last.map(|unit| unit.number);
        }
        _ => {}
    }
    paragraph =
        rows.iter().fold(paragraph, |paragraph, &id| paragraph.leftovers(report.to_read, id));
    paragraph = paragraph.command("To see its log: ", report.log_command(log)).fix(fix, names);
    if let Problem::Worker { worker, .. } = problem
        && *fix != Fix::Restart
        && has_ended(report, worker)
    {
        paragraph = paragraph
            .say(["The loop is not running, so start it too.".to_owned()])
            .command("", names.start.clone());
    }
    Explained {
        headline,
        paragraph,
        rows,
        is_of_loop: rank(finding) <= 2 || matches!(problem, Problem::Stuck(_)),
    }
}

/// The headline, and the first sentence where that is not the finding's own.
fn cause(report: &Report, day: Day, finding: &Finding) -> (String, Option<String>) {
    let name = morning_name(report, day);
    let no_row = &format!("no row is ready for {name}");
    let (headline, cause): (&str, Option<&str>) = match (&finding.problem, &finding.fix) {
        (_, Fix::NextGoal(_)) => (
            "the goal is met, and the loop needs the next",
            Some("the agent finds the goal met, and has nothing more to plan"),
        ),
        (_, Fix::WriteGoal) => (
            "the goal is not written yet",
            Some("the agent is not called until the queue has a goal or a row"),
        ),
        (_, Fix::Answer { .. }) => {
            ("the loop waits for your answer", Some("no row is ready until you answer"))
        }
        (Problem::NothingToTake { counts, .. }, _) => {
            let states = [
                (State::Blocked, "for you"),
                (State::Postponed, "for a date"),
                (State::Held, "held back"),
            ];
            let waiting = states.into_iter().filter(|(state, _)| counts[*state] > 0);
            let waiting =
                Vec::from_iter(waiting.map(|(state, what)| format!("{} {what}", counts[state])));
            let label = if waiting.is_empty() { "" } else { ". Rows that wait: " };
            (no_row, Some(&format!("{no_row}{label}{}", waiting.join(", "))))
        }
        (Problem::OnlyGenerator { .. }, _) => {
            (no_row, Some(&format!("{no_row}, and the agent has stopped finding more")))
        }
        (Problem::TooFew { pace, .. }, _) => {
            let morning = report.mornings.iter().find(|it| it.day == day);
            let rows = words::are(morning.map_or(0, |morning| ready(report, morning)), "row");
            let cause = format!("{rows} ready for {name}, and the loop does {pace} in a day");
            return (format!("too few rows are ready for {name}"), Some(cause));
        }
        (Problem::Generator(_), _) => ("the queue can't refill itself", None),
        (Problem::LastRowDated(_), _) => (
            "the queue can't refill itself",
            Some("the last row, which may be the one that writes new rows, has a date"),
        ),
        (Problem::PlanFinished, _) => (why::stop_headline(&Stop::NoQueue { finished: true }), None),
        (Problem::Conflict(_), _) => ("the queue has a merge conflict", None),
        (Problem::Wiped(_), _) => ("the queue was wiped", None),
        (Problem::FileGone, _) => ("the queue's file is gone", None),
        (Problem::NoFile(_), _) => ("the project can't be read", None),
        (Problem::Unreadable(_), _) => ("a row can't be read, and is kept back", None),
        (Problem::Stuck(_), _) => ("a row is stuck", None),
        (Problem::NeverCalled, _) => ("the loop has never run", None),
        (Problem::Silent(_), _) => ("the loop is not running", None),
        (Problem::NothingFinished { .. }, _) => ("the agent finished nothing", None),
        (Problem::Worker { trouble, .. }, _) => (&finding::headline(trouble), None),
    };
    (headline.to_owned(), cause.map(str::to_owned))
}
