//! `--log`: a unit's log as a person would read it, and then that of the check after it.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};

use super::output;
use crate::escape::visible;
use crate::log::transcript;
use crate::memory::{Memory, RecordedUnit};
use crate::report::words::{ending, join, outcome, unit_name};
use crate::secrets::{Secrets, mask};
use crate::state::folder::Folder;
use crate::state::journal::{Journal, Loaded};
use crate::state::logs::LogKind;

const POLL: Duration = Duration::from_millis(200);

fn find(memory: &Memory, number: u64) -> Option<&RecordedUnit> {
    memory.units.iter().rfind(|unit| unit.number == number)
}

/// Without a `number` it is the latest unit, of `worker` if that is named.
pub fn show(folder: &Folder, worker: Option<&str>, number: Option<u64>) -> Result<()> {
    let load = |last| Journal::open(&folder.path)?.load(last);
    let mut loaded = load(Loaded::default())?;
    let mut units = loaded.memory.units.iter();
    let latest = units.rfind(|unit| worker.is_none() || unit.worker.0.as_deref() == worker);
    let number = number.or(latest.map(|unit| unit.number));
    let number = number.context("no unit has run on this queue, so there is no log")?;
    // A unit is recorded a moment before its log is made.
    let is_running = |memory: &Memory| {
        find(memory, number)
            .is_some_and(|unit| unit.end.is_none() && folder.runner_is_alive(&unit.worker))
    };
    if folder.log(number, LogKind::Unit).is_none() && is_running(&loaded.memory) {
        std::thread::sleep(5 * POLL);
    }
    let log = folder.log(number, LogKind::Unit).with_context(|| {
        format!("unit {number} has no log; only --run writes them, and it keeps the last 500")
    })?;
    let secrets = Secrets::from_environment().with(folder.secrets());
    output::print(|out| {
        if let Some(unit) = find(&loaded.memory, number) {
            let (name, time) = (mask(unit_name(&unit.handout)), unit.started.time);
            writeln!(out, "#{number} {} {}  {}\n", time.day(), time.clock(), visible(&name))?;
        }
        transcript(&log, &secrets, out, || {
            let goes_on = is_running(&loaded.memory) && output::wait_while_open(POLL);
            loaded = load(std::mem::take(&mut loaded)).unwrap_or_default();
            goes_on
        })?;
        if let Some(end) = find(&loaded.memory, number).and_then(|unit| unit.end.as_ref()) {
            let [figures, faults, _] = ending(&end.ending);
            let parts = [Some(outcome(end.outcome())), figures, faults];
            writeln!(out, "\n#{number} {}", join(parts.iter().flatten(), "; "))?;
        }
        for (kind, name) in [(LogKind::Probe, "probe"), (LogKind::Check, "check")] {
            if let Some(log) = folder.log(number, kind)
                && log.metadata().is_ok_and(|it| it.len() > 0)
            {
                writeln!(out, "\nThe last {name} after it:\n")?;
                transcript(&log, &secrets, out, || false)?;
            }
        }
        Ok(())
    })
}
