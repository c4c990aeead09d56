//! What changed between two versions of a queue. The loop, the replay and the audit all ask here.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::fate;
use super::record::{Changes, Noted, Opened, Origin, RowId};
use super::roster::Roster;
use crate::queue::Queue;

/// A queue, set beside the version before it.
pub struct Comparison {
    pub changes: Changes,
    /// The id of each open row.
    pub ids: Vec<RowId>,
}

/// `just_handed` are the rows that workers have now, the caller's first.
pub fn compare(before: &Roster, queue: &Queue, just_handed: &[RowId]) -> Comparison {
    let texts = queue.open_identities();
    let (mut ids, mut gone) = match_equal_texts(before, &texts, just_handed);
    let mut changes = Changes { ticks: queue.ticks(), ..Changes::default() };
    let nothing_moved = gone.is_empty() && !ids.contains(&None) && changes.ticks <= before.ticks;
    let ticked = if nothing_moved { Vec::new() } else { queue.ticked_identities() };
    let mut fates = fate::Judge::new(before, &ticked, changes.ticks);
    fates.find_written_again(&mut ids, &mut gone);
    fates.take_plain_ticks(&mut gone);
    let mut new: Vec<usize> = (0..ids.len()).filter(|&index| ids[index].is_none()).collect();

    // Agents add notes to the row that they work on.
    for id in just_handed {
        let (Some(place), Some(handed)) =
            (gone.iter().position(|gone| gone == id), before.handed.get(id))
        else {
            continue;
        };
        let with_notes = new.iter().position(|&index| texts[index].contains(&handed.first_text));
        if let Some(found) = with_notes.filter(|_| !fates.may_be_ticked(&handed.first_text)) {
            let index = new.remove(found);
            ids[index] = Some(gone.remove(place));
            changes.noted.push(Noted { id: *id, text: texts[index].to_string() });
        }
    }

    let mut twins: HashMap<&str, usize> = new.iter().map(|&index| (&*texts[index], 0)).collect();
    let kept = texts.iter().zip(&ids).filter_map(|(text, id)| id.map(|_| text));
    for text in ticked.iter().chain(kept) {
        twins.entry(text).and_modify(|count| *count += 1);
    }
    let mut last_id = before.last_id;
    let ids = ids.iter().zip(&texts).map(|(id, text)| {
        id.unwrap_or_else(|| {
            last_id = RowId(last_id.0.wrapping_add(1));
            let count = twins.entry(text).or_default();
            let twins = std::mem::replace(count, *count + 1);
            changes.opened.push(Opened {
                id: last_id,
                text: text.to_string(),
                origin: Origin::Other,
                twins,
            });
            last_id
        })
    });
    let ids = ids.collect();

    changes.closed = fates.finish(gone, &changes.opened);
    changes.progress = (changes.ticks > before.ticks || texts.len() < before.open.len())
        && changes.closed.iter().any(|closed| before.handed.contains_key(&closed.id));
    Comparison { changes, ids }
}

/// The id of each row whose text was there before, and the ids that are left over.
///
/// Equal rows are told apart by their order. When fewer are open, those that were handed out went.
fn match_equal_texts(
    before: &Roster,
    texts: &[Cow<str>],
    just_handed: &[RowId],
) -> (Vec<Option<RowId>>, Vec<RowId>) {
    /// The open rows with one text.
    #[derive(Default)]
    struct Equals {
        /// The first that has no id yet.
        next: Option<usize>,
        /// How many more of them there were before.
        surplus: isize,
    }
    let mut groups: Vec<Equals> = Vec::new();
    let mut by_text = HashMap::with_capacity(texts.len());
    let mut group_of = |text| {
        let fresh = by_text.len();
        *by_text.entry(text).or_insert(fresh)
    };
    let of_known: Vec<usize> =
        before.open.values().map(|known| group_of(known.text.as_str())).collect();
    let of_row: Vec<usize> = texts.iter().map(|text| group_of(text)).collect();
    groups.resize_with(by_text.len(), Equals::default);

    let mut following = vec![None; texts.len()];
    for (index, &group) in of_row.iter().enumerate().rev() {
        following[index] = groups[group].next.replace(index);
        groups[group].surplus -= 1;
    }
    of_known.iter().for_each(|&group| groups[group].surplus += 1);

    let mut gone = Vec::new();
    let mut has_gone = HashSet::default();
    let suspects = just_handed.iter().chain(before.handed.keys());
    let suspects =
        suspects.filter_map(|id| Some((id, by_text.get(before.open.get(id)?.text.as_str())?)));
    for (&id, &group) in suspects.chain(before.open.keys().zip(&of_known)) {
        if groups[group].surplus > 0 && has_gone.insert(id) {
            groups[group].surplus -= 1;
            gone.push(id);
        }
    }

    let mut ids = vec![None; texts.len()];
    for (&id, &group) in before.open.keys().zip(&of_known).filter(|(id, _)| !has_gone.contains(*id))
    {
        if let Some(index) = groups[group].next {
            ids[index] = Some(id);
            groups[group].next = following[index];
        }
    }
    (ids, gone)
}
