//! Which rows wait for which, by `(after T1)` and the like.
//!
//! A heading or parent shares its dependencies with the rows under it, and dependencies on one name
//! share its list of rows. Nothing is copied for each row, so time and memory stay linear.

use foldhash::HashMap;

use super::markdown::Document;
use super::markers::Label;
use super::markers::reference::{self, Reference};
use super::names::{Name, Names};
use super::own::Own;
use super::{Blocker, BlockerKind, Queue, Row, Warning, WarningKind};

/// One name that a heading, bullet or row waits for.
#[derive(Debug)]
pub struct Dependency {
    node: u32,
    pub line: u32,
    pub typed: String,
    is_by_words: bool,
    /// Its index in [`Dependencies::named_rows`].
    name: usize,
    /// The node's next dependency, or else the first from above it.
    next: Option<u32>,
}

#[derive(Debug, Default)]
pub struct Dependencies {
    all: Vec<Dependency>,
    /// For each name, the indexes of its open rows, from the top.
    named_rows: Vec<Vec<usize>>,
}

/// Collects dependencies while the rows are built.
pub struct Collector<'d> {
    names: Names<'d>,
    /// For each name, its index in `named_nodes`, or none if no row has it.
    indexes: HashMap<Name, Option<usize>>,
    named_nodes: Vec<Vec<u32>>,
    all: Vec<Dependency>,
    pub warnings: Vec<Warning>,
}

impl<'d> Collector<'d> {
    pub fn new(names: Names<'d>) -> Self {
        let (indexes, named_nodes, all, warnings) = Default::default();
        Self { names, indexes, named_nodes, all, warnings }
    }

    /// Adds what `node` waits for ahead of the dependency that is `first` so far, and settles the
    /// blockers in its `own` that depend on what other rows there are.
    pub fn add(&mut self, node: u32, own: &mut Own, first: &mut Option<u32>) {
        for reference in std::mem::take(&mut own.references).iter().rev() {
            let (names, is_by_words) = self.resolve(reference, &mut own.blockers);
            for (name, typed) in names.into_iter().rev() {
                let (line, next) = (reference.line, first.replace(self.all.len() as u32));
                self.all.push(Dependency {
                    node,
                    line,
                    typed: typed.into(),
                    is_by_words,
                    name,
                    next,
                });
            }
        }
    }

    /// The index of `name`, if some row has it.
    fn index_of(&mut self, name: Name) -> Option<usize> {
        *self.indexes.entry(name).or_insert_with_key(|name| {
            let nodes = Some(self.names.nodes(name)).filter(|nodes| !nodes.is_empty())?;
            self.named_nodes.push(nodes);
            Some(self.named_nodes.len() - 1)
        })
    }

    /// The names in `reference` that some row has, each with how it was typed, and whether they
    /// are words and not ids.
    fn resolve<'r>(
        &mut self,
        reference: &'r Reference,
        blockers: &mut Vec<Blocker>,
    ) -> (Vec<(usize, &'r String)>, bool) {
        let (line, mut known, mut unknown) = (reference.line, Vec::new(), Vec::new());
        for item in &reference.ids {
            match Names::id(item).and_then(|name| self.index_of(name)) {
                Some(name) => known.push((name, item)),
                None => unknown.push(item),
            }
        }
        let is_all_ids = unknown.is_empty() && reference.other_items.is_empty();
        let no_such_row =
            |typed: &str| Blocker { kind: BlockerKind::NoSuchRow(typed.into()), line };
        if let Some(words) = reference.words.as_ref().filter(|_| !is_all_ids || known.is_empty()) {
            let name = self.names.start(words).and_then(|name| self.index_of(name));
            blockers.extend(name.is_none().then(|| no_such_row(words)));
            return (Vec::from_iter(name.map(|name| (name, words))), true);
        }
        if let Some(marker) = reference.wait_marker.as_deref().filter(|_| is_all_ids) {
            let lifted = Blocker { kind: BlockerKind::WaitMarker(marker.into()), line };
            blockers.retain(|blocker| *blocker != lifted);
        }
        unknown.retain(|item| reference.label == Label::After && reference::date(item).is_none());
        for item in unknown {
            // `(routine after 5pm)` was meant to wait for something.
            if reference.has_kind && item.starts_with(char::is_numeric) {
                blockers.push(no_such_row(item));
            } else {
                self.warnings.push(Warning { line, kind: WarningKind::NoSuchId(item.clone()) });
            }
        }
        (known, false)
    }

    /// Nothing waits for the `generator`, which stays open.
    pub fn finish(self, rows: &[Row], generator: Option<usize>) -> Dependencies {
        let open = |node| {
            rows.binary_search_by_key(&node, |it| it.node)
                .ok()
                .filter(|&row| Some(row) != generator)
        };
        let named_rows =
            self.named_nodes.into_iter().map(|nodes| nodes.into_iter().filter_map(open).collect());
        let named_rows = named_rows.collect();
        Dependencies { all: self.all, named_rows }
    }
}

impl Dependency {
    /// Whether `row` is the one that this is written on, or is above or below it.
    fn ignores(&self, row: &Row, document: &Document) -> bool {
        let (outer, inner) = (self.node.min(row.node), self.node.max(row.node));
        document.lineage(inner).any(|(node, _)| node == outer)
    }
}

impl Dependencies {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }
}

impl Queue<'_> {
    /// Whether another row names the row at `index` by its first words, which must then stay.
    pub fn is_awaited_by_words(&self, index: usize) -> bool {
        self.dependencies.all.iter().any(|dependency| {
            dependency.is_by_words
                && self.dependencies.named_rows[dependency.name].binary_search(&index).is_ok()
                && !dependency.ignores(&self.rows[index], &self.document)
        })
    }
}

/// What each row still waits for, as rows are closed one by one. Its searches never go back.
#[derive(Clone)]
pub struct Unmet<'q> {
    queue: &'q Queue<'q>,
    is_closed: Vec<bool>,
    /// For each row, its first dependency that may be unmet.
    first: Vec<Option<u32>>,
    /// For each name and each dependency, how many of its rows, from the top, are left to look at.
    left_of_name: Vec<usize>,
    left_of_dependency: Vec<usize>,
}

impl<'q> Unmet<'q> {
    pub fn new(queue: &'q Queue) -> Self {
        let Dependencies { all, named_rows } = &queue.dependencies;
        Self {
            queue,
            is_closed: vec![false; queue.rows.len()],
            first: queue.rows.iter().map(|row| row.dependency).collect(),
            left_of_name: named_rows.iter().map(Vec::len).collect(),
            left_of_dependency: vec![usize::MAX; all.len()],
        }
    }

    pub fn close(&mut self, index: usize) {
        self.is_closed[index] = true;
    }

    pub fn is_closed(&self, index: usize) -> bool {
        self.is_closed[index]
    }

    /// An open row that the row at `index` waits for, and the dependency that says so. Of several
    /// with one name it is the last, which is likely to close last.
    pub fn awaited(&mut self, index: usize) -> Option<(usize, &'q Dependency)> {
        let Queue { dependencies, rows, document, .. } = self.queue;
        loop {
            let at = self.first[index]? as usize;
            let dependency = &dependencies.all[at];
            let named = &dependencies.named_rows[dependency.name];
            let left = &mut self.left_of_name[dependency.name];
            *left =
                named[..*left].iter().rposition(|&row| !self.is_closed[row]).map_or(0, |it| it + 1);
            let last = named[..self.left_of_dependency[at].min(*left)].iter().rposition(|&row| {
                !self.is_closed[row] && !dependency.ignores(&rows[row], document)
            });
            self.left_of_dependency[at] = last.map_or(0, |it| it + 1);
            match last {
                Some(last) => return Some((named[last], dependency)),
                None => self.first[index] = dependency.next,
            }
        }
    }
}
