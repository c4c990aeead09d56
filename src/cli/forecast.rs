//! The wiring of `queue-forecast`.

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::exit::{self, Conclusion};
use super::forecast_flags::{Flags, Format};
use super::output;
use super::subject::Subject;
use crate::calendar::Timestamp;
use crate::evidence::{audit::audit, replay::replay};
use crate::input::Input;
use crate::process::notify;
use crate::queue::Queue;
use crate::report::brief::{self, Brief};
use crate::report::{self, Report};
use crate::state::folder::Folder;

/// Cron mails standard error with the brief, so its warnings count towards the brief's lines.
const WARNINGS_IN_BRIEF: usize = 3;

/// The whole of `queue-forecast`.
pub fn main() -> ExitCode {
    exit::run(Conclusion::CouldNotRun, |flags: Flags| {
        flags.common.with_queue::<Flags>(|input| match flags {
            Flags { replay: true, .. } => run_replay(&flags, &input),
            Flags { audit: true, .. } => run_audit(&flags, &input),
            _ => run_and_notify(&flags, &input),
        })
    })
}

/// A forecast that can't run is news too, and may have no other way to reach its reader.
fn run_and_notify(flags: &Flags, input: &Input) -> Result<Conclusion> {
    let mut message = None;
    let exit = run(flags, input, &mut message);
    let failure = exit.as_ref().err().map(|error| {
        let cause = std::iter::once(format!("{error:#}"));
        report::alert::with_subject("the night's check could not run", &input.name, cause)
    });
    let sent = flags
        .notify
        .as_ref()
        .zip(message.or(failure))
        .map(|(script, text)| notify::send(script, text));
    exit.and_then(|exit| sent.transpose().map(|_| exit))
}

/// The named folder, or else the default one if it exists.
fn state_folder(flags: &Flags, input: &Input) -> Result<Option<Folder>> {
    if flags.no_state || (flags.state.is_none() && input.is_stdin()) {
        return Ok(None);
    }
    let folder = Folder::new(flags.state.as_deref(), input)?;
    Ok((flags.state.is_some() || folder.path.exists()).then_some(folder))
}

/// `message` is set to what `--notify` should send.
fn run(flags: &Flags, input: &Input, message: &mut Option<String>) -> Result<Conclusion> {
    let (now, folder) = (Timestamp::now()?, state_folder(flags, input)?);
    let day = flags.date.unwrap_or(now.coming_morning());
    let subject = Subject {
        input,
        folder,
        now,
        day,
        outlook: flags.outlook(),
        max_silence: flags.max_silence,
    };
    subject.report(|report| judge(flags, report, message))
}

fn judge(flags: &Flags, report: &Report, message: &mut Option<String>) -> Result<Conclusion> {
    let is_clean = report.mornings.iter().all(|morning| morning.findings.is_empty());
    let is_worth_sending = !is_clean || brief::has_something_to_read(report);
    if is_worth_sending && flags.notify.is_some() {
        *message = Some(Brief::new(report, brief::MOST_LINES).to_plain_text());
    }
    if !flags.quiet || !is_clean || (is_worth_sending && flags.format() == Format::Brief) {
        print(flags.format(), report)?;
    }
    Ok(if is_clean { Conclusion::Fine } else { Conclusion::Findings })
}

fn print(format: Format, report: &Report) -> Result<()> {
    let is_in_brief = |warning: &_| {
        format == Format::Brief && brief::is_to_read(warning, report.health.is_some())
    };
    let others = report.warnings.iter().filter(|warning| !is_in_brief(warning));
    let mut warnings = report::warnings(report.file, others, report.skipped);
    if format == Format::Brief && warnings.len() > WARNINGS_IN_BRIEF {
        let cut = warnings.drain(WARNINGS_IN_BRIEF - 1..).count();
        warnings.push(format!("{cut} more; --format rows shows them all"));
    }
    match format {
        Format::Text => output::print(|out| report::text::write(out, report)),
        Format::Rows => output::print(|out| report::rows::write(out, report)),
        Format::Json => output::print(|out| report::json::write(out, report)),
        Format::Github => output::print(|out| report::github::write(out, report)),
        Format::Brief => output::print_styled(|out| {
            Brief::new(report, brief::MOST_LINES - warnings.len()).write(out)
        }),
    }?;
    output::complain("warning", warnings);
    Ok(())
}

fn run_replay(flags: &Flags, input: &Input) -> Result<Conclusion> {
    let as_json = is_json(flags)?;
    ensure!(
        !input.is_stdin(),
        "--replay needs the queue's path, and standard input has no history"
    );
    let replay = input.named(replay(&input.path, &flags.outlook(), Timestamp::now()?))?;
    output::print(|out| {
        if as_json {
            report::replay::json(out, &replay)
        } else {
            report::replay::text(out, &replay)
        }
    })?;
    output::complain("warning", replay.notes.iter().map(|note| format!("{}: {note}", input.name)));
    Ok(Conclusion::Fine)
}

fn run_audit(flags: &Flags, input: &Input) -> Result<Conclusion> {
    let as_json = is_json(flags)?;
    let bytes = input.read()?;
    let text = input.decode(&bytes)?;
    let folder = state_folder(flags, input)?
        .context("--audit needs the loop's state folder, and this queue has no default one; name it with --state")?;
    let now = Timestamp::now()?;
    let mut queue = input.named(Queue::read(&text, flags.date.unwrap_or(now.day())))?;
    let audit = audit(&mut queue, &folder, now)?;
    output::print(|out| {
        if as_json { report::audit::json(out, &audit) } else { report::audit::text(out, &audit) }
    })?;
    Ok(Conclusion::Fine)
}

fn is_json(flags: &Flags) -> Result<bool> {
    match flags.format() {
        Format::Json => Ok(true),
        Format::Text => Ok(false),
        _ => bail!("--replay and --audit print text or json, and no other --format"),
    }
}
