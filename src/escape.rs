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
    let quoted = text.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
    format!("\"{}\"", quoted.replace('%', "%%").replace('$', "$$"))
}

/// The text of an XML element.
pub fn xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// One line as the value of a mail's header. From its first word that is not plain, it is encoded.
pub fn mail_header(line: &str) -> String {
    let first = line.char_indices().find(|&(at, c)| !c.is_ascii() || line[at..].starts_with("=?"));
    let start =
        first.map_or(line.len(), |(at, _)| line[..at].rfind(' ').map_or(0, |space| space + 1));
    let rest = Vec::from_iter(line[start..].chars());
    // An encoded word may have 75 characters, and must not split one of ours.
    let words = rest.chunks(5).map(|word| {
        let bytes: String =
            String::from_iter(word).bytes().map(|byte| format!("={byte:02X}")).collect();
        format!("=?utf-8?q?{bytes}?=")
    });
    line[..start].to_owned() + &words.collect::<Vec<_>>().join("\n ")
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
    use super::{mail_header, shorten};

    #[test]
    fn a_subject_keeps_its_plain_start() {
        let encoded = ["FIX shop: a", "FIX 店: a"].map(mail_header);
        assert_eq!(encoded, ["FIX shop: a", "FIX =?utf-8?q?=E5=BA=97=3A=20=61?="]);
    }

    #[test]
    fn text_is_shortened_between_characters() {
        assert_eq!([shorten("棚卸し", 2), shorten("棚卸し", 3)], ["棚卸…", "棚卸し"]);
    }
}
