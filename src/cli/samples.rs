//! `--print`: the files of `samples/`, with real paths in place of the made-up ones.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::escape::{shell, systemd};

const SYSTEMD: &str = concat!(
    include_str!("../../samples/systemd/refill-loop.service"),
    "\n",
    include_str!("../../samples/systemd/queue-forecast.service"),
    "\n",
    include_str!("../../samples/systemd/queue-forecast.timer"),
);

#[derive(Clone, Copy, ValueEnum)]
pub enum Sample {
    /// A queue with each form of row
    Queue,
    /// A driver script
    Driver,
    /// The crontab line for the night's check
    Cron,
    /// Units for the runner and the night's check
    Systemd,
    /// Claude Code's settings for the stop hook
    Hook,
}

impl Sample {
    pub fn filled(self, queue: Option<&Path>, state: Option<&Path>) -> Result<String> {
        let exe = std::env::current_exe().context("cannot find this program's own path")?;
        let forecast =
            text(&exe.with_file_name(format!("queue-forecast{}", std::env::consts::EXE_SUFFIX)))?;
        let (runner, project) = (text(&exe)?, text(Path::new("."))?);
        let (queue, state) =
            (text(queue.unwrap_or(Path::new("QUEUE.md")))?, state.map(text).transpose()?);
        let arguments = |quote: &dyn Fn(&str) -> String| match &state {
            Some(state) => format!("{} --state {}", quote(&queue), quote(state)),
            None => quote(&queue),
        };
        // An unescaped % ends a cron command.
        let cron = |word: &str| shell(word).replace('%', r"\%");
        let json = |word: &str| {
            shell(word).replace('\\', r"\\").replace('"', r#"\""#).replace('\t', r"\t")
        };
        Ok(match self {
            Self::Queue => include_str!("../../samples/sample_QUEUE.md").to_owned(),
            Self::Driver => fill(
                include_str!("../../samples/driver.sh"),
                &[
                    ("=refill-loop", format!("={}", shell(&runner))),
                    (":-QUEUE.md", format!(":-{}", shell(&queue))),
                    (
                        "${STATE:-}",
                        format!("${{STATE:-{}}}", state.as_deref().map(shell).unwrap_or_default()),
                    ),
                ],
            ),
            Self::Cron => fill(
                include_str!("../../samples/crontab"),
                &[(
                    r#""$HOME/.cargo/bin/queue-forecast" "$HOME/project/QUEUE.md""#,
                    format!("{} {}", cron(&forecast), arguments(&cron)),
                )],
            ),
            Self::Systemd => fill(
                SYSTEMD,
                &[
                    ("%h/project/QUEUE.md", arguments(&systemd)),
                    ("%h/project", project.replace('%', "%%")),
                    ("%h/.cargo/bin/refill-loop", systemd(&runner).replace("$$", "$")),
                    ("%h/.cargo/bin/queue-forecast", systemd(&forecast).replace("$$", "$")),
                    (
                        "PATH=%h/.local/bin:/usr/local/bin:/usr/bin:/bin",
                        systemd(&path_variable()).replace("$$", "$"),
                    ),
                ],
            ),
            Self::Hook => fill(
                include_str!("../../samples/stop-hook.json"),
                &[(
                    r#"refill-loop \"$CLAUDE_PROJECT_DIR/QUEUE.md\""#,
                    format!("{} {}", json(&runner), arguments(&json)),
                )],
            ),
        })
    }
}

/// A service finds the agent where this shell does.
fn path_variable() -> String {
    format!("PATH={}", std::env::var("PATH").unwrap_or_default())
}

fn text(path: &Path) -> Result<String> {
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
fn fill(sample: &str, values: &[(&str, String)]) -> String {
    let Some(((pattern, value), others)) = values.split_first() else { return sample.to_owned() };
    sample.split(pattern).map(|part| fill(part, others)).collect::<Vec<_>>().join(value)
}
