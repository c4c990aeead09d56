//! From the parser's events to a tree of headings, items and rows.

use std::ops::Range;

use anyhow::Result;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::notes::{Note, after_answer_label, may_name_rows, starts_with_plain_word};
use super::preprocess::{HIDING, Line, preprocess};
use super::{
    Checkbox, Document, Inline, InlineKind, Node, Paragraph, Role, conflict, line, numbering,
};
use crate::normalize::is_emphasis;
use crate::queue::{Blocker, BlockerKind, Warning, WarningKind};

/// Reads the structure of `source`.
pub fn read(source: &str) -> Result<Document<'_>> {
    let clean = preprocess(source)?;
    let document = Document { source, ..Document::default() };
    let mut tree =
        Tree { document, markdown: &clean.markdown, lines: &clean.lines, ..Tree::default() };
    let mut events = Parser::new_ext(&clean.markdown, Options::ENABLE_WIKILINKS).into_offset_iter();
    while let Some((event, span)) = events.next() {
        match event {
            Event::Start(tag @ (Tag::CodeBlock(_) | Tag::HtmlBlock)) => {
                let inside =
                    events.by_ref().take_while(|(event, _)| !matches!(event, Event::End(_)));
                let content_end = inside.last().map_or(span.start, |(_, span)| span.end);
                tree.verbatim(&tag, span, content_end);
            }
            event => tree.event(&event, span),
        }
    }
    let Tree { mut document, fences, .. } = tree;
    document.conflict = conflict::find(source, &fences);
    document.notes.sort_by_key(|note| (note.row, note.paragraph.line));
    numbering::adopt_numbered_rows(&mut document.nodes);
    Ok(document)
}

/// Something that the next event is inside.
#[derive(Clone, Copy)]
enum Scope {
    Section(HeadingLevel, u32),
    Item(u32),
    Quote(Option<u32>),
}

#[derive(Default)]
struct Tree<'a, 'm> {
    document: Document<'a>,
    markdown: &'m str,
    lines: &'m [Line],
    scopes: Vec<Scope>,
    quotes: usize,
    /// The last node has no paragraph yet.
    is_new: bool,
    /// The indexes of the lines of the paragraph so far, and what is in it.
    paragraph: Option<Range<usize>>,
    inlines: Vec<Inline>,
    /// The index of the last line that has been reached.
    reached: usize,
    /// The bytes of each closed code fence.
    fences: Vec<Range<u32>>,
}

impl<'a> Tree<'a, '_> {
    fn event(&mut self, event: &Event, span: Range<usize>) {
        match event {
            Event::Start(Tag::Item) => {
                self.end_paragraph();
                let node = self.add(Role::Bullet);
                self.scopes.push(Scope::Item(node));
            }
            Event::Start(Tag::BlockQuote(_)) => {
                self.end_block();
                self.quotes += 1;
                self.scopes.push(Scope::Quote(self.parent()));
            }
            Event::End(TagEnd::Item | TagEnd::BlockQuote(_)) => self.close_container(),
            Event::Start(Tag::Heading { level, .. }) => self.open_section(*level, span.start),
            Event::Start(Tag::Paragraph) => self.end_paragraph(),
            Event::Start(Tag::List(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::List(_)) => {
                self.end_block()
            }
            Event::Rule => {
                self.end_block();
                self.reach(span.start);
            }
            Event::End(_) => {}
            _ => {
                let first = self.reach(span.start);
                let last = self.reach(span.end.saturating_sub(1));
                self.paragraph.get_or_insert(first..last).end = last + 1;
                self.inlines.extend(InlineKind::of(event).map(|kind| Inline { kind, span }));
            }
        }
    }

    /// Moves on to the line that holds this offset of the markdown, and gives its index.
    fn reach(&mut self, offset: usize) -> usize {
        while self.reached + 1 < self.lines.len()
            && (self.lines[self.reached].end as usize) < offset
        {
            self.reached += 1;
        }
        self.reached
    }

    fn words(&self, line: &Line) -> &'a str {
        &self.document.source[line.words.start as usize..line.words.end as usize]
    }

    fn parent(&self) -> Option<u32> {
        match *self.scopes.last()? {
            Scope::Section(_, node) | Scope::Item(node) => Some(node),
            Scope::Quote(outer) => outer,
        }
    }

    /// Adds a node that waits for its first paragraph.
    fn add(&mut self, role: Role) -> u32 {
        let here = self.lines[self.reached].start;
        let (parent, paragraph) = (self.parent(), Paragraph { end: here, ..Paragraph::default() });
        let node = Node { role, parent, paragraph, misplaced: None, extent: here..here };
        self.document.nodes.push(node);
        self.is_new = true;
        self.document.nodes.len() as u32 - 1
    }

    fn open_section(&mut self, level: HeadingLevel, start: usize) {
        self.end_paragraph();
        // A row with `---` under it is still a row.
        if self.is_new && !self.markdown[start..].starts_with('#') {
            return;
        }
        while self
            .scopes
            .pop_if(|scope| matches!(scope, Scope::Section(open, _) if *open >= level))
            .is_some()
        {}
        let node = self.add(Role::Heading);
        self.document.has_title |= node == 0 && level == HeadingLevel::H1;
        self.scopes.push(Scope::Section(level, node));
    }

    /// Closes the innermost item or quote, and the sections in it.
    fn close_container(&mut self) {
        self.end_block();
        while self.scopes.pop_if(|scope| matches!(scope, Scope::Section(..))).is_some() {}
        let Some(Scope::Item(index)) = self.scopes.pop() else {
            return self.quotes = self.quotes.saturating_sub(1);
        };
        let nodes = &mut self.document.nodes;
        nodes[index as usize].extent.end = self.lines[self.reached].words.end;
        let is_childless = nodes.len() == index as usize + 1;
        if let Some(bullet) = nodes.pop_if(|node| is_childless && node.role == Role::Bullet) {
            self.add_note(bullet.paragraph);
        }
    }

    fn add_note(&mut self, paragraph: Paragraph<'a>) {
        let says_more =
            may_name_rows(&paragraph.text) || after_answer_label(&paragraph.text).is_some();
        if !says_more && starts_with_plain_word(&paragraph.text) {
            return;
        }
        let items = self.scopes.iter().rev().map_while(|scope| match *scope {
            Scope::Item(node) => Some(node),
            _ => None,
        });
        let row = items.enumerate().find(|&(_, node)| self.document.nodes[node as usize].is_row());
        if let Some((depth, row)) = row.or_else(|| Some((0, self.row_answered_by(&paragraph)?))) {
            self.document.notes.push(Note { row, paragraph, is_nested: depth > 0 });
        }
    }

    /// The row on the line above an answer that was not indented.
    fn row_answered_by(&self, paragraph: &Paragraph) -> Option<u32> {
        after_answer_label(&paragraph.text)?;
        let nodes = &self.document.nodes;
        let row = nodes.last().filter(|node| node.is_row() && node.parent == self.parent())?;
        let above = self.lines.get((paragraph.line as usize).checked_sub(2)?)?;
        (above.start < row.extent.end).then_some(nodes.len() as u32 - 1)
    }

    fn end_block(&mut self) {
        self.end_paragraph();
        self.is_new = false;
    }

    fn end_paragraph(&mut self) {
        let Some(indexes) = self.paragraph.take() else { return };
        let (first, lines) = (indexes.start as u32 + 1, &self.lines[indexes.clone()]);
        // Rows that are indented too far inside a quote, and underlines, end the text.
        let is_text = |line: &&Line| line.checkbox.is_none() && !line::is_rule(self.words(line));
        let length = 1 + lines[1..].iter().take_while(is_text).count();
        // So does an answer that lacks its bullet.
        let is_answer = |&at: &usize| after_answer_label(self.words(&lines[at])).is_some();
        let answer = (1..length).find(is_answer).filter(|_| lines[0].checkbox.is_some());
        let answer_note = answer.map(|at| {
            Paragraph::new(self.document.source, first + at as u32, &lines[at..length], &[])
        });
        let length = answer.unwrap_or(length);
        let paragraph =
            Paragraph::new(self.document.source, first, &lines[..length], &self.inlines);
        self.inlines.clear();

        let node = self.document.nodes.last_mut().filter(|_| self.is_new);
        let is_heading = node.as_ref().is_some_and(|node| node.role == Role::Heading);
        match node {
            Some(node) => {
                (node.extent, node.paragraph) = (lines[0].start..paragraph.end, paragraph);
                node.role = lines[0].checkbox.map_or(node.role, Role::Row);
                let is_quoted = self.quotes > 0 && node.is_row();
                node.misplaced =
                    is_quoted.then(|| Blocker { kind: BlockerKind::Quote, line: first }.into());
            }
            None => self.add_note(paragraph),
        }
        answer_note.into_iter().for_each(|note| self.add_note(note));
        self.add_misplaced(indexes.start + usize::from(self.is_new)..indexes.end, None);
        self.is_new = false;
        for (number, line) in (first..).zip(lines).filter(|(_, line)| line.checkbox.is_none()) {
            self.warn_of_box(self.words(line), number, is_heading);
        }
    }

    /// Work that looks open but is no row must not pass in silence.
    fn warn_of_box(&mut self, text: &str, line: u32, is_heading: bool) {
        let text = text.trim_start_matches(is_emphasis);
        let is_box =
            Checkbox::at_start(text).is_some_and(|(it, _)| it == Checkbox::Open || is_heading);
        if is_box || text.starts_with("[ \\]") || text.starts_with('☐') {
            let kind = if is_heading { WarningKind::BoxInHeading } else { WarningKind::StrayBox };
            self.document.warnings.push(Warning { line, kind });
        }
    }

    /// Counts the rows on these lines, which the parser did not see as list items. Unless a
    /// `cause` hides them, they are indented too far.
    fn add_misplaced(&mut self, indexes: Range<usize>, cause: Option<Blocker>) {
        let source = self.document.source;
        for index in indexes {
            let (line, number) = (&self.lines[index], index as u32 + 1);
            let Some(checkbox) = line.checkbox else { continue };
            let cause =
                cause.clone().unwrap_or(Blocker { kind: BlockerKind::OverIndented, line: number });
            self.document.nodes.push(Node {
                role: Role::Row(checkbox),
                parent: self.parent(),
                paragraph: Paragraph::new(source, number, std::slice::from_ref(line), &[]),
                misplaced: Some(cause.into()),
                extent: line.start..line.words.end,
            });
        }
    }

    /// Code or a comment, which markdown does not look into.
    fn verbatim(&mut self, tag: &Tag, span: Range<usize>, content_end: usize) {
        self.end_block();
        let block = self.markdown[span.clone()].trim_end();
        let end = span.start + block.len();
        let indexes = self.reach(span.start)..self.reach(end) + 1;
        let (line, lines) = (indexes.start as u32 + 1, &self.lines[indexes.clone()]);
        let never_closed = |(opener, closer): &(_, _)| {
            block.trim_start().starts_with(opener) && !block.contains(closer)
        };
        let kind = match tag {
            Tag::CodeBlock(CodeBlockKind::Indented) => return self.add_misplaced(indexes, None),
            // A closing fence is the one line after the first that is not content.
            Tag::CodeBlock(_) if lines.len() == 1 || content_end >= end => {
                BlockerKind::UnclosedFence
            }
            Tag::CodeBlock(_) => return self.closed_fence(line, lines),
            _ if HIDING.iter().any(never_closed) => BlockerKind::UnclosedComment,
            _ => return,
        };
        self.add_misplaced(indexes, Some(Blocker { kind, line }));
        if self.scopes.iter().all(|scope| matches!(scope, Scope::Section(..))) {
            self.document.open_end = Some(line);
        }
    }

    /// A stray fence seems to be closed by the end of the next real block, and hides the rows between.
    fn closed_fence(&mut self, line: u32, lines: &[Line]) {
        let [first, inside @ .., last] = lines else { return };
        self.fences.push(first.start..last.words.end);
        let fence = |line| line::fence(self.words(line));
        let opens_another = |line| {
            fence(line).zip(fence(first)).is_some_and(|(it, own)| it.0 == own.0 && !it.1.is_empty())
        };
        if inside.iter().any(|line| line.checkbox.is_some()) && inside.iter().any(opens_another) {
            self.document.warnings.push(Warning { line, kind: WarningKind::StrayFence });
        }
    }
}
