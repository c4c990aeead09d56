//! Gathers what a unit is told of what came before it.

use super::answer::EarlierUnit;
use super::{Situation, Unit};
use crate::exit::Exit;
use crate::memory::*;

impl Situation<'_> {
    /// The ids of the unit's row and of the open rows that it is nested in.
    pub(super) fn lineage(&self, unit: &Unit) -> Vec<RowId> {
        let parent = |&index: &usize| Some(self.queue.rows()[index].parent? as usize);
        std::iter::successors(unit.row, parent).map(|index| self.seen.ids[index]).collect()
    }

    /// Fills in all but the tries.
    pub(super) fn inform(&self, unit: &mut Unit) {
        let Situation { memory, seen, call, .. } = *self;
        let (rows, is_repair) = (self.lineage(unit), matches!(unit.work, Work::Repair(_)));
        let context = &mut *unit.context;
        context.earlier =
            rows.first().and_then(|id| memory.earlier.get(id)).cloned().unwrap_or_default();
        let of_parents = rows.iter().skip(1).filter_map(|id| memory.earlier.get(id)?.saved.last());
        context.earlier.saved.splice(..0, of_parents.cloned());
        if let Some(tree) = &call.tree {
            let (own, others): (Vec<_>, Vec<_>) =
                tree.leftovers.iter().partition(|(row, _)| match row {
                    Some(id) => rows.contains(id) || unit.work == Work::Repair(Repair::Tree),
                    None => is_repair,
                });
            context.queue_is_edited = tree.queue_is_edited && !is_repair;
            context.last_good_queue.clone_from(&tree.last_good_queue);
            context.own_files = own.into_iter().flat_map(|it| it.1.clone()).collect();
            context.other_files =
                others.into_iter().flat_map(|it| &it.1).chain(&tree.others).cloned().collect();
        }
        let last = memory.units_of(&call.worker).next_back().and_then(|unit| unit.end.as_ref());
        let is_turned_away =
            memory.units_of(&call.worker).next_back().is_some_and(RecordedUnit::was_turned_away);
        context.after = last
            .filter(|end| end.outcome().came_to_nothing() && !is_turned_away)
            .map(|end| end.ending.exit);
        context.after.take_if(|exit| {
            call.tree.as_ref().is_some_and(|tree| {
                tree.others.is_empty() || !(tree.was_shared || *exit == Exit::RunnerDied)
            })
        });
        context.check_command.clone_from(&call.check_command);
        context.check_output =
            call.check.clone().filter(|check| !check.passed).map(|check| check.output);
        match unit.work {
            Work::Refill => {
                context.standing_wait = super::rest::standing_wait(memory, self.queue, &seen.ids)
            }
            Work::Review => context.finished.clone_from(&memory.unreviewed),
            Work::Repair(_) => {
                (context.lost, context.fault) = (seen.lost.clone(), call.fault().cloned());
                context.before = self.unit_before();
            }
            _ => {}
        }
    }

    fn unit_before(&self) -> Option<EarlierUnit> {
        let mut units = self.memory.units_of(&self.call.worker);
        let unit = units.rfind(|unit| unit.row().is_some())?;
        let mut left = self.memory.earlier.get(&unit.row()?).cloned().unwrap_or_default();
        let end = unit.end.as_ref().filter(|end| end.outcome() == Outcome::Done);
        left.commits.extend(end.iter().flat_map(|end| end.ending.commits.ids.clone()));
        Some(EarlierUnit { text: unit.handout.text.clone(), left })
    }
}
