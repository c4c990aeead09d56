//! A mail or an alert. Its first line alone says whether to act, which project it is, and what happened.

use std::io::{self, Write};

use super::layout::{self, GREEN, Paragraph, RED, YELLOW, clip};
use super::words;

const NAME_CHARS: usize = 60;
/// The first line of a message for several projects tells of so many.
const MOST_HEADLINES: usize = 3;

/// The most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Fix,
    Read,
    Ok,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub verdict: Verdict,
    pub first_line: String,
    pub body: Vec<Paragraph>,
}

impl Message {
    pub fn new(verdict: Verdict, project: &str, headline: &str, body: Vec<Paragraph>) -> Self {
        let word = format!("{verdict:?}").to_uppercase();
        let first_line = format!("{word} {}: {headline}", clip(project, NAME_CHARS));
        Self { verdict, first_line, body }
    }

    /// One for several projects, the most urgent first.
    pub fn join(mut messages: Vec<Self>) -> Option<Self> {
        if messages.len() < 2 {
            return messages.pop();
        }
        messages.sort_by_key(|message| message.verdict);
        let lines = messages.iter().take(MOST_HEADLINES).map(|it| it.first_line.clone());
        let more = words::and_more(messages.len().saturating_sub(MOST_HEADLINES));
        let first_line = words::join(lines.chain(more), "; ");
        messages.iter_mut().for_each(|message| message.first_line.insert_str(0, "== "));
        let body = messages.iter().flat_map(Self::paragraphs).collect();
        Some(Self { verdict: messages[0].verdict, first_line, body })
    }

    fn paragraphs(&self) -> Vec<Paragraph> {
        let style = match self.verdict {
            Verdict::Fix => RED,
            Verdict::Read => YELLOW,
            Verdict::Ok => GREEN,
        };
        [&[Paragraph::new(style.bold(), &self.first_line)], &self.body[..]].concat()
    }

    pub fn write(&self, out: &mut impl Write, width: Option<usize>) -> io::Result<()> {
        layout::write(out, &self.paragraphs(), width)
    }

    pub fn to_plain_text(&self) -> String {
        layout::to_plain_text(&self.paragraphs())
    }
}
