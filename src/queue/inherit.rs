//! Builds the open rows, passing kinds, dates and bars down from headings and parents.

use std::borrow::Cow;

use super::markdown::{Checkbox, Document, Node, Place, Role};
use super::markers::{Scanner, row_text, title, unmarked};
use super::{Blocker, BlockerKind, Kind, Language, Row, State, Warning, WarningKind};
use crate::calendar::Day;

#[derive(Default)]
pub struct OpenRows<'a> {
    pub rows: Vec<Row<'a>>,
    /// By line, one to a line.
    pub unreadable: Vec<Blocker>,
    pub warnings: Vec<Warning>,
}

/// What a node passes down.
#[derive(Clone, Default)]
struct Inherited {
    kind: Option<Kind>,
    date: Option<Day>,
    year_is_guessed: bool,
    blockers: Vec<Blocker>,
    open_row: Option<u32>,
}

/// A heading or bullet is read only when an open row is found below it, so one that governs
/// nothing is never at fault.
pub fn open_rows<'a>(document: &Document<'a>, today: Day) -> OpenRows<'a> {
    let mut scanner = Scanner::new(today, &document.link_labels);
    let mut open = OpenRows::default();
    let mut ancestors: Vec<(u32, Inherited)> = Vec::new();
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
            let above = ancestors
                .last()
                .map_or_else(Inherited::default, |(_, inherited)| inherited.clone());
            ancestors.push((index, open.read(document, index, above, &mut scanner, today)));
        }
    }
    open.unreadable.sort_by_key(|fault| fault.line);
    open.rows.iter_mut().for_each(|row| row.decide(today));
    open
}

pub fn identity<'a>(typed: Cow<'a, str>, scanner: &mut Scanner) -> Cow<'a, str> {
    let markers = scanner.scan(&typed, true);
    let text = unmarked(typed.clone(), markers);
    if text.contains("  ") || text.contains('\t') {
        return Cow::Owned(text.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    }
    text
}

pub fn own_blockers(
    document: &Document,
    node: &Node,
    scanner: &mut Scanner,
    today: Day,
) -> Vec<Blocker> {
    use BlockerKind::*;
    let typed = document.text(node);
    let markers = scanner.scan(&typed, matches!(node.role, Role::Row { .. }));
    let text = row_text(Cow::clone(&typed), markers);
    let (mut kinds, mut blockers) = (Vec::new(), Vec::new());
    match node.role {
        Role::Row { checkbox, place } => {
            match place {
                Place::List => {}
                Place::Quote => kinds.push(Quote),
                Place::BehindFence(line) => blockers.push(Blocker { kind: UnclosedFence, line }),
                Place::BehindComment(line) => {
                    blockers.push(Blocker { kind: UnclosedComment, line })
                }
                Place::Adrift => kinds.push(OverIndented),
            }
            kinds.extend(match checkbox {
                Checkbox::Blocked => Some(BlockedBox),
                Checkbox::Other => Some(HeldBox),
                Checkbox::Optional => Some(OptionalBox),
                _ => None,
            });
            kinds.extend(title::is_struck(&text).then_some(StruckThrough));
            kinds.extend(title::is_placeholder(&text).then_some(Placeholder));
        }
        Role::Heading => {
            let says = title::of_heading(&typed);
            kinds.extend(
                says.held.then_some(HeldHeading).or(says.blocked.then_some(BlockedHeading)),
            );
        }
        Role::Bullet => {}
    }
    for marker in markers {
        let (says, typed) = (marker.says, &typed[marker.span.clone()]);
        kinds.extend(
            says.flaw.map(|(flaw, meant)| BadMarker((typed.to_owned(), flaw, meant, today).into())),
        );
        kinds.extend(says.held.then(|| HoldMarker(typed.into())));
        kinds.extend(says.blocked.then(|| WaitMarker(typed.into())));
        kinds.extend(says.date.map(Date));
    }
    blockers.extend(kinds.into_iter().map(|kind| Blocker { kind, line: node.line }));
    blockers
}

impl<'a> OpenRows<'a> {
    fn read(
        &mut self,
        document: &Document<'a>,
        index: u32,
        above: Inherited,
        scanner: &mut Scanner,
        today: Day,
    ) -> Inherited {
        let node = &document.nodes[index as usize];
        if node.is_ticked() {
            return above;
        }
        let mut blockers = own_blockers(document, node, scanner, today);
        let fault = blockers.iter().find(|blocker| blocker.kind.state() == State::Unreadable);
        self.unreadable.extend(
            fault
                .filter(|it| self.unreadable.last().is_none_or(|last| last.line != it.line))
                .cloned(),
        );
        blockers.extend(above.blockers);
        let mut counts = [0; 7];
        blockers.retain(|blocker| {
            counts[blocker.kind.state() as usize] += 1;
            counts[blocker.kind.state() as usize] <= 4
        });

        let typed = document.text(node);
        let identity = identity(typed.clone(), scanner);
        let markers = scanner.scan(&typed, matches!(node.role, Role::Row { .. }));
        let dates = markers.iter().map(|marker| (marker.says.date, marker.says.lacks_year));
        let (date, year_is_guessed) = dates.fold((above.date, above.year_is_guessed), Ord::max);
        if let Some(day) =
            markers.iter().find_map(|marker| marker.says.date.filter(|_| marker.says.needs_year))
        {
            self.warnings.push(Warning { line: node.line, kind: WarningKind::NeedsYear(day) });
        }
        let kind = markers.iter().find_map(|marker| marker.says.kind).or(above.kind);
        let mut open_row = above.open_row;
        if let Role::Row { checkbox, .. } = node.role {
            let row = Row {
                line: node.line,
                kind: kind.unwrap_or_default(),
                date,
                text: row_text(typed.clone(), markers),
                blockers: blockers.clone(),
                goes_last: false,
                in_progress: checkbox == Checkbox::InProgress,
                year_is_guessed,
                language: Language::English,
                identity,
                node: index,
                marked_generator: markers.iter().any(|marker| marker.says.generator),
                deciding: None,
                parent: open_row.replace(self.rows.len() as u32),
                sub_rows: 0,
            };
            if let Some(parent) = row.parent.filter(|_| !row.is_set_aside()) {
                self.rows[parent as usize].sub_rows += 1;
            }
            self.rows.push(row);
        }
        Inherited { kind, date, year_is_guessed, blockers, open_row }
    }
}
