//! From the parser's events to a tree of headings, items and rows.

use std::ops::Range;

use anyhow::{Result, bail};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use super::mend::{DEEPEST, Line, Outline};
use super::verbatim::{Verbatim, VerbatimKind};
use super::{Checkbox, Document, Node, Place, Role, conflict, line};
use crate::fold::{fold, is_emphasis, is_wordy};
use crate::queue::{Warning, WarningKind};

/// About how many lines the parser is given at a time.
const PIECE: usize = 512;
/// How often indented code inside indented code is read again. Rows deeper than that are adrift.
const REREADS: usize = 16;

/// Reads the structure of `source`.
pub fn read(source: &str) -> Result<Document<'_>> {
    let mut walk = Walk { document: Document { source, ..Document::default() }, ..Walk::default() };
    let start = line::front_matter(source).unwrap_or(0);
    let first_line = line::split(&source[..start]).count().max(1) as u32;
    walk.region(Region { bytes: start..source.len(), first_line, dedent: 0, rereads: 0 });
    if let Some(line) = walk.too_deep {
        bail!(
            "line {line} is nested too deeply: the limit is {DEEPEST} columns of indent, quotes and bullets"
        );
    }
    Ok(Document { conflict: conflict::find(source, &walk.fences), ..walk.document })
}

/// Lines of the file that are parsed by themselves.
struct Region {
    bytes: Range<usize>,
    first_line: u32,
    dedent: usize,
    rereads: usize,
}

/// Something that the walk is inside.
#[derive(Clone, Copy)]
enum Scope {
    Section(HeadingLevel, u32),
    Item(u32),
    Quote(Option<u32>),
}

/// What the next line of words is to the last node.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Words {
    First,
    More,
    #[default]
    Unrelated,
}

#[derive(Default)]
struct Walk<'a> {
    document: Document<'a>,
    scopes: Vec<Scope>,
    quotes: usize,
    words: Words,
    /// Where the last line with something on it ends.
    reached: u32,
    /// The bytes of each closed code fence.
    fences: Vec<Range<u32>>,
    /// The line at which the walk gave up.
    too_deep: Option<u32>,
}

impl Walk<'_> {
    fn region(&mut self, mut region: Region) {
        let mut outline = Outline::default();
        let mut enough = PIECE;
        loop {
            let cut =
                outline.fill(self.document.source, region.bytes.clone(), region.dedent, enough);
            if let Some(index) = outline.too_deep {
                self.too_deep = Some(region.first_line + index as u32);
                return;
            }
            let cut_short = self.piece(&outline, &region, cut.is_some());
            let Some(cut) = cut else { return };
            // A fence or comment that the cut fell in is read again, in a piece twice its size.
            let done = cut_short.unwrap_or(outline.lines.len());
            enough = PIECE.max(2 * (outline.lines.len() - done));
            region.bytes.start = outline.lines.get(done).map_or(cut, |line| line.start as usize);
            region.first_line += done as u32;
        }
    }

    /// Walks one outline. If it `was_cut` inside a fence or comment, gives that block's first line.
    fn piece(&mut self, outline: &Outline, region: &Region, was_cut: bool) -> Option<usize> {
        let mut events = Parser::new(&outline.markdown).into_offset_iter();
        let (mut containers, mut unread) = (0, 0);
        while let Some((event, span)) = events.next() {
            match event {
                Event::Start(Tag::Item) => {
                    containers += 1;
                    self.open_item();
                }
                Event::Start(Tag::BlockQuote(_)) => {
                    containers += 1;
                    self.quotes += 1;
                    self.words = Words::Unrelated;
                    self.scopes.push(Scope::Quote(self.parent()));
                }
                Event::End(TagEnd::Item | TagEnd::BlockQuote(_)) => {
                    containers -= 1;
                    self.close_container();
                }
                Event::Start(Tag::Heading { level, .. }) => self.open_section(level),
                Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => {
                    let block = Verbatim::read(&event, span, &mut events, outline);
                    if block.unclosed && containers == 0 && was_cut {
                        return Some(block.lines.start);
                    }
                    self.verbatim(&block, outline, region, containers == 0);
                }
                Event::Start(Tag::List(_))
                | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::List(_)) => {
                    self.words = Words::Unrelated;
                }
                _ => {
                    if matches!(event, Event::Rule) {
                        self.words = Words::Unrelated;
                    }
                    // Only the first event of each line counts.
                    let begun = outline.lines[unread..]
                        .iter()
                        .take_while(|line| line.at <= span.start)
                        .count();
                    if begun > 0 {
                        unread += begun;
                        self.line_of_words(
                            &outline.lines[unread - 1],
                            region.first_line + unread as u32 - 1,
                        );
                    }
                    while let Some(line) = outline.lines.get(unread).filter(|line| line.is_ditto) {
                        self.close_container();
                        self.open_item();
                        self.line_of_words(line, region.first_line + unread as u32);
                        unread += 1;
                    }
                }
            }
        }
        None
    }

    fn parent(&self) -> Option<u32> {
        match *self.scopes.last()? {
            Scope::Section(_, node) | Scope::Item(node) => Some(node),
            Scope::Quote(outer) => outer,
        }
    }

    /// Adds a node that waits for its first line of words.
    fn add(&mut self, role: Role) -> u32 {
        let here = self.reached..self.reached;
        let node = Node {
            role,
            line: 0,
            parent: self.parent(),
            text: here.clone(),
            is_wrapped: false,
            extent: here,
        };
        self.document.nodes.push(node);
        self.words = Words::First;
        self.document.nodes.len() as u32 - 1
    }

    fn open_item(&mut self) {
        let node = self.add(Role::Bullet);
        self.scopes.push(Scope::Item(node));
    }

    fn open_section(&mut self, level: HeadingLevel) {
        // A row with `---` under it is still a row.
        if self.words == Words::First {
            return;
        }
        while matches!(self.scopes.last(), Some(Scope::Section(open, _)) if *open >= level) {
            self.scopes.pop();
        }
        let node = self.add(Role::Heading);
        self.scopes.push(Scope::Section(level, node));
    }

    /// Closes the innermost item or quote, and the sections in it.
    fn close_container(&mut self) {
        self.words = Words::Unrelated;
        let nodes = &mut self.document.nodes;
        while let Some(scope) = self.scopes.pop() {
            match scope {
                Scope::Section(..) => continue,
                Scope::Quote(_) => self.quotes -= 1,
                Scope::Item(index) => {
                    nodes[index as usize].extent.end = self.reached;
                    if nodes.len() == index as usize + 1 {
                        nodes.pop_if(|childless| childless.role == Role::Bullet);
                    }
                }
            }
            return;
        }
    }

    fn line_of_words(&mut self, line: &Line, number: u32) {
        self.reached = line.text.end;
        let source = self.document.source;
        let text = || &source[line.text.start as usize..line.text.end as usize];
        match (self.words, line.checkbox, self.document.nodes.last_mut()) {
            (Words::First, checkbox, Some(node)) => {
                (node.line, node.text) = (number, line.text.clone());
                node.extent = line.start..line.text.end;
                self.words = Words::More;
                if let Some(checkbox) = checkbox {
                    let place = if self.quotes > 0 { Place::Quote } else { Place::List };
                    node.role = Role::Row { checkbox, place };
                    return;
                }
                if node.role == Role::Heading {
                    return self.warn_of_box(text(), number, WarningKind::BoxInHeading);
                }
            }
            (_, Some(_), _) => return self.misplaced(line, number, Place::Adrift),
            (Words::More, None, Some(node)) if !line::is_rule(text()) => {
                (node.text.end, node.is_wrapped) = (line.text.end, true)
            }
            _ => self.words = Words::Unrelated,
        }
        let text = text();
        if text.starts_with(is_wordy) {
            return;
        }
        self.warn_of_box(text, number, WarningKind::StrayBox);
        if let Some((label, url)) = text.strip_prefix('[').and_then(|rest| rest.split_once("]:"))
            && url.split_whitespace().next().is_some_and(|url| url.contains(['/', '.', '#']))
        {
            self.document.link_labels.insert(fold(label));
        }
    }

    /// Work that looks open but is no row must not pass in silence.
    fn warn_of_box(&mut self, text: &str, line: u32, kind: WarningKind) {
        let text = text.trim_start_matches(is_emphasis);
        let counts =
            |(checkbox, _)| checkbox == Checkbox::Open || kind == WarningKind::BoxInHeading;
        if Checkbox::at_start(text).is_some_and(counts)
            || text.starts_with("[ \\]")
            || text.starts_with('☐')
        {
            self.document.warnings.push(Warning { line, kind });
        }
    }

    /// Counts a row that the parser did not see as a list item.
    fn misplaced(&mut self, line: &Line, number: u32, place: Place) {
        self.words = Words::Unrelated;
        if let Some(checkbox) = line.checkbox {
            self.document.nodes.push(Node {
                role: Role::Row { checkbox, place },
                line: number,
                parent: self.parent(),
                text: line.text.clone(),
                is_wrapped: false,
                extent: line.start..line.text.end,
            });
        }
    }

    fn verbatim(
        &mut self,
        block: &Verbatim,
        outline: &Outline,
        region: &Region,
        is_outermost: bool,
    ) {
        self.words = Words::Unrelated;
        let lines = &outline.lines[block.lines.clone()];
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
        let first_line = region.first_line + block.lines.start as u32;
        let bytes = first.start..last.text.end;
        let place = match (block.kind, block.unclosed) {
            (VerbatimKind::Fence, true) => Some(Place::BehindFence(first_line)),
            (VerbatimKind::Comment, true) => Some(Place::BehindComment(first_line)),
            (VerbatimKind::Fence, false) => {
                self.fences.push(bytes);
                None
            }
            (VerbatimKind::Comment, false) => None,
            (VerbatimKind::Indented, _) => {
                let written =
                    lines.iter().filter(|line| !line.text.is_empty() || line.checkbox.is_some());
                let dedent = written.map(|line| line.indent).min().unwrap_or(0);
                if region.rereads < REREADS {
                    let bytes = bytes.start as usize..bytes.end as usize;
                    if lines.iter().any(|line| line.checkbox.is_some()) {
                        self.region(Region {
                            bytes,
                            first_line,
                            dedent,
                            rereads: region.rereads + 1,
                        });
                    }
                    None
                } else {
                    Some(Place::Adrift)
                }
            }
        };
        if let Some(place) = place {
            (first_line..)
                .zip(lines)
                .for_each(|(number, line)| self.misplaced(line, number, place));
        }
        if block.unclosed && is_outermost && region.rereads == 0 {
            self.document.open_end = Some(first_line);
        }
        self.reached = last.text.end;
    }
}
