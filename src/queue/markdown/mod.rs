//! The markdown structure of a queue: which lines are rows, and what stands above and below each.

mod checkbox;
mod conflict;
mod details;
mod line;
mod mend;
mod verbatim;
mod walk;

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashSet;

pub use checkbox::Checkbox;
pub use conflict::Conflict;
pub use walk::read;

use super::Warning;
use crate::fold::is_blank;

/// What the parser found in a file.
#[derive(Debug, Default)]
pub struct Document<'a> {
    pub source: &'a str,
    /// In the order of the file, so a parent comes before its children.
    pub nodes: Vec<Node>,
    /// The folded labels that `[label]: url` lines turn into links.
    pub link_labels: HashSet<String>,
    pub conflict: Option<Conflict>,
    /// The first line of a fence or comment that runs to the end of the file.
    pub open_end: Option<u32>,
    pub warnings: Vec<Warning>,
}

/// A heading, a row, or a plain list item with rows in it.
#[derive(Debug)]
pub struct Node {
    pub role: Role,
    pub line: u32,
    pub parent: Option<u32>,
    /// The bytes of its first paragraph, after any bullet and box.
    text: Range<u32>,
    is_wrapped: bool,
    /// The bytes of the whole item, from the start of its first line.
    extent: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading,
    Bullet,
    Row { checkbox: Checkbox, place: Place },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    List,
    Quote,
    /// In a fence that opens on this line and never closes.
    BehindFence(u32),
    /// Likewise in a comment.
    BehindComment(u32),
    /// Indented so that markdown reads it as code or as part of a paragraph.
    Adrift,
}

impl Node {
    pub fn is_ticked(&self) -> bool {
        matches!(self.role, Role::Row { checkbox: Checkbox::Done, .. })
    }
}

impl<'a> Document<'a> {
    /// A node's first paragraph as typed, wrapped lines joined by one space.
    pub fn text(&self, node: &Node) -> Cow<'a, str> {
        let typed = self.slice(node.text.clone());
        if !node.is_wrapped {
            return Cow::Borrowed(typed);
        }
        let mut joined = String::with_capacity(typed.len());
        for (start, line) in line::split(typed) {
            if start == 0 {
                joined.push_str(line.trim_end_matches(is_blank));
            } else {
                joined.push_str(if joined.is_empty() { "" } else { " " });
                let unquoted = line.trim_start_matches(|c| is_blank(c) || c == '>');
                joined.push_str(unquoted.trim_end_matches(is_blank));
            }
        }
        Cow::Owned(joined)
    }

    /// The node at `index`, then its parent, and so on outwards.
    pub fn lineage(&self, index: u32) -> impl Iterator<Item = &Node> {
        let node = |index: u32| &self.nodes[index as usize];
        std::iter::successors(Some(node(index)), move |child| child.parent.map(node))
    }

    fn slice(&self, bytes: Range<u32>) -> &'a str {
        &self.source[bytes.start as usize..bytes.end as usize]
    }
}
