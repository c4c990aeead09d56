//! Folds a stream's events into the few facts that are kept.

use super::clipped::Clipped;
use super::reader::{AgentError, StreamEvent, TurnUsage};
use super::{DownCause, Heard, PlanUsage, Spending, down, tidy};
use crate::calendar::Timestamp;
use crate::escape::shorten;
use crate::secrets::Secrets;

pub const MESSAGE_CHARS: usize = 2000;
/// Far more than is ever shown, so that a secret is masked whole before the text is cut.
const MESSAGE_END_BYTES: usize = 16 << 10;
const MOST_REFUSALS: usize = 5;

#[derive(Debug, Default)]
pub struct StreamFacts {
    message: Clipped<MESSAGE_END_BYTES, MESSAGE_END_BYTES>,
    /// Whether the next part of a message continues this one.
    is_message_open: bool,
    /// The latest tool call or thought, unless a message has come since.
    step: String,
    used_tool: bool,
    /// The latest error, unless the agent has got on since.
    failure: Option<AgentError>,
    has_ended: bool,
    plan: PlanUsage,
    refused: Vec<String>,
    /// A script may run the agent several times, and each run has its own totals.
    earlier_runs: Spending,
    latest_run: Spending,
    session: String,
}

impl StreamFacts {
    pub fn add(&mut self, event: StreamEvent, secrets: &Secrets) {
        let is_part = matches!(event, StreamEvent::MessagePart(_));
        let continues = std::mem::take(&mut self.is_message_open) && is_part;
        match event {
            StreamEvent::Message(text) | StreamEvent::MessagePart(text) => {
                if !continues {
                    if text.trim().is_empty() {
                        return;
                    }
                    self.message.clear();
                }
                self.is_message_open = is_part;
                self.message.push(text.as_bytes());
                self.got_on("");
            }
            StreamEvent::Thinking => self.got_on("Thinking"),
            StreamEvent::ToolCall(call) => {
                self.used_tool = true;
                self.got_on(call);
            }
            StreamEvent::ToolResult { .. } => self.used_tool = true,
            StreamEvent::Refused(call) if self.refused.len() < MOST_REFUSALS => {
                self.refused.push(tidy::one_line(&tidy::clean(call, secrets)));
            }
            StreamEvent::Refused(_) => {}
            StreamEvent::Error(failure) => (self.failure, self.has_ended) = (Some(failure), false),
            StreamEvent::Plan { plan, is_exhausted } => {
                self.plan.update(plan);
                if is_exhausted && self.failure.is_none() {
                    self.add_late_error(AgentError::from_error_text("The usage limit is reached."));
                }
            }
            StreamEvent::End(failure, TurnUsage { tokens, cost, session }) => {
                (self.failure, self.has_ended) = (failure, true);
                if session.is_empty() || session != self.session {
                    self.earlier_runs = self.earlier_runs.plus(self.latest_run);
                    session.clone_into(&mut self.session);
                }
                self.latest_run = Spending { tokens, cost };
            }
        }
    }

    /// For an error that may be heard of after the end that it led to, as standard error's are.
    pub fn add_late_error(&mut self, failure: AgentError) {
        if !self.has_ended {
            self.failure = Some(failure);
        }
    }

    fn got_on(&mut self, step: &str) {
        step.clone_into(&mut self.step);
        (self.failure, self.has_ended) = (None, false);
    }

    pub fn doing(&self, secrets: &Secrets) -> Option<String> {
        let latest = match &self.failure {
            Some(failure) => failure.text.as_str().into(),
            None if self.step.is_empty() => self.message.text(),
            None => self.step.as_str().into(),
        };
        Some(tidy::one_line(&tidy::clean(&latest, secrets))).filter(|line| !line.is_empty())
    }

    pub fn into_heard(self, now: Timestamp, secrets: &Secrets) -> Heard {
        let error = self.failure.as_ref().map_or("", |failure| failure.text.trim());
        let message = if error.is_empty() { self.message.text() } else { error.into() };
        let message = without_middle(tidy::clean(&message, secrets).trim());
        let down = self.failure.as_ref().and_then(|failure| failure.cause);
        let full_window = self.plan.over(100, now);
        let resets = full_window.and_then(|it| it.resets).or_else(|| down::reset_time(error, now));
        let Spending { tokens, cost } = self.earlier_runs.plus(self.latest_run);
        Heard {
            is_stream: true,
            message: Some(message).filter(|message| !message.is_empty()),
            tokens,
            cost,
            used_tool: self.used_tool,
            down,
            resets: resets.filter(|_| down == Some(DownCause::UsageLimit)),
            plan: self.plan,
            refused: self.refused,
        }
    }
}

/// A summary starts with what was done, and ends with what is left.
fn without_middle(message: &str) -> String {
    if message.chars().count() <= MESSAGE_CHARS {
        return message.to_owned();
    }
    let half = MESSAGE_CHARS / 2 - 2;
    format!("{}\n{}", shorten(message, half), tidy::end_of(message, half))
}
