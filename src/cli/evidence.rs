//! The wiring of `--replay` and `--audit`.

use anyhow::{Context, Result, bail, ensure};

use super::exit::Conclusion;
use super::forecast_flags::{ForecastFlags, ForecastFormat};
use super::output;
use crate::calendar::Timestamp;
use crate::evidence;
use crate::forecast::Outlook;
use crate::input::Input;
use crate::queue::Queue;
use crate::report;
use crate::state::folder::Folder;

pub fn replay(flags: &ForecastFlags, input: &Input, outlook: &Outlook) -> Result<Conclusion> {
    let (as_json, is_file) = (is_json(flags)?, !input.is_stdin());
    ensure!(is_file, "--replay needs the queue's path, and standard input has no history");
    let replay = input.named(evidence::replay::replay(&input.path, outlook, Timestamp::now()?))?;
    let write = if as_json { report::replay::json } else { report::replay::text };
    output::print(|out| write(out, &replay))?;
    output::complain("warning", replay.notes.iter().map(|note| format!("{}: {note}", input.name)));
    Ok(Conclusion::Fine)
}

pub fn audit(flags: &ForecastFlags, input: &Input, folder: Option<Folder>) -> Result<Conclusion> {
    let as_json = is_json(flags)?;
    let bytes = input.read()?;
    let text = input.decode(&bytes)?;
    let folder = folder.context(
        "--audit needs the loop's state folder, and this queue has no default one; \
         name it with --state",
    )?;
    let now = Timestamp::now()?;
    let mut queue = input.named(Queue::read(&text, flags.date.unwrap_or(now.day())))?;
    let audit = evidence::audit::audit(&mut queue, &folder, now)?;
    let write = if as_json { report::audit::json } else { report::audit::text };
    output::print(|out| write(out, &audit))?;
    Ok(Conclusion::Fine)
}

fn is_json(flags: &ForecastFlags) -> Result<bool> {
    match flags.format() {
        ForecastFormat::Json => Ok(true),
        ForecastFormat::Text => Ok(false),
        _ => bail!("--replay and --audit print text or json, and no other --format"),
    }
}
