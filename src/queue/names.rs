//! Finds rows by their ids, and by the words that they start with.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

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

/// An index of every row, ticked or open. Each part is built when it is first needed.
pub struct Names<'d> {
    document: &'d Document<'d>,
    day: Day,
    /// Each row's node, and its text without markers.
    rows: OnceCell<Vec<(u32, Cow<'d, str>)>>,
    ids: OnceCell<TextIndex>,
    texts: OnceCell<TextIndex>,
}

/// Texts with their nodes, sorted so that those which start alike stand together.
#[derive(Default)]
struct TextIndex {
    /// All the texts, one after another.
    text: String,
    /// Each has its first bytes as a number, which spares most looks at `text`.
    entries: Vec<(u128, Range<usize>, u32)>,
}

impl TextIndex {
    /// Adds the text that has been written `from` this offset on.
    fn add(&mut self, from: usize, node: u32) {
        self.entries.push((first_bytes(&self.text[from..]), from..self.text.len(), node));
    }

    fn sorted(mut self) -> Self {
        let text = |range: &Range<usize>| &self.text[range.clone()];
        self.entries.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| text(&a.1).cmp(text(&b.1))));
        self
    }

    fn starting_with(&self, start: &str) -> impl Iterator<Item = u32> {
        let (key, text) = (first_bytes(start), |range: &Range<usize>| &self.text[range.clone()]);
        let from =
            self.entries.partition_point(|it| it.0 < key || (it.0 == key && text(&it.1) < start));
        self.entries[from..]
            .iter()
            .take_while(move |it| text(&it.1).starts_with(start))
            .map(|it| it.2)
    }
}

fn first_bytes(text: &str) -> u128 {
    let mut bytes = [0; 16];
    bytes.iter_mut().zip(text.bytes()).for_each(|(to, byte)| *to = byte);
    u128::from_be_bytes(bytes)
}

impl<'d> Names<'d> {
    pub fn new(document: &'d Document<'d>, day: Day) -> Self {
        let (rows, ids, texts) = Default::default();
        Self { document, day, rows, ids, texts }
    }

    /// The name that `item` is, if it has the shape of an id.
    pub fn id(item: &str) -> Option<Name> {
        id(item).map(|id| Name::Id(id + " "))
    }

    /// The name that `words` are, if they have any. Markers among them don't count.
    pub fn start(&self, words: &str) -> Option<Name> {
        let mut start = String::with_capacity(words.len() + 1);
        push_comparable(&mut start, &markers::unmarked(&Paragraph::of(words), self.day));
        (!start.is_empty()).then_some(Name::Start(start))
    }

    /// The nodes of the rows with this name, from the top.
    pub fn nodes(&self, name: &Name) -> Vec<u32> {
        let mut nodes: Vec<_> = match name {
            Name::Id(id) => self.ids().starting_with(id).collect(),
            Name::Start(start) => self.texts().starting_with(start).collect(),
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

    /// A space ends each id, so that only the whole of it is found.
    fn ids(&self) -> &TextIndex {
        self.ids.get_or_init(|| {
            let mut index = TextIndex::default();
            for (node, id) in self.rows().iter().filter_map(|(node, text)| Some((*node, id(text)?)))
            {
                let from = index.text.len();
                index.text.extend([&id, " "]);
                index.add(from, node);
            }
            index.sorted()
        })
    }

    /// Each text with and without its tags.
    fn texts(&self) -> &TextIndex {
        self.texts.get_or_init(|| {
            let mut index = TextIndex::default();
            for (node, text) in self.rows() {
                let (tags, words) = text.split_at(text.len() - without_tags(text).len());
                let mut starts =
                    [tags, words].map(|part| push_comparable(&mut index.text, part)).to_vec();
                starts.dedup();
                starts.into_iter().for_each(|from| index.add(from, *node));
            }
            index.sorted()
        })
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

/// Adds only the letters and digits of `text`, in narrow lower case, and gives where they start. A
/// space ends each number, so that "shelf 10" does not start with "shelf 1".
fn push_comparable(comparable: &mut String, text: &str) -> usize {
    let (from, mut is_in_number) = (comparable.len(), false);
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
    from
}
