//! Fits paragraphs and lists of any length into a page that reads on a phone.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use textwrap::{Options, WordSplitter};

use super::words::count;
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
    let text = mask(text);
    let words: Vec<_> = text.split_whitespace().take(most).collect();
    shorten(&words.join(" "), most).into_owned()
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

    pub fn say(self, lines: impl IntoIterator<Item = String>) -> Self {
        lines.into_iter().fold(self, |paragraph, text| paragraph.styled(PLAIN, text))
    }

    /// A line that ends with a command.
    pub fn command(mut self, label: &str, command: Option<String>) -> Self {
        let line = |command| PageLine {
            style: PLAIN,
            text: format!("{label}{command}"),
            is_command: true,
        };
        self.lines.extend(command.map(line));
        self
    }

    /// Only the items that may be shown are ever made.
    pub fn list(self, items: impl ExactSizeIterator<Item = String>) -> Self {
        Self {
            hidden: items.len().saturating_sub(MOST_ITEMS),
            items: items.take(MOST_ITEMS).collect(),
            ..self
        }
    }

    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    /// With the blank line above it.
    fn room(&self) -> usize {
        if self.is_whole {
            0
        } else {
            1 + self.lines.len() + self.items.len() + usize::from(self.hidden > 0)
        }
    }

    /// Runs its lines together.
    fn join(&mut self) {
        let items = self
            .items
            .drain(..)
            .chain((self.hidden > 0).then(|| format!("and {} more", self.hidden)));
        let items = items.collect::<Vec<_>>().join("; ");
        *self =
            Self { hidden: 0, ..std::mem::take(self) }.say((!items.is_empty()).then_some(items));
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
    let is_over = |paragraphs: &[Paragraph], room| {
        paragraphs.iter().map(Paragraph::room).sum::<usize>() > room
    };
    while is_over(&paragraphs, room)
        && let Some(longest) = paragraphs
            .iter_mut()
            .filter(|it| it.items.len() > FEWEST_ITEMS)
            .max_by_key(|it| it.items.len())
    {
        longest.items.pop();
        longest.hidden += 1;
    }
    for index in (0..paragraphs.len()).rev() {
        if !paragraphs[index].is_whole && is_over(&paragraphs, room) {
            paragraphs[index].join();
        }
    }
    let all = paragraphs.len();
    while is_over(&paragraphs, room.saturating_sub(if paragraphs.len() < all { 2 } else { 0 }))
        && let Some(last) = paragraphs.iter().rposition(|it| !it.is_whole).filter(|&last| last > 0)
    {
        paragraphs.remove(last);
    }
    let left_out = all - paragraphs.len();
    paragraphs.extend((left_out > 0).then(|| {
        Paragraph::new(
            PLAIN,
            format!("There is no room here for {}.", count(left_out, "lesser point")),
        )
    }));
    paragraphs
}

/// Colour is always written, and the stream takes it out where it is not wanted. Lines are wrapped
/// only to a terminal's `width`.
pub fn write(
    out: &mut impl Write,
    paragraphs: &[Paragraph],
    width: Option<usize>,
) -> io::Result<()> {
    for (index, Paragraph { lines, items, hidden, .. }) in paragraphs.iter().enumerate() {
        write!(out, "{}", if index > 0 { "\n" } else { "" })?;
        let items = items
            .iter()
            .map(|item| format!("- {item}"))
            .chain((*hidden > 0).then(|| format!("- and {hidden} more")));
        for PageLine { style, text, is_command } in lines
            .iter()
            .cloned()
            .chain(items.map(|text| PageLine { style: PLAIN, text, is_command: false }))
        {
            let indent = " ".repeat(text.len() - text.trim_start().len() + 2);
            let options = |width| {
                Options::new(width)
                    .word_splitter(WordSplitter::NoHyphenation)
                    .subsequent_indent(&indent)
            };
            let text = cell(&mask(&text)).into_owned();
            let text = width
                .filter(|_| !is_command)
                .map_or(text.clone(), |width| textwrap::fill(&text, options(width)));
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
