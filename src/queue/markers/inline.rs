//! Where code spans, links and brackets end. No search is repeated, so a text costs linear time.

use foldhash::HashSet;

use crate::fold::{fold, is_blank};

/// Longer runs of backticks are taken for plain text.
const LONGEST_TICKS: usize = 15;
/// Nobody writes a longer link label.
const LONGEST_LABEL: usize = 200;

pub fn is_opener(c: char) -> bool {
    matches!(c, '(' | '[' | '（' | '［' | '〔' | '【')
}

pub fn is_closer(c: char) -> bool {
    matches!(c, ')' | ']' | '）' | '］' | '〕' | '】')
}

/// The offset of the next character that may be markup, or of the end. Nearly all of a queue is
/// passed over here, so it goes by bytes.
pub fn next_markup(text: &str, from: usize) -> usize {
    /// The high bytes start the dashes, the Japanese brackets, the full-width forms and the signs.
    const MAY_START_MARKUP: [bool; 256] = {
        let (mut table, mut bytes) = ([false; 256], b"()[]`:-\xe2\xe3\xef\xf0".as_slice());
        while let [byte, rest @ ..] = bytes {
            table[*byte as usize] = true;
            bytes = rest;
        }
        table
    };
    let mut rest = &text.as_bytes()[from..];
    while let Some(found) = rest.iter().position(|&byte| MAY_START_MARKUP[usize::from(byte)]) {
        match &rest[found..] {
            // All kana but the dash `ー`.
            [0xe3, 0x81..=0x82, _, after @ ..] | [0xe3, 0x83, 0x80..=0xbb, after @ ..] => {
                rest = after
            }
            markup => return text.len() - markup.len(),
        }
    }
    text.len()
}

/// The offset of the first bracket or backtick, or of the end.
pub fn next_nesting(text: &str) -> usize {
    let mut at = next_markup(text, 0);
    while let Some(c) =
        text[at..].chars().next().filter(|&c| !is_opener(c) && !is_closer(c) && c != '`')
    {
        at = next_markup(text, at + c.len_utf8());
    }
    at
}

/// The offset after the bracket that closes one already open at the start of `text`.
pub fn bracket_end(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.char_indices().find_map(|(at, c)| {
        depth = depth + usize::from(is_opener(c)) - usize::from(is_closer(c));
        (depth == 0).then(|| at + c.len_utf8())
    })
}

/// One text, and what earlier searches in it found.
pub struct Inline<'a> {
    text: &'a str,
    /// A bit for each length of backtick run that has no partner left.
    lone_ticks: u16,
    next_square: usize,
    next_round: usize,
    /// No link starts before this offset.
    plain_until: usize,
}

/// A link: where it ends, and its target if that is written in it.
pub struct Link<'a> {
    pub end: usize,
    pub target: &'a str,
}

impl<'a> Inline<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, lone_ticks: 0, next_square: 0, next_round: 0, plain_until: 0 }
    }

    /// For the backticks at `at`: the code that they open, if any, and the offset after it all.
    pub fn code_span(&mut self, at: usize) -> (Option<&'a str>, usize) {
        let text = self.text;
        let run = |at: usize| text[at..].bytes().take_while(|&byte| byte == b'`').count();
        let ticks = run(at);
        let start = at + ticks;
        if ticks <= LONGEST_TICKS && self.lone_ticks & (1 << ticks) == 0 {
            let mut from = start;
            while let Some(found) = text[from..].bytes().position(|byte| byte == b'`') {
                let end = from + found;
                from = end + run(end);
                if from - end == ticks {
                    return (Some(&text[start..end]), from);
                }
            }
            self.lone_ticks |= 1 << ticks;
        }
        (None, start)
    }

    /// The link that the `[` at `at` opens: `[a](b)`, `[[a]]`, or one whose label is in `labels`.
    pub fn link(&mut self, at: usize, labels: &HashSet<String>) -> Option<Link<'a>> {
        let text = self.text;
        let close = next(text, at, ']', &mut self.next_square)?;
        let (label, after) = (&text[at + 1..close], &text[close + 1..]);
        if label.starts_with('[') && after.starts_with(']') {
            return Some(Link { end: close + 2, target: "" });
        }
        // Only the innermost `[` can belong to this `]`.
        if label.contains('[') || at < self.plain_until {
            return None;
        }
        if after.starts_with('(') {
            let end = next(text, close, ')', &mut self.next_round)?;
            let target = text[close + 2..end].trim_start();
            let title = target.trim_start_matches(|c| !is_blank(c)).trim_start();
            if title.is_empty() || title.starts_with(['"', '\'']) || target.starts_with('<') {
                return Some(Link { end: end + 1, target });
            }
            self.plain_until = end;
        }
        let is_defined = |label: &str| !labels.is_empty() && labels.contains(&fold(label));
        let second = after.strip_prefix('[').and_then(|rest| {
            rest.bytes()
                .take(LONGEST_LABEL)
                .position(|byte| matches!(byte, b'[' | b']'))
                .map(|end| &rest[..end])
        });
        match second {
            Some(second) if is_defined(second) => {
                Some(Link { end: close + second.len() + 3, target: "" })
            }
            _ => is_defined(label).then_some(Link { end: close + 1, target: "" }),
        }
    }
}

/// The first `wanted` after `at`. `known` remembers the last answer.
fn next(text: &str, at: usize, wanted: char, known: &mut usize) -> Option<usize> {
    if *known <= at {
        *known = text[at..].find(wanted).map_or(usize::MAX, |found| at + found);
    }
    Some(*known).filter(|&found| found != usize::MAX)
}
