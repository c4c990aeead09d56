//! What the runner's `--notify` sends.

use serde::{Deserialize, Serialize};

use super::layout::{PLAIN, Paragraph, clip, to_plain_text};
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
        let (headline, paragraph) = match alert {
            Alert::Question(index) => {
                let question = self.question(Paragraph::default(), *index);
                return AlertText::Question(to_plain_text(&[question]));
            }
            Alert::Wiped(lost) => {
                let went = words::count(lost.len(), "row") + " went from the queue without a tick";
                let paragraph =
                    Paragraph::cause(&format!("{went}, and the agent did not bring them back"))
                        .say(["If you did not mean that, restore them from git:"])
                        .list(lost.iter().map(|row| clip(row, ROW_CHARS)));
                ("rows were lost".to_owned(), paragraph)
            }
            Alert::AgentDown(outage) => {
                let trouble = Trouble::AgentDown(outage.clone());
                let paragraph = Paragraph::cause(&words::outage(outage, Some(self.now)))
                    .evidence(memory, worker, &trouble);
                (finding::headline(&trouble), paragraph.fix(&Fix::for_outage(outage.cause), names))
            }
            Alert::Stopped(stop) => (why::stop_headline(stop).to_owned(), self.stop(stop)),
        };
        let headline = headline + &words::worker_note(worker);
        let message = Message::new(Verdict::Fix, &names.project, &headline, vec![paragraph]);
        AlertText::Urgent(message.to_plain_text())
    }

    fn question(&self, paragraph: Paragraph, index: usize) -> Paragraph {
        paragraph
            .question(self.queue, index, self.memory, self.ids.get(index).copied())
            .how_to_answer(self.queue, index)
    }

    fn stop(&self, stop: &Stop) -> Paragraph {
        let Self { names, memory, worker, queue, .. } = *self;
        let paragraph = Paragraph::cause(&why::stop_cause(stop));
        if let Stop::Rest { line, cause: RestCause::Question }
        | Stop::Rest { cause: RestCause::Row(line), .. } = *stop
            && let Some(index) =
                queue.rows().iter().position(|it| it.line == line && it.state() == State::Blocked)
        {
            return self.question(paragraph, index);
        }
        let way_on = [why::way_on(stop) + "."];
        match stop {
            Stop::MaxIdle { .. } => {
                paragraph.evidence(memory, worker, &Trouble::Idle).fix(&Fix::Agent, names)
            }
            Stop::LostWait { .. } => {
                let undone = memory.events.iter().rev().find_map(|(.., event)| match event {
                    TreeEvent::Undone { saved } if saved.is_queue => Some(saved),
                    _ => None,
                });
                let restore = undone.map(tree::restore_command);
                paragraph
                    .command("To bring the edits back: ", restore)
                    .fix(&Fix::RestoreWait, names)
            }
            Stop::Tree { .. } => paragraph.command("", Some(why::way_on(stop))),
            Stop::SameRowLimit { repair, .. } => {
                let is_check = *repair == Some(Repair::Check);
                let trouble = if is_check { Trouble::CheckFails } else { Trouble::Idle };
                paragraph.evidence(memory, worker, &trouble).say(way_on)
            }
            _ => paragraph.say(way_on),
        }
    }
}

pub fn questions(project: &str, paragraphs: &[String]) -> String {
    let headline = words::count(paragraphs.len(), "question");
    let first = Message::new(Verdict::Read, project, &headline, Vec::new());
    [&[first.to_plain_text()], paragraphs].concat().join("\n")
}

/// For a program that can't do its work at all.
pub fn failure(project: &str, headline: &str, cause: &str) -> Message {
    Message::new(Verdict::Fix, project, headline, vec![Paragraph::new(PLAIN, cause)])
}
