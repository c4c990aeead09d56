//! Fits lists of any length into a page that reads on a phone.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use textwrap::{Options, WordSplitter};

use crate::escape::cell;
use crate::escape::shorten;
use crate::secrets::mask;

const WIDTH: usize = 72;
/// So many entries of each list are shown before any list gets more.
const GLANCE: usize = 3;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();

/// Lines that are shown or left out together.
pub type Lines = Vec<(Style, String)>;

/// `text`, masked, escaped and wrapped, with its later lines indented further.
pub fn wrap(style: Style, indent: &str, text: &str) -> Lines {
    let later = format!("{indent}  ");
    let options = Options::new(WIDTH).word_splitter(WordSplitter::NoHyphenation);
    let options = options.initial_indent(indent).subsequent_indent(&later);
    textwrap::wrap(&cell(&mask(text)), options)
        .into_iter()
        .map(|line| (style, line.into_owned()))
        .collect()
}

/// An entry of a list, cut after `most` lines.
pub fn clip(style: Style, text: &str, most: usize) -> Lines {
    let mut lines = wrap(style, "  ", &shorten(&mask(text), most * WIDTH));
    if lines.len() > most {
        lines.truncate(most);
        if let Some((_, last)) = lines.last_mut() {
            if textwrap::core::display_width(last) >= WIDTH {
                last.pop();
            }
            last.push('…');
        }
    }
    lines
}

/// A line that is to be copied, and so is never wrapped.
pub fn command(text: &str) -> Lines {
    vec![(PLAIN, format!("    {}", cell(text)))]
}

pub fn blank() -> Lines {
    vec![(PLAIN, String::new())]
}

/// A list that may be cut, with a count of what was.
pub struct Section<'a> {
    title: Lines,
    entries: Box<dyn Iterator<Item = Lines> + 'a>,
    left: usize,
    shown: Lines,
    /// So many entries are shown however long they are.
    always: usize,
    /// It gets room before the lists that are only background.
    is_urgent: bool,
}

impl<'a> Section<'a> {
    /// Only the entries that may be shown are ever made.
    pub fn new(title: Option<String>, entries: impl ExactSizeIterator<Item = Lines> + 'a) -> Self {
        let title =
            title.map(|title| [blank(), wrap(BOLD, "", &title)].concat()).unwrap_or_default();
        let (left, entries) = (entries.len(), Box::new(entries));
        Self { title, entries, left, shown: Vec::new(), always: 0, is_urgent: false }
    }

    /// With the number of its entries in its title.
    pub fn counted(title: &str, entries: impl ExactSizeIterator<Item = Lines> + 'a) -> Self {
        Self::new(Some(format!("{title}: {}", entries.len())), entries)
    }

    pub fn urgent(self, always: usize) -> Self {
        Self { always, is_urgent: true, ..self }
    }

    /// Shows one more entry if it fits in `room`. After one that doesn't, no other is shown.
    fn grow(&mut self, room: &mut usize, force: bool) -> bool {
        let Some(entry) = self.entries.next() else { return false };
        // The last entry takes the place of the count.
        let free = *room + usize::from(self.left == 1);
        if entry.len() > free && !force {
            self.entries = Box::new(std::iter::empty());
            return false;
        }
        *room = free.saturating_sub(entry.len());
        self.left -= 1;
        self.shown.extend(entry);
        true
    }
}

/// `head`, and as much of each section as fits in `room` lines in all.
pub fn fit(head: Lines, mut sections: Vec<Section>, room: usize) -> Lines {
    sections.retain(|section| section.left > 0);
    let frames: usize = sections.iter().map(|section| section.title.len() + 1).sum();
    let mut room = room.saturating_sub(head.len() + frames);
    for section in &mut sections {
        (0..section.always).for_each(|_| _ = section.grow(&mut room, true));
    }
    let mut grow = |wanted: &dyn Fn(&Section) -> bool| {
        let wanted = sections.iter_mut().filter(|section| wanted(section));
        wanted.fold(false, |grew, section| section.grow(&mut room, false) | grew)
    };
    (0..GLANCE).for_each(|round| _ = grow(&|section| round >= section.always));
    while grow(&|section| section.is_urgent) {}
    while grow(&|_| true) {}

    let mut lines = head;
    for Section { title, shown, left, .. } in sections {
        lines.extend(title.into_iter().chain(shown));
        lines.extend((left > 0).then(|| (PLAIN, format!("  ... and {left} more"))));
    }
    lines
}

/// Colour is always written. The stream takes it out where it is not wanted.
pub fn write(out: &mut impl Write, lines: &Lines) -> io::Result<()> {
    lines.iter().try_for_each(|(style, text)| writeln!(out, "{style}{text}{style:#}"))
}

pub fn to_plain_text(lines: &Lines) -> String {
    lines.iter().flat_map(|(_, text)| [text, "\n"]).collect()
}
