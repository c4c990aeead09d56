//! The wiring of `--status`.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::exit::Conclusion;
use super::output;
use super::refill_flags::{Format, LoopFlags};
use super::settings::project::Project;
use super::subject::Subject;
use crate::calendar::{DAY, Timestamp};
use crate::forecast::{Code, Outlook};
use crate::report::{self, Report};
use crate::state::folder::Folder;

/// Each project comes with the state folder that is named for it.
pub fn show<'a>(
    flags: &LoopFlags,
    projects: impl IntoIterator<Item = (&'a Project, Option<&'a Path>)>,
) -> Result<Conclusion> {
    let mut pages = Vec::new();
    for (project, state) in projects {
        let (input, now) = (&project.input, Timestamp::now()?);
        let subject = Subject {
            input,
            names: project.names(state, false),
            folder: Some(Folder::new(state, input)?),
            now,
            since: now.minus(DAY),
            day: flags.today.unwrap_or(now.day()),
            // A lack of rows is the night's business. While it lasts, the loop's own answer shows it.
            outlook: Outlook { ignore: vec![Code::F1, Code::F2], ..Outlook::default() },
            max_silence: u32::MAX,
        };
        pages.push(subject.report(flags.all, |report| render(flags, report))?);
    }
    match flags.format() {
        Format::Json if flags.all => output::print_page(output::json_array(&pages))?,
        Format::Json => output::print_page(pages.concat())?,
        _ => output::print_styled(&pages.join(&b'\n'))?,
    }
    Ok(Conclusion::Fine)
}

fn render(flags: &LoopFlags, report: &Report) -> Result<Vec<u8>> {
    let (mut page, health) = (Vec::new(), report.health.context("the loop has no state folder")?);
    match flags.format() {
        Format::Text => {
            report::status::text(&mut page, report, health, flags.all, output::terminal_width())?
        }
        Format::Json => report::status_json::write(&mut page, report, health)?,
        _ => bail!("--status prints text or json, and no other --format"),
    }
    output::complain("warning", report::warnings(report.file, report.warnings, report.skipped));
    Ok(page)
}
