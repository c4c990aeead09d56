//! Each setting, once: its flag, its key and its help. Its heading says which commands use it.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint, value_parser};

use crate::calendar::Hours;
use crate::dispatch::Limits;
use crate::forecast::{Code, Outlook};
use crate::runner::agent::{Model, models_by_kind};
use crate::stream::{Dollars, Spending};

pub const RUNNING: &str = "Running an agent";
pub const MEMORY: &str = "Memory and limits";
pub const REFILLS: &str = "Refills";

/// Those of `refill-loop`.
#[derive(Args)]
#[group(skip)]
pub struct LoopSettings {
    /// Run this agent on each row. It comes last, and takes the rest of the line
    #[arg(long, value_name = "AGENT", num_args = 1.., allow_hyphen_values = true)]
    pub run: Option<Vec<String>>,

    /// A shell command that must pass after each row, or the agent is sent to repair it
    #[arg(long, value_name = "COMMAND", help_heading = RUNNING)]
    pub check: Option<String>,

    /// A shell command that is given a message when the loop needs you
    #[arg(long, value_name = "COMMAND", help_heading = RUNNING)]
    pub notify: Option<String>,

    /// Stop once the last 24 hours have cost this much
    #[arg(long, value_name = "DOLLARS", help_heading = RUNNING, value_parser = more_than_nothing)]
    max_cost: Option<Dollars>,

    /// Stop once the last 24 hours have used this many tokens
    #[arg(long, value_name = "N", help_heading = RUNNING, value_parser = value_parser!(u64).range(1..))]
    max_tokens: Option<u64>,

    /// Wait for the reset once this share of the agent's plan is used; over 100 allows paid use
    #[arg(long, value_name = "PERCENT", help_heading = RUNNING)]
    #[arg(default_value_t = 100, value_parser = value_parser!(u16).range(1..))]
    max_usage: u16,

    /// A second agent, which works while the first is down or over --max-usage
    #[arg(long, value_name = "'AGENT ARGS'", help_heading = RUNNING)]
    pub fallback: Option<String>,

    /// Fills {model} in the agent's arguments, for rows of one kind or for all others
    #[arg(long, value_name = "[KIND=]NAME", help_heading = RUNNING)]
    pub model: Vec<Model>,

    /// End the agent, and all that it started, after this long
    #[arg(long, value_name = "MINUTES", help_heading = RUNNING, default_value = "60")]
    pub timeout: Minutes,

    /// End an agent that has printed nothing for this long
    #[arg(long, value_name = "MINUTES", help_heading = RUNNING)]
    pub stall_timeout: Option<Minutes>,

    /// Exit 3 at the first stop, and do not sleep through it
    #[arg(long, help_heading = RUNNING)]
    pub until_stop: bool,

    /// Do not look at the work tree: record no commits, and leave a failed row's files in it
    #[arg(long, help_heading = RUNNING)]
    pub no_git: bool,

    /// Start no work outside these hours
    #[arg(long, value_name = "22:00-07:00", help_heading = MEMORY)]
    hours: Option<Hours>,

    /// Have the work reviewed after this many finished rows, and before a refill
    #[arg(long, value_name = "N", help_heading = MEMORY, default_value_t = 0, hide_default_value = true)]
    pub review: u32,

    /// Remember each call here [default: the queue's own folder, for every command but a plain call]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = MEMORY)]
    pub state: Option<PathBuf>,

    /// A row is stuck, and passed over, after this many tries
    #[arg(long, value_name = "N", help_heading = MEMORY)]
    #[arg(default_value_t = Limits::default().max_tries, value_parser = value_parser!(u32).range(1..))]
    max_tries: u32,

    /// Stop a worker after this many units without a finished row
    #[arg(long, value_name = "N", help_heading = MEMORY)]
    #[arg(default_value_t = Limits::default().max_idle, value_parser = value_parser!(u32).range(1..))]
    max_idle: u32,

    /// A stop lets one unit through after this long, then twice and four times as long
    #[arg(long, value_name = "MINUTES", help_heading = MEMORY)]
    #[arg(default_value_t = Minutes(Limits::default().pause))]
    pause: Minutes,

    /// Stop a worker that has had this many units in 24 hours
    #[arg(long, value_name = "N", help_heading = MEMORY)]
    #[arg(default_value_t = Limits::default().max_units, value_parser = value_parser!(u32).range(1..))]
    max_units: u32,

    /// This caller's name, where several share the queue
    #[arg(long, value_name = "NAME", help_heading = MEMORY)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub worker: Option<String>,

    /// A worker holds its unit this long at most
    #[arg(long, value_name = "MINUTES", help_heading = MEMORY)]
    #[arg(default_value_t = Minutes(Limits::default().lease))]
    lease: Minutes,

    /// Stop after this many refills or repairs; 0 never refills
    #[arg(long, help_heading = REFILLS, value_name = "N", default_value_t = Limits::default().same_row_limit)]
    same_row_limit: u32,

    /// Your own refill order, in place of the built-in one
    #[arg(long, help_heading = REFILLS, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub refill_text: Option<PathBuf>,
}

fn more_than_nothing(text: &str) -> Result<Dollars, &'static str> {
    Some(text.parse()?).filter(|&amount| amount != Dollars::default()).ok_or("expected more than 0")
}

impl LoopSettings {
    /// Refuses what no runner could start with, where `words` are its agent's.
    pub fn check_for(&self, words: &[String]) -> anyhow::Result<()> {
        anyhow::ensure!(!self.timeout.0.is_zero(), "--timeout must be more than 0");
        models_by_kind(words, &self.model).map(drop)
    }

    pub fn limits(&self) -> Limits {
        let Self { same_row_limit, max_tries, max_idle, max_units, hours, .. } = *self;
        Limits {
            same_row_limit,
            max_tries,
            max_idle,
            max_units,
            pause: self.pause.0,
            lease: self.lease.0,
            max_spending: Spending { cost: self.max_cost, tokens: self.max_tokens },
            max_usage: Some(self.max_usage).filter(|&percent| self.run.is_some() && percent <= 100),
            hours,
        }
    }
}

/// Those of `queue-forecast`. `state` and `notify` are the loop's too.
#[derive(Args)]
#[group(skip)]
pub struct ForecastSettings {
    /// Forecast this many mornings in a row
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=3660))]
    days: u32,

    /// The loop closes this many rows a day (turns on F3)
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pace: Option<u32>,

    /// Read what the loop recorded here [default: the queue's own folder, if it exists]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub state: Option<PathBuf>,

    /// F6 fires when the last call is more days than this before the morning
    #[arg(long, value_name = "DAYS", default_value_t = 1)]
    pub max_silence: u32,

    /// Neither print nor fail on these findings, as in F1,F3
    #[arg(long, value_name = "CODES", value_delimiter = ',')]
    ignore: Vec<Code>,

    /// Also give the brief to this shell command, whenever --quiet would print it
    #[arg(long, value_name = "COMMAND")]
    pub notify: Option<String>,
}

impl ForecastSettings {
    pub fn outlook(&self) -> Outlook {
        let pace = self.pace.map(|pace| pace as usize);
        Outlook { days: self.days, pace, ignore: self.ignore.clone() }
    }
}

/// A span of time that may have a fraction.
#[derive(Clone, Copy)]
pub struct Minutes(pub Duration);

impl std::str::FromStr for Minutes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let span =
            text.parse().ok().and_then(|it: f64| Duration::try_from_secs_f64(it * 60.0).ok());
        span.map(Self).ok_or("expected a number of minutes, 0 or more, as in 15 or 0.5")
    }
}

impl std::fmt::Display for Minutes {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        (self.0.as_secs_f64() / 60.0).fmt(f)
    }
}
