//! The flags of `refill-loop`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{ArgGroup, Parser, ValueEnum, ValueHint, value_parser};

use super::flags::{Common, after_help};
use super::samples::Sample;
use crate::calendar::Day;
use crate::dispatch::Limits;
use crate::runner::agent::Model;
use crate::stream::{Dollars, Spending};

const RUNNING: &str = "Running an agent";
const MEMORY: &str = "Memory and limits";
const AFTER_HELP: &str = "\
Examples:
  refill-loop QUEUE.md --run claude -p --permission-mode acceptEdits --allowedTools Bash
                                      run the loop; this agent may run any command
  refill-loop QUEUE.md --status       what is it doing?
  refill-loop QUEUE.md --print cron   the crontab line for the night's check
  refill-loop QUEUE.md                what is next?

Exit codes:
  0  a unit
  2  could not run, or could not write the answer
  3  stop: a person has to look
  4  wait for another worker, or for the agent to come back
With --format hook, every answer exits 0 and every failure exits 1.";

/// Run a coding agent on a markdown checklist, row by row, or print its next unit of work
#[derive(Parser)]
#[command(name = "refill-loop", version, after_help = after_help(AFTER_HELP), args_override_self = true)]
#[command(override_usage = "refill-loop QUEUE [OPTIONS] [--run AGENT [ARGS]...]")]
#[command(group(ArgGroup::new("memory").args(["state", "run", "last_exit", "status", "resume", "log"]).multiple(true)))]
#[command(group(ArgGroup::new("command").args(["run", "last_exit", "status", "resume", "log", "print"])))]
pub struct Flags {
    /// The day, with its year [default: today in local time]
    #[arg(long, value_name = "D")]
    pub today: Option<Day>,

    /// Refills in a row so far, for a driver that counts for itself
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub same_row: u32,

    /// Stop after this many refills or repairs; 0 never refills
    #[arg(long, value_name = "N", default_value_t = Limits::default().same_row_limit)]
    same_row_limit: u32,

    /// Your own refill order, in place of the built-in one
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub refill_text: Option<PathBuf>,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t = Format::Text, requires_if("hook", "memory"))]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Say what the loop is doing, and how its last 24 hours went
    #[arg(long, conflicts_with = "peek")]
    pub status: bool,

    /// Show what the agent did in its latest unit, and follow it while it runs
    #[arg(long, conflicts_with_all = ["peek", "format", "json"])]
    pub log: bool,

    /// With --log: the unit with this number
    #[arg(long, value_name = "N", requires = "log", value_parser = |text: &str| text.trim_start_matches('#').parse::<u64>())]
    pub unit: Option<u64>,

    /// After you have fixed the agent: forget all tries, and lift every stop but the day's cap
    #[arg(long, conflicts_with_all = ["peek", "format", "json"])]
    pub resume: bool,

    /// Run this agent on each unit. It comes last, and takes the rest of the line
    #[arg(long, value_name = "AGENT", num_args = 1.., allow_hyphen_values = true, help_heading = RUNNING)]
    #[arg(conflicts_with_all = ["peek", "format", "json", "same_row"])]
    pub run: Option<Vec<String>>,

    /// Fills {model} in the agent's arguments, for rows of one kind or for all others
    #[arg(long, value_name = "[KIND=]NAME", requires = "run", help_heading = RUNNING)]
    pub model: Vec<Model>,

    /// End the agent, and all that it started, after this long
    #[arg(long, value_name = "MINUTES", requires = "run", help_heading = RUNNING, default_value = "60")]
    pub timeout: Minutes,

    /// End an agent that has printed nothing for this long
    #[arg(long, value_name = "MINUTES", requires = "run", help_heading = RUNNING)]
    pub stall_timeout: Option<Minutes>,

    /// A second agent, which works while the first is down or over --max-usage
    #[arg(long, value_name = "'AGENT ARGS'", requires = "run", help_heading = RUNNING)]
    pub fallback: Option<String>,

    /// Stop once the last 24 hours have cost this much
    #[arg(long, value_name = "DOLLARS", requires = "run", help_heading = RUNNING)]
    max_cost: Option<Dollars>,

    /// Stop once the last 24 hours have used this many tokens
    #[arg(long, value_name = "N", requires = "run", help_heading = RUNNING, value_parser = value_parser!(u64).range(1..))]
    max_tokens: Option<u64>,

    /// Wait for the reset once this share of the agent's plan is used; over 100 allows paid use
    #[arg(long, value_name = "PERCENT", requires = "run", help_heading = RUNNING)]
    #[arg(default_value_t = 100, value_parser = value_parser!(u16).range(1..))]
    max_usage: u16,

    /// A shell command that must pass after each row, or the agent is sent to repair it
    #[arg(long, value_name = "COMMAND", requires = "run", help_heading = RUNNING)]
    pub check: Option<String>,

    /// A shell command that is given a message when the loop needs a person
    #[arg(long, value_name = "COMMAND", requires = "run", help_heading = RUNNING)]
    pub notify: Option<String>,

    /// Exit 3 at the first stop, and do not sleep through it
    #[arg(long, requires = "run", help_heading = RUNNING)]
    pub until_stop: bool,

    /// Do not look at the work tree: record no commits, and leave a failed row's files in it
    #[arg(long, requires = "run", help_heading = RUNNING)]
    pub no_git: bool,

    /// Have the work reviewed after this many finished rows, and before a refill
    #[arg(long, value_name = "N", requires = "memory", help_heading = RUNNING, default_value_t = 0, hide_default_value = true)]
    pub review: u32,

    /// From a driver script: the agent's exit status for the last unit (124 if it timed out)
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = MEMORY)]
    pub last_exit: Option<i32>,

    /// Remember each call here [default with --run, --last-exit, --status and --resume: the queue's own folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = MEMORY)]
    pub state: Option<PathBuf>,

    /// A row is stuck, and passed over, after this many tries
    #[arg(long, value_name = "N", requires = "memory", help_heading = MEMORY)]
    #[arg(default_value_t = Limits::default().max_tries, value_parser = value_parser!(u32).range(1..))]
    max_tries: u32,

    /// Stop a worker after this many units without a finished row
    #[arg(long, value_name = "N", requires = "memory", help_heading = MEMORY)]
    #[arg(default_value_t = Limits::default().max_idle, value_parser = value_parser!(u32).range(1..))]
    max_idle: u32,

    /// A stop lets one unit through after this long, then twice and four times as long
    #[arg(long, value_name = "MINUTES", requires = "memory", help_heading = MEMORY)]
    #[arg(default_value_t = Minutes(Limits::default().pause))]
    pause: Minutes,

    /// Stop a worker that has had this many units in 24 hours
    #[arg(long, value_name = "N", requires = "memory", help_heading = MEMORY)]
    #[arg(default_value_t = Limits::default().max_units, value_parser = value_parser!(u32).range(1..))]
    max_units: u32,

    /// This caller's name, where several share the queue
    #[arg(long, value_name = "NAME", requires = "memory", help_heading = MEMORY)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub worker: Option<String>,

    /// A worker holds its unit this long at most
    #[arg(long, value_name = "MINUTES", requires = "memory", help_heading = MEMORY)]
    #[arg(default_value_t = Minutes(Limits::default().lease))]
    lease: Minutes,

    /// Answer without recording anything
    #[arg(long, requires = "memory", help_heading = MEMORY)]
    pub peek: bool,

    /// Print a sample, with this program's and this queue's paths filled in
    #[arg(long, value_name = "SAMPLE", group = "setup", help_heading = "Set-up")]
    pub print: Option<Sample>,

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
    /// For an agent's stop hook; needs --last-exit 0 or --state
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
            max_spending: Spending { cost: self.max_cost, tokens: self.max_tokens },
            max_usage: Some(self.max_usage).filter(|&percent| self.run.is_some() && percent <= 100),
        }
    }

    /// Whether the command line asks for a hook. This must be known even if it does not parse.
    pub fn ask_for_hook() -> bool {
        let words: Vec<_> = std::env::args_os().take_while(|word| word != "--run").collect();
        words.iter().any(|word| word == "--format=hook")
            || words.windows(2).any(|pair| pair == ["--format", "hook"])
    }
}

/// A span of time that may have a fraction.
#[derive(Clone, Copy)]
pub struct Minutes(pub Duration);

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
