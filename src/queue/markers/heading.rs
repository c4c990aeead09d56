//! What a heading's name says of the rows below it.

use std::sync::LazyLock;

use regex::Regex;

use super::Meaning;
use super::words::{self, Form, HEADING_FILLERS};
use crate::normalize::{is_dash, is_opener, normalize, pattern};

/// Anchors and emoji names, as in `<a id="b"></a>:no_entry: Blocked`.
static DECORATION: LazyLock<Regex> = LazyLock::new(|| pattern("^(?:<[^>]*> ?|:[^:]*: ?)+"));
/// `b)` or `iv.`.
static LETTERING: LazyLock<Regex> = LazyLock::new(|| pattern("^(?:[a-z]|[ivx]+)[.)]"));

pub fn meaning(title: &str) -> Meaning {
    let after = |pattern: &LazyLock<Regex>, may_match: bool, text: &str| {
        let end = may_match.then(|| pattern.find(text)).flatten().map_or(0, |found| found.end());
        text[end..].trim_start_matches(|c: char| !c.is_alphabetic()).to_owned()
    };
    let title = normalize(title);
    let title = after(&DECORATION, title.starts_with(['<', ':']), &title);
    let first_word = title.split(' ').next().unwrap_or_default();
    let title =
        after(&LETTERING, first_word.chars().take(5).any(|c| matches!(c, '.' | ')')), &title);

    let is_numbered = |word: &str| {
        let rest = title.strip_prefix(word).map(|rest| rest.trim_start_matches([' ', '#', '-']));
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if let Some(keyword) = words::find(Form::NumberedHeading, is_numbered) {
        return Meaning::of(keyword);
    }

    // The name ends at a bracket, a `/`, a `:`, a comment or a spaced dash.
    let ends_name = |&(at, c): &(usize, char)| {
        is_opener(c) || matches!(c, '/' | ':' | '<') || (is_dash(c) && title[..at].ends_with(' '))
    };
    let name = title.char_indices().find(ends_name).map_or(&*title, |(at, _)| &title[..at]);
    let name = name
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let name =
        HEADING_FILLERS.iter().find_map(|last| name.strip_suffix(last)).unwrap_or(&name).trim_end();
    words::find(Form::Heading, |word| word == name)
        .or_else(|| words::find(Form::HeadingStart, |word| words::after_word(name, word).is_some()))
        .map_or_else(Meaning::default, Meaning::of)
}
