//! The caps on money and tokens, over the last 24 hours and all workers.

use super::Situation;
use super::tries::FREE_MISSES;
use crate::calendar::{DAY, Timestamp};
use crate::memory::{AgentRole, Memory, Miss, Outcome, Stop};
use crate::stream::Spending;

/// What each unit and each probe used, with when it ended. A unit that did work and gave no figure
/// counts as the dearest so far.
fn items(memory: &Memory) -> impl Iterator<Item = (Timestamp, Spending)> {
    let dearest = memory.dearest.values().copied().fold(Spending::default(), Spending::max);
    memory.ended().flat_map(move |(unit, end)| {
        let did_work = end.ending.shows_work() || unit.miss() != Some(Miss::Outage);
        let own = end.ending.heard().spending();
        let own = (end.at.time, if did_work { own.or(dearest) } else { own });
        std::iter::once(own).chain(end.probes.spent.iter().copied())
    })
}

/// What was used since `start`, as the caps count it.
pub fn total(memory: &Memory, start: Timestamp) -> Spending {
    items(memory)
        .filter(|(time, _)| *time >= start)
        .fold(Spending::default(), |sum, (_, spent)| sum.plus(spent))
}

impl Situation<'_> {
    pub(super) fn max_spending(&self) -> Option<Stop> {
        let cap = self.call.limits.max_spending;
        if cap == Spending::default() {
            return None;
        }
        let recent = items(self.memory)
            .filter_map(|(time, spent)| Some((self.still_to_come(time, DAY)?, spent)));
        let mut recent: Vec<_> = recent.collect();
        recent.sort_by_key(|&(until, _)| std::cmp::Reverse(until));
        // The stop lasts until the unit with which the latest ones reach the cap is 24 hours old.
        let (mut sum, mut until) = (Spending::default(), None);
        let over_cost =
            |sum: Spending| sum.cost.filter(|&cost| cap.cost.is_some_and(|cap| cost >= cap));
        let over_tokens = |sum: Spending| {
            sum.tokens.filter(|&tokens| cap.tokens.is_some_and(|cap| tokens >= cap))
        };
        for (end, spent) in recent {
            sum = sum.plus(spent);
            until =
                until.or((over_cost(sum).is_some() || over_tokens(sum).is_some()).then_some(end));
        }
        let cost = over_cost(sum).map(|spent| Stop::MaxCost { spent, until });
        cost.or(over_tokens(sum).map(|tokens| Stop::MaxTokens { tokens, until }))
            .or_else(|| self.no_figure(cap))
    }

    /// A cap that nothing counts toward would be none. An agent that is always cut off gives no figure.
    fn no_figure(&self, cap: Spending) -> Option<Stop> {
        let given = self.memory.dearest.get(&Some(self.call.command?))?;
        let money = cap.cost.is_some() && given.cost.is_none();
        let lacks_figure = money || (cap.tokens.is_some() && given.tokens.is_none());
        let (mut has_finished_row, mut worked) = (false, 0);
        for (unit, end) in
            self.memory.ended().filter(|(_, end)| self.memory.is_since_resume(end.at))
        {
            if (unit.command, unit.handout.agent) == (self.call.command, AgentRole::First) {
                has_finished_row |= end.outcome() == Outcome::Done;
                worked += u32::from(end.ending.heard().used_tool && unit.had_its_chance());
            }
        }
        (lacks_figure && (has_finished_row || worked > FREE_MISSES))
            .then_some(Stop::NoFigure { money })
    }
}
