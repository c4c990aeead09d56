//! The alerts that are still to be sent. They are kept in the state folder until then, so that they
//! outlast a dead network and a restart.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::console::Console;
use crate::calendar::{DAY, HOUR, Timestamp};
use crate::process::notify;
use crate::report::alert::{self, AlertText};
use crate::report::words::when;
use crate::state::folder::write_whole;

const BETWEEN_QUESTIONS: Duration = Duration::from_secs(10 * 60);
/// The wait grows with the age of the message, since a command may fail after it has delivered.
const RETRY: Duration = Duration::from_secs(5 * 60);

#[derive(Default, Serialize, Deserialize)]
struct Unsent {
    /// Oldest first, each with when it arose.
    messages: Vec<(Timestamp, String)>,
    /// These wait for their turn, and then go out as one message.
    questions: Vec<String>,
    last_question: Option<Timestamp>,
}

pub struct Outbox {
    /// Without one, nothing is kept.
    command: Option<String>,
    project: String,
    file: PathBuf,
    console: Console,
    unsent: Unsent,
    /// For the first message. A command that hangs must not hold up the loop.
    sending: Option<JoinHandle<Result<()>>>,
    last_failure: Option<Timestamp>,
}

impl Outbox {
    pub fn open(command: Option<String>, project: String, file: PathBuf, console: Console) -> Self {
        let bytes = fs::read(&file).unwrap_or_default();
        let unsent = serde_json::from_slice(&bytes).unwrap_or_default();
        Self { command, project, file, console, unsent, sending: None, last_failure: None }
    }

    pub fn add(&mut self, alert: AlertText) {
        let Some(now) = Timestamp::now().ok().filter(|_| self.command.is_some()) else { return };
        match alert {
            AlertText::Urgent(message) => self.unsent.messages.push((now, message)),
            AlertText::Question(paragraph) => self.unsent.questions.push(paragraph),
        }
        self.last_failure = None;
        self.save();
    }

    /// Sends what is due. It never waits.
    pub fn tick(&mut self) {
        if self.sending.as_ref().is_none_or(JoinHandle::is_finished) {
            self.go_on(false);
        }
    }

    /// Sends all that is left, up to the first failure.
    pub fn close(&mut self) {
        self.last_failure = None;
        self.go_on(true);
        while self.sending.is_some() {
            self.go_on(true);
        }
    }

    /// Takes the result of what is being sent, and starts on the next.
    fn go_on(&mut self, is_closing: bool) {
        let before = (self.unsent.messages.len(), self.unsent.questions.len());
        let Some(command) = self.command.clone().filter(|_| before != (0, 0)) else { return };
        let Ok(now) = Timestamp::now() else { return };
        let is_over = |start: Option<Timestamp>, span| {
            start.is_none_or(|start| !now.is_within(start, start.plus(span)))
        };
        match self.sending.take().and_then(|thread| thread.join().ok()) {
            Some(Ok(())) => drop(self.unsent.messages.remove(0)),
            Some(Err(error)) => {
                self.console.warn(&format!("{error:#}; it is tried again for a day"));
                self.last_failure = Some(now);
                // One that is refused for itself must not hold up the others.
                self.unsent.messages.rotate_left(1);
            }
            None => {}
        }
        let Unsent { messages, questions, last_question } = &mut self.unsent;
        messages.retain(|(time, _)| now.since(*time) <= DAY);
        if !questions.is_empty() && (is_closing || is_over(*last_question, BETWEEN_QUESTIONS)) {
            messages.push((now, alert::questions(&self.project, &std::mem::take(questions))));
            *last_question = Some(now);
        }
        if let Some((time, mut message)) = messages.first().cloned()
            && is_over(self.last_failure, (now.since(time) / 4).clamp(RETRY, HOUR))
        {
            if now.since(time) >= RETRY {
                let then = when(time, now);
                message += &format!("\nThis is from {then}, and could not be sent then.\n");
            }
            let runner = thread::current();
            let send = move || {
                let result = notify::send(&command, message);
                runner.unpark();
                result
            };
            self.sending = thread::Builder::new().spawn(send).ok();
        }
        if before != (messages.len(), questions.len()) {
            self.save();
        }
    }

    fn save(&self) {
        let _ = write_whole(&self.file, &self.file.with_extension("draft"), |mut file| {
            file.write_all(&serde_json::to_vec(&self.unsent)?)
        });
    }
}
