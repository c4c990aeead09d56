//! References to the rows that a row waits for: `(after T1)`, `Depends on: T1, T2.` and the like.

use std::ops::Range;

use super::id::id;
use super::words::{Label, NEGATIONS, REFERENCE_LABELS};
use super::{Marker, Meaning, bracket};
use crate::calendar::Day;
use crate::calendar::spelling::{Certainty, date_at_start};
use crate::normalize::{
    closer, is_blank, is_closer, is_dash, is_emphasis, is_letter_or_digit, is_opener, narrow,
    normalize, strip_word,
};
use crate::queue::markdown::{InlineKind, Paragraph, may_name_rows};

/// A list ends at brackets nested deeper than this, so that unclosed ones keep the time linear.
const DEEPEST_ASIDE: usize = 3;

/// A label and its list. Which of its items are the ids of rows is not yet known.
pub struct Reference {
    pub label: Label,
    /// Its bytes in its paragraph.
    span: Range<usize>,
    /// The items that have the shape of an id, as typed.
    pub ids: Vec<String>,
    pub other_items: Vec<String>,
    /// All that follows `(after:`.
    pub words: Option<String>,
    pub line: u32,
    /// The marker, as typed, that blocks for no other reason than this reference.
    pub wait_marker: Option<String>,
    /// It shares its bracket with a kind.
    pub has_kind: bool,
}

/// The references in `paragraph`, whose `markers` are known.
pub fn find(paragraph: &Paragraph, markers: &[Marker], today: Day) -> Vec<Reference> {
    let mut found = Vec::new();
    if !may_name_rows(&paragraph.text) {
        return found;
    }
    let (text, mut end) = (paragraph.with_line_breaks(), 0);
    let mut code = paragraph.inlines.iter().filter(|it| it.kind == InlineKind::Code).peekable();
    for (at, label) in labels(&text) {
        if at < end {
            continue;
        }
        while code.next_if(|code| code.span.end <= at).is_some() {}
        let marker = markers.get(markers.partition_point(|it| it.span.end <= at));
        let marker = marker.filter(|it| it.span.start <= at);
        let before = text[..at].trim_end_matches(is_gap);
        let last_word = &before[before.trim_end_matches(is_ascii_letter).len()..];
        let counts = marker.is_some_and(|it| it.meaning.has_reference)
            || (code.peek().is_none_or(|code| code.span.start > at)
                && (label != Label::After || before.ends_with(is_opener))
                && !NEGATIONS.contains(&&*normalize(last_word)));
        let Some(mut reference) = counts.then(|| read(&text, at)).flatten() else { continue };
        // Only a marker's first reference is weighed against the rest of it.
        let marker = marker.filter(|it| it.span.start >= end);
        (reference.line, end) = (paragraph.line, reference.span.end);
        if let Some(Marker { span, meaning, .. }) = marker {
            reference.has_kind = meaning.kind.is_some();
            let is_only_cause = reference.label == Label::BlockedBy
                && reference.other_items.is_empty()
                && !reference.rest_of_bracket(&text, span, true, today).blocked;
            reference.wait_marker = is_only_cause.then(|| paragraph.text[span.clone()].to_owned());
        }
        if !reference.ids.is_empty() || reference.words.is_some() {
            found.push(reference);
        }
    }
    found
}

/// What a bracket means if it holds a reference, alone or after other markers. `text` follows its
/// opener, and the bracket ends or another opens at `end`.
pub fn in_bracket(text: &str, end: usize, leading: bool, today: Day) -> Option<Meaning> {
    let inside = Some(&text[..end]).filter(|inside| may_name_rows(inside))?;
    let (at, _) = labels(inside).next()?;
    let before = normalize(&text[..at]);
    let others = bracket::read(&before, false, true, today);
    let follows_markers = others.error.is_none()
        && !others.has_note
        && (others.kind.is_some() || (before.ends_with([',', '、']) && !others.is_nothing()));
    let reference = (before.is_empty() || follows_markers).then(|| read(text, at))??;
    let names_rows = reference.words.is_some() || reference.ids.iter().any(|id| date(id).is_none());
    // "Blocked by" blocks until its items prove to be ids.
    (names_rows && reference.label != Label::BlockedBy).then(|| Meaning {
        has_reference: true,
        has_note: true,
        ..reference.rest_of_bracket(text, &(0..end), leading, today)
    })
}

impl Reference {
    /// What the `bracket` in `text` means without the rows that this names.
    fn rest_of_bracket(
        &self,
        text: &str,
        bracket: &Range<usize>,
        leading: bool,
        today: Day,
    ) -> Meaning {
        let before = &text[bracket.start..self.span.start];
        let after = &text[self.span.end.min(bracket.end)..bracket.end];
        let items = if self.words.is_some() { &[] } else { &self.other_items[..] };
        let rest = format!("{before}, {}, {after}", items.join(", "));
        let rest = rest.trim_matches(|c| !is_letter_or_digit(c));
        bracket::read(&normalize(rest), false, leading, today)
    }
}

/// How surely the whole of `item` is a date, if it may be one.
pub fn date(item: &str) -> Option<Certainty> {
    let normal = normalize(item);
    date_at_start(&normal).filter(|(_, rest)| rest.is_empty()).map(|(date, _)| date.certainty)
}

/// The reference whose label is at `at`.
fn read(text: &str, at: usize) -> Option<Reference> {
    let (label, rest) = label(&text[at..])?;
    let after_colon = rest.trim_start_matches(is_gap).strip_prefix([':', '：']);
    let list = after_colon.unwrap_or(rest);
    let (items, mut length) = items(list);
    let is_id = |item: &String| {
        !item.contains(is_blank)
            && id(item).is_some()
            && (label == Label::DependsOn || date(item) != Some(Certainty::Sure))
    };
    let (ids, other_items) = items.into_iter().partition(is_id);
    let mut words = None;
    if label == Label::After && after_colon.is_some() {
        length = closer(list).map_or(list.len(), |(at, _)| at);
        let typed = list[..length].trim_start_matches(is_gap).trim_end_matches(is_gap);
        let is_words = typed.contains(is_letter_or_digit) && date(typed).is_none();
        words = is_words.then(|| typed.replace('\n', " "));
    }
    let span = at..text.len() - list.len() + length;
    Some(Reference {
        label,
        span,
        ids,
        other_items,
        words,
        line: 0,
        wait_marker: None,
        has_kind: false,
    })
}

/// The label that `text` starts with, and what follows it.
fn label(text: &str) -> Option<(Label, &str)> {
    let first = narrow(text.chars().next()?).to_ascii_lowercase();
    REFERENCE_LABELS
        .iter()
        .filter(|(typed, _)| {
            char::from(typed.as_bytes()[0]) == first && strip_word(text, &typed[..3]).is_some()
        })
        .find_map(|&(typed, label)| {
            let words = typed.trim_end_matches(':');
            let rest = words.split(' ').try_fold(text, |rest, word| {
                strip_word(rest.trim_start_matches(|c| is_gap(c) || is_dash(c)), word)
            })?;
            let has_colon = rest.trim_start_matches(is_gap).starts_with([':', '：']);
            (has_colon || (words == typed && rest.starts_with(is_gap))).then_some((label, rest))
        })
}

/// The items of the list that `text` starts with, less their asides, and the length of the list.
fn items(text: &str) -> (Vec<String>, usize) {
    let (mut list, mut depth, mut is_aside) = (String::new(), 0, false);
    // Whether the item so far has a word, and the last character that was kept.
    let (mut has_word, mut last) = (false, ' ');
    let end = text.char_indices().find(|&(at, typed)| {
        let (c, rest) = (narrow(typed), &text[at + typed.len_utf8()..]);
        if is_opener(c) {
            is_aside |= depth == 0 && (has_word || last == ']');
            depth += 1;
        }
        let ends_list = match c {
            _ if depth > 0 => depth > DEEPEST_ASIDE,
            '|' | ';' | '。' | '<' => true,
            '.' | '!' | '?' | ':' => rest.chars().next().is_none_or(|c| is_gap(c) || !c.is_ascii()),
            '\n' => has_word && !goes_on(rest),
            _ if is_dash(c) => has_word && is_blank(last) && rest.starts_with(is_blank),
            _ => {
                is_closer(c)
                    || (is_blank(last) && is_ascii_letter(c) && label(&text[at..]).is_some())
            }
        };
        if !is_aside && !ends_list {
            last = if matches!(c, '、' | '&' | '+') { ',' } else { c };
            has_word = last != ',' && (has_word || is_letter_or_digit(c));
            list.push(if last == ',' { ',' } else { typed });
        }
        depth -= usize::from(is_closer(c) && depth > 0);
        is_aside &= depth > 0;
        ends_list
    });
    let items = list.split(',').flat_map(|item| {
        let words: Vec<_> =
            item.split(is_blank).filter(|it| it.contains(is_letter_or_digit)).collect();
        let items = words
            .split(|word| strip_word(word.trim_matches(is_gap), "and") == Some(""))
            .filter(|it| !it.is_empty());
        items.map(|words| words.join(" ").trim_matches(is_gap).to_owned()).collect::<Vec<_>>()
    });
    (items.collect(), end.map_or(text.len(), |(at, _)| at))
}

/// Whether a wrapped line goes on with the sentence, as `Files: a.rs` does not.
fn goes_on(line: &str) -> bool {
    let after_word = line.trim_start_matches(|c: char| c.is_ascii_lowercase());
    line.starts_with(is_opener) || (after_word.len() < line.len() && !after_word.starts_with(':'))
}

/// Each label that starts a word, with its offset.
fn labels(text: &str) -> impl Iterator<Item = (usize, Label)> {
    let mut is_in_word = false;
    text.char_indices().filter_map(move |(at, c)| {
        let was_in_word = std::mem::replace(&mut is_in_word, narrow(c).is_ascii_alphanumeric());
        (is_in_word && !was_in_word).then(|| Some((at, label(&text[at..])?.0)))?
    })
}

fn is_ascii_letter(c: char) -> bool {
    narrow(c).is_ascii_alphabetic()
}

fn is_gap(c: char) -> bool {
    is_blank(c) || is_emphasis(c)
}
