//! A queue: its open rows, and the state of each on a day.

mod blocker;
mod counts;
mod cycles;
mod dependencies;
mod goal;
mod inherit;
mod insertion_point;
mod markdown;
mod markers;
mod names;
mod order;
mod outline;
mod own;
mod row;
mod state;
mod surroundings;
#[cfg(test)]
mod tests;
mod together;
mod waiting;
#[cfg(test)]
mod waiting_tests;
mod warning;

use anyhow::Result;

pub(crate) use blocker::MarkerError;
pub use blocker::{BadMarker, Blocker, BlockerKind};
pub use counts::Counts;
pub(crate) use dependencies::Unmet;
pub use goal::NEW_QUEUE;
pub use insertion_point::InsertionPoint;
pub use markdown::Conflict;
pub(crate) use markers::id::id;
pub(crate) use order::Turn;
pub(crate) use outline::PlacedRow;
pub use row::Row;
pub(crate) use row::Waits;
pub use state::{Kind, Language, State};
pub use warning::{Warning, WarningKind};

use crate::calendar::Day;
use crate::source::Text;
use markdown::{Checkbox, Document, Node, Role};
use markers::Wanted;

/// A queue as seen from one day, which settles the year of each date that has none.
#[derive(Debug)]
pub struct Queue<'a> {
    document: Document<'a>,
    day: Day,
    rows: Vec<Row<'a>>,
    unreadable: Vec<Blocker>,
    generator: Option<usize>,
    dependencies: dependencies::Dependencies,
}

impl<'a> Queue<'a> {
    /// Reads `text`. What is wrong with a queue shows in its states and warnings.
    ///
    /// # Errors
    /// Only for lists nested some 200 deep.
    pub fn read(text: &'a Text, day: Day) -> Result<Self> {
        let document = markdown::read(text.as_str())?;
        let (rows, unreadable, generator, dependencies) = Default::default();
        let mut queue = Self { document, day, rows, unreadable, generator, dependencies };
        let (warnings, document) = (queue.build_rows(), &mut queue.document);
        document.warnings.extend(warnings);
        if !document.nodes.iter().any(Node::is_row) {
            document.warnings.push(Warning { line: 1, kind: WarningKind::NoRows });
        }
        document.warnings.sort_by_key(|warning| warning.line);
        Ok(queue)
    }

    /// Builds the open rows from the document, and gives their warnings.
    fn build_rows(&mut self) -> Vec<Warning> {
        let open = inherit::open_rows(&self.document, self.day);
        (self.rows, self.unreadable) = (open.rows, open.unreadable);
        (self.generator, self.dependencies) = (open.generator, open.dependencies);
        self.hold_waiting_rows();
        self.unreadable.sort_by_key(|blocker| blocker.line);
        self.unreadable.dedup_by_key(|blocker| blocker.line);
        open.warnings
    }

    /// The day it is seen from.
    pub fn day(&self) -> Day {
        self.day
    }

    /// The open rows, from the top.
    pub fn rows(&self) -> &[Row<'a>] {
        &self.rows
    }

    /// How many of them are in each state.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.rows.iter().for_each(|row| counts[row.state()] += 1);
        let postponed = self.rows.iter().filter(|row| row.state() == State::Postponed);
        counts.next = postponed.filter_map(|row| row.date).min();
        counts
    }

    /// What deserves a look but changes no verdict, by line.
    pub fn warnings(&self) -> &[Warning] {
        &self.document.warnings
    }

    /// The merge conflict that makes the file damaged.
    pub fn conflict(&self) -> Option<Conflict> {
        self.document.conflict
    }

    /// What makes rows unreadable, once for each line.
    pub fn unreadable(&self) -> &[Blocker] {
        &self.unreadable
    }

    pub(crate) fn has_text_but_no_rows(&self) -> bool {
        !self.document.nodes.iter().any(Node::is_row) && !self.document.source.trim().is_empty()
    }

    /// The index of the first open row that is marked as the generator.
    pub(crate) fn generator(&self) -> Option<usize> {
        self.generator
    }

    /// The line of the last ticked row that is marked so.
    pub(crate) fn ticked_generator(&self) -> Option<u32> {
        let markers = |node: &Node| markers::scan(&node.paragraph, Wanted::Leading, self.day);
        let mut ticked = self.document.nodes.iter().filter(|node| node.is_ticked());
        let last = ticked.rfind(|node| markers(node).iter().any(|it| it.meaning.generator))?;
        Some(last.paragraph.line)
    }

    /// The index of the last open row that is not held.
    pub(crate) fn last_row(&self) -> Option<usize> {
        self.rows.iter().rposition(|row| !row.is_set_aside())
    }

    /// What the open row at `index` is known by: its text without markers, never its line.
    pub(crate) fn identity(&self, index: usize) -> &str {
        &self.rows[index].identity
    }

    /// Adds what the loop's memory has against the row at `index`, which holds those that follow it
    /// under `(in order)`.
    pub(crate) fn block(&mut self, index: usize, kind: BlockerKind) {
        let row = &mut self.rows[index];
        row.blockers.push(Blocker { kind, line: row.line });
        self.hold_later_rows(index);
    }

    /// Reads the boxes of the rows at `indexes` as "under way". It undoes [`Self::block`].
    pub(crate) fn reopen(&mut self, indexes: &[usize]) {
        for &index in indexes {
            self.document.nodes[self.rows[index].node as usize].role =
                Role::Row(Checkbox::InProgress);
        }
        self.build_rows();
    }
}
