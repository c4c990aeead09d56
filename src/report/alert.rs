//! What the runner's `--notify` sends.

use serde::{Deserialize, Serialize};

use super::layout::{PLAIN, Paragraph, RED, clip, to_plain_text};
use super::message::{Message, Verdict};
use super::{ProjectNames, ROW_CHARS, finding, tree, why, words};
use crate::calendar::Timestamp;
use crate::dispatch::Alert;
use crate::forecast::{Fix, Trouble};
use crate::memory::{Memory, Repair, RestCause, RowId, Stop, TreeEvent, Worker};
use crate::queue::{Queue, State};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AlertText {
    /// A whole message, to be sent at once.
    Urgent(String),
    /// A paragraph. Several may go out in one message.
    Question(String),
}

/// What an alert is about.
pub struct Scene<'a> {
    pub names: &'a ProjectNames,
    pub queue: &'a Queue<'a>,
    pub ids: &'a [RowId],
    pub memory: &'a Memory,
    pub worker: &'a Worker,
    pub now: Timestamp,
}

impl Scene<'_> {
    pub fn word(&self, alert: &Alert) -> AlertText {
        let Self { names, memory, worker, .. } = *self;
        let cause = |clause: &str| Paragraph::new(RED, words::sentence(clause));
        let (headline, paragraph) = match alert {
            Alert::Question(index) => {
                return AlertText::Question(to_plain_text(&[
                    self.question(Paragraph::default(), *index)
                ]));
            }
            Alert::Wiped(lost) => {
                let text = format!(
                    "{} went from the queue without a tick, and the agent did not bring them back",
                    words::count(lost.len(), "row")
                );
                (
                    "rows were lost".to_owned(),
                    cause(&text)
                        .say(["If you did not mean that, restore them from git:".to_owned()])
                        .list(lost.iter().map(|row| clip(row, ROW_CHARS))),
                )
            }
            Alert::AgentDown(outage) => {
                let trouble = Trouble::AgentDown(outage.clone());
                let paragraph = cause(&words::outage(outage, Some(self.now)))
                    .evidence(memory, worker, &trouble);
                (finding::headline(&trouble), paragraph.fix(&Fix::for_outage(outage.cause), names))
            }
            Alert::Stopped(stop) => (
                why::stop_headline(stop).to_owned(),
                self.stop(cause(&why::stop_cause(stop)), stop),
            ),
        };
        let headline = headline + &words::worker_note(worker);
        AlertText::Urgent(
            Message::new(Verdict::Fix, &names.project, &headline, vec![paragraph]).to_plain_text(),
        )
    }

    fn question(&self, paragraph: Paragraph, index: usize) -> Paragraph {
        paragraph
            .question(self.queue, index, self.memory, self.ids.get(index).copied())
            .how_to_answer(self.queue, index)
    }

    fn stop(&self, paragraph: Paragraph, stop: &Stop) -> Paragraph {
        let Self { names, memory, worker, queue, .. } = *self;
        let blocked_on = |line: u32| {
            queue.rows().iter().position(|row| row.line == line && row.state() == State::Blocked)
        };
        let paragraph = match *stop {
            Stop::Rest { line, cause: RestCause::Question }
            | Stop::Rest { cause: RestCause::Row(line), .. }
                if blocked_on(line).is_some() =>
            {
                return blocked_on(line)
                    .into_iter()
                    .fold(paragraph, |paragraph, index| self.question(paragraph, index));
            }
            Stop::MaxIdle { .. } => {
                return paragraph.evidence(memory, worker, &Trouble::Idle).fix(&Fix::Agent, names);
            }
            Stop::LostWait { .. } => {
                let undone = memory.events.iter().rev().find_map(|(.., event)| match event {
                    TreeEvent::Undone { saved } if saved.is_queue => {
                        Some(tree::restore_command(saved))
                    }
                    _ => None,
                });
                return paragraph
                    .command("To bring the edits back: ", undone)
                    .fix(&Fix::RestoreWait, names);
            }
            Stop::Tree { .. } => return paragraph.command("", Some(why::way_on(stop))),
            Stop::SameRowLimit { repair: Some(Repair::Check), .. } => {
                paragraph.evidence(memory, worker, &Trouble::CheckFails)
            }
            Stop::SameRowLimit { .. } => paragraph.evidence(memory, worker, &Trouble::Idle),
            _ => paragraph,
        };
        paragraph.say([why::way_on(stop) + "."])
    }
}

pub fn questions(project: &str, paragraphs: &[String]) -> String {
    let first = Message::new(
        Verdict::Read,
        project,
        &words::count(paragraphs.len(), "question"),
        Vec::new(),
    );
    [&[first.to_plain_text()], paragraphs].concat().join("\n")
}

/// For a program that can't do its work at all.
pub fn failure(project: &str, headline: &str, cause: &str) -> Message {
    Message::new(Verdict::Fix, project, headline, vec![Paragraph::new(PLAIN, cause)])
}
