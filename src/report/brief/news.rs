//! The part of a mail that needs no fix, but must be read.

use std::collections::BTreeSet;

use super::problems::Explained;
use crate::forecast::to_read::{Notice, ReadRow, RowNews};
use crate::forecast::workers::Activity;
use crate::memory::{CloseReason, RowId, TreeEvent};
use crate::queue::{Warning, WarningKind};
use crate::report::layout::{BOLD, PLAIN, Paragraph, clip};
use crate::report::words::{self, count, when};
use crate::report::{ROW_CHARS, Report, tree, why};

/// The first line tells of so many things.
const MOST_HEADLINES: usize = 3;
/// After so many questions, rows that give no reason share a list.
const MOST_BARE: usize = 3;
const RULE_CHARS: usize = 400;

pub struct NewsItem {
    pub headline: String,
    pub paragraph: Paragraph,
}

/// Whether `warning` is worth a mail by itself, and so is part of the brief.
pub fn is_to_read(warning: &Warning, has_state: bool) -> bool {
    match warning.kind {
        WarningKind::StrayFence => true,
        WarningKind::NeedsYear(_) => has_state,
        _ => false,
    }
}

pub fn headline(news: &[NewsItem]) -> String {
    let mut seen = BTreeSet::new();
    let all: Vec<_> =
        news.iter().map(|it| it.headline.as_str()).filter(|it| seen.insert(*it)).collect();
    all[..all.len().min(MOST_HEADLINES)].join(", ")
        + if all.len() > MOST_HEADLINES { ", and more" } else { "" }
}

/// The most important first. What the `problems` have told is left out.
pub fn all(report: &Report, problems: &[Explained]) -> Vec<NewsItem> {
    let mut told: BTreeSet<_> = problems.iter().flat_map(|it| &it.rows).copied().collect();
    let mut news = questions(report, &mut told);
    let is_explained = problems.iter().any(|it| it.is_of_loop);
    let notices = report.to_read.notices.iter().filter(|notice| match notice {
        Notice::NoUnit => problems.is_empty(),
        Notice::NoneDone(_) => problems.is_empty() && told.is_empty(),
        Notice::LongDowntime(_) => !is_explained,
        Notice::Tree(TreeEvent::PutAway { row, .. } | TreeEvent::Stayed { row, .. }) => {
            !told.contains(row)
        }
        _ => true,
    });
    let (of_rows, others): (Vec<_>, Vec<_>) = notices.partition(|it| {
        matches!(it, Notice::Tree(TreeEvent::PutAway { .. } | TreeEvent::Stayed { .. }))
    });
    news.extend(others.into_iter().map(|it| notice(report, it)));
    // Such a paragraph names its row, which is all that the list of new rows would do.
    for notice in &of_rows {
        if let Notice::Tree(TreeEvent::PutAway { row, .. } | TreeEvent::Stayed { row, .. }) = notice
            && report.to_read.rows.get(row).is_some_and(|it| it.news >= RowNews::Reopened)
        {
            told.insert(*row);
        }
    }
    news.extend(of_rows.into_iter().map(|it| notice(report, it)));
    news.extend(lists(report, &told));
    let warnings: Vec<_> =
        report.warnings.iter().filter(|it| is_to_read(it, report.health.is_some())).collect();
    news.extend(warnings.first().map(|first| {
        NewsItem {
            headline: format!("line {} may not be read as you meant", first.line),
            paragraph: Paragraph::new(BOLD, "These lines may not be read as you meant:")
                .list(warnings.iter().map(|it| format!("Line {}: {it}.", it.line))),
        }
    }));
    news
}

/// Rows that wait for one mark above them are one question.
fn questions(report: &Report, told: &mut BTreeSet<RowId>) -> Vec<NewsItem> {
    let Some(health) = report.health else { return Vec::new() };
    let (queue, mut marks, mut asked) = (report.queue, BTreeSet::new(), Vec::new());
    for (&id, row) in report.to_read.rows.iter().filter(|(_, row)| row.news == RowNews::Question) {
        let is_new = |&index: &usize| {
            marks.insert(queue.rows()[index].blocker().map(|it| it.line)) & told.insert(id)
        };
        asked.extend(row.index.filter(is_new).map(|index| (index, id)));
    }
    asked.sort();
    let headline = count(asked.len(), "question");
    let is_bare = |&mut (index, _): &mut (usize, RowId)| queue.reason_given(index).is_empty();
    let bare: Vec<_> = asked.extract_if(MOST_BARE.min(asked.len()).., is_bare).collect();
    let lines = bare.iter().map(|&(index, _)| {
        format!("Line {}: {}", queue.rows()[index].line, clip(queue.identity(index), ROW_CHARS))
    });
    let paragraph =
        Paragraph::new(BOLD, "These rows wait for you too, and give no reason:").list(lines);
    let others = (!bare.is_empty()).then(|| NewsItem { headline: headline.clone(), paragraph });
    let last = asked.iter().rfind(|(index, _)| queue.rows()[*index].takes_answer());
    let one = |question @ &(index, id): &(usize, RowId)| {
        let paragraph = Paragraph::default()
            .question(queue, index, &health.memory, Some(id))
            .leftovers(report.to_read, id);
        let says_how = Some(question) == last || !queue.rows()[index].takes_answer();
        let paragraph = if says_how { paragraph.how_to_answer(queue, index) } else { paragraph };
        NewsItem { headline: headline.clone(), paragraph: paragraph.whole() }
    };
    asked.iter().map(one).chain(others).collect()
}

fn lists(report: &Report, told: &BTreeSet<RowId>) -> Vec<NewsItem> {
    let mut rows: Vec<_> = report
        .to_read
        .rows
        .iter()
        .filter(|(id, _)| !told.contains(id))
        .map(|(_, row)| row)
        .collect();
    let kind = |row: &ReadRow| std::mem::discriminant(&row.news);
    rows.sort_by(|one, other| {
        if kind(one) == kind(other) { std::cmp::Ordering::Equal } else { one.news.cmp(&other.news) }
    });
    let list = |rows: &[&ReadRow]| {
        let (noun, rest, title) = match rows[0].news {
            RowNews::Question | RowNews::SetAside => ("row", " set aside", "The agent set aside:"),
            RowNews::TickedWhileWaiting => (
                "waiting row",
                " ticked",
                "These rows were waiting, and were ticked while the agent worked:",
            ),
            RowNews::Freed(_) => (
                "waiting row",
                " freed",
                "These rows were waiting, and were freed while the agent worked:",
            ),
            RowNews::Deleted => {
                ("row", " deleted", "These rows were deleted, reworded or given up, and not done:")
            }
            RowNews::PutOff(_) => ("row", " put off", "The agent put off:"),
            RowNews::Uncommitted => (
                "row",
                " done with no commit",
                "These rows were ticked, and nothing was committed:",
            ),
            RowNews::Reopened => {
                ("row", " opened again", "These rows had been ticked, and were opened again:")
            }
            RowNews::Added { .. } => ("new row", "", "The agent added:"),
        };
        let paragraph = Paragraph::new(BOLD, title).list(rows.iter().map(|row| item(report, row)));
        NewsItem { headline: count(rows.len(), noun) + rest, paragraph }
    };
    rows.chunk_by(|one, other| kind(one) == kind(other)).map(list).collect()
}

fn item(report: &Report, row: &ReadRow) -> String {
    let note = match (&row.news, row.index) {
        (RowNews::SetAside, Some(index)) => {
            return clip(&report.queue.with_reason(index), 2 * ROW_CHARS);
        }
        (RowNews::Freed(answer), _) => Some(
            answer
                .as_ref()
                .map_or("with no answer".into(), |it| format!("Answer: {}", clip(it, RULE_CHARS))),
        ),
        (RowNews::PutOff(day), _) => Some(format!("until {day}")),
        (RowNews::Added { closed: Some(CloseReason::Ticked), .. }, _) => Some("done".to_owned()),
        (RowNews::Added { closed: Some(_), .. }, _) => Some("since deleted".to_owned()),
        (RowNews::Added { in_place_of: Some(old), .. }, _) => {
            Some(format!("in place of: {}", clip(old, ROW_CHARS)))
        }
        _ => None,
    };
    clip(&row.text, ROW_CHARS) + &note.map(|note| format!(" ({note})")).unwrap_or_default()
}

fn notice(report: &Report, notice: &Notice) -> NewsItem {
    let (plain, now) = (|text: String| Paragraph::new(PLAIN, text), report.now);
    let memory = report.health.map(|health| &health.memory);
    let (headline, paragraph) = match notice {
        Notice::Suspended(since) => {
            let line = format!(
                "the loop is suspended since {}, until you use --resume",
                when(*since, now)
            );
            return NewsItem { paragraph: plain(words::sentence(&line)), headline: line };
        }
        Notice::NoUnit => {
            let last = report.health.and_then(|health| {
                health.workers().max_by_key(|it| it.call.at.call).zip(Some(health))
            });
            let cause = match last
                .map(|(status, health)| (status.activity(&health.seen), status.outage()))
            {
                None | Some((Activity::NotRunning(_), _)) => "the loop is not running".to_owned(),
                Some((_, Some(outage))) => words::outage(&outage, Some(now)),
                Some((Activity::Stopped(stop), _)) => why::stop_cause(&stop),
                Some((Activity::Waiting(wait), _)) => why::wait(&wait),
                Some(_) => "it is about to start".to_owned(),
            };
            ("the agent did not run today", plain(format!("The agent did not run today: {cause}.")))
        }
        Notice::NoneDone(units) => (
            "no row was done",
            plain(format!("The agent ran {}, and finished no row.", count(*units, "time"))),
        ),
        Notice::LongDowntime(span) => (
            "the agent was down for hours",
            plain(format!("The agent was down for {} in all.", words::roughly(*span))),
        ),
        Notice::CapReached(_, cap) => (
            "the day's cap was reached",
            plain(format!(
                "{} See that the work was worth it.",
                words::sentence(&why::stop_cause(cap))
            )),
        ),
        Notice::CheckNeverPassed(worker, check) => {
            let last = memory
                .and_then(|it| it.units_of(worker).rfind(|unit| unit.end.is_some()))
                .map(|unit| unit.number);
            let paragraph =
                plain("The check has never passed, so it is not enforced.".to_owned()).check(check);
            (
                "the check has never passed",
                paragraph.command("To see its log: ", report.log_command(last)),
            )
        }
        Notice::Terminated(worker, time) => (
            "the loop was ended",
            plain(words::sentence(&format!(
                "{worker} was told to end at {}, and has not been started since",
                when(*time, now)
            )))
            .command("Start it with: ", report.names.start.clone()),
        ),
        Notice::Rules(gone, new) => {
            let lines =
                new.iter().map(|line| ("Now", line)).chain(gone.iter().map(|line| ("Was", line)));
            let lines: Vec<_> =
                lines.map(|(label, line)| format!("{label}: {}", clip(line, RULE_CHARS))).collect();
            (
                "the goal or a rule changed",
                Paragraph::new(BOLD, "The goal or the rules changed while the agent worked:")
                    .list(lines.into_iter()),
            )
        }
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
            (headline, plain(sentence).command("", command))
        }
        Notice::Vanished(number, head) => {
            let text = format!(
                "{} vanished from the branch while the agent worked.",
                count(*number as usize, "commit")
            );
            (
                "commits vanished",
                plain(text).command(
                    "To see what went: git log HEAD..",
                    Some(tree::short_id(head).to_owned()),
                ),
            )
        }
    };
    NewsItem { headline: headline.to_owned(), paragraph }
}
