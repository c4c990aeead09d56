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
    let (problems, totals) =
        (problems::all(report), report.health.map(|it| DayTotals::new(it, report.queue)));
    let news = news::all(report, &problems);
    let (verdict, headline) = match (problems.first(), !news.is_empty()) {
        (Some(problem), _) => (Verdict::Fix, problem.headline.clone()),
        (_, true) => (Verdict::Read, news::headline(&news)),
        _ => {
            let done = totals.as_ref().map(|day| format!("{} done", words::count(day.done, "row")));
            (Verdict::Ok, done.unwrap_or("the loop has work".to_owned()))
        }
    };
    if let ([], [only], [Notice::Suspended(_)]) =
        (&problems[..], &news[..], &report.to_read.notices[..])
    {
        return Message::new(verdict, &report.names.project, &only.headline, Vec::new());
    }
    let paragraphs =
        problems.into_iter().map(|it| it.paragraph).chain(news.into_iter().map(|it| it.paragraph));
    let mut body = fit(
        paragraphs.chain(day::chart(report)).collect(),
        room.saturating_sub(1 + day::MOST_LINES),
    );
    body.push(day::summary(report, totals.as_ref()));
    Message::new(verdict, &report.names.project, &headline, body)
}
