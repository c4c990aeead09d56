//! Blocks that markdown does not look into: code and comments.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag};

use super::mend::{HIDING, Outline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VerbatimKind {
    Fence,
    Comment,
    Indented,
}

pub struct Verbatim {
    pub kind: VerbatimKind,
    /// Indexes of lines in the outline.
    pub lines: Range<usize>,
    /// It ends only because the file or its list item does.
    pub unclosed: bool,
}

impl Verbatim {
    /// Reads the block that `start` opens at `span`, and takes its events.
    pub fn read<'a>(
        start: &Event,
        span: Range<usize>,
        events: impl Iterator<Item = (Event<'a>, Range<usize>)>,
        outline: &Outline,
    ) -> Self {
        let inside = events.take_while(|(event, _)| !matches!(event, Event::End(_)));
        let content_end = inside.last().map_or(span.start, |(_, span)| span.end);
        let block = outline.markdown[span.clone()].trim_end();
        let end = span.start + block.len();
        let lines = outline.line_at(span.start)..outline.line_at(end) + 1;
        let (kind, unclosed) = match start {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                (VerbatimKind::Indented, false)
            }
            // A closing fence is the one line after the first that is not content.
            Event::Start(Tag::CodeBlock(_)) => {
                (VerbatimKind::Fence, lines.len() == 1 || content_end >= end)
            }
            _ => {
                let opened =
                    HIDING.iter().find(|(opener, _)| block.trim_start().starts_with(opener));
                (VerbatimKind::Comment, opened.is_some_and(|(_, closer)| !block.contains(closer)))
            }
        };
        Self { kind, lines, unclosed }
    }
}
