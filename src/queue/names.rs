//! Finds rows by their ids, and by the words that they start with.

use std::borrow::Cow;
use std::cell::OnceCell;

use foldhash::HashMap;

use super::markdown::{Document, Paragraph};
use super::markers;
use crate::calendar::Day;
use crate::normalize::{is_blank, is_closer, is_letter_or_digit, is_opener, narrow};

/// The id of a row whose text, without markers, is `text`: its first word, if that has a digit.
/// It is in narrow lower case, without emphasis, brackets or end punctuation.
pub fn id(text: &str) -> Option<String> {
    let word = split_first_word(text).0.trim_matches(|c| !is_letter_or_digit(c));
    let id = || word.chars().map(|c| narrow(c).to_ascii_lowercase());
    (id().all(|c| c.is_ascii()) && id().any(|c| c.is_ascii_digit())).then(|| id().collect())
}

fn split_first_word(text: &str) -> (&str, &str) {
    text.split_once(|c| is_blank(c) || matches!(c, '：' | '】')).unwrap_or((text, ""))
}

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
    ids: OnceCell<HashMap<String, Vec<u32>>>,
    /// Sorted, so the rows that start alike stand together.
    texts: OnceCell<Vec<(String, u32)>>,
}

impl<'d> Names<'d> {
    pub fn new(document: &'d Document<'d>, day: Day) -> Self {
        Self { document, day, ids: OnceCell::new(), texts: OnceCell::new() }
    }

    /// The name that `item` is, if it is the id of some row.
    pub fn known_id(&self, item: &str) -> Option<Name> {
        id(item).filter(|id| self.ids().contains_key(id)).map(Name::Id)
    }

    /// The name that `words` are, if some row starts with them. Markers among them don't count.
    pub fn known_start(&self, words: &str) -> Option<Name> {
        let start = comparable(&markers::unmarked(&Paragraph::of(words), self.day));
        let is_known = !start.is_empty() && self.starting_with(&start).next().is_some();
        is_known.then_some(Name::Start(start))
    }

    /// The nodes of the rows with this name, from the top.
    pub fn nodes(&self, name: &Name) -> Vec<u32> {
        let mut nodes = match name {
            Name::Id(id) => self.ids().get(id).cloned().unwrap_or_default(),
            Name::Start(start) => self.starting_with(start).collect(),
        };
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    fn rows(&self) -> impl Iterator<Item = (u32, Cow<'d, str>)> {
        let rows = (0..).zip(&self.document.nodes).filter(|(_, node)| node.is_row());
        rows.map(|(index, node)| (index, markers::unmarked(&node.paragraph, self.day)))
    }

    fn ids(&self) -> &HashMap<String, Vec<u32>> {
        self.ids.get_or_init(|| {
            let mut ids = HashMap::<_, Vec<_>>::default();
            for (id, node) in self.rows().filter_map(|(node, text)| Some((id(&text)?, node))) {
                ids.entry(id).or_default().push(node);
            }
            ids
        })
    }

    fn starting_with(&self, start: &str) -> impl Iterator<Item = u32> {
        let texts = self.texts.get_or_init(|| {
            let mut texts = Vec::new();
            for (node, text) in self.rows() {
                let words = Some(without_tags(&text)).filter(|words| words.len() < text.len());
                texts.extend([&*text].into_iter().chain(words).map(|it| (comparable(it), node)));
            }
            texts.sort_unstable();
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
    let mut comparable = String::with_capacity(text.len());
    let mut chars = text.chars().map(narrow).peekable();
    while let Some(c) = chars.next() {
        if is_letter_or_digit(c) {
            comparable.extend(c.to_lowercase());
        }
        if c.is_ascii_digit() && !chars.peek().is_some_and(char::is_ascii_digit) {
            comparable.push(' ');
        }
    }
    comparable
}
