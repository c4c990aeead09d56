//! `--status --json`.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Map, Value, json};

use super::status::{doing, why};
use super::words::{self, unit_name};
use super::{Report, json_line, ledger};
use crate::dispatch::spending;
use crate::forecast::Health;
use crate::forecast::ledger::{Cause, Ledger};
use crate::forecast::workers::{Activity, WorkerStatus, last_words};
use crate::memory::Work;
use crate::secrets::mask;

pub fn write(out: &mut impl Write, report: &Report, health: &Health) -> io::Result<()> {
    let units = health.units().map(|unit| {
        let (end, ending) = unit.end.as_ref().map(|end| (end.at.time, &end.ending)).unzip();
        let heard = ending.map(|it| it.heard());
        let failed = ending.filter(|it| it.outcome.came_to_nothing());
        let log = (report.log)(unit.number).and_then(|log| std::path::absolute(log).ok());
        json!({
            "number": unit.number,
            "row": mask(unit_name(&unit.handout)),
            "outcome": unit.outcome().map(words::outcome_key),
            "started": unit.started.time,
            "ended": end,
            "worker": unit.worker,
            "exit": ending.map(|ending| ending.exit.status()),
            "last_line": failed.and_then(|it| it.heard().one_line()),
            "agent": unit.handout.agent,
            "commits": ending.map_or(&[][..], |it| &it.commits.ids),
            "message": heard.and_then(|it| it.message.as_ref()),
            "tokens": heard.and_then(|it| it.tokens),
            "cost": heard.and_then(|it| it.cost),
            "log": log.as_deref().map(Path::to_string_lossy),
        })
    });
    let waiting = report.blocked().into_iter().map(|index| {
        let text = report.queue.with_reason(index);
        json!({"lineno": report.queue.rows()[index].line, "text": mask(&text)})
    });
    let totals = ledger::totals(health).map(|(key, count)| (key.to_owned(), count.into()));
    let spent = Ledger::new(&health.memory, health.now);
    let hours = Cause::ALL
        .map(|it| (ledger::sign_and_key(it).1.to_owned(), ledger::hours(&spent, it).into()));
    let status = json!({
        "project": report.names.project,
        "file": report.file,
        "workers": health.workers().map(|status| worker_json(&status, health)).collect::<Value>(),
        "findings": report.mornings.first().map(|morning| &morning.findings),
        "waiting": waiting.collect::<Value>(),
        "units": units.collect::<Value>(),
        "totals": Map::from_iter(totals),
        "spent": spending::total(&health.memory, health.since),
        "hours": Map::from_iter(hours),
    });
    json_line(out, &status)
}

fn worker_json(status: &WorkerStatus, health: &Health) -> Value {
    let activity = &status.activity(&health.seen);
    let (state, unit) = match activity {
        Activity::Working(unit, _) => ("working", Some(unit)),
        Activity::BetweenUnits => ("working", None),
        Activity::Stopped(_) => ("stopped", None),
        Activity::Waiting(_) | Activity::Resumed => ("waiting", None),
        Activity::NotRunning(_) => ("not_running", None),
    };
    json!({
        "name": status.worker,
        "state": state,
        "row": unit.map(|unit| if unit.work == Work::Probe { "probe".into() } else { mask(unit_name(unit)) }),
        "since": unit.map(|_| status.call.at.time),
        "why": why(activity),
        "doing": doing(status),
        "down_since": status.outage().map(|outage| outage.since),
        "down_cause": status.outage().and_then(|outage| outage.cause),
        "last_call": status.call.at.time,
        "last_line": last_words(status.memory, status.worker).line,
    })
}
