//! Fits sections of any length into a fixed number of lines.

use std::io::{self, Write};

use anstyle::Style;
use unicode_truncate::UnicodeTruncateStr;

use crate::report::escape::cell;

/// A row's text is cut to this many columns, which is two lines on a phone.
const ROW_WIDTH: usize = 64;

pub struct Line(pub Style, pub String);

/// Lines that are shown or cut together.
pub type Entry = Vec<Line>;

/// A list that may be cut, with a count of what was.
pub struct Section<'a> {
    title: Option<String>,
    entries: Box<dyn Iterator<Item = Entry> + 'a>,
    total: usize,
    /// How many entries are shown before any other section gets more.
    essential: usize,
    shown: Vec<Entry>,
}

impl<'a> Section<'a> {
    /// Only the entries that may be shown are ever made.
    pub fn new(
        title: Option<String>,
        entries: impl ExactSizeIterator<Item = Entry> + 'a,
        essential: usize,
    ) -> Self {
        Self {
            title,
            total: entries.len(),
            entries: Box::new(entries),
            essential,
            shown: Vec::new(),
        }
    }

    /// Shows one more entry if it fits in `room`. After one that doesn't, no other is shown.
    fn grow(&mut self, room: &mut usize) -> bool {
        let Some(entry) = self.entries.next() else { return false };
        // The last entry takes the place of the count.
        let is_last = self.shown.len() + 1 == self.total;
        let Some(left) = (*room + usize::from(is_last)).checked_sub(entry.len()) else {
            self.entries = Box::new(std::iter::empty());
            return false;
        };
        *room = left;
        self.shown.push(entry);
        true
    }
}

/// Writes `head`, and as much of each section as fits in `room` lines in all.
pub fn write(
    out: &mut impl Write,
    head: Entry,
    mut sections: Vec<Section>,
    room: usize,
    colour: bool,
) -> io::Result<()> {
    sections.retain(|section| section.total > 0);
    // Each section has a line for its count, and perhaps a blank line and a title.
    let frames: usize =
        sections.iter().map(|section| if section.title.is_some() { 3 } else { 1 }).sum();
    let mut room = room.saturating_sub(head.len() + frames);
    for section in &mut sections {
        while section.shown.len() < section.essential && section.grow(&mut room) {}
    }
    while sections.iter_mut().fold(false, |grew, section| section.grow(&mut room) | grew) {}

    let mut lines = head;
    for Section { title, total, shown, .. } in sections {
        lines.extend(
            title.into_iter().flat_map(|title| [plain(""), Line(Style::new().bold(), title)]),
        );
        let cut = total - shown.len();
        lines.extend(shown.into_iter().flatten());
        lines.extend((cut > 0).then(|| plain(format!("  ... and {cut} more"))));
    }
    lines.iter().try_for_each(|Line(style, text)| {
        let style = if colour { *style } else { Style::new() };
        writeln!(out, "{style}{}{style:#}", cell(text))
    })
}

pub fn plain(text: impl Into<String>) -> Line {
    Line(Style::new(), text.into())
}

/// A row's text, cut by the width that it has on a screen.
pub fn clip(text: &str) -> String {
    // Characters without width must not make a line endless.
    let start = text.char_indices().nth(4 * ROW_WIDTH).map_or(text, |(end, _)| &text[..end]);
    let start = cell(start);
    match start.unicode_truncate(ROW_WIDTH) {
        (whole, _) if whole.len() >= text.len().max(start.len()) => whole.to_owned(),
        (part, _) => format!("{part}…"),
    }
}
