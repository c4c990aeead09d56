//! What the runner prints: a line for each event and, on a terminal, a live line below them.

use std::cell::RefCell;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::Style;
use console::Term;

use crate::calendar::Timestamp;
use crate::escape::cell;
use crate::report::progress::Event;
use crate::report::words::duration;

pub struct Console {
    /// Standard output, if it is a terminal that can redraw a line.
    terminal: Option<Term>,
    live_line: RefCell<String>,
}

impl Console {
    pub fn new() -> Self {
        let can_redraw = |term: &Term| {
            term.is_term() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
        };
        Self { terminal: Some(Term::stdout()).filter(can_redraw), live_line: RefCell::default() }
    }

    /// A log that can't be written is no reason to stop the loop.
    pub fn print(&self, event: &Event) {
        let time = Timestamp::now()
            .map(|now| now.format("%Y-%m-%d %H:%M:%S").to_string())
            .unwrap_or_default();
        let (dim, style) = (Style::new().dimmed(), event.style);
        let line = format!(
            "{dim}{time}{dim:#}  {style}{:9}{style:#}  {}\n",
            event.label,
            cell(&event.text)
        );
        self.draw(String::new());
        let _ = anstream::AutoStream::auto(io::stdout()).write_all(line.as_bytes());
    }

    /// Shows for how long `what` has gone on.
    pub fn show(&self, what: &str, elapsed: Duration) {
        self.draw(format!("{what} for {}", duration(elapsed)));
    }

    fn draw(&self, line: String) {
        if let Some(terminal) =
            self.terminal.as_ref().filter(|_| self.live_line.replace(line.clone()) != line)
        {
            let _ = terminal.clear_line().and_then(|()| terminal.write_str(&line));
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.draw(String::new());
    }
}
