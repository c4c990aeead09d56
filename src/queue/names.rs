//! Finds rows by their ids, and by the words that they start with.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::markdown::{Document, Paragraph};
use super::markers;
use super::markers::id::{id, split_first_word};
use crate::calendar::Day;
use crate::normalize::{is_closer, is_letter_or_digit, is_opener, narrow};

/// What a reference names, in the form in which it is compared.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Name {
    Id(String),
    Start(String),
}

/// An index of every row, ticked or open. Each half is built when it is first needed.
pub struct Names<'d> {
    document: &'d Document<'d>,
    day: Day,
    /// Each row's node, and its text without markers.
    rows: OnceCell<Vec<(u32, Cow<'d, str>)>>,
    /// Sorted, as the next is.
    ids: OnceCell<Vec<(String, u32)>>,
    /// The rows that start alike stand together.
    texts: OnceCell<Vec<(String, u32)>>,
}

impl<'d> Names<'d> {
    pub fn new(document: &'d Document<'d>, day: Day) -> Self {
        let (rows, ids, texts) = Default::default();
        Self { document, day, rows, ids, texts }
    }

    /// The name that `item` is, if it is the id of some row.
    pub fn known_id(&self, item: &str) -> Option<Name> {
        id(item).filter(|id| self.with_id(id).next().is_some()).map(Name::Id)
    }

    /// The name that `words` are, if some row starts with them. Markers among them don't count.
    pub fn known_start(&self, words: &str) -> Option<Name> {
        let start = comparable(&markers::unmarked(&Paragraph::of(words), self.day));
        let is_known = !start.is_empty() && self.starting_with(&start).next().is_some();
        is_known.then_some(Name::Start(start))
    }

    /// The nodes of the rows with this name, from the top.
    pub fn nodes(&self, name: &Name) -> Vec<u32> {
        let mut nodes: Vec<_> = match name {
            Name::Id(id) => self.with_id(id).collect(),
            Name::Start(start) => self.starting_with(start).collect(),
        };
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    fn rows(&self) -> &[(u32, Cow<'d, str>)] {
        self.rows.get_or_init(|| {
            let rows = (0..).zip(&self.document.nodes).filter(|(_, node)| node.is_row());
            rows.map(|(index, node)| (index, markers::unmarked(&node.paragraph, self.day)))
                .collect()
        })
    }

    fn with_id(&self, wanted: &str) -> impl Iterator<Item = u32> {
        let ids = self.ids.get_or_init(|| {
            let ids = self.rows().iter().filter_map(|(node, text)| Some((id(text)?, *node)));
            let mut ids = Vec::from_iter(ids);
            ids.sort();
            ids
        });
        let from = ids.partition_point(|(id, _)| id.as_str() < wanted);
        ids[from..].iter().take_while(move |(id, _)| id == wanted).map(|it| it.1)
    }

    fn starting_with(&self, start: &str) -> impl Iterator<Item = u32> {
        let texts = self.texts.get_or_init(|| {
            let mut texts = Vec::new();
            for (node, text) in self.rows() {
                let words = Some(without_tags(text)).filter(|words| words.len() < text.len());
                texts.extend([&**text].into_iter().chain(words).map(|it| (comparable(it), *node)));
            }
            texts.sort();
            texts
        });
        let from = texts.partition_point(|(text, _)| text.as_str() < start);
        texts[from..].iter().take_while(move |(text, _)| text.starts_with(start)).map(|it| it.1)
    }
}

/// What follows the id and the tags in `T012 [P] Copy the orders`.
fn without_tags(text: &str) -> &str {
    let mut rest = if id(text).is_some() { split_first_word(text).1 } else { text };
    while let Some((_, after)) =
        rest.trim_start().strip_prefix(is_opener).and_then(|tag| tag.split_once(is_closer))
    {
        rest = after;
    }
    rest
}

/// Only the letters and digits of `text`, in narrow lower case. A space ends each number, so that
/// "shelf 10" does not start with "shelf 1".
fn comparable(text: &str) -> String {
    let (mut comparable, mut is_in_number) = (String::with_capacity(text.len()), false);
    for c in text.chars().map(narrow) {
        if std::mem::replace(&mut is_in_number, c.is_ascii_digit()) && !is_in_number {
            comparable.push(' ');
        }
        if c.is_ascii_alphanumeric() {
            comparable.push(c.to_ascii_lowercase());
        } else if !c.is_ascii() && is_letter_or_digit(c) {
            comparable.extend(c.to_lowercase());
        }
    }
    comparable.extend(is_in_number.then_some(' '));
    comparable
}
