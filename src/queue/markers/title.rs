//! What a text says as a whole: a heading like "Blocked", or a row that is no work.

use std::sync::LazyLock;

use regex::Regex;

use super::Says;
use super::inline::is_opener;
use super::words::{self, Form, HEADING_FILLERS};
use crate::fold::{fold, is_blank, is_dash, is_emphasis};

/// Comments and `{{PLACEHOLDERS}}`. It is compiled only for a queue that has a row in doubt.
static FILLER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<!--.*?(?:-->|$)|\{\{[^{}]*\}\}").expect("a valid pattern"));

/// What a heading's name says of the rows below it.
pub fn of_heading(title: &str) -> Says {
    let folded = fold(title);
    let first_part = first_part(unnumbered(&folded));
    let words: Vec<_> =
        first_part.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
    let name = words.join(" ");
    let name =
        HEADING_FILLERS.iter().find_map(|last| name.strip_suffix(last)).unwrap_or(&name).trim_end();
    words::find(Form::Heading, |word| word == name)
        .or_else(|| words::find(Form::HeadingStart, |word| words::after_word(name, word).is_some()))
        .map_or_else(Says::default, Says::of)
}

/// From the first word on, after emoji, `3.`, `b)` or `iv.`.
fn unnumbered(title: &str) -> &str {
    let from_word = |text| str::trim_start_matches(text, |c: char| !c.is_alphabetic());
    let title = from_word(title);
    match title.split_once(['.', ')']) {
        Some((number, rest))
            if number.len() == 1 || number.bytes().all(|b| b"ivx".contains(&b)) =>
        {
            from_word(rest)
        }
        _ => title,
    }
}

/// Up to a bracket, a `/`, a `:`, a comment or a spaced dash.
fn first_part(title: &str) -> &str {
    let is_spaced = |at| title[..at].ends_with(' ');
    let mut chars = title.char_indices();
    let end = chars.find(|&(at, c)| {
        is_opener(c) || matches!(c, '/' | ':' | '<') || (is_dash(c) && is_spaced(at))
    });
    end.map_or(title, |(at, _)| &title[..at])
}

/// Whether a row's text starts struck through.
pub fn is_struck(text: &str) -> bool {
    text.trim_start_matches(|c| is_blank(c) || is_emphasis(c)).starts_with("~~")
}

/// Whether a row's text names no work: it is empty, a template's placeholder, or "None".
pub fn is_placeholder(text: &str) -> bool {
    let from_word = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let before_words = &text[..text.len() - from_word.len()];
    if !before_words.contains("{{") && !before_words.contains("<!--") {
        return says_nothing(text);
    }
    let outside = FILLER.replace_all(text, "");
    // A template numbers its empty rows: `1.1 <!-- description -->`.
    let is_numbering =
        outside.contains('.') && !outside.contains(|c: char| c.is_alphabetic() || c == '#');
    is_numbering || says_nothing(&outside)
}

fn says_nothing(text: &str) -> bool {
    /// More bytes than any word for "nothing" has, in any width.
    const SHORT: usize = 16;
    let words = text.trim_matches(|c: char| !c.is_alphanumeric());
    words.is_empty()
        || (words.len() < SHORT
            && words::find(Form::WholeText, |word| word == fold(words)).is_some())
}
