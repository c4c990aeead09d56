//! The wiring of `--status`.

use std::io::Write;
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

fn subject<'a>(
    flags: &LoopFlags,
    project: &'a Project,
    state: Option<&Path>,
) -> Result<Subject<'a>> {
    let (input, now) = (&project.input, Timestamp::now()?);
    Ok(Subject {
        input,
        names: project.names(state, false),
        folder: Some(Folder::new(state, input)?),
        now,
        since: now.minus(DAY),
        day: flags.today.unwrap_or(now.day()),
        // A lack of rows is the night's business. While it lasts, the loop's own answer shows it.
        outlook: Outlook { ignore: vec![Code::F1, Code::F2], ..Outlook::default() },
        max_silence: u32::MAX,
    })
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

pub fn one(flags: &LoopFlags, project: &Project, state: Option<&Path>) -> Result<Conclusion> {
    let page = subject(flags, project, state)?.report(|report| render(flags, report))?;
    print(flags, &page)
}

pub fn all(flags: &LoopFlags, projects: &[Project]) -> Result<Conclusion> {
    let page = |project: &Project| {
        let state = project.values.first("state").map(Path::new);
        subject(flags, project, state)?.report_among_others(|report| render(flags, report))
    };
    let pages = projects.iter().map(page).collect::<Result<Vec<_>>>()?;
    let page = if flags.format() == Format::Json {
        output::json_array(&pages)
    } else {
        pages.join(&b'\n')
    };
    print(flags, &page)
}

fn print(flags: &LoopFlags, page: &[u8]) -> Result<Conclusion> {
    match flags.format() {
        Format::Json => output::print(|out| out.write_all(page))?,
        _ => output::print_styled(|out| out.write_all(page))?,
    }
    Ok(Conclusion::Fine)
}
