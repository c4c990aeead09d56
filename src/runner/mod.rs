//! `--run`: the driver, built in. It starts a unit as a script would, runs the agent on it, ends the
//! unit, and does its git work and the check. It gathers facts, and every decision is the call's.

pub mod agent;
mod check;
mod console;
mod jobs;
mod outbox;
pub mod signals;
mod waiting;
mod work_tree;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use self::console::Console;
use crate::calendar::clock::Stopwatch;
use crate::calendar::{Day, Timestamp};
use crate::caller::{Caller, News};
use crate::dispatch::{Answer, Call, Unit};
use crate::exit::Exit;
use crate::forecast::workers::Doing;
use crate::memory::{Outcome, RecordedAnswer, Repair, RowId, Stop, Work};
use crate::process::Supervisor;
use crate::report::progress::Event;
use crate::report::{AnswerText, words};
use crate::secrets::Secrets;
use crate::state::logs::{LogKind, Logs};
use crate::state::runners::RunnerLock;
use crate::tree::Watcher;
use agent::Agent;
use outbox::Outbox;
use signals::{Shutdown, shutdown};

/// A loop that stands stopped for its check runs that again this often.
const CHECK_AGAIN: Duration = Duration::from_secs(5 * 60);
const MOST_WARNINGS: usize = 3;
/// For ending a unit, and recording that.
const LEASE_MARGIN: Duration = Duration::from_secs(60);

pub struct Settings {
    pub agent: Agent,
    pub fallback: Option<Agent>,
    pub timeout: Duration,
    pub stall_timeout: Option<Duration>,
    pub check: Option<String>,
    pub notify: Option<String>,
    pub until_stop: bool,
    pub uses_git: bool,
}

struct Runner {
    settings: Settings,
    caller: Caller,
    /// The next call, with how the last unit and the last check ended.
    call: Call,
    /// The number of its latest unit.
    number: u64,
    /// What has run and is not yet reported, and how long that took.
    ran_for: Option<(LogKind, Duration)>,
    secrets: Secrets,
    has_started_agent: bool,
    /// Something may have changed since the check ran, and this row has been left open since.
    check_is_due: bool,
    open_row: Option<RowId>,
    watcher: Option<Watcher>,
    has_said_git_fails: bool,
    pruned_on: Option<Day>,
    /// Since when git's `index.lock` has stood, and whether `--resume` has accepted that.
    locked_since: Option<Stopwatch>,
    accepts_lock: bool,
    /// The last `--resume` that has been acted on.
    resumed: u64,
    /// The folder that it was started in.
    project: PathBuf,
    /// What was last printed of a stop or a wait, and of the queue's warnings.
    shown_reason: String,
    shown_warnings: Vec<String>,
    outbox: Outbox,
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
    caller.repository = None;
    let News { resumed, number, .. } = caller.next_work(&call)?.1;
    let mut secrets = Secrets::from_environment().with_command(&settings.agent.line());
    let fallback = settings.fallback.as_ref().map(Agent::line);
    for line in [&fallback, &settings.check, &settings.notify].into_iter().flatten() {
        secrets = secrets.with_command(line);
    }
    call.check_command = settings.check.as_ref().map(|command| secrets.mask(command).into_owned());
    call.command = Some(xxhash_rust::xxh3::xxh3_64(settings.agent.line().as_bytes()) >> 32);
    call.has_fallback = settings.fallback.is_some();
    let mut lock = caller.folder.lock_runner(&call.worker)?;
    lock.beat(Doing::Unknown);
    signals::listen()?;
    let (console, writer) = Console::open()?;
    let (name, unsent) = (caller.names.project.clone(), lock.path.with_extension("outbox"));
    let mut runner = Runner {
        supervisor: Supervisor::start().context("cannot start a shell")?,
        project: std::env::current_dir().context("cannot find the current folder")?,
        logs: Logs::open(&caller.folder),
        ran_for: None,
        has_started_agent: false,
        check_is_due: true,
        open_row: None,
        watcher: None,
        has_said_git_fails: false,
        pruned_on: None,
        locked_since: None,
        accepts_lock: false,
        resumed,
        number,
        secrets,
        shown_reason: String::new(),
        shown_warnings: Vec::new(),
        outbox: Outbox::open(settings.notify.clone(), name, unsent, console.clone()),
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
        while shutdown().is_none() {
            let queue_before = self.caller.input.stamp();
            self.clear_up()?;
            if shutdown().is_some() {
                break;
            }
            let next = self.persist(|caller, call| caller.next(call, false))?;
            let Some((answer, text, news)) = next else { break };
            self.tell(news);
            if let Answer::Unit(unit) = &answer {
                self.run_unit(unit, &text)?;
                continue;
            }
            self.show_reason(&answer, &text);
            if self.settings.until_stop && matches!(answer, Answer::Stop(_)) {
                break;
            }
            self.stand_by(&answer, queue_before)?;
        }
        // A finished row's check is the end of its unit.
        let is_unchecked = self.has_started_agent && self.check_is_due && self.open_row.is_none();
        if is_unchecked && !self.tree_has_fault() { self.check() } else { Ok(()) }
    }

    /// Where the loop moves on from a unit, its leftovers go and then the check runs. A row's next
    /// try finds the tree as the last left it.
    fn clear_up(&mut self) -> Result<()> {
        self.look_when_unlocked();
        let with_leftovers = self.watcher.as_ref().and_then(Watcher::row_with_leftovers);
        let needs_check = self.check_is_due && self.settings.check.is_some();
        let open_row = self.open_row.filter(|_| needs_check).or(with_leftovers);
        if open_row.is_some() || self.tree_has_fault() {
            let Some((next, news)) = self.persist(Caller::next_work)? else { return Ok(()) };
            let is_resumed = std::mem::replace(&mut self.resumed, news.resumed) != news.resumed;
            if is_resumed && self.tree_has_fault() {
                self.accept_tree();
                return self.clear_up();
            }
            if matches!(next.work, Work::Repair(Repair::Tree | Repair::Conflict | Repair::Wipe)) {
                return Ok(());
            }
            self.put_away(&next, news.has_unseen_company);
            if !self.call.events.is_empty() {
                self.check_is_due = true;
                self.record()?;
            }
            if open_row.is_some_and(|row| next.rows.contains(&row)) {
                return Ok(());
            }
        }
        if self.check_is_due { self.check() } else { Ok(()) }
    }

    fn run_unit(&mut self, unit: &Unit, text: &AnswerText) -> Result<()> {
        if unit.work == Work::Probe {
            self.run_agent(unit, text)?;
            self.look_at_tree(true);
            return self.record().map(drop);
        }
        let row = self.caller.loaded.memory.unit_out(&self.call.worker).and_then(|unit| unit.row());
        let files_of_check = self.files_of_check();
        self.before_unit(unit);
        self.run_agent(unit, text)?;
        let has_changed = self.after_unit();
        self.note_changes_to_check(&files_of_check);
        self.check_is_due |= has_changed;
        let may_be_mended = has_changed || self.call.exit == Exit::SUCCESS;
        // The check is what this repair is judged by.
        if unit.work == Work::Repair(Repair::Check) && may_be_mended {
            self.check()?;
        }
        let (outcome, has_company) = self.record()?;
        let is_done = outcome == Some(Outcome::Done);
        self.note_ending(row.filter(|_| is_done), has_company);
        self.check_is_due |= is_done;
        if row.is_some() {
            self.open_row = row.filter(|_| !is_done);
        }
        Ok(())
    }

    /// Ends any unit that is out, and records what has happened to the tree. Gives the outcome, and
    /// whether a script's agent may have been at work too.
    fn record(&mut self) -> Result<(Option<Outcome>, bool)> {
        let Some(news) = self.persist(|caller, call| caller.end(call, None))? else {
            return Ok((None, true));
        };
        let result = (news.ended.as_ref().map(|ending| ending.outcome), news.has_unseen_company);
        self.tell(news);
        Ok(result)
    }

    /// Sleeps on a stop or a wait, but keeps an eye on a tree or a check that is its cause.
    fn stand_by(&mut self, answer: &Answer, queue: crate::input::Stamp) -> Result<()> {
        let stop = if let Answer::Stop(stop) = answer { Some(stop) } else { None };
        let is_for_check = matches!(
            stop,
            Some(Stop::MaxIdle { .. } | Stop::SameRowLimit { repair: Some(Repair::Check), .. })
        );
        let age = self.watcher.as_ref().filter(|_| self.tree_has_fault()).map(Watcher::age);
        let now = Timestamp::now()?;
        let next_look = age.map(|age| now.plus(work_tree::LOOK_AGAIN.saturating_sub(age)));
        let next_check = (is_for_check && self.check_fails()).then(|| now.plus(CHECK_AGAIN));
        let until = [next_look, next_check, answer.until()].into_iter().flatten().min();
        self.sleep(until, &format!("{},", stop.map_or("Waiting", words::stop_label)), queue)?;
        self.look_at_tree(true);
        // A repair is not paid for on an old result.
        let is_stale = self.check_fails() && stop.is_some() && !self.tree_has_fault();
        if is_stale && !self.check_is_due { self.check_once() } else { Ok(()) }
    }

    /// Shows and sends what a recorded call has brought.
    fn tell(&mut self, News { ended, alerts, warnings, resumed, number, .. }: News) {
        if ended.as_ref().is_some_and(|ending| ending.exit == Exit::RunnerDied) {
            self.note_death();
        }
        self.number = number;
        if let Some(((kind, span), ending)) = self.ran_for.take().zip(ended) {
            let number = (kind == LogKind::Unit).then_some(number);
            self.console.print(&Event::ended(number, &ending, span));
        }
        self.call.events.drain(..).for_each(|event| self.console.print(&Event::of_tree(&event)));
        // Until the tree is in order, the queue may not have been looked at.
        if !self.tree_has_fault() {
            self.call.lost_waits.clear();
            self.resumed = resumed;
        }
        alerts.into_iter().for_each(|alert| self.outbox.add(alert));
        self.outbox.tick();
        let new = warnings.iter().filter(|it| !self.shown_warnings.contains(it));
        new.take(MOST_WARNINGS).for_each(|it| self.console.print(&Event::note("warning", it)));
        self.shown_warnings = warnings;
    }

    /// Another probe, or another worker's new lease, makes no new wait.
    fn show_reason(&mut self, answer: &Answer, text: &AnswerText) {
        let reason = match answer {
            Answer::Wait(wait) => format!("{:?}", std::mem::discriminant(wait)),
            _ => text.why.clone(),
        };
        if self.shown_reason != reason {
            self.console.print(&Event::note(text.action, text.why.clone()));
            self.shown_reason = reason;
        }
    }

    /// Records that this runner has not died.
    fn finish(&mut self) {
        let exit = RecordedAnswer::Exit { terminated: shutdown() == Some(Shutdown::Terminated) };
        match self.project_is_there().then(|| self.caller.end(&self.call, Some(exit))) {
            Some(Ok(news)) => self.tell(news),
            Some(Err(error)) => self.console.warn(&format!("{error:#}")),
            None => {}
        }
        self.watcher.iter().filter(|_| self.project_is_there()).for_each(Watcher::close);
        self.outbox.close();
    }
}
