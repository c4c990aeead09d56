//! Waits that end in a way that one version of the queue does not show.

use foldhash::{HashMap, HashSet};

use crate::memory::{Answered, Changes, Hold, KnownRows, Outline, RowId};
use crate::queue::{BlockerKind, Queue, State, Waits};

/// An answer does not lift a wait that was written after it. Blocks the rows with such a wait, and
/// gives what each row's answers were first seen to lift.
pub fn hold_new_questions(known: &KnownRows, queue: &mut Queue, ids: &[RowId]) -> Vec<Answered> {
    let old: HashMap<_, _> = known.outline.answered.iter().map(|it| (it.id, it)).collect();
    let mut answered = Vec::new();
    for (index, &id) in ids.iter().enumerate() {
        let Some((answers, waits)) = queue.lifted_waits(index) else { continue };
        let first = match old.get(&id).filter(|old| old.answers == answers) {
            Some(&old) => old.clone(),
            None => Answered { id, answers, waits: waits.iter().map(as_typed).collect() },
        };
        if let Some(new) = waits.into_iter().find(|wait| !first.waits.contains(&as_typed(wait))) {
            queue.block(index, new);
        }
        answered.push(first);
    }
    answered
}

fn as_typed(wait: &BlockerKind) -> String {
    if let BlockerKind::WaitMarker(marker) = wait { marker } else { "[!]" }.to_owned()
}

/// The rows that wait for a day or for another row.
pub fn held_rows(queue: &Queue, ids: &[RowId]) -> Vec<(RowId, Hold)> {
    let rows = queue.rows();
    let id_on = |line| ids.get(rows.partition_point(|row| row.line < line)).copied();
    let held = rows.iter().zip(ids).filter_map(|(row, &id)| match row.blocker()?.kind {
        BlockerKind::Date(day) => Some((id, Hold::Until(day))),
        BlockerKind::After { line } => Some((id, Hold::After(id_on(line)?))),
        BlockerKind::InOrder { line } => Some((id, Hold::InOrder(id_on(line)?))),
        _ => None,
    });
    held.collect()
}

/// Notes the rows that can be taken though what they waited for has not come, and those whose
/// question came together with its answer.
pub fn note_released(
    changes: &mut Changes,
    known: &KnownRows,
    queue: &Queue,
    ids: &[RowId],
    new: &Outline,
) {
    let (old, rows) = (&known.outline, queue.rows());
    if (&old.held, &old.answered) == (&new.held, &new.answered) || old.rows.is_empty() {
        return;
    }
    let indexes: HashMap<RowId, usize> = ids.iter().copied().zip(0..).collect();
    let row = |id: &RowId| indexes.get(id).map(|&index| &rows[index]);
    let still_applies = |hold: &Hold| match hold {
        Hold::Until(day) => *day > queue.day(),
        Hold::After(id) => row(id).is_some(),
        Hold::InOrder(id) => row(id).is_some_and(|it| it.holds_later_rows(queue.day(), Waits::ALL)),
    };
    let is_free = |id: &RowId| row(id).is_some_and(|row| row.state() == State::Actionable);
    let held = old.held.iter().filter(|(id, hold)| is_free(id) && still_applies(hold));
    changes.released.extend(held.map(|(id, _)| id));

    let answered: HashSet<_> = old.answered.iter().map(|it| it.id).collect();
    for id in new.answered.iter().map(|it| it.id).filter(is_free) {
        if !answered.contains(&id) && !known.set_aside.contains(&id) {
            changes.released.push(id);
            changes.answers.extend(row(&id).and_then(|row| queue.answer(row)).map(|it| (id, it)));
        }
    }
}
