//! Keeps users' text as text, wherever it is written.

use std::borrow::Cow;

/// For people: control characters, and those that reorder or break a line, are shown escaped. A
/// tab is harmless and stays.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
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

/// The same for a person to read and copy: with quotes only where it needs them.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:,+@".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) { text.into() } else { shell(text).into() }
}

/// One word of a command line in a systemd unit.
pub fn systemd(text: &str) -> String {
    let quoted = text.replace('\\', r"\\").replace('"', r#"\""#);
    format!("\"{}\"", quoted.replace('%', "%%").replace('$', "$$"))
}

/// The message of a GitHub workflow command.
pub fn github_message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// A property of one.
pub fn github_property(text: &str) -> String {
    github_message(text).replace(':', "%3A").replace(',', "%2C")
}

/// `text`, or its first `most` characters and an ellipsis.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::shorten;

    #[test]
    fn text_is_shortened_between_characters() {
        assert_eq!([shorten("棚卸し", 2), shorten("棚卸し", 3)], ["棚卸…", "棚卸し"]);
    }
}
