//! Keeps users' text as text, wherever it is written.

use std::borrow::Cow;

/// For people: control characters, and those that reorder or break a line, are shown escaped. A
/// tab is harmless and stays.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    // Each of those starts with one of these bytes, and a test without branches is quick.
    let may_be_unsafe =
        text.bytes().fold(false, |any, byte| any | matches!(byte, ..0x20 | 0x7f | 0xc2 | 0xe2));
    if !may_be_unsafe {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// For a cell of a table, where a tab would start the next.
pub fn cell(text: &str) -> Cow<'_, str> {
    match visible(text) {
        shown if shown.contains('\t') => shown.replace('\t', "\\t").into(),
        shown => shown,
    }
}

/// One word of any POSIX shell.
pub fn shell(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The message of a GitHub workflow command.
pub fn github_message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// A property of one.
pub fn github_property(text: &str) -> String {
    github_message(text).replace(':', "%3A").replace(',', "%2C")
}
