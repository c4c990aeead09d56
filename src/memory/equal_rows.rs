//! Pairs the rows of two versions that have the same text, whatever became of their boxes.

use super::{OutlineRow, RowId};

/// For each old row, its place among the new ones.
pub type Pairs = Vec<Option<usize>>;

/// Equal rows are told apart by their headings and neighbours, and only then by order. When fewer
/// are left, those that are `out` went. A row with no headings is one whose place is not known.
pub fn pair(old: &[OutlineRow], new: &[OutlineRow], out: &[RowId]) -> Pairs {
    let (sides, mut pairs) = ([old, new], vec![None; old.len()]);
    if old.len() == new.len()
        && old.iter().zip(new).all(|(a, b)| (a.text, a.headings) == (b.text, b.headings))
    {
        return (0..old.len()).map(Some).collect();
    }
    let near = sides.map(neighbours);
    let mut is_paired = sides.map(|rows| vec![false; rows.len()]);
    // Which of the headings, the row above and the row below must be the same (1), and which
    // need not (0). The strictest test comes first.
    for wanted in [[1, 1, 1], [1, 1, 0], [1, 0, 1], [1, 0, 0], [0, 0, 0]] {
        let mut rows = Vec::new();
        for side in [0, 1] {
            rows.extend((0..sides[side].len()).filter(|&at| !is_paired[side][at]).map(|at| {
                let (OutlineRow { text, headings, .. }, [above, below]) =
                    (sides[side][at], near[side][at]);
                let place = [headings.unwrap_or(0), above, below];
                (text, [0, 1, 2].map(|part| place[part] * wanted[part]), side, at)
            }));
        }
        rows.sort_unstable();
        for group in rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (olds, news) = group.split_at(group.partition_point(|row| row.2 == 0));
            // One neighbour more or less is no reason to say which row went.
            if olds.len() == news.len() || (wanted[1..] == [0, 0] && !olds.is_empty()) {
                let places = |rows: &[(_, _, _, usize)]| rows.iter().map(|row| row.3).collect();
                for (from, to) in in_order(sides, [places(olds), places(news)], out) {
                    (pairs[from], is_paired[0][from], is_paired[1][to]) = (Some(to), true, true);
                }
            }
        }
    }
    pairs
}

/// Old ticks stay ticks, and the open rows take what is left.
fn in_order(
    [old, new]: [&[OutlineRow]; 2],
    [olds, mut news]: [Vec<usize>; 2],
    out: &[RowId],
) -> impl Iterator<Item = (usize, usize)> {
    let (mut open, ticked): (Vec<_>, Vec<_>) =
        olds.into_iter().partition(|&at| old[at].id.is_some());
    let mut ticks = ticked.len();
    if open.iter().any(|&at| old[at].headings.is_none()) {
        ticks = news.len().saturating_sub(open.len());
    }
    let is_tick = |at: &mut usize| new[*at].id.is_none();
    let old_ticks: Vec<_> = news.extract_if(.., is_tick).take(ticks).collect();
    for id in out {
        if open.len() > news.len() {
            open.retain(|&at| old[at].id != Some(*id));
        }
    }
    ticked.into_iter().zip(old_ticks).chain(open.into_iter().zip(news))
}

/// For each row, the nearest other texts above and below it.
fn neighbours(rows: &[OutlineRow]) -> Vec<[u64; 2]> {
    let mut near = Vec::with_capacity(rows.len());
    for run in rows.chunk_by(|a, b| a.text == b.text) {
        let text = |at: Option<usize>| at.and_then(|at| rows.get(at)).map_or(0, |row| row.text);
        let around = [text(near.len().checked_sub(1)), text(Some(near.len() + run.len()))];
        near.extend(run.iter().map(|_| around));
    }
    near
}
