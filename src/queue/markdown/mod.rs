//! The markdown structure of a queue: which lines are rows, and what stands above and below each.

mod checkbox;
mod conflict;
mod details;
mod line;
mod notes;
mod numbering;
mod paragraph;
mod preprocess;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::Range;

pub use checkbox::Checkbox;
pub use conflict::Conflict;
pub use notes::{Note, after_answer_label, may_name_rows};
pub use paragraph::{Inline, InlineKind, Paragraph};
pub use tree::read;

use super::{Blocker, Warning};

/// What the parser found in a file.
#[derive(Debug, Default)]
pub struct Document<'a> {
    pub source: &'a str,
    /// In the order of the file, so a parent comes before its children.
    pub nodes: Vec<Node<'a>>,
    /// By row, and then by line.
    notes: Vec<Note<'a>>,
    /// The file starts with a `#` heading, which is its first node.
    pub has_title: bool,
    pub conflict: Option<Conflict>,
    /// The first line of a fence or comment that runs to the end of the file.
    pub open_end: Option<u32>,
    pub warnings: Vec<Warning>,
}

/// A heading, a row, or a plain list item with rows in it.
#[derive(Debug)]
pub struct Node<'a> {
    pub role: Role,
    pub parent: Option<u32>,
    /// Its first paragraph, after any bullet and box.
    pub paragraph: Paragraph<'a>,
    /// What its place in the markdown has against a row: a quote, or a block that hides it.
    pub misplaced: Option<Box<Blocker>>,
    /// The bytes of the whole item, from the start of its first line.
    extent: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading,
    Bullet,
    Row(Checkbox),
}

impl Node<'_> {
    pub fn is_row(&self) -> bool {
        matches!(self.role, Role::Row(_))
    }

    pub fn is_ticked(&self) -> bool {
        self.role == Role::Row(Checkbox::Done)
    }
}

impl<'a> Document<'a> {
    /// The notes of the row at `index` that may mean something, from the top.
    pub fn notes(&self, index: u32) -> impl Iterator<Item = &Note<'a>> {
        let from = self.notes.partition_point(|note| note.row < index);
        self.notes[from..].iter().take_while(move |note| note.row == index)
    }

    /// The node at `index`, then its parent, and so on outwards, each with its index.
    pub fn lineage(&self, index: u32) -> impl Iterator<Item = (u32, &Node<'a>)> {
        let indexes =
            std::iter::successors(Some(index), |&index| self.nodes[index as usize].parent);
        indexes.map(|index| (index, &self.nodes[index as usize]))
    }
}
