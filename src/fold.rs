//! Differences in typing that never change a meaning: width, case, kinds of space and of dash.

use unicode_normalization::char::decompose_compatible;

/// The ordinary form of a full-width character.
pub fn narrow(c: char) -> char {
    let mut plain = c;
    if matches!(c, '\u{ff00}'..='\u{ffef}') {
        decompose_compatible(c, |part| plain = part);
    }
    plain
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
    matches!(narrow(c), '-' | '\u{2010}'..='\u{2015}' | '−' | 'ー')
}

/// What markdown puts around words to stress or escape them.
pub fn is_emphasis(c: char) -> bool {
    matches!(c, '*' | '_' | '\\')
}

/// Replaces `folded` with `text` in narrow lower case, with one space for each run of blanks and
/// emphasis, and none at either end.
pub fn fold_into(folded: &mut String, text: &str) {
    folded.clear();
    let mut gap = false;
    for c in text.chars().filter(|&c| !is_invisible(c)).map(narrow) {
        if c.is_whitespace() || is_emphasis(c) {
            gap = !folded.is_empty();
        } else {
            if std::mem::take(&mut gap) {
                folded.push(' ');
            }
            folded.push(c.to_ascii_lowercase());
        }
    }
}

/// [`fold_into`] a new string.
pub fn fold(text: &str) -> String {
    let mut folded = String::new();
    fold_into(&mut folded, text);
    folded
}

/// The first character in its ordinary width, and what follows it.
pub fn split_first(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    Some((narrow(chars.next()?), chars.as_str()))
}

/// A letter or digit of any script. The standard lookup is slow for kana and kanji, so it is spared.
pub fn is_wordy(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '\u{4e00}'..='\u{9fff}') || c.is_alphanumeric()
}

/// What follows the folded `word` at the start of `typed`, in any width and case.
pub fn after_folded<'a>(typed: &'a str, word: &str) -> Option<&'a str> {
    word.chars().try_fold(typed, |rest, wanted| {
        split_first(rest).filter(|(c, _)| c.to_ascii_lowercase() == wanted).map(|(_, rest)| rest)
    })
}
