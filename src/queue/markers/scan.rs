//! Finds the markers in a text, in one pass.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::inline::{Inline, bracket_end, is_closer, is_opener, next_markup, next_nesting};
use super::words::{self, Form};
use super::{Flaw, Marker, Meant, Says, bare, bracket};
use crate::calendar::Day;
use crate::fold::{fold, fold_into, is_dash, is_emphasis, is_wordy};

/// A queue has the same few brackets over and over, so this many are read only once.
const REMEMBERED: usize = 2048;

/// Reads one text after another, as seen from one day.
pub struct Scanner<'a> {
    today: Day,
    link_labels: &'a HashSet<String>,
    folded: String,
    found: Vec<Marker>,
    /// What each inside said, where it was not leading and where it was.
    remembered: [HashMap<Box<str>, Says>; 2],
}

/// Where the scan of one text stands.
struct Cursor<'t> {
    text: &'t str,
    inline: Inline<'t>,
    /// No ordinary word has come yet.
    leading: bool,
    /// How many brackets of plain text are open. Their words don't end the lead.
    depth: usize,
    /// Nor do the words of a comment, which ends here.
    comment_end: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(today: Day, link_labels: &'a HashSet<String>) -> Self {
        Self {
            today,
            link_labels,
            folded: String::new(),
            found: Vec::new(),
            remembered: Default::default(),
        }
    }

    /// The markers in `text`, in order. Only a row's text has leading ones.
    pub fn scan(&mut self, text: &str, is_row: bool) -> &[Marker] {
        self.found.clear();
        let mut cursor =
            Cursor { text, inline: Inline::new(text), leading: is_row, depth: 0, comment_end: 0 };
        let mut at = 0;
        loop {
            if !cursor.leading {
                at = next_markup(text, at);
            }
            let Some(c) = text[at..].chars().next() else { return &self.found };
            at = self.step(&mut cursor, c, at..at + c.len_utf8());
        }
    }

    /// Looks at the character `c`, and gives the offset to go on from.
    fn step(&mut self, cursor: &mut Cursor, c: char, here: Range<usize>) -> usize {
        let text = cursor.text;
        let on_top = cursor.depth == 0 && here.start >= cursor.comment_end;
        let leading = cursor.leading && on_top;
        let found = match c {
            '`' => {
                let (code, end) = cursor.inline.code_span(here.start);
                match code.filter(|_| leading).and_then(|code| self.whole_bracket(code.trim())) {
                    Some(says) => Some((here.start..end, says)),
                    None => return cursor.pass_word(end, on_top),
                }
            }
            '<' if leading && text[here.start..].starts_with("<!--") => {
                cursor.comment_end =
                    text[here.end..].find("-->").map_or(text.len(), |end| here.end + end);
                None
            }
            ':' if text[here.end..].starts_with("//") => {
                let url =
                    text[here.end..].split(|c: char| c.is_whitespace() || !c.is_ascii()).next();
                return here.end + url.map_or(0, str::len);
            }
            ':' | '：' => bare::before_colon(text, here.clone()),
            '🛫' | '⏳' => bare::after_sign(text, here.clone(), self.today),
            _ if is_opener(c) => {
                if c == '['
                    && let Some(link) = cursor.inline.link(here.start, self.link_labels)
                    && !(leading && self.is_leading_marker(link.target))
                {
                    return cursor.pass_word(link.end, on_top);
                }
                let found = self.bracket(text, here.clone(), leading);
                cursor.depth += usize::from(found.is_none());
                found
            }
            _ if is_closer(c) && cursor.depth > 0 => {
                cursor.depth -= 1;
                // The end of a bracket that has another in it.
                let ending = words::find(Form::Ending, |word| text[..here.start].ends_with(word));
                ending.map(|meaning| (here.clone(), Says::of(meaning)))
            }
            _ if is_dash(c) => bare::beside_dash(text, here.start),
            _ => return cursor.pass_word(here.end, on_top && is_wordy(c)),
        };
        let Some((span, says)) = found else { return here.end };
        let span = with_emphasis(text, span, self.found.last().map_or(0, |last| last.span.end));
        let end = span.end;
        self.found.push(Marker { span, leading, says });
        end
    }

    /// The marker that the bracket at `opener` is, if it is one.
    fn bracket(&mut self, text: &str, opener: Range<usize>, leading: bool) -> bare::Found {
        let rest = &text[opener.end..];
        let length = next_nesting(rest);
        let (inside, after) = rest.split_at(length);
        let has_more = !after.is_empty() && !after.starts_with(is_closer);
        let says = self.read(inside, has_more, leading);
        let is_cut_short = leading && after.is_empty() && bracket::is_cut_short(&fold(inside));
        if says.is_nothing() && !is_cut_short {
            return None;
        }
        Some(match bracket_end(after) {
            Some(end) => (opener.start..opener.end + length + end, says),
            None if says.blocked || says.held => (opener.start..text.len(), says),
            None => {
                let meant = says
                    .flaw
                    .map_or(Meant { kind: says.kind, date: says.date }, |(_, meant)| meant);
                (opener.start..text.len(), Says::flawed(Flaw::Unclosed, meant))
            }
        })
    }

    /// Whether a link's `target` is really a second bracket, as in `[P](wait)`.
    fn is_leading_marker(&mut self, target: &str) -> bool {
        !self.read(&target[..next_nesting(target)], false, true).is_nothing()
    }

    /// What `code` says if it is exactly one marker.
    fn whole_bracket(&mut self, code: &str) -> Option<Says> {
        let opener = code.chars().next().filter(|&c| is_opener(c) && code.ends_with(is_closer))?;
        let (span, says) = self.bracket(code, 0..opener.len_utf8(), true)?;
        (span.end == code.len()).then_some(says)
    }

    fn read(&mut self, inside: &str, has_more: bool, leading: bool) -> Says {
        let remembered = &mut self.remembered[usize::from(leading)];
        if let Some(&says) = remembered.get(inside).filter(|_| !has_more) {
            return says;
        }
        fold_into(&mut self.folded, inside);
        let says = bracket::read(&self.folded, has_more, leading, self.today);
        if !has_more && remembered.len() < REMEMBERED {
            remembered.insert(inside.into(), says);
        }
        says
    }
}

impl Cursor<'_> {
    fn pass_word(&mut self, end: usize, is_ordinary: bool) -> usize {
        self.leading &= !is_ordinary;
        end
    }
}

/// `span`, widened over the emphasis that is on both sides of it, but not back past `floor`.
fn with_emphasis(text: &str, span: Range<usize>, floor: usize) -> Range<usize> {
    let start = span.start.max(floor);
    let before = text[floor..start].trim_end_matches('\\');
    let pairs = before.chars().rev().zip(text[span.end..].chars());
    let width = pairs.take_while(|&(left, right)| left == right && is_emphasis(left)).count();
    floor + before.len() - width..span.end + width
}
