//! The flags of `refill-loop`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{Parser, ValueEnum, ValueHint, value_parser};

use super::flags::Common;
use crate::calendar::Day;
use crate::dispatch::Limits;

const MEMORY: &str = "Memory";
const AFTER_HELP: &str = "\
Examples:
  refill-loop QUEUE.md                                            what is next?
  eval \"$(refill-loop QUEUE.md --state .refill-loop --format sh)\"   in a driver script

Exit codes:
  0  a unit
  2  could not run, or could not write the answer
  3  stop: a human has to look
  4  wait for another worker
With --format hook, every answer exits 0 and every failure exits 1.";

/// Print an agent loop's next unit of work, or an order to refill its queue
#[derive(Parser)]
#[command(name = "refill-loop", version, after_help = AFTER_HELP, args_override_self = true)]
pub struct Flags {
    /// The day, with its year [default: today in local time]
    #[arg(long, value_name = "D")]
    pub today: Option<Day>,

    /// Refills in a row so far, for a driver that counts for itself
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub same_row: u32,

    /// Stop after this many refills or repairs; 0 never refills
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.same_row_limit)]
    same_row_limit: u32,

    /// Your own refill order, in place of the built-in one
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub refill_text: Option<PathBuf>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t = Format::Text, requires_if("hook", "state"))]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Remember each call in this folder, which is made on first use
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = MEMORY)]
    pub state: Option<PathBuf>,

    /// A row is stuck after this many tries, and then gets one a day
    #[arg(long, value_name = "N", requires = "state", help_heading = MEMORY)]
    #[arg(default_value_t = Limits::DEFAULT.max_tries, value_parser = value_parser!(u32).range(1..))]
    max_tries: u32,

    /// Stop a worker after this many units without progress
    #[arg(long, value_name = "N", requires = "state", help_heading = MEMORY)]
    #[arg(default_value_t = Limits::DEFAULT.max_idle, value_parser = value_parser!(u32).range(1..))]
    max_idle: u32,

    /// A stop lets one unit through after this long, then twice as long, and so on
    #[arg(long, value_name = "MINUTES", requires = "state", help_heading = MEMORY)]
    #[arg(default_value_t = Minutes(Limits::DEFAULT.pause))]
    pause: Minutes,

    /// Stop a worker for the day after this many units
    #[arg(long, value_name = "N", requires = "state", help_heading = MEMORY)]
    #[arg(default_value_t = Limits::DEFAULT.max_units, value_parser = value_parser!(u32).range(1..))]
    max_units: u32,

    /// This caller's name, where several share the queue
    #[arg(long, value_name = "NAME", requires = "state", help_heading = MEMORY)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub worker: Option<String>,

    /// A worker holds its unit this long at most
    #[arg(long, value_name = "MINUTES", requires = "state", help_heading = MEMORY)]
    #[arg(default_value_t = Minutes(Limits::DEFAULT.lease))]
    lease: Minutes,

    /// Answer without recording anything
    #[arg(long, requires = "state", help_heading = MEMORY)]
    pub peek: bool,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Lines for a person
    Text,
    /// One object, with the prompt
    Json,
    /// UNIT_* assignments that are safe to eval
    Sh,
    /// For an agent's stop hook; needs --state
    Hook,
}

impl Flags {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    pub fn limits(&self) -> Limits {
        let Self { same_row_limit, max_tries, max_idle, max_units, .. } = *self;
        Limits {
            same_row_limit,
            max_tries,
            max_idle,
            max_units,
            pause: self.pause.0,
            lease: self.lease.0,
        }
    }

    /// Whether the command line asks for a hook. This must be known even if it does not parse.
    pub fn ask_for_hook() -> bool {
        let words: Vec<_> = std::env::args_os().collect();
        words.iter().any(|word| word == "--format=hook")
            || words.windows(2).any(|pair| pair == ["--format", "hook"])
    }
}

/// A span of time that may have a fraction.
#[derive(Clone, Copy)]
struct Minutes(Duration);

impl std::str::FromStr for Minutes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let span = text
            .parse()
            .ok()
            .and_then(|minutes: f64| Duration::try_from_secs_f64(minutes * 60.0).ok());
        span.map(Self).ok_or("expected a number of minutes, 0 or more, as in 15 or 0.5")
    }
}

impl std::fmt::Display for Minutes {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        (self.0.as_secs_f64() / 60.0).fmt(f)
    }
}
