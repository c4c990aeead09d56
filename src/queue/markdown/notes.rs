//! The paragraphs below a row. Most say nothing to the loop, and quick tests leave those out.

use super::Paragraph;
use crate::normalize::{is_blank, is_emphasis, is_letter_or_digit, is_opener, strip_word};

/// So many places in a text are tested at once.
const STEP: usize = 16;

/// A later paragraph or a plain sub-bullet of a row.
#[derive(Debug)]
pub struct Note<'a> {
    /// The node of its row.
    pub row: u32,
    pub paragraph: Paragraph<'a>,
    /// It stands under another plain bullet.
    pub is_nested: bool,
}

/// No marker starts so, and most notes do.
pub fn starts_with_plain_word(text: &str) -> bool {
    let mut chars = text.chars().skip_while(|&c| !is_letter_or_digit(c) && !is_opener(c));
    match chars.next() {
        Some('A'..='Z') => !chars.next().is_some_and(|c| c.is_ascii_uppercase()),
        Some(first) if first.is_ascii() => !is_opener(first),
        Some(first) => {
            !is_opener(first) && !chars.take(8).any(|c| matches!(c, ':' | '：' | 'Ａ'..='Ｚ'))
        }
        None => true,
    }
}

/// What follows `Answer:` or `回答：` at the start of `text`.
pub fn after_answer_label(text: &str) -> Option<&str> {
    let is_gap = |c| is_blank(c) || is_emphasis(c);
    let text = text.trim_start_matches(|c| !is_letter_or_digit(c) && !is_opener(c));
    let rest = ["answer", "回答"].iter().find_map(|label| strip_word(text, label))?;
    let rest = rest.trim_start_matches(is_gap).strip_prefix([':', '：'])?;
    Some(rest.trim_start_matches(is_emphasis).trim_matches(is_blank))
}

/// Whether `text` has part of "after", "depends", "deps" or "blocked", or a full-width letter.
pub fn may_name_rows(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let Some(window) = rest.first_chunk() {
        if has_part_of_label(window) {
            return true;
        }
        rest = &rest[STEP..];
    }
    if let Some(last) = text.as_bytes().last_chunk() {
        return has_part_of_label(last);
    }
    let mut padded = [0; STEP + 2];
    padded[..rest.len()].copy_from_slice(rest);
    has_part_of_label(&padded)
}

/// This sees every paragraph. With a fixed size and no branches, it compiles to vector instructions.
fn has_part_of_label(window: &[u8; STEP + 2]) -> bool {
    let found = (0..STEP).fold(0, |found, at| {
        let (a, b, c) = (window[at], window[at + 1], window[at + 2]);
        let is = |part: &[u8; 3]| (a | 32 == part[0]) & (b | 32 == part[1]) & (c | 32 == part[2]);
        let is_full_width = (a == 0xef) & ((b == 0xbd) | ((b == 0xbc) & (c > 0xa0)));
        found | u8::from(is(b"fte") | is(b"dep") | is(b"ked") | is_full_width)
    });
    found != 0
}
