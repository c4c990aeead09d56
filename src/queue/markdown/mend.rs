//! The one step between the file and the CommonMark parser.
//!
//! Each line becomes a line of an outline: its indent, quotes and bullets in their clean form, and
//! an `x` for its words. So the parser sees the structure that was meant, and spends no time on
//! inline markup, nor on a bullet whose outline is the same as that of the line above. Text is
//! always taken from the file itself, by line.

use std::ops::Range;

use super::Checkbox;
use super::line::{self, Mark};
use crate::fold::{is_blank, is_wordy, narrow};

/// Markup that hides rows until it is closed.
pub const HIDING: [(&str, &str); 2] = [("<!--", "-->"), ("<pre>", "</pre>")];
/// Ends a paragraph, and hides nothing.
const BREAK: &str = "***";
/// From this indent on, markdown may take a line for code or for more of a paragraph.
const CODE_INDENT: usize = 4;
/// How much further in than a bullet the parser takes another for its sub-item.
const SUB_ITEM: Range<usize> = 2..6;

/// The most columns of indent, quotes and bullets on one line. The parser visits every open list
/// for each wrapped line, so without a limit its time would not be linear.
pub const DEEPEST: usize = 400;

/// One line of the file.
pub struct Line {
    /// Where it starts in the file.
    pub start: u32,
    /// Its words in the file, after any marks and box.
    pub text: Range<u32>,
    pub indent: usize,
    pub checkbox: Option<Checkbox>,
    /// Where it starts in the outline.
    pub at: usize,
    /// It is the next bullet after the line above, and `at` is the end of that line's outline.
    pub is_ditto: bool,
}

/// A run of lines, and their outline.
#[derive(Default)]
pub struct Outline {
    pub markdown: String,
    pub lines: Vec<Line>,
    /// The index of the first line that nests deeper than [`DEEPEST`].
    pub too_deep: Option<usize>,
    /// A comment or the like has opened, so lines are searched for its end.
    has_hiding: bool,
}

impl Outline {
    /// Starts again with the lines in `bytes`, less `dedent` columns each. After `enough` lines it
    /// stops before an unindented bullet, and gives that line's offset: a piece at a time keeps
    /// the parser's tree small.
    pub fn fill(
        &mut self,
        source: &str,
        bytes: Range<usize>,
        dedent: usize,
        enough: usize,
    ) -> Option<usize> {
        self.markdown.clear();
        self.lines.clear();
        self.has_hiding = false;
        let mut bullet_above = None;
        for (offset, typed) in line::split(&source[bytes.clone()]) {
            let start = bytes.start + offset;
            let (indent, rest) = line::unindent(typed, usize::MAX);
            let rest = rest.trim_end_matches(is_blank);
            let first = first_mark(rest);
            let is_bullet = matches!(first, Some((Mark::Bullet, ..)));
            if is_bullet && indent == dedent && self.lines.len() >= enough {
                return Some(start);
            }
            let columns = indent.saturating_sub(dedent);
            let ends_hiding = self.has_hiding && hiding_closers(rest).next().is_some();
            let simple = simple_bullet(first).filter(|_| !ends_hiding);
            let is_ditto = simple.is_some() && bullet_above == Some(columns);
            let is_in_reach = bullet_above
                .is_some_and(|above| columns <= above || SUB_ITEM.contains(&(columns - above)));
            bullet_above = simple.map(|_| columns);
            let (at, (checkbox, words)) = match simple.filter(|_| is_ditto) {
                Some(bullet) => (self.markdown.len() - 1, bullet),
                None => {
                    // After a blank line, a block that is indented too far becomes indented code.
                    // The walk reads that again without its indent.
                    if columns >= CODE_INDENT
                        && !is_in_reach
                        && (is_bullet || opens_hiding_block(rest))
                    {
                        self.blank_line();
                    }
                    (self.markdown.len(), self.push(columns, first, rest))
                }
            };
            let words = words.trim_matches(is_blank);
            let text_start = words.as_ptr().addr() - source.as_ptr().addr();
            let text = text_start as u32..(text_start + words.len()) as u32;
            self.lines.push(Line { start: start as u32, text, indent, checkbox, at, is_ditto });
        }
        None
    }

    /// The index of the line that holds this offset of the outline.
    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.at <= offset).saturating_sub(1)
    }

    /// Several blank lines say no more than one, and the parser visits every open list for each.
    fn blank_line(&mut self) {
        if !self.markdown.ends_with("\n\n") {
            self.markdown.push('\n');
        }
    }

    fn spaces(&mut self, columns: usize) {
        self.markdown.extend(std::iter::repeat_n(' ', columns));
    }

    /// Writes one line, and gives its box and its words.
    fn push<'a>(
        &mut self,
        columns: usize,
        mut next: Option<Marked<'a>>,
        line: &'a str,
    ) -> (Option<Checkbox>, &'a str) {
        if line.is_empty() {
            self.blank_line();
            return (None, line);
        }
        let start = self.markdown.len();
        self.spaces(columns);
        let (mut rest, mut checkbox) = (line, None);
        while let Some((mark, its_box, after)) = next {
            let (gap, after) = line::unindent(after, usize::MAX);
            (rest, checkbox) = (after, its_box);
            self.markdown.push_str(match mark {
                Mark::Quote => ">",
                Mark::Bullet => "- ",
                Mark::Number { is_first: true } => "1. ",
                Mark::Number { is_first: false } => "2. ",
            });
            if self.markdown.len() - start > DEEPEST {
                self.too_deep.get_or_insert(self.lines.len());
                break;
            }
            next = match (mark, checkbox) {
                (_, Some(_)) => None,
                (Mark::Quote, _) => {
                    self.spaces(gap);
                    first_mark(rest)
                }
                _ => Mark::at_start(rest),
            };
        }
        match checkbox {
            Some(_) => self.markdown.push('x'),
            None => rest = self.push_leaf(rest),
        }
        if self.has_hiding {
            self.markdown.extend(hiding_closers(line));
        }
        self.markdown.push('\n');
        (checkbox, rest)
    }

    /// Writes what follows the marks on a line without a box, and gives its words.
    fn push_leaf<'a>(&mut self, text: &'a str) -> &'a str {
        let out = &mut self.markdown;
        if text.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            out.push('x');
        } else if let Some((level, title)) = line::heading(text) {
            out.extend([&"######"[..level], " x"]);
            return title;
        } else if line::is_rule(text) {
            // `- * - *` nests as deep as it is long, and the start of a rule says all.
            out.push_str(&text[..text.len().min(DEEPEST)]);
        } else if let Some((fence, info)) = fence(text) {
            out.extend([fence, if info.is_empty() { "" } else { "x" }]);
        } else if let Some(opener) = hiding_opener(text) {
            out.push_str(opener);
            self.has_hiding = true;
        } else if stands_apart(text) {
            out.push_str(BREAK);
        } else {
            out.push('x');
        }
        text
    }
}

type Marked<'a> = (Mark, Option<Checkbox>, &'a str);

/// `- - -` is a rule, and not three bullets.
fn first_mark(text: &str) -> Option<Marked<'_>> {
    if line::is_rule(text) { None } else { Mark::at_start(text) }
}

/// The box and words of a line whose outline is one bullet and an `x`.
fn simple_bullet(first: Option<Marked<'_>>) -> Option<(Option<Checkbox>, &str)> {
    let (Mark::Bullet, checkbox, words) = first? else { return None };
    let starts_with_letter = || {
        words.trim_ascii_start().starts_with(|c: char| is_wordy(c) && !narrow(c).is_ascii_digit())
    };
    (checkbox.is_some() || starts_with_letter()).then_some((checkbox, words))
}

fn hiding_closers(text: &str) -> impl Iterator<Item = &'static str> {
    HIDING.iter().map(|pair| pair.1).filter(|closer| text.contains(closer))
}

/// The fence that `text` starts with, and its info string.
fn fence(text: &str) -> Option<(&str, &str)> {
    let sign = ["```", "~~~"].into_iter().find(|fence| text.starts_with(fence))?.chars().next()?;
    let info = text.trim_start_matches(sign);
    (sign == '~' || !info.contains('`')).then(|| text.split_at(text.len() - info.len()))
}

fn hiding_opener(text: &str) -> Option<&'static str> {
    HIDING.iter().map(|pair| pair.0).find(|opener| text.starts_with(opener))
}

fn opens_hiding_block(text: &str) -> bool {
    fence(text).is_some() || hiding_opener(text).is_some()
}

/// A line of a table, of HTML tags or of a merge conflict is no part of the row above it.
fn stands_apart(text: &str) -> bool {
    let is_tags = text.starts_with('<') && text.ends_with('>') && !text.starts_with("<http");
    is_tags || text.starts_with('|') || text.starts_with(super::conflict::OURS)
}
