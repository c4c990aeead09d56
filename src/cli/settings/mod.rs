//! The settings: the flags that last. `lasting.rs` declares them, and `file.rs` stores them.

pub mod file;
pub mod lasting;
pub mod project;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

/// The words of each setting, by its key, which is its flag's name. A switch has `true` or `false`.
#[derive(Clone, Debug, Default)]
pub struct Values(pub BTreeMap<String, Vec<String>>);

/// A parser for the settings `S` alone.
fn command<S: Args>() -> Command {
    S::augment_args(Command::new("settings").no_binary_name(true).disable_help_flag(true))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueType {
    Switch,
    One,
    List,
}

/// Every key, with the form of its value.
static KEYS: LazyLock<BTreeMap<String, ValueType>> = LazyLock::new(|| {
    let commands = [command::<lasting::LoopSettings>(), command::<lasting::ForecastSettings>()];
    let flags = commands.iter().flat_map(Command::get_arguments).filter_map(|arg| {
        let form = match arg.get_action() {
            ArgAction::SetTrue => ValueType::Switch,
            ArgAction::Append => ValueType::List,
            _ => ValueType::One,
        };
        Some((arg.get_long()?.to_owned(), form))
    });
    flags.chain([(file::QUEUE.to_owned(), ValueType::One)]).collect()
});

pub fn value_type(key: &str) -> Option<ValueType> {
    KEYS.get(key).copied()
}

impl Values {
    /// Those of `S` that were typed on the command line.
    pub fn given<S: Args>(matches: &ArgMatches) -> Self {
        let command = command::<S>();
        let given = command.get_arguments().filter_map(|arg| {
            let id = Some(arg.get_id().as_str())
                .filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine))?;
            let words = matches.get_raw(id)?.map(|word| word.to_string_lossy().into_owned());
            Some((arg.get_long()?.to_owned(), words.collect()))
        });
        Self(given.collect())
    }

    /// With `stronger` in place of those that both have.
    pub fn under(mut self, stronger: &Self) -> Self {
        self.0.extend(stronger.0.clone());
        self
    }

    /// For a command that changes its folder, or is run from another.
    pub fn make_paths_absolute(&mut self) -> Result<()> {
        for path in self.paths() {
            *path = std::path::absolute(&*path)?.to_string_lossy().into_owned();
        }
        Ok(())
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut String> {
        let is_path = |key: &str| [file::QUEUE, "state", "refill-text"].contains(&key);
        self.0.iter_mut().filter(move |(key, _)| is_path(key)).flat_map(|(_, words)| words)
    }

    pub fn first(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.first().map(String::as_str)
    }

    /// Those of `S` as words of a command line, with `--run` last.
    pub fn arguments<S: Args>(&self) -> Vec<String> {
        let (command, mut arguments, mut last) = (command::<S>(), Vec::new(), Vec::new());
        for key in command.get_arguments().filter_map(Arg::get_long) {
            let Some(words) = self.0.get(key) else { continue };
            match (value_type(key), self.first(key)) {
                _ if key == "run" => last = [&["--run".to_owned()], &words[..]].concat(),
                (Some(ValueType::Switch), Some("true")) => arguments.push(format!("--{key}")),
                (Some(ValueType::Switch), Some("false")) => {}
                _ => arguments.extend(words.iter().map(|word| format!("--{key}={word}"))),
            }
        }
        [arguments, last].concat()
    }

    /// Those that `S` does not have are passed over.
    pub fn parse<S: Args + FromArgMatches>(&self) -> Result<S> {
        let matches = command::<S>().try_get_matches_from(self.arguments::<S>());
        matches.and_then(|matches| S::from_arg_matches(&matches)).map_err(|error| {
            let message = error.to_string();
            anyhow!("{}", message.lines().next().unwrap_or_default().trim_start_matches("error: "))
        })
    }
}
