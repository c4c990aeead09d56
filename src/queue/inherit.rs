//! Builds the open rows, passing kinds, dates and bars down from headings and parents.

use std::borrow::Cow;

use super::markdown::{Document, Role};
use super::markers::{Scanner, row_text};
use super::obstacle::{self, Bar, Cause, Obstacle};
use super::{Concern, Fault, Kind, Row, Warning};
use crate::calendar::Day;

#[derive(Default)]
pub struct OpenRows<'a> {
    pub rows: Vec<Row<'a>>,
    /// By line, one to a line.
    pub faults: Vec<Fault>,
    pub warnings: Vec<Warning>,
}

/// What a node passes down.
#[derive(Clone, Copy, Default)]
struct Estate {
    kind: Option<Kind>,
    date: Option<Day>,
    bar: Option<Bar>,
    open_row: Option<u32>,
}

/// A heading or bullet is read only when an open row is found below it, so one that governs
/// nothing is never at fault.
pub fn open_rows<'a>(document: &Document<'a>, today: Day) -> OpenRows<'a> {
    let mut scanner = Scanner::new(today, &document.link_labels);
    let mut open = OpenRows::default();
    let mut ancestors: Vec<(u32, Estate)> = Vec::new();
    let mut unread = Vec::new();
    for (index, node) in (0..).zip(&document.nodes) {
        if !matches!(node.role, Role::Row { .. }) || node.is_ticked() {
            continue;
        }
        let mut next = Some(index);
        loop {
            while ancestors.pop_if(|(read, _)| Some(*read) > next).is_some() {}
            match next {
                Some(index) if ancestors.last().map(|(read, _)| *read) != next => {
                    unread.push(index);
                    next = document.nodes[index as usize].parent;
                }
                _ => break,
            }
        }
        while let Some(index) = unread.pop() {
            let above = ancestors.last().map_or_else(Estate::default, |(_, estate)| *estate);
            ancestors.push((index, open.read(document, index, above, &mut scanner, today)));
        }
    }
    open.faults.sort_by_key(|fault| fault.line);
    open
}

impl<'a> OpenRows<'a> {
    fn read(
        &mut self,
        document: &Document<'a>,
        index: u32,
        above: Estate,
        scanner: &mut Scanner,
        today: Day,
    ) -> Estate {
        let node = &document.nodes[index as usize];
        if node.is_ticked() {
            return above;
        }
        let is_row = matches!(node.role, Role::Row { .. });
        let typed = document.text(node);
        let markers = scanner.scan(&typed, is_row);
        let text = row_text(Cow::clone(&typed), markers);

        let (mut date, mut own, mut line) = (above.date, None::<Bar>, node.line);
        obstacle::each_on(node, &typed, &text, markers, |obstacle, marker| {
            let cause = match obstacle {
                Obstacle::Date(day) => return date = date.max(Some(day)),
                _ if own.is_some_and(|bar| bar.cause == Cause::Unreadable) => return,
                Obstacle::Blocked(sign) => Cause::Blocked(sign),
                Obstacle::Held(sign) => Cause::Held(sign),
                Obstacle::Unreadable(slip) => {
                    let fault = Fault::new(slip, node.line, marker, today);
                    line = fault.line;
                    if self.faults.last().is_none_or(|last| last.line != line) {
                        self.faults.push(fault);
                    }
                    Cause::Unreadable
                }
            };
            let bar = Bar { cause, line };
            own = Some(own.map_or(bar, |first| first.or_stronger(Some(bar))));
        });
        if let Some(day) =
            markers.iter().find_map(|marker| marker.says.date.filter(|_| marker.says.needs_year))
        {
            self.warnings.push(Warning { line: node.line, concern: Concern::NeedsYear(day) });
        }

        let bar = own.map(|own| own.or_stronger(above.bar)).or(above.bar);
        let kind = markers.iter().find_map(|marker| marker.says.kind).or(above.kind);
        let mut open_row = above.open_row;
        if is_row {
            let row = Row {
                line: node.line,
                kind: kind.unwrap_or_default(),
                date,
                text,
                node: index,
                bar,
                marked_generator: markers.iter().any(|marker| marker.says.generator),
                text_has_markers: !markers.iter().all(|marker| marker.is_left_out_of_text()),
                parent: open_row.replace(self.rows.len() as u32),
                sub_rows: 0,
            };
            if let Some(parent) = row.parent.filter(|_| !row.is_set_aside()) {
                self.rows[parent as usize].sub_rows += 1;
            }
            self.rows.push(row);
        }
        Estate { kind, date, bar, open_row }
    }
}
