//! The flags of `refill-loop`: its commands, and its [settings](super::settings::lasting).

use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, ArgGroup, Parser, ValueEnum};

use super::flags::{Common, SET_UP, after_help};
use super::known_agent::KnownAgent;
use super::samples::Sample;
use super::settings::lasting::{LoopSettings, MEMORY, RUNNING};
use crate::calendar::Day;

const SCRIPTS: &str = "For scripts";
/// What a new user needs, and so all that `-h` shows.
const FIRST: [&str; 13] = [
    "queue", "init", "start", "status", "all", "log", "suspend", "resume", "check", "notify",
    "hours", "max_cost", "print",
];
/// The commands that run an agent, or set one up.
const RUNNERS: [&str; 4] = ["run", "start", "init", "print"];
/// The commands that act on a state folder, and run no agent.
const ON_STATE: [&str; 5] = ["last_exit", "status", "suspend", "resume", "log"];
const EXAMPLES: &str = "\
Examples:
  refill-loop --init claude --check 'cargo test'   set up this folder
  refill-loop --start                              run the loop
  refill-loop --status                             what is it doing?
  refill-loop --print cron                         the line for the night's check";
const EXIT_CODES: &str = "\
Exit codes:
  0  a unit
  2  could not run, or could not write the answer
  3  stop: a person has to look
  4  wait for another worker, for the agent to come back, or for --hours or --resume
With --format hook, every answer exits 0 and every failure exits 1.";

/// Run a coding agent on a markdown checklist, row by row, or print its next unit of work
#[derive(Parser)]
#[command(name = "refill-loop", version, args_override_self = true, mut_args = constrain)]
#[command(after_help = after_help(EXAMPLES), after_long_help = after_help(&format!("{EXAMPLES}\n\n{EXIT_CODES}")))]
#[command(override_usage = "refill-loop [QUEUE] [OPTIONS] [--run AGENT [ARGS]...]")]
#[command(group(ArgGroup::new("runner").args(RUNNERS).multiple(true)))]
#[command(group(ArgGroup::new("memory").arg("state").args(RUNNERS).args(ON_STATE).multiple(true)))]
#[command(group(ArgGroup::new("command").args(["init", "start"]).args(ON_STATE).arg("print")))]
pub struct LoopFlags {
    /// Add this folder to your settings, with this agent and the flags that you give
    #[arg(long, value_name = "AGENT", conflicts_with_all = ["peek", "format", "json", "today", "same_row"])]
    pub init: Option<KnownAgent>,

    /// Run this folder's loop, as it is set up
    #[arg(long, conflicts_with_all = ["peek", "format", "json", "same_row"])]
    pub start: bool,

    /// Say what the loop is doing, and how its last 24 hours went
    #[arg(long, conflicts_with = "peek")]
    pub status: bool,

    /// With --status: every project in your settings
    #[arg(long, requires = "status", conflicts_with_all = ["queue", "state", "init", "start", "run"])]
    #[arg(conflicts_with_all = ["last_exit", "suspend", "resume", "log", "print"])]
    pub all: bool,

    /// Show what the agent did last, and follow it while it runs
    #[arg(long, conflicts_with_all = ["peek", "format", "json"])]
    pub log: bool,

    /// With --log: the unit with this number
    #[arg(long, value_name = "N", requires = "log")]
    #[arg(value_parser = |text: &str| text.trim_start_matches('#').parse::<u64>())]
    pub unit: Option<u64>,

    /// Let the agent finish its row, and then wait until --resume
    #[arg(long, conflicts_with_all = ["peek", "format", "json"])]
    pub suspend: bool,

    /// Go on after --suspend. Otherwise: forget all tries, and lift every stop but the day's caps
    #[arg(long, conflicts_with_all = ["peek", "format", "json"])]
    pub resume: bool,

    #[command(flatten)]
    pub settings: LoopSettings,

    /// The day, with its year [default: today in local time]
    #[arg(long, value_name = "D", help_heading = SCRIPTS)]
    pub today: Option<Day>,

    /// Refills in a row so far, for a driver that counts for itself
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = SCRIPTS)]
    pub same_row: u32,

    /// How to print the answer
    #[arg(long, value_enum, default_value_t = Format::Text, requires_if("hook", "memory"), help_heading = SCRIPTS)]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format", help_heading = SCRIPTS)]
    json: bool,

    /// The agent's exit status for the last unit (124 if it timed out)
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = SCRIPTS)]
    pub last_exit: Option<i32>,

    /// Answer without recording anything
    #[arg(long, requires = "memory", help_heading = SCRIPTS)]
    pub peek: bool,

    /// With --init: the project's name in messages [default: its folder's]
    #[arg(long, requires = "init", help_heading = SET_UP, value_parser = NonEmptyStringValueParser::new())]
    pub name: Option<String>,

    /// Print a sample, with this program's and this project's paths filled in
    #[arg(long, value_name = "SAMPLE", help_heading = SET_UP)]
    pub print: Option<Sample>,

    #[command(flatten)]
    pub common: Common,
}

/// On the command line, a setting needs a command that uses it.
fn constrain(arg: Arg) -> Arg {
    let is_first = FIRST.contains(&arg.get_id().as_str());
    let arg = match (arg.get_id().as_str(), arg.get_help_heading()) {
        ("run", _) => arg
            .conflicts_with("init")
            .conflicts_with_all(ON_STATE)
            .conflicts_with_all(["peek", "format", "json", "same_row"]),
        ("state", _) => arg,
        (_, Some(RUNNING)) => arg.requires("runner"),
        (_, Some(MEMORY)) => arg.requires("memory"),
        _ => arg,
    };
    arg.hide_short_help(!is_first)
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

impl LoopFlags {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// Whether the command line asks for a hook. This must be known even if it does not parse.
    pub fn ask_for_hook() -> bool {
        let words: Vec<_> = std::env::args_os().take_while(|word| word != "--run").collect();
        words.iter().any(|word| word == "--format=hook")
            || words.windows(2).any(|pair| pair == ["--format", "hook"])
    }
}
