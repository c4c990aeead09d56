//! A mail or an alert. Its first line alone says whether to act, which project it is, and what happened.

use std::io::{self, Write};

use super::layout::{self, GREEN, Paragraph, RED, YELLOW, clip};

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
        Self {
            verdict,
            first_line: format!("{word} {}: {headline}", clip(project, NAME_CHARS)),
            body,
        }
    }

    /// One for several projects, the most urgent first.
    pub fn join(mut messages: Vec<Self>) -> Option<Self> {
        if messages.len() < 2 {
            return messages.pop();
        }
        messages.sort_by_key(|message| message.verdict);
        let lines: Vec<_> =
            messages.iter().take(MOST_HEADLINES).map(|it| it.first_line.as_str()).collect();
        let more = messages
            .len()
            .checked_sub(MOST_HEADLINES + 1)
            .map(|more| format!("; and {} more", more + 1));
        let first_line = lines.join("; ") + &more.unwrap_or_default();
        let part = |message: &Self| {
            Self { first_line: format!("== {}", message.first_line), ..message.clone() }
                .paragraphs()
        };
        Some(Self {
            verdict: messages[0].verdict,
            first_line,
            body: messages.iter().flat_map(part).collect(),
        })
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
