//! The 23:00 mail: the verdict first, then what to change, then what to read, and then the day.

mod day;
mod news;
pub(super) mod problems;

pub use news::is_to_read;

use super::layout::fit;
use super::message::{Message, Verdict};
use super::{Report, words};
use crate::forecast::day::DayTotals;
use crate::forecast::to_read::Notice;

/// But for questions, and with the warnings that cron puts in the same mail.
pub const MOST_LINES: usize = 30;

/// It has at most `room` lines.
pub fn brief(report: &Report, room: usize) -> Message {
    let problems = problems::all(report);
    let totals = report.health.map(|health| DayTotals::new(health, report.queue));
    let news = news::all(report, &problems);
    let (verdict, headline) = match (problems.first(), &totals) {
        (Some(problem), _) => (Verdict::Fix, problem.headline.clone()),
        _ if !news.is_empty() => (Verdict::Read, news::headline(&news)),
        (_, Some(day)) => (Verdict::Ok, words::count(day.done, "row") + " done"),
        _ => (Verdict::Ok, "the loop has work".to_owned()),
    };
    if let ([], [only], [Notice::Suspended(_)]) =
        (&problems[..], &news[..], &report.to_read.notices[..])
    {
        return Message::new(verdict, &report.names.project, &only.headline, Vec::new());
    }
    let mut body: Vec<_> = problems.into_iter().map(|it| it.paragraph).collect();
    body.extend(news.into_iter().map(|it| it.paragraph).chain(day::chart(report)));
    let mut body = fit(body, room.saturating_sub(1 + day::MOST_LINES));
    body.push(day::summary(report, totals.as_ref()));
    Message::new(verdict, &report.names.project, &headline, body)
}
