//! What one heading, bullet or row says by itself.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::markdown::{Checkbox, Document, Note, Role, after_answer_label};
use super::markers::reference::{self, Reference};
use super::markers::{self, Marker, Wanted, heading, scan, whole_text};
use super::{BadMarker, Blocker, BlockerKind, Language, State};
use crate::calendar::Day;
use crate::normalize::is_letter_or_digit;

pub struct Own<'a> {
    /// Less leading kinds and dates.
    pub text: Cow<'a, str>,
    pub markers: Vec<Marker>,
    pub blockers: Vec<Blocker>,
    pub references: Vec<Reference>,
    /// The last answer that lifted a wait.
    pub answer: Option<String>,
    /// The waits that answers have lifted, and a hash of all answers.
    pub lifted: Vec<BlockerKind>,
    pub answers: u64,
    pub goes_last: bool,
    pub in_order: bool,
    /// It is the heading of a `Task N` section.
    pub is_task: bool,
}

pub fn read<'a>(document: &Document<'a>, index: u32, today: Day) -> Own<'a> {
    let node = &document.nodes[index as usize];
    let (line, typed) = (node.paragraph.line, &node.paragraph.text);
    let markers =
        scan(&node.paragraph, if node.is_row() { Wanted::All } else { Wanted::NotLeading }, today);
    let text = markers::row_text(typed, &markers);
    let name = match node.role {
        Role::Heading => heading::meaning(typed),
        _ => Default::default(),
    };

    let mut blockers = Vec::from_iter(node.misplaced.as_deref().cloned());
    let mut add = |kind| blockers.push(Blocker { kind, line });
    match node.role {
        Role::Row(Checkbox::Blocked) => add(BlockerKind::BlockedBox),
        Role::Row(Checkbox::Held) => add(BlockerKind::HeldBox),
        Role::Row(Checkbox::Optional) => add(BlockerKind::OptionalBox),
        Role::Heading if name.held => add(BlockerKind::HeldHeading),
        Role::Heading if name.blocked => add(BlockerKind::BlockedHeading),
        _ => {}
    }
    if node.is_row() && whole_text::is_struck(&text) {
        add(BlockerKind::StruckThrough);
    }
    if node.is_row() && whole_text::is_placeholder(&text) {
        add(BlockerKind::Placeholder);
    }
    for marker in &markers {
        let (meaning, typed) = (marker.meaning, &typed[marker.span.clone()]);
        add_waits(&mut blockers, marker, typed, line);
        if let Some(error) = meaning.error {
            let language = Language::of(typed).or_else(|| Language::of(&text)).unwrap_or_default();
            let (typed, kind, date) = (typed.to_owned(), meaning.kind, meaning.date);
            let bad = BadMarker { typed, error, kind, date, language, tomorrow: today.plus(1) };
            blockers.push(Blocker { kind: BlockerKind::BadMarker(bad.into()), line });
        } else if let Some(date) = meaning.date {
            blockers.push(Blocker { kind: BlockerKind::Date(date), line });
        }
    }

    let (mut references, mut answer) = (reference::find(&node.paragraph, &markers, today), None);
    let (mut lifted, mut answers) = (Vec::new(), 0);
    for Note { paragraph: note, is_nested, .. } in document.notes(index) {
        if let Some(text) = after_answer_label(&note.text) {
            let is_wait = |it: &mut Blocker| it.kind.state() == State::Blocked;
            let asks_again =
                scan(note, Wanted::All, today).iter().any(|marker| marker.meaning.blocked);
            if !whole_text::is_no_answer(text) && !asks_again {
                let before = lifted.len();
                lifted.extend(blockers.extract_if(.., is_wait).map(|wait| wait.kind));
                answer = (lifted.len() > before).then(|| text.to_owned()).or(answer);
                answers = xxh3_64_with_seed(text.as_bytes(), answers);
            }
        }
        // Agents write their reasons below the row.
        let markers = scan(note, Wanted::All, today);
        let opens_note = |marker: &&Marker| {
            !is_nested && !note.text[..marker.span.start].contains(is_letter_or_digit)
        };
        if let Some(marker) = markers.first().filter(opens_note) {
            add_waits(&mut blockers, marker, &note.text[marker.span.clone()], note.line);
        }
        references.extend(reference::find(note, &markers, today));
    }
    let is_task = name.is_task && !is_title(document, index);
    let in_order = is_task || markers.iter().any(|marker| marker.meaning.in_order);
    Own {
        text,
        markers,
        blockers,
        references,
        answer,
        lifted,
        answers,
        goes_last: name.goes_last,
        in_order,
        is_task,
    }
}

/// Whether the heading at `index` names the whole file. `# Task 1` does not if `# Task 2` follows.
fn is_title(document: &Document, index: u32) -> bool {
    let mut later =
        document.nodes.iter().skip(1).filter(|it| it.role == Role::Heading && it.parent.is_none());
    index == 0
        && document.has_title
        && !later.any(|it| heading::meaning(&it.paragraph.text).is_task)
}

fn add_waits(blockers: &mut Vec<Blocker>, marker: &Marker, typed: &str, line: u32) {
    let held = marker.meaning.held.then(|| BlockerKind::HoldMarker(typed.into()));
    let blocked = marker.meaning.blocked.then(|| BlockerKind::WaitMarker(typed.into()));
    blockers.extend(held.into_iter().chain(blocked).map(|kind| Blocker { kind, line }));
}
