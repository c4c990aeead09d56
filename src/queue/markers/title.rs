//! What a text says as a whole: a heading like "Blocked", or a row that is no work.

use super::Says;
use super::inline::is_opener;
use super::words::{self, Form, HEADING_FILLERS};
use crate::fold::{fold, is_blank, is_dash, is_emphasis, is_wordy, narrow};

/// What opens and closes a comment, and a template's `{{PLACEHOLDER}}`.
const FILLERS: [(&str, &str); 2] = [("<!--", "-->"), ("{{", "}}")];

/// What a heading's name says of the rows below it.
pub fn of_heading(title: &str) -> Says {
    let folded = fold(title);
    let first_part = first_part(unnumbered(undecorated(&folded)));
    let words: Vec<_> =
        first_part.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
    let name = words.join(" ");
    let name =
        HEADING_FILLERS.iter().find_map(|last| name.strip_suffix(last)).unwrap_or(&name).trim_end();
    words::find(Form::Heading, |word| word == name)
        .or_else(|| words::find(Form::HeadingStart, |word| words::after_word(name, word).is_some()))
        .map_or_else(Says::default, Says::of)
}

/// After any anchors and emoji names, as in `<a id="b"></a>:no_entry: Blocked`.
fn undecorated(mut title: &str) -> &str {
    let after = |text, opener, closer| {
        Some(str::strip_prefix(text, opener)?.split_once(closer)?.1.trim_start())
    };
    while let Some(rest) = after(title, '<', '>').or_else(|| after(title, ':', ':')) {
        title = rest;
    }
    title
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
        } else if is_wordy(c) {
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
