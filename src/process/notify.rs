//! `--notify`: hands a message to the user's own command.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::{Job, Output, run_unsupervised, shell};
use crate::escape;
use crate::exit::Exit;
use crate::secrets::Secrets;

pub const SUBJECT_VARIABLE: &str = "REFILL_LOOP_SUBJECT";
const LIMIT: Duration = Duration::from_secs(20);

/// The machine's own mailer, which cron uses too.
pub fn mailer() -> Option<PathBuf> {
    let names = ["sendmail", "/usr/sbin/sendmail", "/usr/lib/sendmail"];
    names.into_iter().find_map(|name| which::which(name).ok())
}

/// Hands `message` to the mailer with its first line as the subject, which cron can't do. It goes to
/// whom cron would send it.
pub fn mail(message: &str) -> Result<()> {
    let mailer = mailer().context("this machine has no mailer")?;
    let script =
        format!(r#"{} -i -- "${{MAILTO:-$(id -un)}}""#, escape::shell(&mailer.to_string_lossy()));
    let subject = escape::mail_header(message.lines().next().unwrap_or_default());
    let headers = "MIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: 8bit";
    send(&script, format!("Subject: {subject}\n{headers}\n\n{message}"))
}

pub fn send(script: &str, message: String) -> Result<()> {
    let mut command = shell(script);
    command.env(SUBJECT_VARIABLE, message.lines().next().unwrap_or_default());
    let job = Job { command, input: message, output: Output::default() };
    let (exit, output) =
        run_unsupervised(job, LIMIT).context("cannot start the --notify command")?;
    let last_line = output.tail.last_line(&Secrets::from_environment().with_command(script));
    let said = last_line.map(|line| format!(": {line}")).unwrap_or_default();
    match exit {
        Exit::SUCCESS => Ok(()),
        Exit::TimedOut => {
            bail!("the --notify command timed out after {} s{said}", LIMIT.as_secs())
        }
        exit => bail!("the --notify command failed with exit status {}{said}", exit.status()),
    }
}
