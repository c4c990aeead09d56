//! The wiring of `queue-forecast`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use super::exit::{self, Exit};
use super::flags::Input;
use super::forecast_flags::{Flags, Format};
use super::output;
use super::overlap::overlap;
use crate::calendar::{Day, Moment};
use crate::evidence::{audit::audit, replay::replay};
use crate::forecast::{Health, forecast};
use crate::journal::{Journal, Recalled};
use crate::memory::{Recent, Record};
use crate::queue::{Hindrances, Queue};
use crate::report::brief::{self, Brief};
use crate::report::{self, Report};

/// Cron mails standard error with the brief, so its warnings count towards the brief's lines.
const WARNINGS_IN_BRIEF: usize = 3;

/// The whole of `queue-forecast`.
pub fn main() -> ExitCode {
    exit::run(Exit::CouldNotRun, |flags: Flags| {
        flags.common.with_queue::<Flags>(|input| run(&flags, input))
    })
}

fn run(flags: &Flags, input: &Input) -> Result<Exit> {
    if flags.replay {
        return run_replay(flags, input);
    }
    let bytes = input.read()?;
    let text = input.decode(&bytes)?;
    let now = Moment::now()?;
    if let Some(folder) = flags.state.as_ref().filter(|_| flags.audit) {
        let queue = input.named(Queue::read(&text, flags.date.unwrap_or(now.day())))?;
        return run_audit(flags, input, &queue, folder, now);
    }
    let morning = flags.date.unwrap_or(now.coming_morning());
    let (queue, state) = overlap(
        bytes.len(),
        || input.named(Queue::read(&text, morning)),
        || flags.state.as_ref().map(|folder| read_state(flags, folder, morning, now)).transpose(),
    );
    run_forecast(flags, input, &queue?, state?, now)
}

/// The loop's memory, and for a brief its last records.
type LoopState = (Recalled, Option<Vec<Record>>);

fn read_state(flags: &Flags, folder: &Path, morning: Day, now: Moment) -> Result<LoopState> {
    let journal = Journal::open(folder)?;
    let last_records = || journal.last_records(|record| Recent::is_too_old(record, morning, now));
    Ok((journal.recall()?, (flags.format() == Format::Brief).then(last_records).transpose()?))
}

fn run_forecast(
    flags: &Flags,
    input: &Input,
    queue: &Queue,
    state: Option<LoopState>,
    now: Moment,
) -> Result<Exit> {
    let format = flags.format();
    let (mut health, mut recent, mut skipped) = (None, Recent::default(), 0);
    if let Some((mut recalled, records)) = state {
        let (sight, stuck) = recalled.memory.look_ahead(queue);
        if let Some(records) = &records {
            recent = Recent::gather(records, &sight, queue, now);
        }
        health = Some(Health {
            stuck,
            last_call: recalled.memory.last_call(),
            max_silence: flags.max_silence,
        });
        skipped = recalled.skipped;
        exit::leave_to_system((recalled, records));
    }

    let mornings = forecast(queue, &flags.outlook(), health.as_ref());
    let is_clean = mornings.iter().all(|morning| morning.findings.is_empty());
    let is_hushed = flags.quiet && is_clean;
    if is_hushed && recent.refilled.is_empty() {
        return Ok(Exit::Fine);
    }
    let mut warnings =
        if is_hushed { Vec::new() } else { output::warnings(&input.name, queue, skipped) };
    if format == Format::Brief && warnings.len() > WARNINGS_IN_BRIEF {
        let cut = warnings.drain(WARNINGS_IN_BRIEF - 1..).count();
        warnings.push(format!("{cut} more; --format rows shows them all"));
    }

    let nothing_stuck = Hindrances::new();
    let stuck = health.as_ref().map_or(&nothing_stuck, |health| &health.stuck);
    let report = &Report { file: &input.name, queue, stuck, mornings: &mornings };
    output::print(|out| match format {
        Format::Text => report::text::write(out, report),
        Format::Rows => report::rows::write(out, report),
        Format::Json => report::json::write(out, report),
        Format::Github => report::github::write(out, report),
        Format::Brief => {
            let colour =
                anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
            brief::write(
                out,
                &Brief {
                    report,
                    recent: &recent,
                    lines: brief::MOST_LINES - warnings.len(),
                    colour,
                },
            )
        }
    })?;
    output::complain("warning", warnings);
    Ok(if is_clean { Exit::Fine } else { Exit::Findings })
}

fn run_replay(flags: &Flags, input: &Input) -> Result<Exit> {
    let as_json = is_json(flags)?;
    ensure!(
        !input.is_stdin(),
        "--replay needs the queue's path, and standard input has no history"
    );
    let replay = input.named(replay(input.path, &flags.outlook()))?;
    output::print(|out| {
        if as_json {
            report::replay::json(out, &replay)
        } else {
            report::replay::text(out, &replay)
        }
    })?;
    output::complain("warning", replay.notes.iter().map(|note| format!("{}: {note}", input.name)));
    Ok(Exit::Fine)
}

fn run_audit(
    flags: &Flags,
    input: &Input,
    queue: &Queue,
    folder: &Path,
    now: Moment,
) -> Result<Exit> {
    let as_json = is_json(flags)?;
    let path = (!input.is_stdin()).then_some(input.path);
    let audit = audit(queue, path, folder, now)?;
    output::print(|out| {
        if as_json { report::audit::json(out, &audit) } else { report::audit::text(out, &audit) }
    })?;
    Ok(Exit::Fine)
}

fn is_json(flags: &Flags) -> Result<bool> {
    match flags.format() {
        Format::Json => Ok(true),
        Format::Text => Ok(false),
        _ => bail!("--replay and --audit print text or json, and no other --format"),
    }
}
