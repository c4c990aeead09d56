//! `--run`: the driver, built in. It makes the call that a script makes, runs the agent on the
//! answer, and reports how that ended. Every decision is the call's.

pub mod agent;
mod console;
mod logs;
pub mod signals;
mod sleep;

use std::fs::File;
use std::process::Command;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use self::console::Console;
use crate::dispatch::{Answer, Call, Repair, Unit, Work};
use crate::memory::{Check, Ending, Exit, Outcome};
use crate::process::{self, Finished, Job, Supervisor, notify};
use crate::report::progress::Event;
use crate::report::{AnswerText, alert};
use crate::state::caller::{Caller, Response};
use crate::state::journal::JOURNAL;
use crate::{Timestamp, cli::output};
use agent::Agent;
use logs::Logs;

const PROBE_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// For ending a unit and its check, and recording that.
const LEASE_MARGIN: Duration = Duration::from_secs(60);
/// A repair is shown so many bytes of the check's output.
const CHECK_OUTPUT: usize = 6000;
/// A call that fails is made again this often, and a person is told after this long.
const RETRY: Duration = Duration::from_secs(2);
const LONG_FAILURE: Duration = Duration::from_secs(5 * 60);
const MOST_WARNINGS: usize = 3;
/// The status of an agent that can't be started, as a shell gives it.
const NOT_STARTED: i32 = 127;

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
    /// The unit that has run and is not yet reported, and how long it took.
    ran: Option<(Work, Duration)>,
    has_started_agent: bool,
    /// What was last printed of a stop or a wait, and of the queue's warnings.
    shown_reason: String,
    shown_warnings: Vec<String>,
    notifiers: Vec<JoinHandle<()>>,
    supervisor: Supervisor,
    console: Console,
    logs: Logs,
    lock: File,
}

/// Runs until a signal, which it gives, or with `--until-stop` until a stop.
pub fn run(
    settings: Settings,
    mut caller: Caller,
    mut call: Call,
) -> Result<Option<signals::Ending>> {
    // A mistake in the command line is refused, and not waited out.
    caller.next(&call, true)?;
    let lock = caller.folder.lock_runner(&call.worker)?;
    signals::listen()?;
    caller.is_runner = true;
    let jobs = if settings.check.is_some() { 2 } else { 1 };
    call.limits.lease =
        call.limits.lease.max(settings.timeout.saturating_mul(jobs).saturating_add(LEASE_MARGIN));
    // A unit that is still out was cut short when its runner died.
    call.exit.interrupted = true;
    let mut runner = Runner {
        supervisor: Supervisor::start().context("cannot start a shell")?,
        console: Console::new(),
        logs: Logs::open(&caller.folder),
        ran: None,
        has_started_agent: false,
        shown_reason: String::new(),
        shown_warnings: Vec::new(),
        notifiers: Vec::new(),
        settings,
        caller,
        call,
        lock,
    };
    let result = runner.run();
    runner.finish();
    result.map(|()| signals::ending())
}

impl Runner {
    fn run(&mut self) -> Result<()> {
        self.check()?;
        while signals::ending().is_none() {
            let queue_before = sleep::stamp(&self.caller.input.path);
            let Some(response) = self.ask(false) else { break };
            self.show_end(response.ended.as_ref());
            self.send(response.alert);
            if response.warnings != self.shown_warnings {
                let new = response.warnings.iter().filter(|it| !self.shown_warnings.contains(it));
                new.take(MOST_WARNINGS)
                    .for_each(|it| self.console.print(&Event::note("warning", it)));
                self.shown_warnings = response.warnings;
            }
            match response.answer {
                Answer::Unit(unit) => self.work(unit, &response.text)?,
                ref other => {
                    let is_last = self.settings.until_stop && matches!(other, Answer::Stop(_));
                    self.show_reason(other, &response.text);
                    if is_last {
                        break;
                    }
                    self.sleep(other.until(), response.text.action, queue_before)?;
                }
            }
            if self.check_is_due() {
                self.check()?;
            }
        }
        Ok(())
    }

    /// Makes the call, again and again if need be. Gives `None` if a signal comes first.
    fn ask(&mut self, peek: bool) -> Option<Response> {
        let (started, mut shown, mut has_told) = (Instant::now(), String::new(), false);
        loop {
            let error = match self.keep_lock().and_then(|()| self.caller.next(&self.call, peek)) {
                Ok(response) => return Some(response),
                Err(error) => format!("{error:#}"),
            };
            if error != shown {
                self.console.print(&Event::note(
                    "wait",
                    format!("{error}; trying again until that is fixed"),
                ));
            }
            if started.elapsed() > LONG_FAILURE && !std::mem::replace(&mut has_told, true) {
                let cause = std::iter::once(error.clone());
                self.send(Some(alert::with_subject(
                    "the loop can't go on",
                    &self.caller.input.name,
                    cause,
                )));
            }
            if signals::ending().is_some() {
                return None;
            }
            thread::park_timeout(RETRY);
            shown = error;
        }
    }

    /// The lock went with the state folder, if that was deleted.
    fn keep_lock(&mut self) -> Result<()> {
        if !self.caller.folder.runner_file(&self.call.worker).exists() {
            self.lock = self.caller.folder.lock_runner(&self.call.worker)?;
        }
        Ok(())
    }

    fn work(&mut self, unit: Unit, text: &AnswerText) -> Result<()> {
        let Settings { agent, timeout, .. } = &self.settings;
        self.console.print(&Event::started(&unit, text, agent.model(unit.kind)));
        if !text.probe {
            self.shown_reason.clear();
        }
        let (command, input) = agent.command(unit.kind, text);
        let limit = if text.probe { PROBE_TIMEOUT.min(*timeout) } else { *timeout };
        let started = Instant::now();
        let finished = self.run_job("agent", command, input, limit)?;
        let finished = finished
            .with_context(|| format!("cannot start the agent, {}", self.settings.agent.name));
        self.call.exit = match finished {
            Ok(Finished { status, output }) => {
                Exit { status, interrupted: signals::must_end_now(), last_line: output.last_line() }
            }
            Err(error) if self.has_started_agent => Exit {
                status: NOT_STARTED,
                interrupted: false,
                last_line: Some(format!("{error:#}")),
            },
            Err(error) => return Err(error),
        };
        self.has_started_agent = true;
        self.ran = Some((unit.work, started.elapsed()));
        Ok(())
    }

    /// After a finished row or a repair, and before a repair that an old result would ask for.
    fn check_is_due(&mut self) -> bool {
        if self.settings.check.is_none() || signals::must_end_now() {
            return false;
        }
        matches!(self.ran, Some((Work::Repair(_), _)))
            || self.ask(true).is_some_and(|next| {
                next.ended.is_some_and(|ending| ending.outcome == Outcome::Done)
                    || matches!(
                        next.answer,
                        Answer::Unit(Unit { work: Work::Repair(Repair::Check(_)), .. })
                    )
            })
    }

    fn check(&mut self) -> Result<()> {
        let Some(command) = self.settings.check.clone() else { return Ok(()) };
        let started = Instant::now();
        let finished =
            self.run_job("check", process::shell(&command), String::new(), self.settings.timeout)?;
        let (status, output) = match finished {
            Ok(Finished { status, output }) => (status, output.text(CHECK_OUTPUT)),
            Err(error) => (NOT_STARTED, error.to_string()),
        };
        if !signals::must_end_now() {
            self.console.print(&Event::checked(status, started.elapsed()));
            self.call.check = Some(Check { command, passed: status == 0, output });
        }
        Ok(())
    }

    /// The inner error says that the program could not be started.
    fn run_job(
        &mut self,
        name: &str,
        command: Command,
        input: String,
        limit: Duration,
    ) -> Result<std::io::Result<Finished>> {
        let log = self.logs.create(&self.caller.folder, Timestamp::now()?, name);
        let log = log.inspect_err(|error| {
            output::complain("warning", [format!("cannot write a log: {error}")])
        });
        let (started, mut has_said) = (Instant::now(), signals::ending().is_some());
        Ok(self.supervisor.run(Job { command, input, log: log.ok(), limit }, || {
            if signals::ending() == Some(signals::Ending::AfterUnit)
                && !std::mem::replace(&mut has_said, true)
            {
                self.console.print(&Event::note(
                    "Ctrl-C",
                    "this unit is the last; press it again to end the agent now",
                ));
            }
            self.console.show(&format!("the {name} has run"), started.elapsed());
            !signals::must_end_now()
        }))
    }

    /// `queue` is how the queue stood before the call read it, so that no edit is missed.
    fn sleep(&self, until: Option<Timestamp>, action: &str, queue: sleep::Stamp) -> Result<()> {
        let journal = self.caller.folder.path.join(JOURNAL);
        sleep::sleep(until, |elapsed| {
            self.console.show(&format!("asleep on a {action}"), elapsed);
            sleep::stamp(&self.caller.input.path) != queue
                || journal.metadata().ok().map(|it| it.len()) != Some(self.caller.journal_length)
        })
    }

    fn show_end(&mut self, ending: Option<&Ending>) {
        if let Some(((work, span), ending)) = self.ran.take().zip(ending) {
            self.console.print(&Event::ended(ending, work == Work::Probe, span));
        }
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
        let send = move || {
            output::complain(
                "warning",
                notify::send(&script, message).err().map(|it| format!("{it:#}")),
            )
        };
        self.notifiers.extend(thread::Builder::new().spawn(send).ok());
    }

    /// Records the end of the last unit, and that this runner has not died.
    fn finish(mut self) {
        let terminated = signals::ending() == Some(signals::Ending::Terminated);
        match self.caller.exit(&self.call, terminated) {
            Ok(ending) => self.show_end(ending.as_ref()),
            Err(error) => output::complain("warning", [format!("{error:#}")]),
        }
        self.notifiers.drain(..).for_each(|notifier| _ = notifier.join());
    }
}
