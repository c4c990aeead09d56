//! Finds a row again by its text.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{RowId, TrackedRows};
use crate::queue::Queue;

/// How many texts with the same start are looked at, which keeps the time linear.
const MOST_CANDIDATES: usize = 32;

/// The id of each open row whose text was there before, and the ids that are left over.
///
/// Equal rows are told apart by their order. When fewer are open, those that are `out` went.
pub fn match_equal_texts(
    before: &TrackedRows,
    queue: &Queue,
    out: &[RowId],
) -> (Vec<Option<RowId>>, Vec<RowId>) {
    /// The open rows with one text.
    #[derive(Clone, Default)]
    struct Group {
        /// The first that has no id yet.
        next: Option<usize>,
        /// How many more of them there were before.
        surplus: isize,
    }
    let count = queue.rows().len();
    let mut by_text = HashMap::with_capacity(count);
    let mut group_of = |text| {
        let unused = by_text.len();
        *by_text.entry(text).or_insert(unused)
    };
    let old: Vec<_> = before.open.iter().map(|(&id, row)| (id, group_of(&*row.text))).collect();
    let new: Vec<_> = (0..count).map(|index| group_of(queue.identity(index))).collect();

    let mut groups = vec![Group::default(); by_text.len()];
    let mut following = vec![None; count];
    for (index, &group) in new.iter().enumerate().rev() {
        following[index] = groups[group].next.replace(index);
        groups[group].surplus -= 1;
    }
    old.iter().for_each(|&(_, group)| groups[group].surplus += 1);

    let (mut gone, mut is_gone) = (Vec::new(), HashSet::default());
    let out = out.iter().filter_map(|id| old.binary_search_by_key(id, |row| row.0).ok());
    for &(id, group) in out.map(|index| &old[index]).chain(&old) {
        if groups[group].surplus > 0 && is_gone.insert(id) {
            groups[group].surplus -= 1;
            gone.push(id);
        }
    }

    let mut ids = vec![None; count];
    for &(id, group) in old.iter().filter(|(id, _)| !is_gone.contains(id)) {
        if let Some(index) = groups[group].next {
            ids[index] = Some(id);
            groups[group].next = following[index];
        }
    }
    (ids, gone)
}

/// Numbered texts, compared without their numbering. Each can be taken once.
pub struct ByText<'a>(BTreeSet<(&'a str, usize)>);

impl<'a> FromIterator<(&'a str, usize)> for ByText<'a> {
    fn from_iter<T: IntoIterator<Item = (&'a str, usize)>>(texts: T) -> Self {
        Self(texts.into_iter().map(|(text, index)| (without_number(text), index)).collect())
    }
}

impl<'a> ByText<'a> {
    pub fn take_equal(&mut self, text: &'a str) -> Option<usize> {
        self.take(text, str::is_empty)
    }

    /// One that is `text`, perhaps with more words after it.
    pub fn take_with_notes(&mut self, text: &'a str) -> Option<usize> {
        self.take(text, |rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
    }

    fn take(&mut self, text: &'a str, may_follow: fn(&str) -> bool) -> Option<usize> {
        let text = Some(without_number(text)).filter(|text| !text.is_empty())?;
        let mut candidates = self.0.range((text, 0)..).take(MOST_CANDIDATES);
        let found = *candidates.find(|entry| entry.0.strip_prefix(text).is_some_and(may_follow))?;
        self.0.remove(&found);
        Some(found.1)
    }
}

/// `text` from its first word on: after `3.`, `**T012**`, `Step 4:`, an emoji or `~~`.
pub fn without_number(text: &str) -> &str {
    let from_word = |text| str::trim_start_matches(text, |c: char| !c.is_alphanumeric());
    let has_digit = |word: &str| word.bytes().any(|byte| byte.is_ascii_digit());
    let text = from_word(text);
    let Some((first, rest)) = text.split_once(' ') else { return text };
    if has_digit(first) && first.is_ascii() {
        return from_word(rest);
    }
    match rest.split_once(' ') {
        Some((second, rest)) if has_digit(second) && second.contains(':') => from_word(rest),
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::without_number;

    #[test]
    fn numbering_and_decoration_are_left_out() {
        for text in ["3. pack", "3.1 pack", "**T012** pack", "Step 4: pack", "✅ pack", "~~pack"] {
            assert_eq!(without_number(text), "pack", "{text}");
        }
        for text in ["pack 3 boxes", "job 1.", "42", "棚1を 数える", "note this: pack"] {
            assert_eq!(without_number(text), text);
        }
    }
}
