//! What one heading, bullet or row says by itself.

use std::borrow::Cow;

use super::markdown::{Checkbox, Document, Role};
use super::markers::{self, Marker, Wanted, heading, scan, whole_text};
use super::{BadMarker, Blocker, BlockerKind, Language};
use crate::calendar::Day;
use crate::normalize::is_letter_or_digit;

pub struct Own<'a> {
    /// Less leading kinds and dates.
    pub text: Cow<'a, str>,
    pub markers: Vec<Marker>,
    pub blockers: Vec<Blocker>,
    pub goes_last: bool,
}

pub fn read<'a>(document: &Document<'a>, index: u32, today: Day) -> Own<'a> {
    let node = &document.nodes[index as usize];
    let (line, typed) = (node.paragraph.line, &node.paragraph.text);
    let markers =
        scan(&node.paragraph, if node.is_row() { Wanted::All } else { Wanted::NotLeading }, today);
    let text = markers::row_text(typed, &markers);
    let name =
        if node.role == Role::Heading { heading::meaning(typed) } else { Default::default() };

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
        let kind = meaning.error.map(|error| {
            let (kind, date, language) = (
                meaning.kind,
                meaning.date,
                Language::of(typed).or_else(|| Language::of(&text)).unwrap_or_default(),
            );
            let bad = BadMarker {
                typed: typed.to_owned(),
                error,
                kind,
                date,
                language,
                tomorrow: today.plus(1),
            };
            BlockerKind::BadMarker(bad.into())
        });
        blockers.extend(
            kind.or(meaning.date.map(BlockerKind::Date)).map(|kind| Blocker { kind, line }),
        );
    }

    // Agents write their reasons below the row.
    let notes = &document.notes[document.notes.partition_point(|(row, _)| *row < index)..];
    for (_, note) in notes.iter().take_while(|(row, _)| *row == index) {
        let opens_note =
            |marker: &&Marker| !note.text[..marker.span.start].contains(is_letter_or_digit);
        if let Some(marker) = scan(note, Wanted::All, today).first().filter(opens_note) {
            add_waits(&mut blockers, marker, &note.text[marker.span.clone()], note.line);
        }
    }
    Own { text, markers, blockers, goes_last: name.goes_last }
}

fn add_waits(blockers: &mut Vec<Blocker>, marker: &Marker, typed: &str, line: u32) {
    let held = marker.meaning.held.then(|| BlockerKind::HoldMarker(typed.into()));
    let blocked = marker.meaning.blocked.then(|| BlockerKind::WaitMarker(typed.into()));
    blockers.extend(held.into_iter().chain(blocked).map(|kind| Blocker { kind, line }));
}
