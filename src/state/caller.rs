//! One remembered call, from the files to the answer in words. Scripts and the runner both make it.

use std::fs::File;

use anyhow::Result;

use super::folder::Folder;
use super::journal::{Journal, Loaded};
use crate::calendar::{Day, Timestamp};
use crate::dispatch::{self, Answer, Call};
use crate::input::Input;
use crate::memory::recent::HEARTBEAT;
use crate::memory::record::RecordedAnswer;
use crate::memory::{Ending, Record};
use crate::queue::Queue;
use crate::report::{self, AnswerText, Wording};

pub struct Caller {
    pub input: Input,
    pub folder: Folder,
    pub today: Option<Day>,
    pub refill_order: Option<String>,
    pub is_runner: bool,
    /// How long the journal was after the last call.
    pub journal_length: u64,
    /// Kept open, so that the runner's limits outlive a deleted folder.
    journal: Option<File>,
    /// The runner's last record, which a sleeping runner does not write again.
    last: Option<Record>,
}

pub struct Response {
    pub answer: Answer,
    pub ended: Option<Ending>,
    pub text: AnswerText,
    /// The message for `--notify`, if a person is needed now.
    pub alert: Option<String>,
    pub warnings: Vec<String>,
}

impl Caller {
    pub fn new(input: Input, folder: Folder, today: Option<Day>, order: Option<String>) -> Self {
        Self {
            input,
            folder,
            today,
            refill_order: order,
            is_runner: false,
            journal_length: 0,
            journal: None,
            last: None,
        }
    }

    /// Ends the worker's unit, and gives its next. With `peek`, nothing is recorded.
    pub fn next(&mut self, call: &Call, peek: bool) -> Result<Response> {
        let (file, refill_order) = (self.input.name_in_prompt(), self.refill_order.clone());
        let name = self.input.name.clone();
        self.with_state(call, peek, |loaded, queue, call| {
            let reply = dispatch::answer_from_memory(&mut loaded.memory, queue, call);
            let wording = Wording {
                file: &file,
                refill_order: refill_order.as_deref(),
                worker: Some(&call.worker),
            };
            let state = loaded.memory.workers.get(&call.worker);
            let mut warnings = report::warnings(&name, queue.warnings(), loaded.skipped);
            let unpassed = call.check.as_ref().filter(|check| !loaded.memory.has_passed(check));
            warnings.extend(
                unpassed.map(|_| "the check has never passed, so it is not enforced".to_owned()),
            );
            let response = Response {
                text: AnswerText::new(&reply.answer, queue, &wording),
                alert: report::alert::message(&reply.alerts, queue, &name, (&call.worker, state)),
                warnings,
                ended: reply.record.ended.clone(),
                answer: reply.answer,
            };
            (reply.record, response)
        })
    }

    /// Ends the runner's unit, and hands out nothing.
    pub fn exit(&mut self, call: &Call, terminated: bool) -> Result<Option<Ending>> {
        self.with_state(call, false, |loaded, queue, call| {
            let (mut record, _) = dispatch::end_unit(&mut loaded.memory, queue, call);
            record.answer = RecordedAnswer::Exit { terminated };
            loaded.memory.note_answer(&record);
            let ended = record.ended.clone();
            (record, ended)
        })
    }

    /// Gives whether there was anything to resume.
    pub fn resume(&mut self, call: &Call) -> Result<bool> {
        if !self.folder.path.exists() {
            return self.input.read().map(|_| false);
        }
        self.with_state(call, false, |loaded, queue, call| {
            let record = dispatch::blank_record(call, queue.day(), RecordedAnswer::Resume);
            loaded.memory.apply(&record);
            (record, true)
        })
    }

    /// Runs `decide` under the folder's lock, and appends its record before the lock ends.
    fn with_state<T>(
        &mut self,
        call: &Call,
        peek: bool,
        decide: impl FnOnce(&mut Loaded, &mut Queue, &Call) -> (Record, T),
    ) -> Result<T> {
        // A file is read under the lock: one read before it may lack another worker's last tick. A
        // pipe is read first, so that nobody waits on it, and a mistyped name makes no folder.
        let piped = (!self.input.path.is_file()).then(|| self.input.read()).transpose()?;
        let open = if peek && !self.is_runner { Journal::open } else { Journal::lock };
        let journal = open(&self.folder.path)?;
        self.journal.iter().try_for_each(|old| journal.restore(old))?;
        let bytes = piped.map_or_else(|| self.input.read(), Ok)?;
        let text = self.input.decode(&bytes)?;
        let call = Call { now: Timestamp::now()?, ..call.clone() };
        let mut queue =
            self.input.named(Queue::read(&text, self.today.unwrap_or(call.now.day())))?;
        let mut loaded = journal.load()?;
        let new_path = self.folder.check_queue(&loaded.memory)?;

        let ticks = loaded.memory.rows.ticks;
        let (mut record, result) = decide(&mut loaded, &mut queue, &call);
        let is_repeat = self.last.as_ref().is_some_and(|last| repeats(&record, last, ticks));
        if !peek && !is_repeat {
            (record.queue, record.head) = (new_path, self.folder.head());
            record.runner = self.is_runner;
            loaded.memory.note_caller(&record);
            journal.append(&record, &loaded)?;
            self.last = Some(Record { changes: None, ..record });
        }
        self.journal_length = journal.length()?;
        self.journal = journal.into_file();
        Ok(result)
    }
}

/// Whether `record` says nothing that `last` did not. `ticks` is how many rows stood ticked.
fn repeats(record: &Record, last: &Record, ticks: usize) -> bool {
    matches!(record.answer, RecordedAnswer::Stop(_) | RecordedAnswer::Wait(_))
        && (&record.answer, record.day, record.wiped) == (&last.answer, last.day, last.wiped)
        && record.time.is_within(last.time, last.time.plus(HEARTBEAT))
        && record
            .changes
            .as_ref()
            .is_none_or(|changes| changes.is_empty() && changes.ticks == ticks)
}
