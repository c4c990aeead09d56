//! What the runner's `--notify` sends.

use super::layout::{PLAIN, blank, to_plain_text};
use super::{finding, tree, why};
use crate::dispatch::Alert;
use crate::escape::{shorten, visible};
use crate::forecast::Fix;
use crate::forecast::workers::last_words;
use crate::memory::{Memory, Stop, TreeEvent, Worker};
use crate::queue::Queue;

/// One message for all of `alerts`, with the first in its first line.
pub fn message(
    alerts: &[Alert],
    queue: &Queue,
    file: &str,
    memory: &Memory,
    worker: &Worker,
) -> Option<String> {
    let subject = match alerts.first()? {
        Alert::Wiped(_) => "the queue was wiped",
        Alert::AgentDown(outage) if outage.cause.is_some() => "the agent can't log in",
        Alert::AgentDown(_) => "the agent is down",
        Alert::Stopped(Stop::Rest { .. }) => "the loop rests until you answer",
        Alert::Stopped(Stop::NoQueue { finished: true }) => "the plan is finished",
        Alert::Stopped(_) => "the loop has stopped",
        Alert::Question(_) => "the agent has a question",
    };
    let paragraphs = alerts.iter().map(|alert| match alert {
        Alert::Wiped(lost) => format!("Cause: {}. {}", why::wiped(*lost), Fix::RestoreRows),
        Alert::AgentDown(outage) => {
            format!(
                "The agent of {worker} has been down since {}. {}",
                outage.since,
                Fix::for_outage(outage.cause)
            )
        }
        Alert::Stopped(stop @ Stop::LostWait { .. }) => {
            let undone = memory.events.iter().rev().find_map(|(.., event)| match event {
                TreeEvent::Undone { saved } if saved.is_queue => Some(tree::restore_command(saved)),
                _ => None,
            });
            let command = undone.map(|command| format!(" To bring the edits back:\n{command}"));
            format!("Cause: {}.{}", why::stop(stop, Some(worker)), command.unwrap_or_default())
        }
        Alert::Stopped(stop @ Stop::Tree { .. }) => {
            format!("Cause: {}", why::stop(stop, Some(worker)))
        }
        Alert::Stopped(stop) => format!("Cause: {}.", why::stop(stop, Some(worker))),
        Alert::Question(index) => {
            format!("Line {}: {}", queue.rows()[*index].line, queue.with_reason(*index))
        }
    });
    let agent = last_words(memory, worker);
    let body = paragraphs.chain(finding::last_words(&agent));
    Some(with_subject(subject, file, body))
}

pub fn with_subject(subject: &str, file: &str, paragraphs: impl Iterator<Item = String>) -> String {
    let body = paragraphs.flat_map(|paragraph| {
        [
            blank(),
            paragraph
                .lines()
                .map(|line| (PLAIN, visible(&crate::secrets::mask(line)).into_owned()))
                .collect(),
        ]
        .concat()
    });
    format!("FIX: {subject} ({})\n{}", visible(&shorten(file, 100)), to_plain_text(&body.collect()))
}
