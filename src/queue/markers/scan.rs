//! Finds the markers in a paragraph, in one pass.

use std::ops::Range;

use super::words;
use super::{Found, Marker, Meaning, bare, bracket, reference};
use crate::calendar::Day;
use crate::normalize::{
    closer, is_closer, is_emphasis, is_japanese, is_letter_or_digit, is_opener, narrow, normalize,
};
use crate::queue::MarkerError;
use crate::queue::markdown::{Inline, InlineKind, Paragraph};

struct Scan<'a> {
    text: &'a str,
    today: Day,
    /// No ordinary word has come yet.
    leading: bool,
    /// How many brackets of plain text are open. Their words don't end the lead.
    depth: usize,
    /// Nor do the words of a comment, which ends here.
    comment_end: usize,
    found: Vec<Marker>,
}

/// Which markers are looked for. Only a row's text has leading ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    All,
    Leading,
    NotLeading,
}

/// The markers in `paragraph`, in order.
pub fn scan(paragraph: &Paragraph, wanted: Wanted, today: Day) -> Vec<Marker> {
    let text = &*paragraph.text;
    let leading = wanted != Wanted::NotLeading;
    let mut scan = Scan { text, today, leading, depth: 0, comment_end: 0, found: Vec::new() };
    let mut inlines = paragraph.inlines.iter().peekable();
    let mut at = 0;
    while let Some(c) =
        text[at..].chars().next().filter(|_| scan.leading || wanted != Wanted::Leading)
    {
        while inlines.next_if(|inline| inline.span.start < at).is_some() {}
        let next_inline = inlines.peek().map_or(text.len(), |inline| inline.span.start);
        at = match inlines.next_if(|inline| inline.span.start == at) {
            Some(inline) => scan.inline(inline),
            None if scan.leading || may_start_marker(c) => scan.character(c, at..at + c.len_utf8()),
            None => next_candidate(&text[..next_inline], at + c.len_utf8()),
        };
    }
    scan.found
}

fn may_start_marker(c: char) -> bool {
    matches!(c, 'A'..='Z' | 'Ａ'..='Ｚ' | ':' | '：' | '🛫' | '⏳') || is_opener(c) || is_closer(c)
}

/// The offset of the next character that may start a marker, or of the end.
fn next_candidate(text: &str, from: usize) -> usize {
    // Most of a row is plain words, which need not be decoded.
    let plain = text.as_bytes()[from..]
        .iter()
        .position(|byte| !matches!(byte, b'a'..=b'z' | b' ' | b'*'..=b'9'));
    let from = plain.map_or(text.len(), |length| from + length);
    text[from..].find(|c| !is_japanese(c)).map_or(text.len(), |found| from + found)
}

impl Scan<'_> {
    fn is_on_top(&self, at: usize) -> bool {
        self.depth == 0 && at >= self.comment_end
    }

    /// Code spans and links hold no markers. Gives the offset to go on from.
    fn inline(&mut self, Inline { kind, span }: &Inline) -> usize {
        let (typed, leading) =
            (&self.text[span.clone()], self.leading && self.is_on_top(span.start));
        let marker = |text: &str| {
            let opener = text
                .chars()
                .next()
                .filter(|&c| leading && is_opener(c) && text.ends_with(is_closer))?;
            bracket(text, 0..opener.len_utf8(), true, self.today)
                .filter(|(span, _)| span.end == text.len())
        };
        match kind {
            InlineKind::Comment => self.comment_end = span.end,
            // A leading code span may be exactly one marker.
            InlineKind::Code => match marker(typed.trim_matches('`').trim()) {
                Some((_, meaning)) => return self.add(span.clone(), meaning, true),
                None => return self.pass_word(span.clone()),
            },
            // The target of a leading link may be a second bracket, as in `[P](wait)`.
            InlineKind::Link
                if typed.find("](").and_then(|at| marker(&typed[at + 1..])).is_none() =>
            {
                return self.pass_word(span.clone());
            }
            InlineKind::Link | InlineKind::LineBreak => {}
        }
        span.start
    }

    /// Looks at the character `c`, and gives the offset to go on from.
    fn character(&mut self, c: char, here: Range<usize>) -> usize {
        let (text, leading) = (self.text, self.leading && self.is_on_top(here.start));
        let found = match c {
            ':' if text[here.end..].starts_with("//") => {
                return here.end + url_length(&text[here.end..]);
            }
            ':' | '：' => bare::japanese_before_colon(text, here.clone()),
            '🛫' | '⏳' => bare::after_sign(text, here.clone(), self.today),
            _ if is_opener(c) => {
                let found = bracket(text, here.clone(), leading, self.today);
                self.depth += usize::from(found.is_none());
                found
            }
            _ if is_closer(c) && self.depth > 0 => {
                self.depth -= 1;
                // The end of a bracket that has another in it.
                let ending = words::at_end(&text[..here.start]);
                ending.map(|keyword| (here.clone(), Meaning::of(keyword)))
            }
            _ if narrow(c).is_ascii_uppercase() => {
                let rest =
                    text[here.start..].trim_start_matches(|c| narrow(c).is_ascii_uppercase());
                let word = here.start..text.len() - rest.len();
                self.pass_word(word.clone());
                // Most capitals only start a word.
                let is_word = word.len() > c.len_utf8();
                return is_word
                    .then(|| bare::capitals(text, word.clone()))
                    .flatten()
                    .map_or(word.end, |(span, meaning)| self.add(span, meaning, false));
            }
            _ if is_letter_or_digit(c) => return self.pass_word(here),
            _ => None,
        };
        found.map_or(here.end, |(span, meaning)| self.add(span, meaning, leading))
    }

    fn pass_word(&mut self, word: Range<usize>) -> usize {
        self.leading &= !self.is_on_top(word.start);
        word.end
    }

    /// The marker takes in the emphasis that is on both sides of it. Gives its end.
    fn add(&mut self, span: Range<usize>, meaning: Meaning, leading: bool) -> usize {
        let floor = self.found.last().map_or(0, |last| last.span.end);
        let before = self.text[floor..span.start.max(floor)].trim_end_matches('\\');
        let pairs = before.chars().rev().zip(self.text[span.end..].chars());
        let width = pairs.take_while(|&(left, right)| left == right && is_emphasis(left)).count();
        self.found.push(Marker {
            span: floor + before.len() - width..span.end + width,
            leading,
            meaning,
        });
        span.end + width
    }
}

/// The marker that the bracket at `opener` is, if it is one.
fn bracket(text: &str, opener: Range<usize>, leading: bool, today: Day) -> Found {
    let rest = &text[opener.end..];
    let (inside, after) = rest
        .split_at(rest.find(|c| is_opener(c) || is_closer(c) || c == '`').unwrap_or(rest.len()));
    let has_more = !after.is_empty() && !after.starts_with(is_closer);
    let meaning = reference::in_bracket(rest, inside.len(), leading, today)
        .unwrap_or_else(|| bracket::read(&normalize(inside), has_more, leading, today));
    if meaning.is_nothing()
        && !(leading && after.is_empty() && bracket::is_cut_short(&normalize(inside)))
    {
        return None;
    }
    let Some((at, c)) = closer(after) else {
        let reads = meaning.blocked || meaning.held || meaning.has_reference;
        let unclosed = Meaning::unreadable(MarkerError::Unclosed, meaning.kind, meaning.date);
        return Some((opener.start..text.len(), if reads { meaning } else { unclosed }));
    };
    Some((opener.start..opener.end + inside.len() + at + c.len_utf8(), meaning))
}

/// A bare URL may have brackets of its own, but does not take the one that it stands in.
fn url_length(text: &str) -> usize {
    let mut depth = 0;
    let end = text.find(|c: char| {
        depth += i32::from(is_opener(c)) - i32::from(is_closer(c));
        depth < 0 || c.is_whitespace() || !c.is_ascii()
    });
    end.unwrap_or(text.len())
}
