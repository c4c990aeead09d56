//! `--run`: the driver, built in. It starts a unit as a script would, runs the agent on it, ends the
//! unit, and runs the check. It gathers facts, and every decision is the call's.

pub mod agent;
mod console;
mod jobs;
mod logs;
pub mod signals;
mod waiting;

use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};

use self::console::Console;
use crate::caller::{Caller, News};
use crate::dispatch::{Answer, Call};
use crate::exit::Exit;
use crate::memory::{Outcome, RecordedAnswer, Work};
use crate::process::{Supervisor, notify};
use crate::report::AnswerText;
use crate::report::progress::Event;
use crate::state::runners::RunnerLock;
use agent::Agent;
use logs::Logs;
use signals::{Shutdown, shutdown};

const MOST_WARNINGS: usize = 3;
/// For ending a unit, and recording that.
const LEASE_MARGIN: Duration = Duration::from_secs(60);

pub struct Settings {
    pub agent: Agent,
    pub timeout: Duration,
    pub check: Option<String>,
    pub notify: Option<String>,
    pub until_stop: bool,
}

struct Runner {
    settings: Settings,
    caller: Caller,
    /// The next call, with how the last unit and the last check ended.
    call: Call,
    /// How long the unit took that has run and is not yet reported.
    ran_for: Option<Duration>,
    has_started_agent: bool,
    /// The folder that it was started in.
    project: PathBuf,
    /// What was last printed of a stop or a wait, and of the queue's warnings.
    shown_reason: String,
    shown_warnings: Vec<String>,
    notifiers: Vec<JoinHandle<()>>,
    supervisor: Supervisor,
    console: Console,
    logs: Logs,
    lock: RunnerLock,
}

/// Runs until a signal, which it gives, or with `--until-stop` until a stop.
pub fn run(settings: Settings, mut caller: Caller, mut call: Call) -> Result<Option<Shutdown>> {
    // A unit that is still out was cut short when its runner died.
    (call.is_runner, call.exit) = (true, Exit::RunnerDied);
    call.limits.lease = call.limits.lease.max(settings.timeout.saturating_add(LEASE_MARGIN));
    // A mistake in the command line is refused, and not waited out.
    caller.next(&call, true)?;
    let mut lock = caller.folder.lock_runner(&call.worker)?;
    lock.beat(call.now);
    signals::listen()?;
    let (console, writer) = Console::open()?;
    let mut runner = Runner {
        supervisor: Supervisor::start().context("cannot start a shell")?,
        project: std::env::current_dir().context("cannot find the current folder")?,
        logs: Logs::open(&caller.folder),
        ran_for: None,
        has_started_agent: false,
        shown_reason: String::new(),
        shown_warnings: Vec::new(),
        notifiers: Vec::new(),
        console,
        settings,
        caller,
        call,
        lock,
    };
    let result = runner.run();
    runner.finish();
    runner.console.close(&writer);
    result.map(|()| shutdown())
}

impl Runner {
    fn run(&mut self) -> Result<()> {
        self.check()?;
        while shutdown().is_none() {
            let queue_before = self.caller.input.stamp();
            let Some((answer, text, news)) =
                self.persist(|caller, call| caller.next(call, false))?
            else {
                break;
            };
            self.tell(news);
            match answer {
                Answer::Unit(unit) => {
                    self.run_agent(&unit, &text)?;
                    // The check may be what a repair is judged by.
                    if matches!(unit.work, Work::Repair(_)) {
                        self.check()?;
                    }
                    let Some(news) = self.persist(|caller, call| caller.end(call, None))? else {
                        break;
                    };
                    let is_done = news.ended.as_ref().is_some_and(|it| it.outcome == Outcome::Done);
                    self.tell(news);
                    if is_done {
                        self.check()?;
                    }
                }
                Answer::Stop(_) if self.settings.until_stop => {
                    self.show_reason(&answer, &text);
                    break;
                }
                _ => {
                    self.show_reason(&answer, &text);
                    self.sleep(answer.until(), text.action, queue_before)?;
                    // A repair is not paid for on an old result.
                    if matches!(answer, Answer::Stop(_))
                        && self.call.check.as_ref().is_some_and(|it| !it.passed)
                    {
                        self.check()?;
                    }
                }
            }
        }
        Ok(())
    }

    fn tell(&mut self, News { ended, alert, warnings }: News) {
        if let Some((span, ending)) = self.ran_for.take().zip(ended) {
            self.console.print(&Event::ended(&ending, span));
        }
        self.send(alert);
        let new = warnings.iter().filter(|it| !self.shown_warnings.contains(it));
        new.take(MOST_WARNINGS).for_each(|it| self.console.print(&Event::note("warning", it)));
        self.shown_warnings = warnings;
    }

    /// Another probe, or another worker's new lease, makes no new wait.
    fn show_reason(&mut self, answer: &Answer, text: &AnswerText) {
        let reason = if matches!(answer, Answer::Wait(_)) { text.action } else { &text.why };
        if self.shown_reason != reason {
            self.console.print(&Event::note(text.action, text.why.clone()));
            self.shown_reason = reason.to_owned();
        }
    }

    /// From a thread, so that a command that hangs does not hold up the loop.
    fn send(&mut self, message: Option<String>) {
        let Some((script, message)) = self.settings.notify.clone().zip(message) else { return };
        self.notifiers.retain(|notifier| !notifier.is_finished());
        let console = self.console.clone();
        let send = move || {
            if let Err(error) = notify::send(&script, message) {
                console.warn(&format!("{error:#}"));
            }
        };
        self.notifiers.extend(thread::Builder::new().spawn(send).ok());
    }

    /// Records that this runner has not died.
    fn finish(&mut self) {
        let exit = RecordedAnswer::Exit { terminated: shutdown() == Some(Shutdown::Terminated) };
        match self.project_is_there().then(|| self.caller.end(&self.call, Some(exit))) {
            Some(Ok(news)) => self.tell(news),
            Some(Err(error)) => self.console.warn(&format!("{error:#}")),
            None => {}
        }
        self.notifiers.drain(..).for_each(|notifier| _ = notifier.join());
    }
}
