//! Remembered calls, from the files to the answer in words. Scripts and the runner both make them.

use std::fs::File;

use anyhow::{Result, ensure};

use crate::calendar::{Day, HOUR, Timestamp};
use crate::dispatch::{self, Answer, Call, NextWork, Step};
use crate::git::Repository;
use crate::input::Input;
use crate::memory::{Changes, Ending, FileState, LastCall, Memory, Record, RecordedAnswer};
use crate::queue::Queue;
use crate::report::alert::{AlertText, Scene};
use crate::report::{self, AnswerText, ProjectNames, Wording};
use crate::state::folder::Folder;
use crate::state::journal::{Journal, Loaded};
use crate::state::logs::{LOGS, LogKind, log_name};

pub struct Caller {
    pub input: Input,
    pub names: ProjectNames,
    pub folder: Folder,
    pub today: Option<Day>,
    pub refill_order: Option<String>,
    /// Where the units commit, if that is in git.
    pub repository: Option<Repository>,
    /// The journal after the last call. It is kept open, so that a runner's limits outlive a
    /// deleted folder.
    pub loaded: Loaded,
    journal: Option<File>,
}

/// What a call has to tell, besides its answer.
pub struct News {
    pub ended: Option<Ending>,
    /// For `--notify`, where a person is needed now.
    pub alerts: Vec<AlertText>,
    pub warnings: Vec<String>,
    /// The number of this worker's latest unit.
    pub number: u64,
    /// The number of the last call that was a `--resume`.
    pub resumed: u64,
    /// A script's agent may have been at work in this runner's tree.
    pub has_unseen_company: bool,
}

impl Caller {
    pub fn new(
        input: Input,
        names: ProjectNames,
        folder: Folder,
        today: Option<Day>,
        refill_order: Option<String>,
    ) -> Self {
        let repository = folder.queue.as_deref().and_then(|queue| Repository::around(queue).ok());
        let (loaded, journal) = (Loaded::default(), None);
        Self { input, names, folder, today, refill_order, repository, loaded, journal }
    }

    /// Ends the worker's unit if it has one, and starts its next. With `peek`, nothing is recorded.
    pub fn next(&mut self, call: &Call, peek: bool) -> Result<(Answer, AnswerText, News)> {
        let (file, order) = (self.input.name_in_prompt(), self.refill_order.clone());
        let logs = self.folder.path.join(LOGS);
        let ((answer, text), news) = self.call(call, peek, |memory, queue, call, step| {
            let answer = dispatch::choose(memory, queue, &step.seen, call);
            step.start(memory, queue, call, &answer);
            let last_try = match &answer {
                Answer::Unit(unit) => unit.context.earlier.last.as_ref(),
                _ => None,
            };
            let log = last_try.map(|it| logs.join(log_name(it.number, LogKind::Unit)));
            let last_log = log.as_deref().filter(|log| log.exists());
            let (file, refill_order, worker) = (&file, order.as_deref(), Some(&call.worker));
            let wording = Wording { file, refill_order, worker, last_log };
            let text = AnswerText::new(&answer, queue, &wording);
            (answer, text)
        })?;
        Ok((answer, text, news))
    }

    /// What [`Self::next`] would turn to. Nothing is recorded.
    pub fn next_work(&mut self, call: &Call) -> Result<(NextWork, News)> {
        self.call(call, true, |memory, queue, call, step| {
            dispatch::next_work(memory, queue, &step.seen, call)
        })
    }

    /// Only ends the runner's unit. `answer` is for a runner that ends too.
    pub fn end(&mut self, call: &Call, answer: Option<RecordedAnswer>) -> Result<News> {
        Ok(self.call(call, false, |memory, queue, _, step| step.finish(memory, queue, answer))?.1)
    }

    /// Records the owner's `order`, and gives what was recorded, if anything. To resume a loop that
    /// is suspended lifts only that.
    pub fn order(&mut self, call: &Call, order: RecordedAnswer) -> Result<Option<RecordedAnswer>> {
        if !self.folder.path.exists() {
            self.input.read()?;
            if order == RecordedAnswer::Resume {
                return Ok(None);
            }
        }
        let journal = Journal::lock(&self.folder.path)?;
        let mut loaded = journal.load(Loaded::default())?;
        if self.folder.check_queue(&loaded.memory)?.is_some() {
            self.input.read()?;
        }
        let is_lifted = order == RecordedAnswer::Resume && loaded.memory.suspended.is_some();
        let order = if is_lifted { RecordedAnswer::Continue } else { order };
        let record =
            dispatch::blank_record(call, self.today.unwrap_or(call.now.day()), Some(order));
        loaded.memory.apply(&record);
        journal.append(&record, &mut loaded).map(|()| record.answer)
    }

    /// Ends the unit and runs `then` under the folder's lock, and appends the record before it ends.
    fn call<T>(
        &mut self,
        call: &Call,
        peek: bool,
        then: impl FnOnce(&mut Memory, &mut Queue, &Call, &mut Step) -> T,
    ) -> Result<(T, News)> {
        // A file is read under the lock: one read before it may lack another worker's last tick. A
        // pipe is read first, so that nobody waits on it, and a mistyped name makes no folder.
        let is_known =
            self.input.is_missing() && (self.journal.is_some() || self.folder.path.exists());
        let piped =
            (!self.input.path.is_file() && !is_known).then(|| self.input.read()).transpose()?;
        let journal = if peek { Journal::open } else { Journal::lock }(&self.folder.path)?;
        self.journal.iter().try_for_each(|old| journal.restore(old))?;
        let mut loaded = journal.load(std::mem::take(&mut self.loaded))?;
        let (memory, worker) = (&mut loaded.memory, &call.worker);
        let queue_path = self.folder.check_queue(memory)?;
        ensure!(
            peek || call.is_runner || !self.folder.runner_is_alive(worker),
            "{worker} is already running on this queue; see --status, or give this call another --worker name"
        );

        let has_unit_out = memory.workers.keys().any(|worker| memory.unit_out(worker).is_some());
        let is_elsewhere = call.tree.as_ref().is_some_and(|tree| tree.fault.is_some());
        let is_sound = memory.file == FileState::Sound;
        let may_be_gone = queue_path.is_none() && (has_unit_out || is_elsewhere || !is_sound);
        let last_words = if is_sound { memory.rows.outline.last_words.as_str() } else { "" };
        let bytes = piped.map_or_else(|| self.input.read_when_saved(last_words), Ok);
        let queue_is_missing = bytes.is_err() && may_be_gone && self.input.is_missing();
        let bytes = if queue_is_missing { Vec::new() } else { bytes? };
        let text = self.input.decode(&bytes)?;
        let call = Call { queue_path, queue_is_missing, ..self.with_facts(call, memory)? };
        let mut queue =
            self.input.named(Queue::read(&text, self.today.unwrap_or(call.now.day())))?;

        let last = memory.workers.get(worker).cloned();
        let has_unseen_company = call.has_unseen_company(memory);
        let mut step = dispatch::end_unit(memory, &mut queue, &call);
        let result = then(memory, &mut queue, &call, &mut step);
        let of_queue = queue.warnings().iter().filter(|_| !queue_is_missing);
        let mut warnings = report::warnings(&self.input.name, of_queue, loaded.skipped);
        if call.check.as_ref().is_some_and(|check| !check.passed && !memory.is_broken(check)) {
            warnings.push("the check has never passed, so it is not enforced".to_owned());
        }
        let (names, ids) = (&self.names, &step.seen.ids);
        let scene = Scene { names, queue: &queue, ids, memory, worker, now: call.now };
        let alerts = step.alerts.iter().map(|alert| scene.word(alert)).collect();
        let number = memory.units_of(worker).next_back().map_or(0, |unit| unit.number);
        let resumed = memory.resumed;

        // Two runners that sleep would otherwise wake each other for ever.
        let is_repeat = call.is_runner && last.is_some_and(|last| repeats(&step.record, &last));
        let is_recorded = !peek && !is_repeat;
        if is_recorded {
            journal.append(&step.record, &mut loaded)?;
        }
        if !peek && step.has_new_outline {
            journal.save_outline(&loaded);
        }
        self.loaded.length = loaded.length;
        if is_recorded {
            self.loaded = loaded;
        }
        self.journal = journal.into_file().or(self.journal.take());
        let ended = step.record.ended;
        Ok((result, News { ended, alerts, warnings, number, resumed, has_unseen_company }))
    }

    /// `call`, with what git, the clock and the other runners' locks say now.
    fn with_facts(&self, call: &Call, memory: &Memory) -> Result<Call> {
        let mut call = Call { commits: Default::default(), ..call.clone() };
        if let Some(repository) = &self.repository {
            if !call.is_runner {
                call.head = repository.head().unwrap_or_default();
            }
            if let Some(unit) = memory.unit_out(&call.worker) {
                let commits = repository.commits(&unit.head, &call.head, unit.started.time);
                call.commits = commits.unwrap_or_default();
            }
        }
        call.now = Timestamp::now()?;
        let runners = memory.workers.iter().filter(|(_, last)| last.has_runner);
        let others = runners.map(|(worker, _)| worker.clone()).filter(|it| *it != call.worker);
        call.live_runners = others.filter(|worker| self.folder.runner_is_alive(worker)).collect();
        Ok(call)
    }
}

/// Whether `record` says nothing that the worker's `last` did not, within the hour.
fn repeats(record: &Record, last: &LastCall) -> bool {
    let is_unchanged = |it: &Changes| {
        *it == Changes {
            in_progress: it.in_progress.clone(),
            lost_waits: it.lost_waits.clone(),
            during_unit: it.during_unit,
            ..Changes::default()
        }
    };
    matches!(record.answer, Some(RecordedAnswer::Stop(_) | RecordedAnswer::Wait(_)))
        && last.has_runner
        && (&record.answer, record.day, &record.check) == (&last.answer, last.at.day, &last.check)
        && record.time.is_within(last.at.time, last.at.time.plus(HOUR))
        && record.changes.as_ref().is_none_or(is_unchanged)
}
