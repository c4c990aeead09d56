//! Differences in typing that never change a meaning: width, case, kinds of space and of dash.

use std::borrow::Cow;

/// Unicode has a full-width copy of ASCII, so far above it.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// The ordinary form of a full-width character.
pub fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET).unwrap_or(c),
        '､' => '、',
        '･' => '・',
        'ｰ' => 'ー',
        _ => c,
    }
}

/// Characters that come along unseen with pasted text, joined files and emoji.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}')
}

/// Any space, or something unseen.
pub fn is_blank(c: char) -> bool {
    !c.is_ascii_graphic() && (c.is_whitespace() || is_invisible(c))
}

/// Any dash. A Japanese keyboard gives `ー` for the hyphen key.
pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐'..='―' | '−' | 'ー' | '－' | 'ｰ')
}

/// What markdown puts around words to stress or escape them.
pub fn is_emphasis(c: char) -> bool {
    matches!(c, '*' | '_' | '\\')
}

pub fn is_opener(c: char) -> bool {
    matches!(c, '(' | '[' | '（' | '［' | '〔' | '【')
}

pub fn is_closer(c: char) -> bool {
    matches!(c, ')' | ']' | '）' | '］' | '〕' | '】')
}

/// The first closing bracket in `text` that has no opening one there.
pub fn closer(text: &str) -> Option<(usize, char)> {
    let mut depth = 1;
    text.char_indices().find(|&(_, c)| {
        depth = depth + usize::from(is_opener(c)) - usize::from(is_closer(c));
        depth == 0
    })
}

/// Kana or kanji.
pub fn is_japanese(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '\u{4e00}'..='\u{9fff}')
}

/// A letter or digit of any script. The standard lookup is slow for Japanese, so that comes first.
pub fn is_letter_or_digit(c: char) -> bool {
    is_japanese(c) || c.is_alphanumeric()
}

/// Whether `text` looks like `docs/a.md` or `#top`, and not like `routine` or `9/20`.
pub fn is_link_target(text: &str) -> bool {
    text.contains(['/', '.', '#']) && text.contains(char::is_alphabetic)
}

/// `text` in narrow lower case, with one space for each run of blanks and emphasis, and none at
/// either end.
pub fn normalize(text: &str) -> Cow<'_, str> {
    let is_plain = |word: &[u8]| {
        !word.is_empty() && word.iter().all(|byte| matches!(byte, b'a'..=b'z' | b','..=b':'))
    };
    if text.as_bytes().split(|&byte| byte == b' ').all(is_plain) {
        return text.into();
    }
    let (mut normal, mut gap) = (String::with_capacity(text.len()), false);
    for c in text.chars().map(narrow) {
        if c.is_whitespace() || is_emphasis(c) {
            gap = !normal.is_empty();
        } else if !is_invisible(c) {
            if std::mem::take(&mut gap) {
                normal.push(' ');
            }
            normal.push(c.to_ascii_lowercase());
        }
    }
    normal.into()
}

/// The first character in its ordinary width, and what follows it.
pub fn split_first(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    Some((narrow(chars.next()?), chars.as_str()))
}

/// What follows the normalized `word` at the start of `typed`, in any width and case.
pub fn strip_word<'a>(typed: &'a str, word: &str) -> Option<&'a str> {
    word.chars().try_fold(typed, |rest, wanted| {
        split_first(rest).filter(|(c, _)| c.to_ascii_lowercase() == wanted).map(|(_, rest)| rest)
    })
}

/// `chars` with each full-width form, dash and blank in its ASCII form, one for one.
pub fn simplify(chars: impl Iterator<Item = char>) -> String {
    let mut simple = String::with_capacity(64);
    simple.extend(chars.map(|c| match c {
        _ if is_dash(c) => '-',
        _ if is_blank(c) => ' ',
        _ => narrow(c),
    }));
    simple
}

/// Where `text` ends after as many characters as `simplified` has.
pub fn offset_after(text: &str, simplified: &str) -> usize {
    text.chars().zip(simplified.chars()).map(|(c, _)| c.len_utf8()).sum()
}

/// Compiles one of our own patterns. That costs a good part of a whole run, so each is compiled
/// only when a cheap test says that it may match. A class with a character outside ASCII costs
/// several times as much again, so the text is simplified first.
pub fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("the tests compile every pattern")
}
