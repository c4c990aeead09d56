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
use crate::process::{Finished, Job};
use crate::report::AnswerText;
use crate::report::progress::Event;

const PROBE_TIMEOUT: Duration = Duration::from_secs(10 * 60);
/// As a shell gives it for a program that can't be started.
pub const NOT_STARTED: Exit = Exit::Status(127);

impl Runner {
    pub(super) fn run_agent(&mut self, unit: &Unit, text: &AnswerText) -> Result<()> {
        let (agent, timeout) = (&self.settings.agent, self.settings.timeout);
        self.console.print(&Event::started(unit, text, agent.model(unit.kind)));
        if !text.probe {
            self.shown_reason.clear();
        }
        let (command, input) = agent.command(unit.kind, text);
        let limit = if text.probe { PROBE_TIMEOUT.min(timeout) } else { timeout };
        let started = Stopwatch::start();
        let finished = self.run_job("agent", command, input, limit)?;
        let finished = finished
            .with_context(|| format!("cannot start the agent, {}", self.settings.agent.name));
        (self.call.exit, self.call.last_line) = match finished {
            // A signal that was sent to both may have reached the agent first.
            Ok(Finished { output, .. }) if must_end_now() => {
                (Exit::Interrupted, output.last_line())
            }
            Ok(Finished { exit, output }) => (exit, output.last_line()),
            Err(error) if self.has_started_agent => (NOT_STARTED, Some(format!("{error:#}"))),
            Err(error) => return Err(error),
        };
        (self.has_started_agent, self.ran_for) = (true, Some(started.elapsed()));
        Ok(())
    }

    /// The inner error says that the program could not be started.
    pub(super) fn run_job(
        &mut self,
        name: &str,
        command: Command,
        input: String,
        limit: Duration,
    ) -> Result<std::io::Result<Finished>> {
        self.ensure_project()?;
        let log = self.logs.create(&self.caller.folder, Timestamp::now()?, name);
        let log = log
            .inspect_err(|error| self.console.warn(&format!("cannot write a log: {error}")))
            .ok();
        let (started, mut has_said) = (Stopwatch::start(), shutdown().is_some());
        Ok(self.supervisor.run(Job { command, input, log, limit }, || {
            if shutdown() == Some(Shutdown::AfterUnit) && !std::mem::replace(&mut has_said, true) {
                let advice = "this unit is the last; press it again to end the agent now";
                self.console.print(&Event::note("Ctrl-C", advice));
            }
            self.console.show(&format!("the {name} has run"), started.elapsed());
            Timestamp::now().into_iter().for_each(|now| self.lock.beat(now));
            !must_end_now()
        }))
    }
}
