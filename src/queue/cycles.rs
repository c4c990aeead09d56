//! Rows that wait for each other, and so can never be taken.

use super::dependencies::{Dependency, Unmet};
use super::{Blocker, BlockerKind, Queue};

/// Each cycle, as those of its rows that have a dependency in it, with the blocker for that.
///
/// It searches depth first, and closes each row once all that it waits for is closed. A row waits
/// for its dependencies, its sub-rows and, under `(in order)`, the rows before it.
pub fn find(queue: &Queue) -> Vec<Vec<(usize, Blocker)>> {
    let rows = queue.rows();
    let mut unmet = Unmet::new(queue);
    let mut others = vec![Vec::new(); rows.len()];
    for (index, row) in rows.iter().enumerate() {
        if row.is_set_aside() {
            unmet.close(index);
        }
        if let Some(parent) = row.parent {
            others[parent as usize].push(index);
        }
        if let Some(next) = row.next_in_order {
            let earlier =
                if row.keeps_order() { Some(index) } else { others[index].first().copied() };
            others[next as usize].extend(earlier);
        }
    }

    let (mut cycles, mut place_in_path) = (Vec::new(), vec![None; rows.len()]);
    let mut path: Vec<(usize, Option<&Dependency>)> = Vec::new();
    for start in 0..rows.len() {
        path.extend((!unmet.is_closed(start)).then_some((start, None)));
        while let Some(place) = path.len().checked_sub(1) {
            let index = path[place].0;
            place_in_path[index] = Some(place);
            let awaited = unmet.awaited(index);
            path[place].1 = awaited.map(|(_, dependency)| dependency);
            let other =
                || std::iter::from_fn(|| others[index].pop()).find(|&it| !unmet.is_closed(it));
            match awaited.map(|(row, _)| row).or_else(other).map(|it| (it, place_in_path[it])) {
                Some((next, None)) => path.push((next, None)),
                Some((_, Some(from))) => {
                    let cycle = path.drain(from..).filter_map(|(index, dependency)| {
                        unmet.close(index);
                        let Dependency { typed, line, .. } = dependency?;
                        let kind = BlockerKind::Cycle(typed.as_str().into());
                        Some((index, Blocker { kind, line: *line }))
                    });
                    cycles.push(cycle.collect());
                }
                None => {
                    unmet.close(index);
                    path.pop();
                }
            }
        }
    }
    cycles
}
