//! Small pieces of wording that several reports share.

use std::fmt::Display;
use std::time::Duration;

use crate::calendar::Timestamp;
use crate::dispatch::outage::Outage;
use crate::escape::shorten;
use crate::exit::Exit;
use crate::memory::{Commits, Ending, Handout, Outcome, Repair, RestCause, Stop, Work, Worker};
use crate::queue::Language;
use crate::stream::{DownCause, Spending};

const MESSAGE_BYTES: usize = 600;

/// `value` between two texts, or nothing at all.
pub fn optional(before: &str, value: Option<impl Display>, after: &str) -> String {
    value.map(|value| format!("{before}{value}{after}")).unwrap_or_default()
}

pub fn join(parts: impl IntoIterator<Item: Into<String>>, between: &str) -> String {
    parts.into_iter().map(Into::into).collect::<Vec<String>>().join(between)
}

pub fn non_empty(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

/// The end of a list of which so many items are `hidden`.
pub fn and_more(hidden: usize) -> Option<String> {
    (hidden > 0).then(|| format!("and {hidden} more"))
}

/// A line for each item.
pub fn bullets(items: impl IntoIterator<Item: Display>) -> String {
    join(items.into_iter().map(|item| format!("- {item}")), "\n")
}

/// `1 row` or `2 rows`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `1 row is` or `2 rows are`.
pub fn are(number: usize, noun: &str) -> String {
    format!("{} {}", count(number, noun), if number == 1 { "is" } else { "are" })
}

pub fn capital(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// `clause`, with a capital and a full stop.
pub fn sentence(clause: &str) -> String {
    capital(clause) + "."
}

/// `40 minutes` or `3 hours`.
pub fn roughly(span: Duration) -> String {
    match span.as_secs() as usize / 60 {
        minutes @ ..55 => count(minutes, "minute"),
        minutes => count((minutes + 30) / 60, "hour"),
    }
}

pub fn answer_form(language: Language) -> &'static str {
    if language == Language::Japanese { "- 回答：..." } else { "- Answer: ..." }
}

/// How to make a row wait.
pub fn wait_form(language: Language, is_answered: bool) -> String {
    let wait = if language == Language::Japanese { "(待)" } else { "(wait)" };
    if is_answered {
        format!("write \"- {wait}\" below its answer")
    } else {
        format!("mark it {wait}")
    }
}

/// ` (worker a)`, or nothing for the one without a name.
pub fn worker_note(worker: &Worker) -> String {
    optional(" (worker ", worker.0.as_ref(), ")")
}

/// An agent's message on one line. A long one ends with what is left to do, so its end is kept.
pub fn quoted_message(message: &str) -> String {
    let words = join(message.split_whitespace(), " ");
    let end = crate::stream::tidy::end_of(&words, MESSAGE_BYTES);
    let end = end.split_once(' ').filter(|_| end.len() < words.len()).map_or(end, |(_, rest)| rest);
    format!("\"{}{end}\"", if end.len() < words.len() { "…" } else { "" })
}

/// How a try ended and what the agent said, a sentence each.
pub fn last_words(ended: Option<Exit>, message: Option<&str>, calls: &[String]) -> Vec<String> {
    let ended = ended.filter(|&it| it != Exit::SUCCESS).map(|it| format!("It {}.", exit(it)));
    let said = message.map(|message| format!("It said: {}", quoted_message(message)));
    let refused = refused(calls).map(|calls| format!("It was {calls}"));
    [ended, refused, said].into_iter().flatten().collect()
}

/// A clause.
pub fn outage(outage: &Outage, now: Option<Timestamp>) -> String {
    let state = match outage.cause {
        Some(DownCause::UsageLimit) => "has been at its usage limit",
        Some(DownCause::Login) => "can't log in, and has been down",
        None => "has been down",
    };
    let resets = optional(". The limit resets at ", outage.resets.map(|it| when(it, now)), "");
    format!("the agent {state} since {}{resets}", when(outage.since, now))
}

/// `40 s`, `14 min` or `2 h 05 min`.
pub fn duration(span: Duration) -> String {
    match span.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min", seconds / 60),
        seconds => format!("{} h {:02} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// `09:05 today`, `23:40 yesterday` or `09:05 on 2026-09-12`.
pub fn when(time: Timestamp, now: impl Into<Option<Timestamp>>) -> String {
    match now.into().map(|now| now.day().days_after(time.day())) {
        Some(0) => format!("{} today", time.clock()),
        Some(-1) => format!("{} tomorrow", time.clock()),
        Some(1) => format!("{} yesterday", time.clock()),
        _ => format!("{} on {}", time.clock(), time.day()),
    }
}

/// Whether a stop needs a person, in a few words.
pub fn stop_label(stop: &Stop) -> &'static str {
    if stop.is_cap() || matches!(stop, Stop::Rest { cause: RestCause::Date(_), .. }) {
        "Waiting"
    } else {
        "Waiting for you"
    }
}

/// The outcomes as JSON names them.
pub const OUTCOMES: [&str; 8] =
    ["done", "set_aside", "planned", "repaired", "interrupted", "failed", "no_result", "reviewed"];

pub fn outcome_key(outcome: Outcome) -> &'static str {
    OUTCOMES[match outcome {
        Outcome::Done => 0,
        Outcome::SetAside { .. } => 1,
        Outcome::Planned { .. } => 2,
        Outcome::Repaired => 3,
        Outcome::Interrupted => 4,
        Outcome::Failed => 5,
        Outcome::NoResult => 6,
        Outcome::Reviewed => 7,
        Outcome::Answered => return "answered",
    }]
}

pub fn outcome(outcome: Outcome) -> String {
    outcome_key(outcome).replace('_', " ")
}

/// `850 tokens`, `41k tokens` or `1.2M tokens`.
pub fn tokens(tokens: u64) -> String {
    match tokens {
        ..10_000 => count(tokens as usize, "token"),
        10_000..999_500 => format!("{}k tokens", (tokens + 500) / 1000),
        _ => format!("{:.1}M tokens", tokens as f64 / 1e6),
    }
}

/// The money, or else the tokens.
pub fn spending(spent: Spending) -> Option<String> {
    spent.cost.map(|cost| cost.to_string()).or(spent.tokens.map(tokens))
}

/// It follows "the agent".
pub fn down(cause: Option<DownCause>) -> &'static str {
    match cause {
        Some(DownCause::UsageLimit) => "is at its usage limit",
        Some(DownCause::Login) => "can't log in",
        None => "is down",
    }
}

/// A unit's commits and what it used, then what went wrong, then its last message.
pub fn ending(ending: &Ending) -> [Option<String>; 3] {
    let heard = ending.heard();
    let cost = heard.cost.map(|cost| cost.to_string());
    let figures = [commit_totals(&ending.commits), cost, heard.tokens.map(tokens)];
    let failure = match ending.exit {
        _ if ending.reports_outage() => Some(down(heard.down).to_owned()),
        Exit::SUCCESS => None,
        ended => (!ended.was_cut_short()).then(|| exit(ended)),
    };
    let faults = [failure.map(|it| format!("the agent {it}")), refused(&heard.refused)];
    let figures = non_empty(join(figures.iter().flatten(), ", "));
    [figures, non_empty(join(faults.iter().flatten(), "; ")), heard.one_line()]
}

/// `2 commits, 3 files, +40 -2`, unless there were none.
fn commit_totals(commits: &Commits) -> Option<String> {
    let Commits { files, added, removed, .. } = *commits;
    let work =
        (files > 0).then(|| format!(", {}, +{added} -{removed}", count(files as usize, "file")));
    (commits.count > 0).then(|| count(commits.count as usize, "commit") + &work.unwrap_or_default())
}

pub fn refused(calls: &[String]) -> Option<String> {
    (!calls.is_empty()).then(|| format!("not permitted: {}", shorten(&calls.join(", "), 200)))
}

/// It follows "the unit" or "the agent".
pub fn exit(exit: Exit) -> String {
    match exit {
        Exit::SUCCESS => "exited 0 with no result".to_owned(),
        Exit::Status(status) => format!("failed with exit status {status}"),
        Exit::TimedOut => "timed out".to_owned(),
        Exit::Stalled => "printed nothing for too long, and was ended".to_owned(),
        Exit::Signal(signal) => format!("was ended by signal {signal}"),
        Exit::Interrupted => "was interrupted".to_owned(),
        Exit::RunnerDied => "was cut short when its runner died".to_owned(),
    }
}

/// The row's text, or else what the unit is for.
pub fn unit_name(unit: &Handout) -> &str {
    match unit.work {
        _ if !unit.text.is_empty() => &unit.text,
        Work::Row => "a row",
        Work::Refill => "refill",
        Work::Repair(repair) => repair_name(repair),
        Work::Review => "review",
        Work::Probe => "asking whether the agent works at all",
    }
}

pub fn repair_name(repair: Repair) -> &'static str {
    match repair {
        Repair::Conflict => "repair of a merge conflict",
        Repair::Wipe => "repair of the wiped queue",
        Repair::Check => "repair of the failing check",
        Repair::Tree => "repair of the git work tree",
        Repair::Uncommitted => "repair: commit the last row's work",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_use_the_largest_unit_that_fits() {
        let worded =
            [59, 60, 3599, 3600, 7500].map(|seconds| duration(Duration::from_secs(seconds)));
        assert_eq!(worded, ["59 s", "1 min", "59 min", "1 h 00 min", "2 h 05 min"]);
    }
}
