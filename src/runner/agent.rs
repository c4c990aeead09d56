//! The agent's command line. No shell reads it, and what is filled in is not looked at again.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::queue::Kind;
use crate::report::AnswerText;

const MODEL: &str = "{model}";
const PROMPT: &str = "{prompt}";
const KINDS: [Kind; 3] = [Kind::Routine, Kind::Judgment, Kind::Upstream];
/// The system refuses a longer argument or variable. Standard input has no limit.
const LONGEST_ARGUMENT: usize = if cfg!(windows) { 7_000 } else { 100_000 };

/// One `--model`.
#[derive(Clone, Debug)]
pub struct Model {
    kind: Option<Kind>,
    name: String,
}

impl FromStr for Model {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (word, name) = text.split_once('=').unzip();
        let name = name.unwrap_or(text);
        ensure!(!name.is_empty(), "the model needs a name");
        let kind = KINDS.into_iter().find(|kind| word == Some(&kind.to_string()));
        let is_known = word.is_none() || kind.is_some();
        ensure!(is_known, "the kind before = must be routine, judgment or upstream");
        Ok(Self { kind, name: name.to_owned() })
    }
}

pub struct Agent {
    pub name: String,
    program: PathBuf,
    arguments: Vec<String>,
    models: HashMap<Kind, String>,
}

impl Agent {
    pub fn new(words: &[String], models: &[Model]) -> Result<Self> {
        let (name, arguments) = words.split_first().context("--run needs the agent's command")?;
        let models = models_by_kind(arguments, models)?;
        // The path is not resolved any further, so an agent that updates its own link is followed.
        let program = which::which(name)
            .map_err(|_| anyhow!("cannot start the agent: {name} is no program on PATH"))?;
        Ok(Self { name: name.clone(), program, arguments: arguments.to_vec(), models })
    }

    /// For `--fallback`, which is split as a shell would split it.
    pub fn from_line(line: &str) -> Result<Self> {
        let words = shlex::split(line).unwrap_or_default();
        ensure!(!words.is_empty(), "--fallback needs an agent's command, with every quote closed");
        if line.contains(MODEL) {
            bail!("--fallback has no {MODEL}; name its model in its own arguments");
        }
        Self::new(&words, &[])
    }

    pub fn line(&self) -> String {
        format!("{} {}", self.name, self.arguments.join(" "))
    }

    pub fn model(&self, kind: Kind) -> Option<&str> {
        self.models.get(&kind).map(String::as_str)
    }

    /// An argument in which `{prompt}` is left as it is, because a shell might run the row's text.
    pub fn unfilled_argument(&self) -> Option<&String> {
        self.arguments.iter().find(|word| word.contains(PROMPT) && before_prompt(word).is_none())
    }

    /// The command for a unit, and its standard input.
    pub fn command(&self, kind: Kind, text: &AnswerText) -> (Command, String) {
        let mut command = Command::new(&self.program);
        command.envs(text.variables(LONGEST_ARGUMENT));
        let mut input = text.prompt.as_ref().map(|prompt| format!("{prompt}\n"));
        for word in &self.arguments {
            match before_prompt(word).zip(text.prompt.as_ref()) {
                Some((flag, prompt)) => {
                    input = None;
                    command.arg(flag.to_owned() + &prompt.within(LONGEST_ARGUMENT, str::len))
                }
                None => command.arg(word.replace(MODEL, self.model(kind).unwrap_or_default())),
            };
        }
        (command, input.unwrap_or_default())
    }
}

/// Each kind's model, if the `arguments` have a place for one.
pub fn models_by_kind(arguments: &[String], models: &[Model]) -> Result<HashMap<Kind, String>> {
    let has_place = arguments.iter().any(|word| word.contains(MODEL));
    if has_place && models.is_empty() {
        bail!("the agent's arguments have {MODEL}, but no --model stands before --run");
    } else if !has_place && !models.is_empty() {
        bail!("--model needs {MODEL} in the agent's arguments, as in: --model {MODEL}");
    }
    let model_for = |kind| {
        let named = |wanted| models.iter().rfind(|model| model.kind == wanted);
        let model = named(Some(kind)).or(named(None));
        let model = model
            .with_context(|| format!("no --model serves {kind} rows; add a bare --model NAME"))?;
        Ok((kind, model.name.clone()))
    };
    KINDS.into_iter().filter(|_| has_place).map(model_for).collect()
}

/// What stands before the prompt in `{prompt}` or `--flag={prompt}`.
fn before_prompt(word: &str) -> Option<&str> {
    let is_flag =
        |start: &str| start.starts_with('-') && start.ends_with('=') && !start.contains(' ');
    word.strip_suffix(PROMPT).filter(|start| start.is_empty() || is_flag(start))
}
