//! A paragraph as it was typed, with its code spans, links, comments and line breaks.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use super::preprocess::Line;
use crate::normalize::{is_blank, is_link_target};

#[derive(Debug, Default)]
pub struct Paragraph<'a> {
    /// Its first line, from 1.
    pub line: u32,
    /// Wrapped lines are joined by one space.
    pub text: Cow<'a, str>,
    /// In order.
    pub inlines: Box<[Inline]>,
    /// Where it ends in the file.
    pub(super) end: u32,
}

#[derive(Debug)]
pub struct Inline {
    pub kind: InlineKind,
    /// Its bytes in the text.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlineKind {
    Code,
    Link,
    Comment,
    /// The space that joins two lines.
    LineBreak,
}

impl InlineKind {
    pub(super) fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Code(_) => Some(Self::Code),
            Event::InlineHtml(html) if html.starts_with("<!--") => Some(Self::Comment),
            // `[wait]: ask` is a legend, and makes no link of `[wait]`.
            Event::Start(Tag::Link { link_type: LinkType::Shortcut, dest_url, .. }) => {
                is_link_target(dest_url).then_some(Self::Link)
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => Some(Self::Link),
            _ => None,
        }
    }
}

impl<'a> Paragraph<'a> {
    /// Words that stand by themselves.
    pub fn of(text: &'a str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The text, with a newline for each space that joins two lines.
    pub fn with_line_breaks(&self) -> Cow<'_, str> {
        let mut text = Cow::Borrowed(&*self.text);
        for inline in self.inlines.iter().filter(|inline| inline.kind == InlineKind::LineBreak) {
            text.to_mut().replace_range(inline.span.clone(), "\n");
        }
        text
    }

    /// Joins `lines`, the first of which is `line`. The spans of `inlines` are in the markdown.
    pub(super) fn new(source: &'a str, line: u32, lines: &[Line], inlines: &[Inline]) -> Self {
        let mut text = Cow::Borrowed("");
        // Where each line but the last ends in the text.
        let mut ends = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            if index > 0 {
                ends.push(text.len());
            }
            // What looked like a list number on a wrapped line is part of its words.
            let start = if index == 0 { line.words.start } else { line.start };
            let words = &source[start as usize..line.words.end as usize];
            let words = if index == 0 {
                words
            } else {
                words.trim_start_matches(|c| is_blank(c) || c == '>')
            };
            match text.is_empty() {
                true => text = Cow::Borrowed(words),
                false => text.to_mut().extend([" ", words]),
            }
        }
        // A line ends with the same words in both, so a place is as far from either end.
        let in_text = |offset: usize| {
            let index = lines.partition_point(|line| (line.end as usize) < offset);
            let place = ends
                .get(index)
                .unwrap_or(&text.len())
                .checked_sub(lines.get(index)?.end as usize - offset)?;
            text.is_char_boundary(place).then_some(place)
        };
        let count = inlines.len();
        let inlines = inlines.iter().filter_map(|Inline { kind, span }| {
            Some(Inline { kind: *kind, span: in_text(span.start)?..in_text(span.end)? })
        });
        let mut found = Vec::with_capacity(count + ends.len());
        found.extend(inlines);
        let breaks = ends.iter().filter(|&&end| text.as_bytes().get(end) == Some(&b' '));
        found.extend(breaks.map(|&end| Inline { kind: InlineKind::LineBreak, span: end..end + 1 }));
        found.sort_by_key(|inline| inline.span.start);
        let inlines = found.into_boxed_slice();
        Self { line, inlines, end: lines.last().map_or(0, |last| last.words.end), text }
    }
}
