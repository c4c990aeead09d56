//! Whether one text is another under other words.

use crate::normalize::{is_emphasis, normalize};
pub(super) use crate::queue::id;

/// How surely a new text stands for an old one, the least sure first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    None,
    /// It only stands where the other stood.
    Place,
    Wording,
    /// It has the other's id or title, or all its words.
    Label,
    /// It is the other, with a note after it.
    Note,
}

pub fn likeness(old: &str, new: &str) -> Likeness {
    let is_note = |rest: &str| !rest.trim_start().starts_with(char::is_alphanumeric);
    let is_shared =
        |label: fn(&str) -> Option<String>| label(old).is_some_and(|it| Some(it) == label(new));
    let is_close = |new: &str| strsim::sorensen_dice(&normalize(old), &normalize(new)) >= 0.5;
    let before_note = new.split([',', ';', '(', '、', '（', '—']).next().unwrap_or(new);
    match without_number(new).split_once(without_number(old)) {
        Some(("", rest)) if is_note(rest) => Likeness::Note,
        Some((_, rest)) if ends_word(rest) => Likeness::Label,
        _ if is_shared(id) || is_shared(title) => Likeness::Label,
        _ if is_close(new) || (before_note != new && is_close(before_note)) => Likeness::Wording,
        _ => Likeness::None,
    }
}

pub fn is_reworded(old: &str, new: &str) -> bool {
    likeness(old, new) >= Likeness::Wording
}

pub fn ends_word(rest: &str) -> bool {
    !rest.starts_with(|c: char| c.is_ascii_alphanumeric())
}

/// Its words up to a colon, a bracket, a dash or the end of their emphasis. One word is too few.
pub fn title(text: &str) -> Option<String> {
    let title = without_number(text).split([':', '：', '(', '（', '—', '–', '*']).next()?;
    let title =
        normalize(title.split(" - ").next()?.trim_end_matches(|c| is_emphasis(c) || c == '.'));
    (title.contains(' ') || (!title.is_ascii() && title.chars().count() > 3)).then(|| title.into())
}

/// `text` from its first word on: after `3.`, `**T012**`, `Step 4:`, an emoji or `~~`.
pub fn without_number(text: &str) -> &str {
    let from_word = |text| str::trim_start_matches(text, |c: char| !c.is_alphanumeric());
    let text = from_word(text);
    let Some((first, rest)) = text.split_once(' ') else { return text };
    // `py3` and `v2` are words.
    if has_digit(first) && first.is_ascii() && !first.starts_with(char::is_lowercase) {
        return from_word(rest);
    }
    match rest.split_once(' ') {
        Some((second, rest)) if has_digit(second) && second.contains(':') => from_word(rest),
        _ => text,
    }
}

fn has_digit(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
}
