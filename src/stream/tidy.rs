//! Makes a program's output fit to record and to show.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::json::RawJson;
use crate::escape::{shorten, visible};
use crate::secrets::Secrets;

const ONE_LINE_CHARS: usize = 300;

/// `text`, masked and without colour codes or control characters. Only this may be shortened.
pub fn clean(text: &str, secrets: &Secrets) -> String {
    // Codes go first, as one may stand inside a secret; and by line, as one may never end.
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let plain: Vec<_> = lines.map(|line| anstream::adapter::strip_str(line).to_string()).collect();
    let plain = plain.join("\n");
    secrets.mask(&plain).split('\n').map(visible).collect::<Vec<_>>().join("\n")
}

/// Clean text as one short line.
pub fn one_line(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().take(ONE_LINE_CHARS).collect();
    shorten(&words.join(" "), ONE_LINE_CHARS).into_owned()
}

/// The last line of clean text that has a word on it, shortened. A stack trace is passed over for
/// the message above it.
pub fn last_line(text: &str) -> Option<String> {
    let line = text.lines().rfind(|line| has_words(line) && !is_stack_frame(line))?;
    Some(shorten(line.trim(), ONE_LINE_CHARS).into_owned())
}

pub fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

pub fn is_stack_frame(line: &str) -> bool {
    line.starts_with([' ', '\t']) && line.trim_start().starts_with("at ")
}

/// A line of an error. Where it quotes a server's JSON, only the message in that is left.
pub fn without_json(line: &str) -> Cow<'_, str> {
    let replaced = line.find("{\"").and_then(|start| {
        let mut values = serde_json::Deserializer::from_str(&line[start..]).into_iter();
        let body: &RawValue = values.next()?.ok()?;
        let [message, error] = RawJson(body.get()).fields(["message", "error"]);
        let texts = [error.get("message"), message, error].map(RawJson::text);
        let words = texts.into_iter().find(|text| !text.is_empty())?;
        Some([&line[..start], &words, &line[start + values.byte_offset()..]].concat())
    });
    replaced.map_or(line.into(), Cow::from)
}

/// About the last `most` bytes, from the start of a line if one starts in their first half.
pub fn end_of(text: &str, most: usize) -> &str {
    let Some(earliest) = text.len().checked_sub(most + 1) else { return text };
    let end = (earliest..text.len()).find_map(|start| text.get(start..)).unwrap_or_default();
    end.split_once('\n').filter(|(cut, _)| cut.len() < most / 2).map_or(end, |(_, lines)| lines)
}
