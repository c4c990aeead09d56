//! The part of a brief that needs no fix, but must be read.

use crate::escape::shorten;
use crate::forecast::to_read::{NewRow, Notice, ToRead};
use crate::memory::{CloseReason, TreeEvent};
use crate::queue::{State, Warning, WarningKind};
use crate::report::layout::{Lines, PLAIN, Section, clip, command, wrap};
use crate::report::words::{count, duration, when};
use crate::report::{Report, tree};

/// Whether `warning` is worth a mail by itself, and so is part of the brief.
pub fn is_to_read(warning: &Warning, has_state: bool) -> bool {
    match warning.kind {
        WarningKind::StrayFence => true,
        WarningKind::NeedsYear(_) => has_state,
        _ => false,
    }
}

pub fn warnings<'a>(report: &'a Report) -> impl Iterator<Item = &'a Warning> {
    report.warnings.iter().filter(|warning| is_to_read(warning, report.health.is_some()))
}

/// The first thing to read, if there is any.
pub fn headline(report: &Report) -> Option<String> {
    let ToRead { marked, new_rows, deleted, uncommitted, notices } = &report.to_read;
    let is_question = |&&index: &&usize| report.queue.rows()[index].state() == State::Blocked;
    let lists = [
        (marked.iter().filter(is_question).count(), "question", "for you"),
        (deleted.len(), "row", "went without a tick"),
        (uncommitted.len(), "row", "done with no commit"),
        (marked.len(), "row", "set aside"),
        (new_rows.len(), "new row", "in the queue"),
    ];
    let first = lists.into_iter().find(|list| list.0 > 0);
    let first = first.map(|(number, noun, rest)| format!("{} {rest}", count(number, noun)));
    let of_loop = notices.first().map(|first| notice(first, report).0.to_owned()).or(first);
    of_loop.or_else(|| {
        warnings(report).next().map(|it| format!("line {} may not be read as you meant", it.line))
    })
}

pub fn sections<'a>(report: &'a Report) -> Vec<Section<'a>> {
    let to_read = &report.to_read;
    let notes = to_read.notices.iter().map(|it| notice(it, report).1);
    let notes: Vec<_> =
        notes.chain(warnings(report).map(|it| format!("Line {}: {it}.", it.line))).collect();
    let notes = Section::new(
        Some("To read".to_owned()),
        notes.into_iter().map(|it| match it.split_once('\n') {
            Some((sentence, line)) => [wrap(PLAIN, "  ", sentence), command(line)].concat(),
            None => wrap(PLAIN, "  ", &it),
        }),
    );

    let answered = super::findings::question_line(report);
    let marked = to_read
        .marked
        .iter()
        .copied()
        .filter(|&index| Some(report.queue.rows()[index].line) != answered);
    let marked = marked.collect::<Vec<_>>().into_iter().map(|index| question(report, index));
    let texts = |texts: &'a [String]| texts.iter().map(|text| clip(PLAIN, text, 2));
    let new_rows = to_read.new_rows.iter().map(|row| new_row(report, row));
    vec![
        notes.urgent(report.health.is_none().into()),
        Section::counted("Marked as waiting or cancelled while the agent worked", marked).urgent(1),
        Section::counted("Deleted, or reworded, without a tick", texts(&to_read.deleted)).urgent(0),
        Section::counted("Added while the agent worked", new_rows).urgent(0),
        Section::counted("Done with no new commit", texts(&to_read.uncommitted)).urgent(0),
    ]
}

pub fn question(report: &Report, index: usize) -> Lines {
    let line = report.queue.rows()[index].line;
    wrap(PLAIN, "  ", &format!("line {line}: {}", report.queue.with_reason(index)))
}

fn new_row(report: &Report, row: &NewRow) -> Lines {
    let text = match row {
        NewRow::Closed(CloseReason::Ticked, text) => format!("done: {text}"),
        NewRow::Closed(_, text) => format!("deleted: {text}"),
        NewRow::Open(index, was) => {
            let row = &report.queue.rows()[*index];
            let state = Some(row.state()).filter(|&state| state != State::Actionable);
            let state = state.map(|state| format!(" ({state})")).unwrap_or_default();
            let was = was.as_ref().map(|was| format!(" (in place of: {was})")).unwrap_or_default();
            format!("line {}{state}: {}{was}", row.line, row.text)
        }
    };
    clip(PLAIN, &text, 3)
}

/// For the first line, and in full.
fn notice(notice: &Notice, report: &Report) -> (&'static str, String) {
    match notice {
        Notice::NoneDone(units) => {
            ("no row was done", format!("{units} units ended, and none of them was done."))
        }
        Notice::LongDowntime(span) => (
            "the agent was down for hours",
            format!("The agent was down for {} in all.", duration(*span)),
        ),
        Notice::CapReached(worker, cap) => (
            "the day's cap was reached",
            format!(
                "The day's cap was reached: {}. Check that the work was worth it.",
                crate::report::why::cap(cap, worker)
            ),
        ),
        Notice::CheckNeverPassed(command) => (
            "the check has never passed",
            format!("The check has never passed, so it is not enforced: {}", shorten(command, 200)),
        ),
        Notice::Tree(event) => {
            let headline = match event {
                TreeEvent::PutAway { .. } | TreeEvent::Stayed { .. } => {
                    "a row left unfinished work"
                }
                TreeEvent::Undone { .. } => "uncommitted edits were undone",
                TreeEvent::NewBranch { .. } => "the agent changed the branch",
                TreeEvent::CheckChanged { .. } => "the agent changed the check",
            };
            let (sentence, command) = tree::event(event);
            (
                headline,
                crate::escape::visible(&sentence).into_owned()
                    + &command.map(|line| format!("\n{line}")).unwrap_or_default(),
            )
        }
        Notice::Vanished(number, head) => (
            "commits vanished",
            format!(
                "{} vanished from the branch while the agent worked. To see what went:\ngit log HEAD..{}",
                count(*number as usize, "commit"),
                tree::short_id(head)
            ),
        ),
        Notice::Terminated(worker, time) => (
            "the runner was ended",
            format!(
                "The runner of {worker} got SIGTERM at {}, and has not been started since.",
                when(*time, report.now)
            ),
        ),
    }
}
