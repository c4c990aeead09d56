//! Texts that, taken as a whole, are no work or no answer.

use super::words;
use crate::normalize::{
    closer, is_blank, is_emphasis, is_letter_or_digit, is_opener, narrow, normalize,
};

/// What opens and closes a comment, and a template's `{{PLACEHOLDER}}`.
const FILLERS: [(&str, &str); 2] = [("<!--", "-->"), ("{{", "}}")];

/// Whether a row's text starts struck through.
pub fn is_struck(text: &str) -> bool {
    text.trim_start_matches(|c| is_blank(c) || is_emphasis(c)).starts_with("~~")
}

/// Whether what follows `Answer:` only keeps the place for one: `...`, `TBD` or `(your answer)`.
pub fn is_no_answer(text: &str) -> bool {
    let is_sign = |c| matches!(c, '■'..='➿' | '🌀'..);
    // `(b)` picks an option.
    let inside = text.strip_prefix(is_opener).and_then(|rest| Some((closer(rest)?, rest.len())));
    let is_in_brackets = inside.is_some_and(|((at, c), length)| at + c.len_utf8() == length);
    let normal = normalize(text);
    let said = normal.trim_start_matches(|c| !is_letter_or_digit(c));
    let starts_with = |word: &&str| match word.is_ascii() {
        true => words::after_word(said, word).is_some(),
        false => said.starts_with(word),
    };
    (said.is_empty() && !normal.contains(is_sign))
        || words::NO_ANSWER.iter().any(starts_with)
        || FILLERS.iter().any(|(opener, closer)| text.starts_with(opener) && text.ends_with(closer))
        || (is_in_brackets && text.contains(is_blank) && !text.contains("://"))
        || (text.starts_with('<') && text.ends_with('>') && !text.contains("://"))
}

/// Whether what stands before a text, in place of a box, is no kind of tick.
pub fn says_not_done(start: &str) -> bool {
    let tag =
        start.split_once('[').and_then(|(_, rest)| rest.split_once(']')).unwrap_or_default().0;
    let is_word = tag.len() > 1 && tag.chars().all(|c| c.is_ascii_alphabetic() || c == ' ');
    (is_word && !["", "x", "done"].contains(&&*normalize(tag)))
        || start.contains("<!--")
        || start.contains(['❌', '⛔', '🚫', '⚠', '🚧', '⏸'])
}

/// Whether a row's text names no work: it is empty, a template's placeholder, or "None".
pub fn is_placeholder(text: &str) -> bool {
    let (mut rest, mut has_filler) = (text, false);
    let (mut has_digit, mut has_dot) = (false, false);
    while let Some(c) = rest.chars().next() {
        if let Some((_, closer)) = FILLERS.iter().find(|(opener, _)| rest.starts_with(opener)) {
            // What is never closed is only text.
            let Some((_, after)) = rest.split_once(closer) else { return false };
            (rest, has_filler) = (after, true);
            continue;
        }
        if narrow(c).is_ascii_digit() {
            has_digit = true;
        } else if is_letter_or_digit(c) {
            let Some(after) = words::after_word_for_nothing(rest) else { return false };
            rest = after;
            continue;
        }
        has_dot |= narrow(c) == '.';
        rest = &rest[c.len_utf8()..];
    }
    // A template numbers its empty rows: `1.1 <!-- description -->`.
    !has_digit || (has_dot && has_filler)
}
