//! What the runner prints: a line for each event and, on a terminal, a live line below them.
//!
//! A thread does the writing, so that a terminal which is blocked, as by Ctrl-S, holds nothing up.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anstyle::Style;
use console::Term;

use super::signals;
use crate::calendar::Timestamp;
use crate::escape::{cell, visible};
use crate::report::progress::Event;
use crate::report::words::duration;
use crate::secrets::mask;

/// So many lines may wait for a blocked terminal. Later ones are dropped.
const MOST_WAITING: usize = 2000;
/// How long a runner that was told to end waits for its last lines.
const PATIENCE: Duration = Duration::from_secs(1);

enum ConsoleOutput {
    Line(String),
    Live(String),
    Warning(String),
    End,
}

#[derive(Clone)]
pub struct Console {
    sender: SyncSender<ConsoleOutput>,
    live_line: String,
    /// Standard output is a terminal that can redraw a line.
    can_redraw: bool,
}

impl Console {
    /// The thread is for [`Self::close`].
    pub fn open() -> io::Result<(Self, JoinHandle<()>)> {
        let can_redraw =
            Term::stdout().is_term() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        let (sender, receiver) = mpsc::sync_channel(MOST_WAITING);
        let writer = thread::Builder::new().spawn(move || write(&receiver))?;
        Ok((Self { sender, live_line: String::new(), can_redraw }, writer))
    }

    pub fn print(&mut self, Event { style, label, text }: &Event) {
        let time = Timestamp::now().map(|now| now.format("%Y-%m-%d %H:%M:%S").to_string());
        let (dim, time, text) = (Style::new().dimmed(), time.unwrap_or_default(), mask(text));
        let line = format!("{dim}{time}{dim:#}  {style}{label:9}{style:#}  {}\n", cell(&text));
        self.live_line.clear();
        let _ = self.sender.try_send(ConsoleOutput::Line(line));
    }

    /// On standard error.
    pub fn warn(&self, warning: &str) {
        let line = format!("warning: {}\n", visible(warning));
        let _ = self.sender.try_send(ConsoleOutput::Warning(line));
    }

    /// Shows for how long `what` has gone on, and what it is at `now`.
    pub fn show(&mut self, what: &str, elapsed: Duration, now: Option<&str>) {
        let now = now.map(|now| format!(": {}", cell(now))).unwrap_or_default();
        let line = format!("{what} for {}{now}", duration(elapsed));
        if self.can_redraw && line != self.live_line {
            self.live_line.clone_from(&line);
            let _ = self.sender.try_send(ConsoleOutput::Live(line));
        }
    }

    /// Waits until all is written.
    pub fn close(&self, writer: &JoinHandle<()>) {
        let (started, mut is_sent) = (Instant::now(), false);
        while !writer.is_finished()
            && (signals::shutdown().is_none() || started.elapsed() < PATIENCE)
        {
            is_sent = is_sent || self.sender.try_send(ConsoleOutput::End).is_ok();
            thread::sleep(Duration::from_millis(1));
        }
    }
}

fn fit(line: &str, columns: usize) -> String {
    let mut width = 0;
    let fits = |c: &char| {
        width += textwrap::core::display_width(c.encode_utf8(&mut [0; 4]));
        width < columns
    };
    line.chars().take_while(fits).collect()
}

/// Output that can't be written is no reason to stop the loop.
fn write(receiver: &Receiver<ConsoleOutput>) {
    let (terminal, mut is_live) = (Term::stdout(), false);
    for output in receiver {
        if std::mem::replace(&mut is_live, matches!(output, ConsoleOutput::Live(_))) {
            let _ = terminal.clear_line();
        }
        let _ = match output {
            ConsoleOutput::Line(line) => anstream::stdout().write_all(line.as_bytes()),
            // A line that wraps could not be cleared.
            ConsoleOutput::Live(line) => terminal.write_str(&fit(&line, terminal.size().1.into())),
            ConsoleOutput::Warning(line) => io::stderr().write_all(line.as_bytes()),
            ConsoleOutput::End => return,
        };
    }
}
