//! What the runner prints: a line for each event and, on a terminal, a live line below them.

use std::io::{self, Write};
use std::time::Duration;

use anstyle::Style;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::calendar::Timestamp;
use crate::report::escape::cell;
use crate::report::progress::Event;
use crate::report::words::duration;

pub struct Console {
    live: ProgressBar,
}

impl Console {
    pub fn new() -> Self {
        let live = ProgressBar::with_draw_target(None, ProgressDrawTarget::stdout());
        live.set_style(
            ProgressStyle::with_template("{wide_msg}").unwrap_or(ProgressStyle::default_spinner()),
        );
        Self { live }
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
        self.live.set_message("");
        self.live
            .suspend(|| _ = anstream::AutoStream::auto(io::stdout()).write_all(line.as_bytes()));
    }

    /// Shows for how long `what` has gone on.
    pub fn show(&self, what: &str, elapsed: Duration) {
        if !self.live.is_hidden() {
            self.live.set_message(format!("{what} for {}", duration(elapsed)));
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.live.finish_and_clear();
    }
}
