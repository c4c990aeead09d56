//! The flags of `queue-forecast`.

use clap::{Parser, ValueEnum};

use super::flags::{Common, after_help};
use super::settings::lasting::ForecastSettings;
use crate::calendar::Day;

const AFTER_HELP: &str = "\
Examples:
  queue-forecast --all --format brief    tonight's mail, for all your projects
  queue-forecast --format rows           why each row is or isn't taken
  queue-forecast --replay                would this have warned me?
  refill-loop --print cron               the crontab line, ready to use

Exit codes:
  0  clean
  1  at least one finding
  2  could not run, or --notify failed";

/// Fail tonight if tomorrow's agent loop is at risk
#[derive(Parser)]
#[command(name = "queue-forecast", version, after_help = after_help(AFTER_HELP), args_override_self = true)]
pub struct ForecastFlags {
    /// The morning to forecast, with its year [default: today before 05:00, tomorrow after]
    #[arg(long, value_name = "D")]
    pub date: Option<Day>,

    /// Every project in your settings, in one message
    #[arg(long, conflicts_with_all = ["queue", "state", "replay", "audit"])]
    pub all: bool,

    /// Send the brief with the settings' notify command, or else through this machine's mailer
    #[arg(long, conflicts_with_all = ["queue", "replay", "audit"])]
    pub send: bool,

    #[command(flatten)]
    pub settings: ForecastSettings,

    /// Judge the file alone, and read no state folder
    #[arg(long, conflicts_with_all = ["state", "audit", "max_silence"])]
    pub no_state: bool,

    /// How to print it
    #[arg(long, value_enum, default_value_t = ForecastFormat::Text)]
    format: ForecastFormat,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Print nothing on a clean night, but for a brief that has something to read
    #[arg(long)]
    pub quiet: bool,

    /// Forecast each past morning from git history, beside what that day closed
    #[arg(long, help_heading = "Evidence", conflicts_with_all = ["date", "days", "state", "quiet", "notify", "audit"])]
    pub replay: bool,

    /// Count what became of the rows that refills opened, beside all others
    #[arg(long, help_heading = "Evidence")]
    #[arg(conflicts_with_all = ["days", "pace", "ignore", "quiet", "notify", "max_silence"])]
    pub audit: bool,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ForecastFormat {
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

impl ForecastFlags {
    pub fn format(&self) -> ForecastFormat {
        if self.json { ForecastFormat::Json } else { self.format }
    }
}
