//! How one line starts: its indent, quotes, bullets and box, however they were typed.

use super::Checkbox;
use crate::normalize::{is_blank, is_dash, is_invisible, narrow, split_first};

/// The lines of `text` with their offsets, at any line ending.
pub fn split(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        next += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        Some((start, &rest[..length]))
    })
}

/// Takes blanks off the start of `text`, up to `most` columns of them. Gives the columns taken.
pub fn unindent(text: &str, most: usize) -> (usize, &str) {
    let mut columns = 0;
    for (at, c) in text.char_indices() {
        if columns >= most || !is_blank(c) {
            return (columns, &text[at..]);
        }
        columns += match c {
            '\t' => 4 - columns % 4,
            '\u{3000}' => 2,
            _ => usize::from(!is_invisible(c)),
        };
    }
    (columns, &text[text.len()..])
}

/// Something that opens a container.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Quote,
    Bullet,
    /// Without a box. Only number 1 may break into a paragraph, as a wrapped year may not.
    Number {
        is_first: bool,
    },
}

impl Mark {
    /// How markdown writes it.
    pub fn clean(self) -> &'static str {
        match self {
            Self::Quote => ">",
            Self::Bullet => "- ",
            Self::Number { is_first: true } => "1. ",
            Self::Number { is_first: false } => "2. ",
        }
    }

    /// The mark that `text` starts with, the box if one follows, and the rest.
    pub fn at_start(text: &str) -> Option<(Self, Option<Checkbox>, &str)> {
        let (first, rest) = split_first(text)?;
        let (plain, rest) = match first {
            '>' => return Some((Self::Quote, None, rest)),
            '-' | '*' | '+' => (Some(Self::Bullet), rest),
            '0'..='9' => {
                let after_digits = rest.trim_start_matches(|c| narrow(c).is_ascii_digit());
                let is_first = first == '1' && after_digits.len() == rest.len();
                let ('.' | ')', rest) = split_first(after_digits)? else { return None };
                (Some(Self::Number { is_first }), rest)
            }
            // What word processors and Japanese keyboards make of a bullet counts before a box.
            _ if is_dash(first) || matches!(first, '•' | '・') => (None, rest),
            _ => return None,
        };
        match Checkbox::at_start(rest.trim_start_matches(is_blank)) {
            Some((checkbox, rest)) => Some((Self::Bullet, Some(checkbox), rest)),
            None if rest.is_empty() || rest.starts_with(is_blank) => Some((plain?, None, rest)),
            None => None,
        }
    }
}

/// The level and title of a `#` heading. `##Title` is one; `#tag` is not.
pub fn heading(text: &str) -> Option<(usize, &str)> {
    let title = text.trim_start_matches(['#', '＃']);
    let level = text[..text.len() - title.len()].chars().count();
    let is_heading = match level {
        1 => title.is_empty() || title.starts_with(is_blank),
        _ => (2..=6).contains(&level),
    };
    is_heading.then(|| {
        let unclosed = title.trim_end_matches('#');
        (level, if unclosed.ends_with(is_blank) { unclosed } else { title })
    })
}

/// Whether `text` has nothing but what rules and underlines are drawn with.
pub fn is_rule(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'-' | b'*' | b'_' | b'=' | b' ' | b'\t'))
}

/// The code fence that `text` starts with, and its info string.
pub fn fence(text: &str) -> Option<(&str, &str)> {
    let sign = ["```", "~~~"].into_iter().find(|fence| text.starts_with(fence))?.chars().next()?;
    let info = text.trim_start_matches(sign);
    (sign == '~' || !info.contains('`')).then(|| text.split_at(text.len() - info.len()))
}

/// How many bytes of `source` are front matter. It must start with a key, so that rows between
/// two rules are never taken for it.
pub fn front_matter(source: &str) -> Option<usize> {
    let mut lines = split(source).map(|(start, line)| (start + line.len(), line.trim_end()));
    let (closers, assign) = match lines.next()?.1 {
        "---" => (["---", "..."], ':'),
        "+++" => (["+++", "+++"], '='),
        _ => return None,
    };
    let (_, first) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
    let (key, _) = first.split_once(assign)?;
    if Mark::at_start(key.trim_start()).is_some() {
        return None;
    }
    lines.find(|(_, line)| closers.contains(line)).map(|(end, _)| end)
}
