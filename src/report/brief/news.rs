//! The part of a mail that needs no fix, but must be read.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::mem::discriminant;

use super::problems::Explained;
use crate::forecast::to_read::{Notice, ReadRow, RowNews};
use crate::forecast::workers::Activity;
use crate::memory::{CloseReason, RowId, TreeEvent};
use crate::queue::{Warning, WarningKind};
use crate::report::layout::{BOLD, PLAIN, Paragraph, clip};
use crate::report::words::{self, count, optional, when};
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
    let mut notices: Vec<_> = report.to_read.notices.iter().collect();
    notices.retain(|notice| match notice {
        Notice::NoUnit => problems.is_empty(),
        Notice::NoneDone(_) => problems.is_empty() && told.is_empty(),
        Notice::LongDowntime(_) => !problems.iter().any(|it| it.is_of_loop),
        _ => row_of(notice).is_none_or(|row| !told.contains(&row)),
    });
    // Those about a row's unfinished work come last.
    notices.sort_by_key(|notice| row_of(notice).is_some());
    news.extend(notices.iter().map(|it| notice(report, it)));
    // Such a paragraph names its row, which is all that the list of new rows would do.
    let is_new =
        |id: &_| report.to_read.rows.get(id).is_some_and(|it| it.news >= RowNews::Reopened);
    told.extend(notices.into_iter().filter_map(row_of).filter(is_new));
    news.extend(lists(report, &told));
    let warnings: Vec<_> =
        report.warnings.iter().filter(|it| is_to_read(it, report.health.is_some())).collect();
    if let Some(first) = warnings.first() {
        let headline = format!("line {} may not be read as you meant", first.line);
        let paragraph = Paragraph::new(BOLD, "These lines may not be read as you meant:")
            .list(warnings.iter().map(|it| format!("Line {}: {it}.", it.line)));
        news.push(NewsItem { headline, paragraph });
    }
    news
}

/// The row whose unfinished work a notice is about.
fn row_of(notice: &Notice) -> Option<RowId> {
    match notice {
        Notice::Tree(TreeEvent::PutAway { row, .. } | TreeEvent::Stayed { row, .. }) => Some(*row),
        _ => None,
    }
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
    let others = Paragraph::listing("These rows wait for you too, and give no reason:", lines);
    let last = asked.iter().rfind(|(index, _)| queue.rows()[*index].takes_answer());
    let one = |question @ &(index, id): &(usize, RowId)| {
        let paragraph = Paragraph::default()
            .question(queue, index, &health.memory, Some(id))
            .leftovers(report.to_read, id);
        let says_how = Some(question) == last || !queue.rows()[index].takes_answer();
        if says_how { paragraph.how_to_answer(queue, index) } else { paragraph }.whole()
    };
    let paragraphs = asked.iter().map(one).chain(others);
    paragraphs.map(|paragraph| NewsItem { headline: headline.clone(), paragraph }).collect()
}

/// A list for each kind of news.
fn lists(report: &Report, told: &BTreeSet<RowId>) -> Vec<NewsItem> {
    let untold = report.to_read.rows.iter().filter(|(id, _)| !told.contains(id));
    let mut rows: Vec<_> = untold.map(|(_, row)| row).collect();
    let is_alike = |a: &&ReadRow, b: &&ReadRow| discriminant(&a.news) == discriminant(&b.news);
    rows.sort_by(|a, b| if is_alike(a, b) { Ordering::Equal } else { a.news.cmp(&b.news) });
    rows.chunk_by(is_alike).map(|rows| list(report, rows)).collect()
}

fn list(report: &Report, rows: &[&ReadRow]) -> NewsItem {
    let waited = |verb| format!("These rows were waiting, and were {verb} while the agent worked:");
    let deleted = "These rows were deleted, reworded or given up, and not done:";
    let uncommitted = "These rows were ticked, and nothing was committed:";
    let reopened = "These rows had been ticked, and were opened again:";
    let (noun, verb, title): (_, _, &str) = match rows[0].news {
        RowNews::Question | RowNews::SetAside => ("row", " set aside", "The agent set aside:"),
        RowNews::TickedWhileWaiting => ("waiting row", " ticked", &waited("ticked")),
        RowNews::Freed(_) => ("waiting row", " freed", &waited("freed")),
        RowNews::Deleted => ("row", " deleted", deleted),
        RowNews::PutOff(_) => ("row", " put off", "The agent put off:"),
        RowNews::Uncommitted => ("row", " done with no commit", uncommitted),
        RowNews::Reopened => ("row", " opened again", reopened),
        RowNews::Added { .. } => ("new row", "", "The agent added:"),
    };
    let paragraph = Paragraph::new(BOLD, title).list(rows.iter().map(|row| item(report, row)));
    NewsItem { headline: count(rows.len(), noun) + verb, paragraph }
}

fn item(report: &Report, row: &ReadRow) -> String {
    if let (RowNews::SetAside, Some(index)) = (&row.news, row.index) {
        return clip(&report.queue.with_reason(index), 2 * ROW_CHARS);
    }
    let note = match &row.news {
        RowNews::Freed(Some(answer)) => Some(format!("Answer: {}", clip(answer, RULE_CHARS))),
        RowNews::Freed(None) => Some("with no answer".to_owned()),
        RowNews::PutOff(day) => Some(format!("until {day}")),
        RowNews::Added { closed: Some(CloseReason::Ticked), .. } => Some("done".to_owned()),
        RowNews::Added { closed: Some(_), .. } => Some("since deleted".to_owned()),
        RowNews::Added { in_place_of: Some(old), .. } => {
            Some(format!("in place of: {}", clip(old, ROW_CHARS)))
        }
        _ => None,
    };
    clip(&row.text, ROW_CHARS) + &optional(" (", note, ")")
}

fn why_no_unit(report: &Report) -> Option<String> {
    let health = report.health?;
    let status = health.workers().max_by_key(|it| it.call.at.call)?;
    Some(match (status.activity(&health.seen), status.outage()) {
        (Activity::NotRunning(_), _) => return None,
        (_, Some(outage)) => words::outage(&outage, Some(report.now)),
        (Activity::Stopped(stop), _) => why::stop_cause(&stop),
        (Activity::Waiting(wait), _) => why::wait(&wait),
        _ => "it is about to start".to_owned(),
    })
}

fn notice(report: &Report, notice: &Notice) -> NewsItem {
    let say = |clause: &str| Paragraph::new(PLAIN, words::sentence(clause));
    let (headline, paragraph): (&str, _) = match notice {
        Notice::Suspended(since) => {
            let since = when(*since, report.now);
            let headline = format!("the loop is suspended since {since}, until you use --resume");
            return NewsItem { paragraph: say(&headline), headline };
        }
        Notice::NoUnit => {
            let cause = why_no_unit(report).unwrap_or("the loop is not running".to_owned());
            ("the agent did not run today", say(&format!("the agent did not run today: {cause}")))
        }
        Notice::NoneDone(units) => {
            let text = format!("the agent ran {}, and finished no row", count(*units, "time"));
            ("no row was done", say(&text))
        }
        Notice::LongDowntime(span) => {
            let text = format!("the agent was down for {} in all", words::roughly(*span));
            ("the agent was down for hours", say(&text))
        }
        Notice::CapReached(_, cap) => {
            let text = why::stop_cause(cap) + ". See that the work was worth it";
            ("the day's cap was reached", say(&text))
        }
        Notice::CheckNeverPassed(worker, check) => {
            let paragraph = say("the check has never passed, so it is not enforced").check(check);
            ("the check has never passed", paragraph.log(report, report.last_unit_of(worker)))
        }
        Notice::Terminated(worker, time) => {
            let ended = format!("{worker} was told to end at {}", when(*time, report.now));
            let paragraph = say(&format!("{ended}, and has not been started since"));
            ("the loop was ended", paragraph.command("Start it with: ", report.names.start.clone()))
        }
        Notice::Rules(gone, new) => {
            let new = new.iter().map(|line| format!("Now: {}", clip(line, RULE_CHARS)));
            let gone = gone.iter().map(|line| format!("Was: {}", clip(line, RULE_CHARS)));
            let lines = Vec::from_iter(new.chain(gone)).into_iter();
            let title = "The goal or the rules changed while the agent worked:";
            ("the goal or a rule changed", Paragraph::new(BOLD, title).list(lines))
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
            (headline, Paragraph::new(PLAIN, sentence).command("", command))
        }
        Notice::Vanished(number, head) => {
            let commits = count(*number as usize, "commit");
            let text = format!("{commits} vanished from the branch while the agent worked");
            let head = Some(tree::short_id(head).to_owned());
            ("commits vanished", say(&text).command("To see what went: git log HEAD..", head))
        }
    };
    NewsItem { headline: headline.to_owned(), paragraph }
}
