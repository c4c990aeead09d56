//! `--print`: the files of `samples/`, with real paths in place of the made-up ones.

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;

use super::fill::{fill, only, program, text};
use super::services::Services;
use super::settings::Values;
use super::settings::file::SettingsFile;
use super::settings::project::Project;
use crate::escape::shell;
use crate::report::words::optional;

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
            only(&given, &[])?;
            return Ok(include_str!("../../samples/sample_QUEUE.md").to_owned());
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
                let (program, queue) = (program("refill-loop")?, text(&project.input.path)?);
                Ok(self.for_script(&program, &queue, state.as_deref()))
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
        let state = optional(" --state ", state.map(json), "");
        let command = format!("{} {}{state}", json(program), json(queue));
        let made_up = r#"refill-loop \"$CLAUDE_PROJECT_DIR/QUEUE.md\""#;
        fill(include_str!("../../samples/stop-hook.json"), &[(made_up, command)])
    }
}
