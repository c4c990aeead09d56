//! The id by which other rows name a row, as `T12`.

use crate::normalize::{is_blank, is_letter_or_digit, narrow};

/// The id of a row whose text, without markers, is `text`: its first word, if that has a digit.
/// It is in narrow lower case, without emphasis, brackets or end punctuation.
pub fn id(text: &str) -> Option<String> {
    let word = split_first_word(text).0.trim_matches(|c| !is_letter_or_digit(c));
    let id = || word.chars().map(|c| narrow(c).to_ascii_lowercase());
    (id().any(|c| c.is_ascii_digit()) && id().all(|c| c.is_ascii())).then(|| id().collect())
}

pub fn split_first_word(text: &str) -> (&str, &str) {
    text.split_once(|c| is_blank(c) || matches!(c, '：' | '】')).unwrap_or((text, ""))
}
