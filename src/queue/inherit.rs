//! Builds the open rows, passing kinds, dates and blockers down from headings and parents.

use super::dependencies::{Collector, Dependencies};
use super::markdown::{Checkbox, Document, Role};
use super::names::Names;
use super::own::{self, Own};
use super::{Blocker, BlockerKind, Kind, Row, State, Warning, WarningKind, markers};
use crate::calendar::Day;

/// Beyond this many days, the nearest year may not be the one that was meant.
const FAR: i32 = 150;
/// A row keeps so many blockers of each state. A fix has no more steps, and memory stays linear.
const MOST_OF_A_STATE: usize = 4;

#[derive(Default)]
pub struct OpenRows<'a> {
    pub rows: Vec<Row<'a>>,
    pub generator: Option<usize>,
    pub dependencies: Dependencies,
    pub unreadable: Vec<Blocker>,
    pub warnings: Vec<Warning>,
    /// For each node whose rows are in order, the index of the last so far.
    last_in_order: foldhash::HashMap<u32, usize>,
}

/// What a node passes down.
#[derive(Clone, Default)]
struct Inherited {
    kind: Option<Kind>,
    /// The latest, and whether it lacks its year.
    date: Option<(Day, bool)>,
    blockers: Vec<Blocker>,
    goes_last: bool,
    open_row: Option<u32>,
    dependency: Option<u32>,
    /// The outermost node whose rows are in order, and the innermost `Task N` heading.
    in_order: Option<u32>,
    task: Option<u32>,
}

pub fn open_rows<'a>(document: &Document<'a>, today: Day) -> OpenRows<'a> {
    // A heading or bullet is read only if an open row is below it, so others are never at fault.
    let nodes = &document.nodes;
    let mut has_open_row = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            has_open_row[parent as usize] |=
                has_open_row[index] || (node.is_row() && !node.is_ticked());
        }
    }
    let mut open = OpenRows { rows: Vec::with_capacity(nodes.len()), ..OpenRows::default() };
    let mut parents = foldhash::HashMap::<u32, Inherited>::default();
    let mut dependencies = Collector::new(Names::new(document, today));
    for ((index, node), is_parent) in (0..).zip(nodes).zip(has_open_row) {
        if !is_parent && (!node.is_row() || node.is_ticked()) {
            continue;
        }
        let mut inherited =
            node.parent.and_then(|parent| parents.get(&parent)).cloned().unwrap_or_default();
        if node.is_ticked() {
            inherited.goes_last = true;
        } else {
            let mut own = own::read(document, index, today);
            dependencies.add(index, &mut own, &mut inherited.dependency);
            let (in_order, task) = (own.in_order.then_some(index), own.is_task.then_some(index));
            open.combine(&mut inherited, &mut own, node.paragraph.line, today);
            if node.is_row() {
                own.blockers = if is_parent {
                    inherited.blockers.clone()
                } else {
                    std::mem::take(&mut inherited.blockers)
                };
                open.add_row(document, index, own, &mut inherited, today);
            }
            (inherited.in_order, inherited.task) =
                (inherited.in_order.or(in_order), task.or(inherited.task));
        }
        if is_parent {
            parents.insert(index, inherited);
        }
    }
    for row in open.rows.iter_mut().filter(|row| row.sub_rows > 0) {
        row.blockers.push(Blocker { kind: BlockerKind::SubRows(row.sub_rows), line: row.line });
    }
    open.warnings.append(&mut dependencies.warnings);
    open.dependencies = dependencies.finish(&open.rows, open.generator);
    open
}

impl<'a> OpenRows<'a> {
    /// Adds a node's `own` to what it has `inherited`.
    fn combine(&mut self, inherited: &mut Inherited, own: &mut Own, line: u32, today: Day) {
        let meanings =
            own.markers.iter().map(|marker| marker.meaning).filter(|it| it.error.is_none());
        let dates =
            meanings.clone().filter_map(|meaning| Some((meaning.date?, meaning.lacks_year)));
        let far = dates
            .clone()
            .find(|&(date, lacks_year)| lacks_year && date.days_after(today).abs() > FAR);
        self.warnings
            .extend(far.map(|(date, _)| Warning { line, kind: WarningKind::NeedsYear(date) }));
        self.unreadable
            .extend(own.blockers.iter().find(|it| it.kind.state() == State::Unreadable).cloned());

        inherited.kind = meanings.clone().find_map(|meaning| meaning.kind).or(inherited.kind);
        inherited.date = inherited.date.max(dates.max());
        inherited.goes_last |= own.goes_last;
        own.blockers.append(&mut inherited.blockers);
        let (mut counts, mut latest) =
            ([0; State::COUNT], inherited.date.map(|(date, _)| BlockerKind::Date(date)));
        own.blockers.retain(|blocker| {
            let count = &mut counts[blocker.kind.state() as usize];
            *count += 1;
            latest.take_if(|latest| *latest == blocker.kind).is_some() || *count <= MOST_OF_A_STATE
        });
        inherited.blockers = std::mem::take(&mut own.blockers);
    }

    fn add_row(
        &mut self,
        document: &Document<'a>,
        index: u32,
        own: Own<'a>,
        inherited: &mut Inherited,
        day: Day,
    ) {
        let node = &document.nodes[index as usize];
        let is_generator =
            self.generator.is_none() && own.markers.iter().any(|marker| marker.meaning.generator);
        if is_generator {
            self.generator = Some(self.rows.len());
        } else if let Some(earlier) =
            inherited.in_order.and_then(|node| self.last_in_order.insert(node, self.rows.len()))
        {
            self.rows[earlier].next_in_order = Some(self.rows.len() as u32);
        }
        let row = Row {
            line: node.paragraph.line,
            kind: inherited.kind.unwrap_or_default(),
            date: inherited.date.map(|(date, _)| date),
            text: own.text,
            blockers: own.blockers,
            goes_last: inherited.goes_last,
            in_progress: node.role == Role::Row(Checkbox::InProgress),
            is_answered: own.answer.is_some(),
            year_is_guessed: inherited.date.is_some_and(|(_, lacks_year)| lacks_year),
            parent: inherited.open_row.replace(self.rows.len() as u32),
            sub_rows: 0,
            next_in_order: None,
            dependency: inherited.dependency,
            task: inherited.task.filter(|_| !is_generator),
            day,
            identity: markers::identity(&node.paragraph.text, &own.markers),
            node: index,
        };
        if let Some(parent) = row.parent.filter(|_| !row.is_set_aside()) {
            self.rows[parent as usize].sub_rows += 1;
        }
        self.rows.push(row);
    }
}
