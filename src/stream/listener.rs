//! Is fed an agent's output as it comes, and tells what it heard.

use super::facts::{MESSAGE_CHARS, StreamFacts};
use super::{Heard, LineSplitter, OutputTail, StreamParser, tidy};
use crate::calendar::Timestamp;
use crate::secrets::Secrets;

/// Where a program printed something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Channel {
    /// Standard output.
    #[default]
    Stdout,
    /// Standard error.
    Stderr,
}

/// Hears one run of an agent, in bounded memory. All that it gives out is masked.
#[derive(Debug, Default)]
pub struct Listener {
    secrets: Secrets,
    parser: StreamParser,
    facts: StreamFacts,
    stdout: ChannelOutput,
    stderr: ChannelOutput,
    latest: Channel,
}

#[derive(Debug, Default)]
struct ChannelOutput {
    lines: LineSplitter,
    tail: OutputTail,
}

impl Listener {
    /// One that has heard nothing yet.
    pub fn new(secrets: Secrets) -> Self {
        Self { secrets, ..Self::default() }
    }

    /// Takes the next chunk, which may end anywhere.
    pub fn push(&mut self, channel: Channel, bytes: &[u8]) {
        self.latest = channel;
        let is_stdout = channel == Channel::Stdout;
        let output = if is_stdout { &mut self.stdout } else { &mut self.stderr };
        if !is_stdout || !self.parser.is_stream() {
            output.tail.push(bytes);
        }
        output.lines.push(bytes, |line| {
            let is_event = is_stdout
                && self.parser.read(line, &mut |event| self.facts.add(event, &self.secrets));
            // A log has both channels in one, so a retry may be told of on either.
            if !is_event && let Some(failure) = self.parser.read_other_line(line) {
                self.facts.add_late_error(failure);
            }
        });
    }

    /// One line on what the agent is doing now: its latest tool call, message or error. For a plain
    /// agent it is the latest line.
    pub fn doing(&self) -> Option<String> {
        if self.parser.is_stream() {
            return self.facts.doing(&self.secrets);
        }
        self.tails(self.latest).into_iter().find_map(|tail| tail.last_line(&self.secrets))
    }

    /// `failed` is whether the process ended in any way but with status 0. `now` dates a reset that
    /// is given as "in two hours".
    pub fn finish(mut self, failed: bool, now: Timestamp) -> Heard {
        // The last lines may lack their line feeds.
        self.push(Channel::Stdout, b"\n");
        self.push(Channel::Stderr, b"\n");
        if !self.parser.is_stream() {
            let tails = self.tails(if failed { Channel::Stderr } else { Channel::Stdout });
            let message = tails.into_iter().find_map(|tail| self.last_words(tail, failed));
            return Heard { message, ..Heard::default() };
        }
        let errors = failed.then(|| self.last_words(&self.stderr.tail, failed)).flatten();
        let heard = self.facts.into_heard(now, &self.secrets);
        Heard { message: heard.message.or(errors), ..heard }
    }

    fn tails(&self, first: Channel) -> [&OutputTail; 2] {
        match first {
            Channel::Stdout => [&self.stdout.tail, &self.stderr.tail],
            Channel::Stderr => [&self.stderr.tail, &self.stdout.tail],
        }
    }

    fn last_words(&self, tail: &OutputTail, failed: bool) -> Option<String> {
        let text = tail.all(&self.secrets);
        let is_telling = |line: &&str| !tidy::is_stack_frame(line) && !self.parser.is_noise(line);
        let mut lines: Vec<_> = text.trim_end().lines().filter(is_telling).collect();
        // Plain Codex ends with a count, even after an error.
        if let [.., "tokens used", _] = lines[..] {
            lines.truncate(lines.len() - 2);
        }
        lines.dedup();
        let mut text = lines.join("\n");
        if failed {
            let in_words: Vec<_> = lines.into_iter().map(tidy::without_json).collect();
            // What JSON had escaped may be a secret or a control character.
            text = tidy::clean(&in_words.join("\n"), &self.secrets);
        }
        tidy::has_words(&text).then(|| tidy::end_of(text.trim(), MESSAGE_CHARS).to_owned())
    }
}
