//! What changed between two versions of a queue. The loop, the replay and the audit all ask here.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::likeness::{self, Likeness, ends_word, likeness, without_number};
use super::*;
use crate::queue::{PlacedRow, Queue};

/// How many texts with the same start are looked at, which keeps the time linear.
const MOST_CANDIDATES: usize = 32;

/// A queue, set beside the version before it.
pub struct Comparison {
    pub changes: Changes,
    pub outline: Outline,
    /// The rows of which nothing is left: no tick, and no row with their words.
    pub lost: Vec<RowId>,
}

/// `out` are the rows that workers have now, the caller's first.
pub fn compare(known: &KnownRows, queue: &Queue, out: &[RowId]) -> Comparison {
    let (old, new) = (old_rows(known), queue.placed_rows());
    let outline = new.iter().map(|row| OutlineRow {
        id: row.open.map(|_| RowId::default()),
        text: xxh3_64(row.text.as_bytes()),
        headings: Some(row.headings),
    });
    let outline: Vec<_> = outline.collect();
    let mut pairs = equal_rows::pair(&old, &outline, out);
    // A tick that is taken back makes a new row.
    for (row, place) in old.iter().zip(&mut pairs) {
        place.take_if(|at| row.id.is_none() && new[*at].open.is_some());
    }
    let mut is_paired = vec![false; new.len()];
    pairs.iter().flatten().for_each(|&at| is_paired[at] = true);
    let unpaired = (0..new.len()).filter(|&at| !is_paired[at]).collect();
    let (gone, changes) = Default::default();
    let mut diff = Diff { known, new: &new, outline, unpaired, gone, changes };
    for (row, &place) in old.iter().zip(&pairs) {
        match (row.id, place) {
            (Some(id), Some(at)) => diff.follow(id, at),
            (id, _) => diff.gone.extend(id),
        }
    }

    // Each step explains some of the rows that are gone, the surest first.
    diff.find(Diff::follow, |diff| diff.by_start(|row| row.open.is_some(), str::is_empty));
    let own: Vec<_> = diff.gone.extract_if(.., |id| out.contains(id)).collect();
    diff.find(Diff::follow, |diff| diff.by_start(|row| row.open.is_none(), ends_word));
    for label in [likeness::id, likeness::title] {
        diff.find(Diff::follow, |diff| diff.by_label(|row| row.open.is_none(), label));
    }
    for &id in out {
        let Some(at) = old.iter().position(|row| row.id == Some(id)) else { continue };
        let above = pairs[..at].iter().flatten().next_back().map_or(0, |above| above + 1);
        let below = pairs[at..].iter().flatten().next().copied().unwrap_or(new.len());
        if own.contains(&id) {
            diff.find_own_row(id, above..below);
        } else if pairs[at].is_some_and(|to| new[to].open.is_some())
            && diff
                .unpaired
                .iter()
                .any(|&to| new[to].open.is_none() && new[to].text == diff.text(id))
        {
            diff.changes.repeated.push(id);
        }
    }
    let reword = |diff: &mut Diff, id, _| diff.close(id, CloseReason::Reworded);
    diff.find(reword, |diff| diff.by_start(|row| row.open.is_some(), ends_word));
    diff.find(reword, |diff| diff.by_label(|row| row.open.is_some(), likeness::title));
    diff.finish(last_words(queue.source()), queue.rules())
}

/// The outline, made to agree with the journal.
fn old_rows(known: &KnownRows) -> Vec<OutlineRow> {
    let mut is_placed = vec![false; known.open.len()];
    let mut rows = known.outline.rows.clone();
    rows.retain(|row| {
        let place = row.id.map(|id| known.position(id));
        place.is_none_or(|at| at.is_ok_and(|at| !std::mem::replace(&mut is_placed[at], true)))
    });
    let unplaced = known.open.iter().zip(is_placed).filter(|(_, is_placed)| !is_placed);
    rows.extend(unplaced.map(|((id, text), _)| OutlineRow {
        id: Some(*id),
        text: xxh3_64(text.as_bytes()),
        headings: None,
    }));
    rows
}

/// The last line after any box, and a line break if the file ends with one.
fn last_words(source: &str) -> String {
    let line = source.trim_end().rsplit(['\n', '\r', ']']).next().unwrap_or_default();
    line.to_owned() + if source.ends_with(['\n', '\r']) { "\n" } else { "" }
}

struct Diff<'a> {
    known: &'a KnownRows,
    new: &'a [PlacedRow<'a>],
    /// Of the new version. An open row has id 0 until it is explained.
    outline: Vec<OutlineRow>,
    /// The places of the new rows, and the ids of the old open ones, that are not yet explained.
    unpaired: BTreeSet<usize>,
    gone: Vec<RowId>,
    changes: Changes,
}

impl<'a> Diff<'a> {
    fn text(&self, id: RowId) -> &'a str {
        self.known.text(id).unwrap_or_default()
    }

    fn close(&mut self, id: RowId, how: CloseReason) {
        self.changes.closed.push(Closed { id, text: self.text(id).to_owned(), how });
    }

    /// The new row `at` this place is the row `id`, open or ticked.
    fn follow(&mut self, id: RowId, at: usize) {
        let is_reworded = self.unpaired.remove(&at);
        if self.new[at].open.is_none() {
            return self.close(id, CloseReason::Ticked);
        }
        self.outline[at].id = Some(id);
        if is_reworded {
            let (old, text) = (self.text(id), self.new[at].text.to_string());
            let was = (!text.contains(without_number(old))).then(|| old.to_owned());
            self.changes.noted.push(Noted { id, text, was });
        }
    }

    /// Explains each row that is gone for whose text `search` finds a new row.
    fn find<F: FnMut(&'a str) -> Option<usize>>(
        &mut self,
        explain: fn(&mut Self, RowId, usize),
        search: impl FnOnce(&Self) -> F,
    ) {
        let Some(mut search) = (!self.gone.is_empty()).then(|| search(self)) else { return };
        for id in std::mem::take(&mut self.gone) {
            match search(self.text(id)) {
                Some(at) => explain(self, id, at),
                None => self.gone.push(id),
            }
        }
    }

    /// Finds a text that starts with the old one, numbering aside.
    fn by_start(
        &self,
        wanted: fn(&PlacedRow) -> bool,
        may_follow: fn(&str) -> bool,
    ) -> impl FnMut(&'a str) -> Option<usize> + use<'a> {
        let rows =
            self.unpaired.iter().filter(|&&at| wanted(&self.new[at]) && !self.is_ticked_step(at));
        let mut texts: BTreeSet<_> =
            rows.map(|&at| (without_number(&self.new[at].text), at)).collect();
        move |text| {
            let text = Some(without_number(text)).filter(|text| !text.is_empty())?;
            let mut candidates = texts.range((text, 0)..).take(MOST_CANDIDATES);
            let found = *candidates.find(|it| it.0.strip_prefix(text).is_some_and(may_follow))?;
            texts.take(&found).map(|(_, at)| at)
        }
    }

    /// Finds the only row with the old one's label.
    fn by_label(
        &self,
        wanted: fn(&PlacedRow) -> bool,
        label: fn(&str) -> Option<String>,
    ) -> impl FnMut(&'a str) -> Option<usize> + use<'a> {
        let mut rows = HashMap::default();
        for (at, row) in self.new.iter().enumerate() {
            let is_free = wanted(row) && self.unpaired.contains(&at) && !self.is_ticked_step(at);
            rows.entry(label(&row.text))
                .and_modify(|only| *only = None)
                .or_insert(is_free.then_some(at));
        }
        move |text| rows.remove(&Some(label(text)?))?
    }

    fn is_step(&self, at: usize) -> bool {
        self.new[at]
            .parent
            .is_some_and(|up| self.new[up].open.is_some() && self.unpaired.contains(&up))
    }

    fn is_ticked_step(&self, at: usize) -> bool {
        self.new[at].open.is_none() && self.is_step(at)
    }

    /// Agents add notes to their row, reword it, and tick it under other words. In doubt it is
    /// open, and of several it is the last, so that the others count as planned ahead of it.
    fn find_own_row(&mut self, id: RowId, place: std::ops::Range<usize>) {
        let candidates = self.unpaired.iter().filter_map(|&at| {
            let (is_open, is_in_place) = (self.new[at].open.is_some(), place.contains(&at));
            let mut likeness = likeness(self.text(id), &self.new[at].text);
            if is_in_place {
                likeness = likeness.max(Likeness::Place);
            }
            let may_be_it = match is_open {
                true => likeness >= Likeness::Wording || (is_in_place && !self.is_step(at)),
                false => !self.is_step(at),
            };
            may_be_it.then_some((likeness, is_open, at))
        });
        match candidates.max() {
            Some((_, _, at)) => self.follow(id, at),
            None => self.close(id, CloseReason::Deleted),
        }
    }

    /// The rest were deleted, or reworded if as many rows came as went.
    fn finish(mut self, last_words: String, rules: Vec<String>) -> Comparison {
        let (new, mut lost) = (self.new, std::mem::take(&mut self.gone));
        let deleted = self.changes.closed.iter().filter(|row| row.how == CloseReason::Deleted);
        let own: Vec<_> = deleted.map(|row| row.id).collect();
        let is_one_for_one = lost.len() == self.unpaired.len()
            && self.unpaired.iter().all(|&at| new[at].open.is_some());
        let how = if is_one_for_one { CloseReason::Reworded } else { CloseReason::Deleted };
        lost.iter().for_each(|&id| self.close(id, how));
        lost.extend(own);
        lost.sort();

        self.unpaired.retain(|&at| new[at].open.is_some());
        let texts: HashSet<_> = self.unpaired.iter().map(|&at| self.outline[at].text).collect();
        let mut counts: HashMap<u64, usize> = HashMap::default();
        let others = self.outline.iter().filter(|row| row.id != Some(RowId::default()));
        for row in others.filter(|row| texts.contains(&row.text)) {
            *counts.entry(row.text).or_default() += 1;
        }
        for (count, &at) in (1..).zip(&self.unpaired) {
            let id = RowId(self.known.last_id.0.wrapping_add(count));
            let seen = counts.entry(self.outline[at].text).or_default();
            let (text, duplicates) = (new[at].text.to_string(), std::mem::replace(seen, *seen + 1));
            self.changes.opened.push(Opened { id, text, origin: Origin::Other, duplicates });
            self.outline[at].id = Some(id);
        }
        let (old, words) = (&self.known.outline, |lines: &[String]| lines.join(" "));
        // A paragraph that is only wrapped anew says the same.
        if !old.last_words.is_empty() && words(&old.rules) != words(&rules) {
            let missing = |from: &[String], to: &[String]| {
                from.iter().filter(|it| !to.contains(it)).cloned().collect()
            };
            self.changes.rules_removed = missing(&old.rules, &rules);
            self.changes.rules_added = missing(&rules, &old.rules);
        }
        Comparison {
            changes: self.changes,
            outline: Outline { rows: self.outline, last_words, rules, ..Outline::default() },
            lost,
        }
    }
}
