//! The wiring of `queue-forecast`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::ArgMatches;

use super::exit::{self, Conclusion};
use super::forecast_flags::{ForecastFlags, ForecastFormat};
use super::settings::Values;
use super::settings::file::{SettingsFile, notify_in_faulty_file};
use super::settings::lasting::ForecastSettings;
use super::settings::project::Project;
use super::subject::Subject;
use super::{evidence, output};
use crate::calendar::Timestamp;
use crate::escape::visible;
use crate::process::notify;
use crate::report::brief::{self, MOST_LINES, brief};
use crate::report::message::{Message, Verdict};
use crate::report::{self, Report};
use crate::state::folder::Folder;

/// Cron mails standard error with the brief, so its warnings count towards the brief's lines.
const WARNINGS_IN_BRIEF: usize = 3;
const COULD_NOT_RUN: &str = "the night's check could not run";

/// The whole of `queue-forecast`.
pub fn main() -> ExitCode {
    exit::run(Conclusion::CouldNotRun, |flags: ForecastFlags, matches| {
        flags.common.or_run::<ForecastFlags>(|| route(&flags, matches))
    })
}

/// Finds the projects and their settings.
fn route(flags: &ForecastFlags, matches: &ArgMatches) -> Result<Conclusion> {
    let mut run = Run { flags, pages: Vec::new(), briefs: Vec::new(), to_send: BTreeMap::new() };
    let judged = match &flags.common.queue {
        Some(queue) => run.judge(&Project::of_queue(queue), &flags.settings),
        None => run.judge_listed(&Values::given::<ForecastSettings>(matches)),
    };
    let sent = run.send();
    let printed = run.print();
    judged.and_then(|conclusion| sent.and(printed).map(|()| conclusion))
}

/// One run of the forecast, over one project or all.
struct Run<'a> {
    flags: &'a ForecastFlags,
    /// What is still to be printed: each project's page, or else its brief.
    pages: Vec<Vec<u8>>,
    briefs: Vec<Message>,
    /// By the command that sends them. `None` is the machine's mailer.
    to_send: BTreeMap<Option<String>, Vec<Message>>,
}

impl Run<'_> {
    fn judge_listed(&mut self, given: &Values) -> Result<Conclusion> {
        let flags = self.flags;
        let projects = SettingsFile::read().and_then(|file| {
            if flags.all {
                return Project::all(&file);
            }
            let project = Project::here(&file)?;
            project.ensure_found(&file).map(|()| vec![project])
        });
        let projects = projects.inspect_err(|error| {
            let notify =
                flags.settings.notify.clone().or_else(|| flags.send.then(notify_in_faulty_file)?);
            self.tell_of_failure(notify.as_deref(), "refill-loop", error);
        })?;
        let mut worst = Conclusion::Fine;
        for project in projects {
            let mut values = project.values.clone();
            values.0.retain(|key, _| key != "notify" || flags.send);
            if let Conclusion::Findings = self.judge(&project, &values.under(given).parse()?)? {
                worst = Conclusion::Findings;
            }
        }
        Ok(worst)
    }

    fn judge(&mut self, project: &Project, settings: &ForecastSettings) -> Result<Conclusion> {
        let (flags, input, state) = (self.flags, &project.input, settings.state.as_deref());
        let folder = (!flags.no_state && (state.is_some() || !input.is_stdin()))
            .then(|| Folder::new(state, input))
            .transpose()?;
        // A project in the settings is meant to run, so it is news if it never has.
        let folder =
            folder.filter(|it| state.is_some() || project.dir.is_some() || it.path.exists());
        if flags.replay {
            return evidence::replay(flags, input, &settings.outlook());
        } else if flags.audit {
            return evidence::audit(flags, input, folder);
        }
        let (now, notify) = (Timestamp::now()?, settings.notify.as_deref());
        let is_sent = self.way_out(notify).is_some();
        let needs_names = is_sent || flags.all || flags.format() == ForecastFormat::Brief;
        let subject = Subject {
            input,
            names: if needs_names { project.names(state, is_sent) } else { Default::default() },
            folder,
            now,
            since: now.night_before(),
            day: flags.date.unwrap_or(now.coming_morning()),
            outlook: settings.outlook(),
            max_silence: settings.max_silence,
        };
        let shown = subject.report(flags.all, |report| self.show(notify, report));
        shown.inspect_err(|error| self.tell_of_failure(notify, &subject.names.project, error))
    }

    fn way_out(&self, notify: Option<&str>) -> Option<Option<String>> {
        let command = notify.filter(|command| !command.trim().is_empty()).map(str::to_owned);
        (command.is_some() || (self.flags.send && notify::mailer().is_some())).then_some(command)
    }

    /// A forecast that can't run is news too, and may have no other way to reach its reader.
    fn tell_of_failure(&mut self, notify: Option<&str>, project: &str, error: &anyhow::Error) {
        if let Some(way) = self.way_out(notify) {
            let message = report::alert::failure(project, COULD_NOT_RUN, &format!("{error:#}"));
            self.to_send.entry(way).or_default().push(message);
        }
    }

    fn show(&mut self, notify: Option<&str>, report: &Report) -> Result<Conclusion> {
        let (flags, format, way) = (self.flags, self.flags.format(), self.way_out(notify));
        let is_brief = format == ForecastFormat::Brief;
        let is_in_brief = |it: &_| is_brief && brief::is_to_read(it, report.health.is_some());
        let warnings = report.warnings.iter().filter(|it| !is_in_brief(it));
        let mut warnings = report::warnings(report.file, warnings, report.skipped);
        if is_brief && warnings.len() > WARNINGS_IN_BRIEF {
            let cut = warnings.drain(WARNINGS_IN_BRIEF - 1..).count();
            warnings.push(format!("{cut} more; --format rows shows them all"));
        }
        let is_clean = report.mornings.iter().all(|morning| morning.findings.is_empty());
        let conclusion = if is_clean { Conclusion::Fine } else { Conclusion::Findings };
        let room = MOST_LINES - warnings.len().min(WARNINGS_IN_BRIEF);
        let brief = (is_brief || way.is_some()).then(|| brief(report, room));
        let worth_sending = brief.as_ref().filter(|brief| brief.verdict != Verdict::Ok);
        // Cron would mail a second copy of what is printed.
        let is_left_to_send = flags.send && way.is_some();
        if let Some((way, brief)) = way.zip(worth_sending) {
            self.to_send.entry(way).or_default().push(brief.clone());
        }
        let has_news = !is_clean || (is_brief && worth_sending.is_some());
        if flags.quiet && (is_left_to_send || !has_news) {
            return Ok(conclusion);
        }
        match format {
            ForecastFormat::Brief => self.briefs.extend(brief),
            _ if flags.all => {
                let mut page = Vec::new();
                if matches!(format, ForecastFormat::Text | ForecastFormat::Rows) {
                    writeln!(page, "== {}", visible(&report.names.project))?;
                }
                write(&mut page, flags, report)?;
                self.pages.push(page);
            }
            _ => output::print(|out| write(out, flags, report))?,
        }
        output::complain("warning", warnings);
        Ok(conclusion)
    }

    /// What could not be sent is printed, if nothing else would show it.
    fn send(&mut self) -> Result<()> {
        let mut result = Ok(());
        for (way, messages) in std::mem::take(&mut self.to_send) {
            let Some(message) = Message::join(messages.clone()) else { continue };
            let sent = match way {
                Some(command) => notify::send(&command, message.to_plain_text()),
                None => notify::mail(&message.to_plain_text()),
            };
            if sent.is_err() && self.flags.send && self.flags.quiet {
                self.briefs.extend(messages);
            }
            result = result.and(sent);
        }
        result
    }

    fn print(self) -> Result<()> {
        let is_array = self.flags.format() == ForecastFormat::Json && !self.pages.is_empty();
        let page = if is_array { output::json_array(&self.pages) } else { self.pages.concat() };
        output::print_page(page)?;
        let Some(brief) = Message::join(self.briefs) else { return Ok(()) };
        let mut page = Vec::new();
        brief.write(&mut page, output::terminal_width())?;
        output::print_styled(&page)
    }
}

fn write(out: &mut impl Write, flags: &ForecastFlags, report: &Report) -> io::Result<()> {
    match flags.format() {
        ForecastFormat::Text | ForecastFormat::Brief => report::text::write(out, report),
        ForecastFormat::Rows => report::rows::write(out, report),
        ForecastFormat::Json => report::json::write(out, report, flags.all),
        ForecastFormat::Github => report::github::write(out, report),
    }
}
