//! Runs the agent, or any job, with a log and a time limit.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::Runner;
use super::signals::{Shutdown, must_end_now, shutdown};
use crate::calendar::Timestamp;
use crate::calendar::clock::Stopwatch;
use crate::dispatch::Unit;
use crate::exit::Exit;
use crate::forecast::workers::Doing;
use crate::memory::AgentRole;
use crate::process::{Job, Output};
use crate::report::AnswerText;
use crate::report::progress::Event;
use crate::state::logs::LogKind;
use crate::stream::{Heard, Listener};

const PROBE_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// As a shell gives it for a program that can't be started.
pub const NOT_STARTED: Exit = Exit::Status(127);

impl Runner {
    pub(super) fn run_agent(&mut self, unit: &Unit, text: &AnswerText) -> Result<()> {
        let fallback =
            self.settings.fallback.as_ref().filter(|_| unit.agent == AgentRole::Fallback);
        let agent = fallback.unwrap_or(&self.settings.agent);
        let label = fallback.map(|agent| agent.name.as_str()).or(agent.model(unit.kind));
        self.console.print(&Event::started(self.number, unit, text, label));
        if !text.probe {
            self.shown_reason.clear();
        }
        let (name, (command, input)) = (agent.name.clone(), agent.command(unit.kind, text));
        let kind = if text.probe { LogKind::Probe } else { LogKind::Unit };
        let started = Stopwatch::start();
        let finished = self.run_job(kind, command, input)?;
        let (exit, heard) = match finished.context(format!("cannot start the agent, {name}")) {
            Ok((exit, output)) => {
                // A signal that was sent to both may have reached the agent first.
                let exit = if must_end_now() { Exit::Interrupted } else { exit };
                let listener = output.listener.unwrap_or_default();
                (exit, listener.finish(exit != Exit::SUCCESS, Timestamp::now()?))
            }
            Err(error) if self.has_started_agent => {
                (NOT_STARTED, Heard { message: Some(format!("{error:#}")), ..Heard::default() })
            }
            Err(error) => return Err(error),
        };
        self.call.exit = exit;
        self.call.heard = (heard != Heard::default()).then(|| heard.into());
        (self.has_started_agent, self.ran_for) = (true, Some((kind, started.elapsed())));
        Ok(())
    }

    /// The inner error says that the program could not be started.
    pub(super) fn run_job(
        &mut self,
        kind: LogKind,
        command: Command,
        input: String,
    ) -> Result<std::io::Result<(Exit, Output)>> {
        self.ensure_project()?;
        let log = self.logs.create(&self.caller.folder, self.number, kind, &self.secrets);
        let log = log.inspect_err(|it| self.console.warn(&format!("cannot write a log: {it}")));
        let listener = (kind != LogKind::Check).then(|| Listener::new(self.secrets.clone()));
        let output = Output { listener, log: log.ok(), ..Output::default() };
        let (timeout, stall_timeout) = (self.settings.timeout, self.settings.stall_timeout);
        let (limit, stall_timeout, name) = match kind {
            LogKind::Unit => (timeout, stall_timeout, format!("#{}", self.number)),
            LogKind::Probe => (PROBE_TIMEOUT.min(timeout), stall_timeout, "probe".to_owned()),
            LogKind::Check => (timeout, None, "check".to_owned()),
        };
        let (started, mut has_said) = (Stopwatch::start(), shutdown().is_some());
        let (mut doing, mut bytes, mut quiet) = (describe(&output), 0, started);
        let watch = |output: &Output| {
            if shutdown() == Some(Shutdown::AfterUnit) && !std::mem::replace(&mut has_said, true) {
                let advice = "this unit is the last; press it again to end the agent now";
                self.console.print(&Event::note("Ctrl-C", advice));
            }
            if std::mem::replace(&mut bytes, output.bytes) != bytes {
                (doing, quiet) = (describe(output), Stopwatch::start());
            }
            let now = if let Doing::Agent(now) = &doing { now.as_deref() } else { None };
            self.console.show(&format!("{name} has run"), started.elapsed(), now);
            self.lock.beat(doing.clone());
            self.outbox.tick();
            let has_stalled = stall_timeout.is_some_and(|limit| quiet.elapsed() >= limit);
            must_end_now().then_some(Exit::Interrupted).or(has_stalled.then_some(Exit::Stalled))
        };
        Ok(self.supervisor.run(Job { command, input, output }, limit, watch))
    }
}

fn describe(output: &Output) -> Doing {
    output.listener.as_ref().map_or(Doing::Check, |listener| Doing::Agent(listener.doing()))
}
