//! The flags of `queue-forecast`.

use std::path::PathBuf;

use clap::{Parser, ValueEnum, ValueHint, value_parser};

use super::flags::{Common, after_help};
use crate::calendar::Day;
use crate::forecast::{Code, Outlook};

const AFTER_HELP: &str = "\
Examples:
  queue-forecast QUEUE.md --format brief --quiet    from cron at 23:00
  queue-forecast QUEUE.md --format rows             why each row is or isn't taken
  queue-forecast QUEUE.md --replay                  would this have warned me?
  refill-loop QUEUE.md --print cron                 the crontab line, ready to use

Exit codes:
  0  clean
  1  at least one finding
  2  could not run, or --notify failed";

/// Fail tonight if tomorrow's agent loop is at risk
#[derive(Parser)]
#[command(name = "queue-forecast", version, after_help = after_help(AFTER_HELP), args_override_self = true)]
pub struct Flags {
    /// The morning to forecast, with its year [default: today before 05:00, tomorrow after]
    #[arg(long, value_name = "D")]
    pub date: Option<Day>,

    /// Forecast this many mornings in a row
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=3660))]
    days: u32,

    /// The loop closes this many rows a day (turns on F3)
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pace: Option<u32>,

    /// Read what the loop recorded here [default: the queue's own folder, if it exists]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub state: Option<PathBuf>,

    /// Judge the file alone, and read no state folder
    #[arg(long, conflicts_with_all = ["state", "audit", "max_silence"])]
    pub no_state: bool,

    /// F6 fires when the last call is more days than this before the morning
    #[arg(long, value_name = "DAYS", default_value_t = 1)]
    pub max_silence: u32,

    /// Neither print nor fail on these findings, as in F1,F3
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    ignore: Vec<Code>,

    /// How to print it
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Print nothing on a clean night, but for a brief that has something to read
    #[arg(long)]
    pub quiet: bool,

    /// Also give the brief to this shell command, whenever --quiet would print it
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["replay", "audit"])]
    pub notify: Option<String>,

    /// Forecast each past morning from git history, beside what that day closed
    #[arg(long, help_heading = "Evidence", conflicts_with_all = ["date", "days", "state", "quiet", "audit"])]
    pub replay: bool,

    /// Count what became of the rows that refills opened, beside all others
    #[arg(long, help_heading = "Evidence")]
    #[arg(conflicts_with_all = ["days", "pace", "ignore", "quiet", "max_silence"])]
    pub audit: bool,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A line for each morning and each finding
    Text,
    /// The 23:00 mail, with a fix for each finding
    Brief,
    /// A table of every open row and its state
    Rows,
    /// Mornings, rows and warnings
    Json,
    /// Annotations for GitHub Actions
    Github,
}

impl Flags {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    pub fn outlook(&self) -> Outlook {
        Outlook {
            days: self.days,
            pace: self.pace.map(|pace| pace as usize),
            ignore: self.ignore.clone(),
        }
    }
}
