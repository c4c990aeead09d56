//! Whether an agent is down and why, and so which agent can take a unit.

use std::time::Duration;

use super::{Answer, Situation, Unit};
use crate::calendar::Timestamp;
use crate::memory::*;
use crate::stream::DownCause;

/// The minutes between probes of an agent that is down. The last is repeated, and serves from the
/// start where the agent has said why.
const PROBE_MINUTES: [u64; 4] = [1, 2, 4, 5];
/// A plan that does not say when it resets is waited for this long.
const USUAL_WINDOW: Duration = Duration::from_secs(5 * 60 * 60);

/// A stretch of time in which one agent of one worker did no work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outage {
    pub since: Timestamp,
    /// `None` while it lasts.
    pub until: Option<Timestamp>,
    pub cause: Option<DownCause>,
    pub resets: Option<Timestamp>,
    /// The agent's latest words.
    pub message: Option<String>,
}

/// Oldest first. A probe may pass while real units are still turned away, and that is one outage.
pub fn outages(memory: &Memory, worker: &Worker, agent: AgentRole) -> Vec<Outage> {
    let (mut outages, mut goes_on) = (Vec::<Outage>::new(), false);
    for unit in memory.units_of(worker).filter(|unit| unit.handout.agent == agent) {
        outages.last_mut().map(|last| last.until.get_or_insert(unit.started.time));
        let end = unit.end.as_ref().filter(|end| end.met_outage());
        let earlier = outages.pop_if(|_| goes_on && unit.was_turned_away());
        goes_on = end.is_some();
        let Some(end) = end else { continue };
        let probe = end.probes.last_failure.as_ref().map(|failure| failure.1.heard());
        let heard = || probe.into_iter().chain([end.ending.heard()]);
        // A plain agent's words are matched only now that it is known to be down.
        let cause = heard().find_map(|it| match it.is_stream {
            true => it.down,
            false => DownCause::from_plain_message(it.message.as_deref()?),
        });
        // Nothing is known of the hours in which no probe was allowed.
        let last_failure =
            end.probes.last_failure.as_ref().map_or(end.at.time, |failure| failure.0);
        let time_off = memory
            .stops
            .iter()
            .rfind(|it| it.is_time_off && it.worker == *worker && it.until <= last_failure);
        let since = earlier.map_or(end.at.time, |earlier| earlier.since);
        outages.push(Outage {
            since: time_off
                .filter(|_| cause != Some(DownCause::Login))
                .map_or(since, |it| it.until.max(since)),
            until: end.probes.answered,
            cause,
            resets: heard().find_map(|it| it.resets).filter(|_| cause != Some(DownCause::Login)),
            message: heard().find_map(|it| it.one_line()),
        });
    }
    outages
}

/// The outage that an agent is in now.
pub fn outage(memory: &Memory, worker: &Worker, agent: AgentRole) -> Option<Outage> {
    failure(memory, worker, agent).filter(|(_, end)| end.met_outage())?;
    outages(memory, worker, agent).pop()
}

/// Whether the fallback has taken over from a first agent that is down, and works.
pub fn is_covered(memory: &Memory, worker: &Worker) -> bool {
    memory
        .units_of(worker)
        .next_back()
        .is_some_and(|unit| unit.handout.agent == AgentRole::Fallback)
        && outage(memory, worker, AgentRole::Fallback).is_none()
}

/// The agent's last unit, if it failed or met an outage, and no probe has succeeded since.
fn failure<'m>(
    memory: &'m Memory,
    worker: &Worker,
    agent: AgentRole,
) -> Option<(&'m RecordedUnit, &'m UnitEnd)> {
    let unit = memory.units_of(worker).rfind(|unit| unit.handout.agent == agent)?;
    let end = unit
        .end
        .as_ref()
        .filter(|end| memory.is_since_resume(end.at) && end.probes.answered.is_none())?;
    (end.outcome() == Outcome::Failed || end.met_outage()).then_some((unit, end))
}

impl Situation<'_> {
    /// The agent that can take a unit, or else the probe or the wait that comes first.
    pub(super) fn available_agent(&self) -> Result<AgentRole, Answer> {
        match self.probe(AgentRole::First).or_else(|| self.max_usage().map(Answer::Wait)) {
            None => Ok(AgentRole::First),
            Some(first @ Answer::Wait(_)) if self.call.has_fallback => {
                match self.probe(AgentRole::Fallback) {
                    None => Ok(AgentRole::Fallback),
                    Some(fallback) => Err(std::cmp::min_by_key(first, fallback, Answer::until)),
                }
            }
            Some(answer) => Err(answer),
        }
    }

    /// After a failed unit: a probe of the same model, or the wait for it.
    fn probe(&self, agent: AgentRole) -> Option<Answer> {
        let (unit, end) = failure(self.memory, &self.call.worker, agent)?;
        let failed =
            if end.ending.reports_outage() { usize::MAX } else { end.probes.failed as usize };
        let last = end.probes.last_failure.as_ref().map_or(end.at.time, |failure| failure.0);
        if let Some(minutes) = PROBE_MINUTES.iter().take(failed).next_back()
            && let Some(until) = self.still_to_come(last, Duration::from_secs(60 * minutes))
            && let Some(Outage { since, cause, .. }) = outage(self.memory, &self.call.worker, agent)
        {
            return Some(Answer::Wait(Wait::AgentDown { since, until, cause }));
        }
        Some(Answer::Unit(Unit {
            kind: unit.handout.kind,
            agent,
            ..Unit::new(Work::Probe, None, self.queue)
        }))
    }

    fn max_usage(&self) -> Option<Wait> {
        let (at, plan) =
            self.memory.plan.as_ref().filter(|(at, _)| self.memory.is_since_resume(*at))?;
        let window = plan.over(self.call.limits.max_usage?, self.call.now)?;
        let until = window.resets.or_else(|| self.still_to_come(at.time, USUAL_WINDOW))?;
        Some(Wait::Usage { percent: window.percent, until })
    }
}
