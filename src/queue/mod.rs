//! A queue: its open rows, and the state of each on a day.

mod blocker;
mod counts;
mod inherit;
mod insertion_point;
mod markdown;
mod markers;
mod order;
mod question;
mod row;
mod warning;

use std::borrow::Cow;

use anyhow::Result;

pub use blocker::{Blocker, BlockerKind};
pub use counts::Counts;
pub use insertion_point::InsertionPoint;
pub use markdown::Conflict;
pub(crate) use markers::{Flaw, Meant};
pub(crate) use order::Turn;
pub use row::{Kind, Language, Row, State};
pub use warning::{Warning, WarningKind};

use markdown::{Document, Role};
use markers::Scanner;

use crate::calendar::Day;
use crate::source::Text;

/// A queue as seen from one day, which settles the year of each date that has none.
#[derive(Debug)]
pub struct Queue<'a> {
    document: Document<'a>,
    day: Day,
    rows: Vec<Row<'a>>,
    unreadable: Vec<Blocker>,
    generator: Option<usize>,
}

impl<'a> Queue<'a> {
    /// Reads `text`. What is wrong with a queue shows in its states and warnings.
    ///
    /// # Errors
    /// Only for lists nested some 200 deep.
    pub fn read(text: &'a Text, day: Day) -> Result<Self> {
        let mut document = markdown::read(text.as_str())?;
        let inherit::OpenRows { rows, unreadable, warnings } = inherit::open_rows(&document, day);
        document.warnings.extend(warnings);
        if rows.is_empty() && !document.nodes.iter().any(markdown::Node::is_ticked) {
            document.warnings.push(Warning { line: 1, kind: WarningKind::NoRows });
        }
        document.warnings.sort_by_key(|warning| warning.line);
        let generator = rows.iter().position(|row| row.marked_generator);
        Ok(Self { document, day, rows, unreadable, generator })
    }

    /// The day it is seen from.
    pub fn day(&self) -> Day {
        self.day
    }

    /// The open rows, from the top.
    pub fn rows(&self) -> &[Row<'a>] {
        &self.rows
    }

    /// What deserves a look but changes no verdict, by line.
    pub fn warnings(&self) -> &[Warning] {
        &self.document.warnings
    }

    /// The merge conflict that makes the file damaged.
    pub fn conflict(&self) -> Option<Conflict> {
        self.document.conflict
    }

    /// Each line that makes a row unreadable.
    pub fn unreadable(&self) -> &[Blocker] {
        &self.unreadable
    }

    /// The index of the first open row that is marked as the generator.
    pub(crate) fn generator(&self) -> Option<usize> {
        self.generator
    }

    /// The index of the last open row that is not held.
    pub(crate) fn last_row(&self) -> Option<usize> {
        self.rows.iter().rposition(|row| !row.is_set_aside())
    }

    /// The index after the last sub-row, however deep, of the row at `index`.
    pub(crate) fn end_of_sub_rows(&self, index: usize) -> usize {
        let below =
            self.rows[index + 1..].iter().take_while(|row| row.parent >= Some(index as u32));
        index + 1 + below.count()
    }

    /// The line of the last ticked row that is marked as the generator.
    pub(crate) fn ticked_generator(&self) -> Option<u32> {
        let mut scanner = self.scanner();
        let is_marked = |marker: &markers::Marker| marker.says.generator;
        self.ticked_nodes()
            .rfind(|node| scanner.scan(&self.document.text(node), true).iter().any(is_marked))
            .map(|node| node.line)
    }

    /// The heading or item that starts on `line`, as typed.
    pub(crate) fn typed_at(&self, line: u32) -> Option<Cow<'a, str>> {
        let node = self.document.nodes.iter().find(|node| node.line == line)?;
        Some(self.document.text(node))
    }

    /// The rest of a row's item, less its sub-rows, unindented.
    pub fn details(&self, row: &Row) -> String {
        self.document.details(row.node)
    }

    /// The headings and parent items above a row, outermost first.
    pub fn context(&self, row: &Row) -> Vec<String> {
        let mut scanner = self.scanner();
        let above = self.document.lineage(row.node).skip(1).map(|node| {
            let typed = self.document.text(node);
            let found = scanner.scan(&typed, matches!(node.role, Role::Row { .. }));
            markers::row_text(typed, found).into_owned()
        });
        let mut context: Vec<_> = above.filter(|text| !text.is_empty()).collect();
        context.reverse();
        context
    }

    /// How many rows are in each state.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.rows.iter().for_each(|row| counts[row.state()] += 1);
        let postponed = self.rows.iter().filter(|row| row.state() == State::Postponed);
        counts.next = postponed.filter_map(|row| row.date).min();
        counts
    }

    pub(crate) fn identity(&self, index: usize) -> &str {
        &self.rows[index].identity
    }

    fn ticked_nodes(&self) -> impl DoubleEndedIterator<Item = &markdown::Node> {
        self.document.nodes.iter().filter(|node| node.is_ticked())
    }

    pub(crate) fn ticked(&self) -> impl Iterator<Item = (u32, Cow<'_, str>)> {
        let mut scanner = self.scanner();
        self.ticked_nodes()
            .map(move |node| (node.line, inherit::identity(self.document.text(node), &mut scanner)))
    }

    pub(crate) fn parent_details(&self, row: &Row) -> Vec<(String, String)> {
        let nodes = &self.document.nodes;
        let parents = std::iter::successors(nodes[row.node as usize].parent, |&index| {
            nodes[index as usize].parent
        });
        let items = parents.filter(|&index| nodes[index as usize].role != Role::Heading);
        let details = items.map(|index| {
            (self.document.text(&nodes[index as usize]).into_owned(), self.document.details(index))
        });
        let mut details: Vec<_> = details.filter(|(_, details)| !details.is_empty()).collect();
        details.reverse();
        details
    }

    pub(crate) fn has_text_but_no_rows(&self) -> bool {
        self.warnings().iter().any(|warning| warning.kind == WarningKind::NoRows)
            && !self.document.source.trim().is_empty()
    }

    pub(crate) fn block(&mut self, index: usize, kind: BlockerKind) {
        let row = &mut self.rows[index];
        if matches!(row.state(), State::Actionable | State::Stuck) {
            row.deciding = Some(Blocker { kind, line: row.line });
        }
    }

    pub(crate) fn reopen(&mut self, indexes: &[usize]) {
        for &index in indexes {
            if let Role::Row { checkbox, .. } =
                &mut self.document.nodes[self.rows[index].node as usize].role
            {
                *checkbox = markdown::Checkbox::InProgress;
            }
        }
        self.rows = inherit::open_rows(&self.document, self.day).rows;
    }

    fn scanner(&self) -> Scanner<'_> {
        Scanner::new(self.day, &self.document.link_labels)
    }
}
