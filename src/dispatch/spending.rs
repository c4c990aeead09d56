//! The caps on money and tokens, over the last 24 hours and all workers.

use super::Situation;
use crate::calendar::DAY;
use crate::memory::{AgentRole, Memory, Miss, Outcome, RecordedUnit, Stop};
use crate::stream::Spending;

/// What `unit` and its probes used. One that did work and gave no figure counts as the `dearest`.
fn spending(unit: &RecordedUnit, dearest: Spending) -> Spending {
    let Some(end) = &unit.end else { return Spending::default() };
    let did_work = end.ending.shows_work() || unit.miss() != Some(Miss::Outage);
    let own = end.ending.heard().spending();
    end.probes.spent.plus(if did_work { own.or(dearest) } else { own })
}

fn dearest(memory: &Memory) -> Spending {
    memory.dearest.values().copied().fold(Spending::default(), Spending::max)
}

/// What `units` used, as the caps count it.
pub fn total<'m>(memory: &Memory, units: impl Iterator<Item = &'m RecordedUnit>) -> Spending {
    let dearest = dearest(memory);
    units.map(|unit| spending(unit, dearest)).fold(Spending::default(), Spending::plus)
}

impl Situation<'_> {
    pub(super) fn max_spending(&self) -> Option<Stop> {
        let cap = self.call.limits.max_spending;
        if cap == Spending::default() {
            return None;
        }
        let dearest = dearest(self.memory);
        let recent = self.memory.ended().filter_map(|(unit, end)| {
            Some((self.still_to_come(end.last_time(), DAY)?, spending(unit, dearest)))
        });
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

    /// A cap that nothing counts toward would be none.
    fn no_figure(&self, cap: Spending) -> Option<Stop> {
        let given = self.memory.dearest.get(&self.call.command?)?;
        let money = cap.cost.is_some() && given.cost.is_none();
        let lacks_figure = money || (cap.tokens.is_some() && given.tokens.is_none());
        let mut since = self.memory.ended().filter(|(_, end)| end.at.call > self.memory.resumed);
        let has_finished_row = since.any(|(unit, end)| {
            (unit.command, unit.handout.agent, end.outcome())
                == (self.call.command, AgentRole::First, Outcome::Done)
        });
        (lacks_figure && has_finished_row).then_some(Stop::NoFigure { money })
    }
}
