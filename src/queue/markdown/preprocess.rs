//! The one step between the file and the CommonMark parser. It writes each line again with its
//! indent, bullets and heading marks in their clean form, and leaves its words as they are,
//! but for the plain start of a row.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::Checkbox;
use super::line::{self, Mark};
use crate::normalize::is_blank;

/// The most columns of indent, quotes and bullets on one line. The parser visits every open list
/// for each line, so without a limit its time would not be linear.
const DEEPEST: usize = 400;
/// From this indent on, markdown takes a line for code.
const CODE_INDENT: usize = 4;
/// Markup that hides rows until it is closed.
pub const HIDING: [(&str, &str); 2] = [("<!--", "-->"), ("<pre>", "</pre>")];
/// Goes before words that must be a paragraph, whatever they start with. It stands for a row's box.
const PLAIN: &str = "x ";
/// Ends a paragraph, and hides nothing.
const BREAK: &str = "***";
/// Tags that lay out a page. Markdown would take all that follows one for HTML, up to a blank line.
const LAYOUT_TAGS: [&str; 11] =
    ["details", "summary", "div", "p", "br", "hr", "img", "table", "tr", "td", "a"];

/// One line of the file.
pub struct Line {
    /// Where it starts in the file.
    pub start: u32,
    /// Its words in the file, after any marks and box. Its line of the markdown ends as they do.
    pub words: Range<u32>,
    pub checkbox: Option<Checkbox>,
    /// Where it ends in the markdown.
    pub end: u32,
}

#[derive(Default)]
pub struct Preprocessed<'a> {
    pub markdown: String,
    pub lines: Vec<Line>,
    /// For each open list item, the column of its content in the file and in the markdown.
    items: Vec<(usize, usize)>,
    /// The open code fence, its indent, and how many list items it is in.
    fence: Option<(&'a str, usize, usize)>,
    /// The line above had words, which the next may continue.
    in_paragraph: bool,
}

pub fn preprocess(source: &str) -> Result<Preprocessed<'_>> {
    let mut out =
        Preprocessed { markdown: String::with_capacity(source.len()), ..Default::default() };
    let front_matter = line::front_matter(source).unwrap_or(0);
    for (start, typed) in line::split(source) {
        let (indent, text) = line::unindent(typed, usize::MAX);
        let text = if start < front_matter { &text[..0] } else { text.trim_end_matches(is_blank) };
        let (checkbox, words) = out.push(indent, text)?;
        let offset = (words.as_ptr().addr() - source.as_ptr().addr()) as u32;
        let (words, end) = (offset..offset + words.len() as u32, out.markdown.len() as u32);
        out.lines.push(Line { start: start as u32, words, checkbox, end });
        out.markdown.push('\n');
    }
    Ok(out)
}

impl<'a> Preprocessed<'a> {
    /// Writes one line, and gives its box and its words.
    fn push(&mut self, indent: usize, text: &'a str) -> Result<(Option<Checkbox>, &'a str)> {
        if text.is_empty() {
            self.in_paragraph = false;
            return Ok((None, text));
        }
        let depth = self.items.partition_point(|&(content, _)| content <= indent);
        let (content, clean_content) = self.items[..depth].last().copied().unwrap_or_default();
        let mut next = first_mark(text);
        // Markdown takes a block that is indented too far for code, or for more of a paragraph.
        let is_item = next.is_some_and(|(mark, ..)| mark != Mark::Quote);
        let is_heading = line::heading(text).is_some();
        let is_deep_heading = is_heading
            && indent - content >= CODE_INDENT
            && self.fence.is_none()
            && (depth == 0 || !self.in_paragraph);
        let opens_block =
            self.is_fence(text, indent, depth) || is_item || is_deep_heading || opens_hiding(text);
        let column = clean_content + if opens_block { 0 } else { indent - content };
        let start = self.markdown.len();
        self.markdown.extend(std::iter::repeat_n(' ', column));

        let is_text = next.is_none() && !opens_block && !is_heading && !line::is_rule(text);
        if !(self.in_paragraph && is_text) || stands_apart(text, depth > 0) {
            self.items.truncate(depth);
        }
        // In a list item of its own, such a heading ends with its indent, and ends no other section.
        if is_deep_heading {
            self.markdown.push_str(Mark::Bullet.clean());
            self.items.push((indent, self.markdown.len() - start));
        }
        let (mut words, mut checkbox, mut is_quoted) = (text, None, false);
        while let Some((mark, its_box, after)) = next {
            let gap;
            ((gap, words), checkbox) = (line::unindent(after, usize::MAX), its_box);
            self.markdown.push_str(mark.clean());
            let clean = self.markdown.len() - start;
            let typed = indent + clean - column;
            let number = self.lines.len() + 1;
            ensure!(
                typed <= DEEPEST,
                "line {number} is nested too deeply: the limit is {DEEPEST} columns of indent, quotes and bullets"
            );
            is_quoted |= mark == Mark::Quote;
            self.items.extend((!is_quoted).then_some((typed, clean)));
            self.markdown
                .extend(std::iter::repeat_n(' ', if mark == Mark::Quote { gap } else { 0 }));
            next = match mark {
                _ if checkbox.is_some() => None,
                Mark::Quote => first_mark(words),
                _ => Mark::at_start(words),
            };
        }
        self.in_paragraph = true;
        match checkbox {
            Some(_) => self.markdown.extend([PLAIN, from_markup(words)]),
            None => words = self.push_words(words, depth > 0),
        }
        Ok((checkbox, words))
    }

    /// Whether `text` opens or closes a code fence. One that is indented inside another does not.
    fn is_fence(&mut self, text: &'a str, indent: usize, depth: usize) -> bool {
        self.fence.take_if(|&mut (_, _, its_depth)| depth < its_depth);
        let Some((fence, info)) = line::fence(text) else { return false };
        let Some((open, its_indent, _)) = self.fence else {
            self.fence = Some((fence, indent, depth));
            return true;
        };
        self.fence
            .take_if(|_| {
                fence.starts_with(open) && info.is_empty() && indent < its_indent + CODE_INDENT
            })
            .is_some()
    }

    /// Writes what follows the marks on a line without a box, and gives its words.
    fn push_words(&mut self, text: &'a str, is_in_item: bool) -> &'a str {
        let (start, words) = match line::heading(text) {
            Some((level, title)) => (&"###### "[6 - level..], title.trim_matches(is_blank)),
            // `- * - *` nests as deep as it is long, and the start of a rule says all.
            None if line::is_rule(text) => ("", &text[..text.len().min(DEEPEST)]),
            None if stands_apart(text, is_in_item) => {
                // It may end a comment, which must still be seen to end.
                let closers =
                    HIDING.iter().map(|pair| pair.1).filter(|closer| text.contains(closer));
                self.markdown.extend([BREAK].into_iter().chain(closers));
                self.in_paragraph = false;
                return text;
            }
            None if text.starts_with('<') && !opens_hiding(text) => (PLAIN, text),
            None => ("", text),
        };
        self.in_paragraph = !start.starts_with('#') && line::fence(text).is_none();
        self.markdown.extend([start, words]);
        words
    }
}

/// A row's `words` from where a code span, a link or a comment may start, which is all that the
/// parser is asked for. A `>` may end one that started above.
fn from_markup(words: &str) -> &str {
    let start = memchr::memchr3(b'`', b'[', b'<', words.as_bytes()).unwrap_or(words.len());
    let plain = words[..start].trim_end_matches(['\\', '!']);
    if memchr::memchr(b'>', plain.as_bytes()).is_some() { words } else { &words[plain.len()..] }
}

/// `- - -` is a rule, and not three bullets.
fn first_mark(text: &str) -> Option<(Mark, Option<Checkbox>, &str)> {
    if line::is_rule(text) { None } else { Mark::at_start(text) }
}

fn opens_hiding(text: &str) -> bool {
    HIDING.iter().any(|(opener, _)| text.starts_with(opener))
}

/// A line of a table, of layout tags or of a merge conflict is no part of the row above it. In a
/// wrapped row, tags are likelier to be what the row is about.
fn stands_apart(text: &str, is_in_item: bool) -> bool {
    let tags = text.strip_prefix('<').filter(|_| text.ends_with('>'));
    let name = tags.and_then(|tags| tags.trim_start_matches('/').split([' ', '>', '/']).next());
    let known = &LAYOUT_TAGS[..if is_in_item { 2 } else { LAYOUT_TAGS.len() }];
    name.is_some_and(|name| known.contains(&name))
        || (text.starts_with('|') && (!is_in_item || text.ends_with('|')))
        || text.starts_with(super::conflict::OURS)
}
