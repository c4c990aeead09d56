//! `--print`: the files of `samples/`, with real paths in place of the made-up ones.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::services::Services;
use super::settings::Values;
use super::settings::file::SettingsFile;
use super::settings::project::Project;
use crate::escape::shell;

#[derive(Clone, Copy, ValueEnum)]
pub enum Sample {
    Cron,
    Systemd,
    Launchd,
    Queue,
    Driver,
    Hook,
}

impl Sample {
    /// `given` are the settings on the command line. None of them is dropped without an error.
    pub fn filled(self, queue: Option<&Path>, given: &Values) -> Result<String> {
        let mut given = given.clone();
        given.make_paths_absolute()?;
        if matches!(self, Self::Queue) {
            return only(&given, &[])
                .map(|()| include_str!("../../samples/sample_QUEUE.md").to_owned());
        }
        let file = queue.is_none().then(SettingsFile::read).transpose()?;
        let project = match &file {
            Some(file) => Project::here(file)?,
            None => Project::of_queue(queue.unwrap_or(Path::new(""))),
        };
        let services = || Services::new(&project, file.as_ref(), &given);
        match self {
            Self::Cron => services()?.cron(),
            Self::Systemd => services()?.systemd(),
            Self::Launchd => services()?.launchd(),
            _ => {
                only(&given, &["state"])?;
                let state = given.first("state").or(project.values.first("state"));
                let state = state.map(|path| text(Path::new(path))).transpose()?;
                Ok(self.for_script(
                    &program("refill-loop")?,
                    &text(&project.input.path)?,
                    state.as_deref(),
                ))
            }
        }
    }

    fn for_script(self, program: &str, queue: &str, state: Option<&str>) -> String {
        if matches!(self, Self::Driver) {
            let state = format!("${{STATE:-{}}}", state.map(shell).unwrap_or_default());
            let values = [
                ("=refill-loop", format!("={}", shell(program))),
                (":-QUEUE.md", format!(":-{}", shell(queue))),
                ("${STATE:-}", state),
            ];
            return fill(include_str!("../../samples/driver.sh"), &values);
        }
        let json = |word: &str| {
            shell(word).replace('\\', r"\\").replace('"', r#"\""#).replace('\t', r"\t")
        };
        let state = state.map(|state| format!(" --state {}", json(state))).unwrap_or_default();
        let command = format!("{} {}{state}", json(program), json(queue));
        fill(
            include_str!("../../samples/stop-hook.json"),
            &[(r#"refill-loop \"$CLAUDE_PROJECT_DIR/QUEUE.md\""#, command)],
        )
    }
}

/// Refuses any of `given` but these.
pub fn only(given: &Values, keys: &[&str]) -> Result<()> {
    match given.0.keys().find(|key| !keys.contains(&key.as_str())) {
        Some(key) => {
            bail!("this sample has no place for --{key}; leave it out, or keep it with --init")
        }
        None => Ok(()),
    }
}

/// The path of one of our two programs.
pub fn program(name: &str) -> Result<String> {
    let own = std::env::current_exe().context("cannot find this program's own path")?;
    text(&own.with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX)))
}

pub fn text(path: &Path) -> Result<String> {
    let text = std::path::absolute(path)?.into_os_string().into_string().unwrap_or_default();
    let is_plain = !text.is_empty() && !text.contains(|c: char| c.is_control() && c != '\t');
    ensure!(
        is_plain,
        "{}: a sample can't hold a path with a line break, or one that is not UTF-8",
        path.display()
    );
    Ok(text)
}

/// Replaces each pattern with its value. No value is searched in turn.
pub fn fill(sample: &str, values: &[(&str, String)]) -> String {
    let Some(((pattern, value), others)) = values.split_first() else { return sample.to_owned() };
    sample.split(pattern).map(|part| fill(part, others)).collect::<Vec<_>>().join(value)
}
