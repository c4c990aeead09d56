//! Adds a record to the memory. A call does so in three parts, as it fills the record in.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use super::migration::version_1_ending;
use super::*;

/// As far back as a late mail after the longest day reports.
const KEPT: Duration = Duration::from_secs(31 * 60 * 60);
const WORKERS_KEPT: Duration = Duration::from_secs(30 * 24 * 60 * 60);

impl Memory {
    pub fn apply(&mut self, record: &Record) {
        match record.answer {
            Some(RecordedAnswer::Resume) => {
                self.calls += 1;
                self.resumed = self.calls;
                self.rows.lost_waits.clear();
                self.rows.tries.clear();
            }
            Some(RecordedAnswer::Suspend) => _ = self.suspended.get_or_insert(record.time),
            Some(RecordedAnswer::Continue) => self.suspended = None,
            _ => {
                self.apply_changes(record);
                self.apply_ending(record);
                self.apply_answer(record);
            }
        }
    }

    fn moment(&self, record: &Record) -> Moment {
        Moment { call: self.calls, time: record.time, day: record.day }
    }

    pub fn apply_changes(&mut self, record: &Record) {
        self.calls += 1;
        self.queue = record.queue.clone().or(self.queue.take());
        (self.file, self.max_tries) = (record.file, record.max_tries);
        let passed = record.check.iter().filter(|check| check.passed);
        self.passed_checks.extend(passed.map(|check| check.command.clone()));
        let Some(changes) = &record.changes else { return };

        let (at, last_id) = (self.moment(record), self.rows.last_id);
        let during_unit = changes.during_unit;
        let mut out: Vec<_> = self.units.iter_mut().filter(|unit| unit.end.is_none()).collect();
        for Closed { id, text, how } in changes.closed.iter().cloned() {
            let own = out.iter_mut().filter(|unit| {
                how != CloseReason::Reworded && unit.handout.rows().any(|own| own == id)
            });
            let by_own_unit = own.map(|unit| unit.row_closed |= unit.row() == Some(id)).count() > 0;
            let was_waiting = self.rows.set_aside.contains(&id) || self.rows.far_off.contains(&id);
            self.closed.push(ClosedRow {
                at,
                id,
                text,
                how,
                during_unit,
                by_own_unit,
                was_waiting,
                last_id,
            });
        }
        let added = changes.opened.iter().filter(|row| during_unit || row.origin == Origin::Refill);
        self.added.extend(added.map(|row| (row.id, (at.time, None))));
        for row in changes.noted.iter().filter(|row| row.was.is_some()) {
            self.added.entry(row.id).or_insert((at.time, row.was.clone())).0 = at.time;
        }
        let answers = BTreeMap::from_iter(changes.answers.iter().cloned());
        for id in changes.freed.iter().chain(&changes.released) {
            self.marked.remove(id);
            self.lifted.extend(during_unit.then(|| (*id, (at.time, answers.get(id).cloned()))));
        }
        // Earlier versions did not say which rows were dated.
        let is_news = |id: &&RowId| during_unit && (self.version >= 3 || **id > last_id);
        self.put_off.extend(changes.far_off.iter().filter(is_news).map(|&id| (id, at.time)));
        if during_unit && changes.rules_removed.len() + changes.rules_added.len() > 0 {
            self.rule_changes.push((
                at.time,
                changes.rules_removed.clone(),
                changes.rules_added.clone(),
            ));
        }
        self.marked.extend(changes.marked.iter().map(|&id| (id, at.time)));
        self.version = record.version;
        self.rows.apply(changes);
    }

    pub fn apply_ending(&mut self, record: &Record) {
        let (at, probed) = (self.moment(record), self.probe_out(&record.worker));
        self.note_events(record, at);
        let Some(index) = self.units.iter().rposition(|unit| {
            unit.worker == record.worker && probed.is_none_or(|agent| agent == unit.handout.agent)
        }) else {
            return;
        };
        let unit = &mut self.units[index];
        let was_known = unit.miss().is_some();
        if let Some(heard) = record.ended.as_ref().map(Ending::heard) {
            let is_first = unit.handout.agent == AgentRole::First;
            if probed.is_none() {
                let dearest = self.dearest.entry(unit.command.filter(|_| is_first)).or_default();
                *dearest = dearest.max(heard.spending());
            }
            // A limit that is reached is waited out with probes, since it may be lifted early.
            if is_first && (heard.down.is_some() || !heard.plan.is_empty()) {
                self.plan = heard.down.is_none().then(|| (at, heard.plan.clone()));
            }
        }
        match (&mut unit.end, record.ended.clone()) {
            (None, ending) => {
                let ending =
                    ending.unwrap_or_else(|| version_1_ending(unit, record.changes.as_ref()));
                let committed = record.head.as_ref().map(|_| unit.head.commit != record.head);
                unit.end = Some(UnitEnd { at, ending, committed, probes: Default::default() });
                self.note_work(index, record.review);
            }
            (Some(UnitEnd { probes, .. }), Some(probe)) if probed.is_some() => {
                let spent = probe.heard().spending();
                let is_free = spent.tokens.unwrap_or(0) == 0
                    && spent.cost.unwrap_or_default() == Default::default();
                probes.spent.retain(|(time, _)| at.time.since(*time) <= KEPT);
                probes.spent.extend((!is_free).then_some((at.time, spent)));
                match probe.outcome {
                    Outcome::Interrupted => return,
                    Outcome::Failed => {
                        probes.failed = probes.failed.saturating_add(1);
                        probes.last_failure = Some((at.time, probe).into());
                    }
                    _ => probes.answered = Some(at.time),
                }
            }
            _ => return,
        }
        let unit = &self.units[index];
        let Some(id) = unit.row().filter(|&id| self.rows.text(id).is_some()) else { return };
        let awaits_probe = unit.outcome() == Some(Outcome::Failed) && unit.miss().is_none();
        if was_known || awaits_probe || unit.was_turned_away() {
            return;
        }
        if let Some(miss) = unit.miss() {
            let this = Try { call: unit.started.call, miss, retry: unit.handout.retry };
            self.rows.tries.entry(id).or_default().push(this);
        } else if unit.outcome().is_some_and(|outcome| !outcome.came_to_nothing()) {
            self.rows.tries.remove(&id);
        }
        self.note_last_try(index);
    }

    pub fn apply_answer(&mut self, record: &Record) {
        let (at, worker) = (self.moment(record), &record.worker);
        if let Some(RecordedAnswer::Unit(handout)) = &record.answer
            && handout.work != Work::Probe
        {
            let text = handout.row.and_then(|id| self.rows.text(id)).unwrap_or_default();
            // Version 1 did not record the text.
            let shown = if handout.text.is_empty() { text } else { &handout.text };
            self.units.push(RecordedUnit {
                number: self.units.last().map_or(1, |unit| unit.number + 1),
                worker: worker.clone(),
                started: at,
                handout: Handout { text: shown.to_owned(), ..handout.clone() },
                text_hash: xxh3_64(text.as_bytes()),
                last_id: self.rows.last_id,
                head: Head { commit: record.head.clone(), branch: record.branch.clone() },
                is_watched: record.watched,
                command: record.command,
                row_closed: false,
                end: None,
            });
            self.branches.extend(record.branch.clone().map(|name| (name, at.time)));
        }
        self.note_standstill(record);
        let previous = self.last_call().map_or(at.time, |(_, call)| call.at.time);
        let has_runner =
            record.runner && !matches!(record.answer, Some(RecordedAnswer::Exit { .. }));
        let (answer, check) = (record.answer.clone(), record.check.clone());
        self.workers.insert(worker.clone(), LastCall { at, answer, has_runner, check });
        if previous.unix_seconds() / 3600 != at.time.unix_seconds() / 3600 {
            self.forget(previous, at.time);
        }
    }

    fn note_standstill(&mut self, record: &Record) {
        let stop_of = |answer: &Option<RecordedAnswer>| match answer {
            Some(RecordedAnswer::Stop(stop)) => Some(Some(stop.clone())),
            Some(RecordedAnswer::Wait(Wait::AgentDown { .. })) => None,
            Some(RecordedAnswer::Wait(_)) => Some(None),
            _ => None,
        };
        let (at, worker, mut stop) = (self.moment(record), &record.worker, stop_of(&record.answer));
        let is_time_off = record.answer.as_ref().is_some_and(RecordedAnswer::is_time_off);
        if let Some(call) = self.workers.get(worker).filter(|call| stop_of(&call.answer).is_some())
            && let Some(last) = self.stops.iter_mut().rfind(|last| last.worker == *worker)
        {
            last.until = at.time.min(call.at.time.plus(LONGEST_SLEEP));
            let goes_on = last.until == at.time
                && last.first.day == at.day
                && last.first.call > self.resumed
                && last.is_time_off == is_time_off;
            let kind = |stop: &Option<Stop>| stop.as_ref().map(discriminant);
            if let Some(same) = stop.take_if(|stop| goes_on && kind(stop) == kind(&last.stop)) {
                last.stop = same;
            }
        }
        let new = stop.map(|stop| Standstill {
            worker: worker.clone(),
            stop,
            is_time_off,
            first: at,
            until: at.time,
        });
        self.stops.extend(new);
    }

    /// What is old by both of two calls, so that one with a wrong clock loses nothing. Each worker
    /// keeps each agent's last unit, and the last that it finished.
    fn forget(&mut self, previous: Timestamp, now: Timestamp) {
        let is_within = |span, time: Timestamp| {
            [previous, now].iter().any(|call| call.since(time).max(time.since(*call)) <= span)
        };
        self.workers.retain(|_, call| is_within(WORKERS_KEPT, call.at.time));
        let mut seen = BTreeSet::new();
        let latest = self.units.iter().rev().filter(|unit| {
            self.workers.contains_key(&unit.worker)
                && seen.insert((
                    &unit.worker,
                    unit.handout.agent,
                    unit.outcome() == Some(Outcome::Done),
                ))
        });
        let kept: BTreeSet<_> = latest.chain(self.units.last()).map(|unit| unit.number).collect();
        self.units.retain(|unit| {
            let time = unit.end.as_ref().map_or(unit.started.time, UnitEnd::last_time);
            kept.contains(&unit.number) || is_within(KEPT, time)
        });
        self.closed.retain(|row| is_within(KEPT, row.at.time));
        self.added.retain(|_, (time, _)| is_within(KEPT, *time));
        self.lifted.retain(|_, (time, _)| is_within(KEPT, *time));
        self.put_off.retain(|_, time| is_within(KEPT, *time));
        self.rule_changes.retain(|(time, ..)| is_within(KEPT, *time));
        self.events.retain(|(time, _)| is_within(KEPT, *time));
        self.branches.retain(|_, time| is_within(SAVED_FOR, *time));
        self.released.retain(|_, time| is_within(SAVED_FOR, *time));
        self.forget_closed_rows(previous.max(now));
        self.stops.retain(|stop| is_within(KEPT, stop.until));
    }
}
