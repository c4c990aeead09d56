//! Fits paragraphs and lists of any length into a page that reads on a phone.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use textwrap::{Options, WordSplitter};

use super::words::{self, and_more, count, non_empty};
use crate::escape::{cell, shorten};
use crate::secrets::mask;

/// No page shows more of a list, and none is cut to fewer while something else can give way.
const MOST_ITEMS: usize = 40;
const FEWEST_ITEMS: usize = 3;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();

/// Users' or agents' `text` on one line, of at most so many characters. It is masked before it is cut.
pub fn clip(text: &str, most: usize) -> String {
    shorten(&words::join(mask(text).split_whitespace().take(most), " "), most).into_owned()
}

#[derive(Clone, Debug)]
struct PageLine {
    style: Style,
    text: String,
    /// It is to be copied, and so is never wrapped or joined to what follows.
    is_command: bool,
}

/// Lines, and then perhaps a list.
#[derive(Clone, Debug, Default)]
pub struct Paragraph {
    lines: Vec<PageLine>,
    items: Vec<String>,
    hidden: usize,
    /// It is a question, which is never cut and takes none of the page's room.
    is_whole: bool,
}

impl Paragraph {
    pub fn new(style: Style, text: impl Into<String>) -> Self {
        Self::default().styled(style, text)
    }

    pub fn styled(mut self, style: Style, text: impl Into<String>) -> Self {
        self.lines.push(PageLine { style, text: text.into(), is_command: false });
        self
    }

    pub fn say(self, lines: impl IntoIterator<Item: Into<String>>) -> Self {
        lines.into_iter().fold(self, |paragraph, text| paragraph.styled(PLAIN, text))
    }

    /// A line that ends with a command.
    pub fn command(mut self, label: &str, command: Option<String>) -> Self {
        let text = command.map(|command| format!("{label}{command}"));
        self.lines.extend(text.map(|text| PageLine { style: PLAIN, text, is_command: true }));
        self
    }

    /// Only the items that may be shown are ever made.
    pub fn list(mut self, items: impl ExactSizeIterator<Item = String>) -> Self {
        self.hidden = items.len().saturating_sub(MOST_ITEMS);
        self.items = items.take(MOST_ITEMS).collect();
        self
    }

    /// A title and a list, unless that is empty.
    pub fn listing(title: &str, items: impl ExactSizeIterator<Item = String>) -> Option<Self> {
        (items.len() > 0).then(|| Self::new(BOLD, title).list(items))
    }

    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    /// With the blank line above it.
    fn room(&self) -> usize {
        let lines = 1 + self.lines.len() + self.items.len() + usize::from(self.hidden > 0);
        if self.is_whole { 0 } else { lines }
    }

    /// Runs its lines together.
    fn join(&mut self) {
        let items = words::join(self.items.drain(..).chain(and_more(self.hidden)), "; ");
        *self = Self { hidden: 0, ..std::mem::take(self) }.say(non_empty(items));
        self.lines.dedup_by(|line, before| {
            let joins = !before.is_command;
            if joins {
                before.text = format!("{} {}", before.text, line.text.trim_start());
                before.is_command = line.is_command;
            }
            joins
        });
    }
}

/// Cuts the lists, then runs the later paragraphs together, and only then leaves the last ones out.
pub fn fit(mut paragraphs: Vec<Paragraph>, room: usize) -> Vec<Paragraph> {
    let size = |paragraphs: &[Paragraph]| paragraphs.iter().map(Paragraph::room).sum::<usize>();
    while size(&paragraphs) > room
        && let Some(longest) = paragraphs.iter_mut().max_by_key(|it| it.items.len())
        && longest.items.len() > FEWEST_ITEMS
    {
        longest.items.pop();
        longest.hidden += 1;
    }
    for index in (0..paragraphs.len()).rev() {
        if !paragraphs[index].is_whole && size(&paragraphs) > room {
            paragraphs[index].join();
        }
    }
    let all = paragraphs.len();
    while size(&paragraphs) > room.saturating_sub(if paragraphs.len() < all { 2 } else { 0 })
        && let Some(last) = paragraphs.iter().rposition(|it| !it.is_whole).filter(|&last| last > 0)
    {
        paragraphs.remove(last);
    }
    if paragraphs.len() < all {
        let points = count(all - paragraphs.len(), "lesser point");
        paragraphs.push(Paragraph::new(PLAIN, format!("There is no room here for {points}.")));
    }
    paragraphs
}

/// Colour is always written, and the stream takes it out where it is not wanted. Lines are wrapped
/// only to a terminal's `width`.
pub fn write(out: &mut impl Write, page: &[Paragraph], width: Option<usize>) -> io::Result<()> {
    for (index, paragraph) in page.iter().enumerate() {
        write!(out, "{}", if index > 0 { "\n" } else { "" })?;
        let items = paragraph.items.iter().cloned().chain(and_more(paragraph.hidden));
        let lines = paragraph.clone().say(items.map(|item| format!("- {item}"))).lines;
        for PageLine { style, text, is_command } in lines {
            let indent = " ".repeat(text.len() - text.trim_start().len() + 2);
            let mut text = cell(&mask(&text)).into_owned();
            if let Some(width) = width.filter(|_| !is_command) {
                let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
                text = textwrap::fill(&text, options.subsequent_indent(&indent));
            }
            writeln!(out, "{style}{text}{style:#}")?;
        }
    }
    Ok(())
}

pub fn to_plain_text(paragraphs: &[Paragraph]) -> String {
    let mut styled = Vec::new();
    let _ = write(&mut styled, paragraphs, None);
    anstream::adapter::strip_str(&String::from_utf8_lossy(&styled)).to_string()
}
