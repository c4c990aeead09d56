//! `--notify`: hands a message to the user's own command.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::{Job, run_unsupervised, shell};
use crate::exit::Exit;
use crate::secrets::Secrets;
use crate::stream::OutputTail;

pub const SUBJECT_VARIABLE: &str = "REFILL_LOOP_SUBJECT";
const LIMIT: Duration = Duration::from_secs(20);

pub fn send(script: &str, message: String) -> Result<()> {
    let mut command = shell(script);
    command.env(SUBJECT_VARIABLE, message.lines().next().unwrap_or_default());
    let job =
        Job { command, input: message, reader: OutputTail::default(), log: None, limit: LIMIT };
    let finished = run_unsupervised(job).context("cannot start the --notify command")?;
    let said = finished
        .output
        .last_line(&Secrets::from_environment().with_command(script))
        .map(|line| format!(": {line}"))
        .unwrap_or_default();
    match finished.exit {
        Exit::SUCCESS => Ok(()),
        Exit::TimedOut => {
            bail!("the --notify command timed out after {} s{said}", LIMIT.as_secs())
        }
        exit => bail!("the --notify command failed with exit status {}{said}", exit.status()),
    }
}
