//! The wiring of `queue-forecast`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::ArgMatches;

use super::evidence::{run_audit, run_replay};
use super::exit::{self, Conclusion};
use super::forecast_flags::{ForecastFlags, ForecastFormat};
use super::output;
use super::settings::Values;
use super::settings::file::{SettingsFile, notify_in_faulty_file};
use super::settings::lasting::ForecastSettings;
use super::settings::project::Project;
use super::subject::Subject;
use crate::calendar::Timestamp;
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
                Project::all(&file)
            } else {
                Project::here(&file).and_then(|it| it.ensure_found(&file).map(|()| vec![it]))
            }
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
            return run_replay(flags, input, &settings.outlook());
        } else if flags.audit {
            return run_audit(flags, input, folder);
        }
        let (now, is_sent) =
            (Timestamp::now()?, self.way_out(settings.notify.as_deref()).is_some());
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
        let show = |report: &Report| self.show(settings, report);
        let shown =
            if flags.all { subject.report_among_others(show) } else { subject.report(show) };
        shown.inspect_err(|error| {
            self.tell_of_failure(settings.notify.as_deref(), &subject.names.project, error)
        })
    }

    fn way_out(&self, notify: Option<&str>) -> Option<Option<String>> {
        let command = notify.filter(|command| !command.trim().is_empty()).map(str::to_owned);
        (command.is_some() || (self.flags.send && notify::mailer().is_some())).then_some(command)
    }

    /// A forecast that can't run is news too, and may have no other way to reach its reader.
    fn tell_of_failure(&mut self, notify: Option<&str>, project: &str, error: &anyhow::Error) {
        if let Some(way) = self.way_out(notify) {
            self.to_send.entry(way).or_default().push(report::alert::failure(
                project,
                COULD_NOT_RUN,
                &format!("{error:#}"),
            ));
        }
    }

    fn show(&mut self, settings: &ForecastSettings, report: &Report) -> Result<Conclusion> {
        let (flags, format, way) =
            (self.flags, self.flags.format(), self.way_out(settings.notify.as_deref()));
        let is_in_brief = |warning: &_| {
            format == ForecastFormat::Brief && brief::is_to_read(warning, report.health.is_some())
        };
        let mut warnings = report::warnings(
            report.file,
            report.warnings.iter().filter(|it| !is_in_brief(it)),
            report.skipped,
        );
        if format == ForecastFormat::Brief && warnings.len() > WARNINGS_IN_BRIEF {
            let cut = warnings.drain(WARNINGS_IN_BRIEF - 1..).count();
            warnings.push(format!("{cut} more; --format rows shows them all"));
        }
        let is_clean = report.mornings.iter().all(|morning| morning.findings.is_empty());
        let conclusion = if is_clean { Conclusion::Fine } else { Conclusion::Findings };
        let brief = (format == ForecastFormat::Brief || way.is_some())
            .then(|| brief(report, MOST_LINES - warnings.len().min(WARNINGS_IN_BRIEF)));
        let worth_sending = brief.as_ref().filter(|brief| brief.verdict != Verdict::Ok);
        // Cron would mail a second copy of what is printed.
        let is_left_to_send = flags.send && way.is_some();
        if let Some((way, brief)) = way.zip(worth_sending) {
            self.to_send.entry(way).or_default().push(brief.clone());
        }
        if flags.quiet
            && (is_left_to_send
                || (is_clean && (worth_sending.is_none() || format != ForecastFormat::Brief)))
        {
            return Ok(conclusion);
        }
        match format {
            ForecastFormat::Brief => self.briefs.extend(brief),
            _ if flags.all => {
                let is_plain = matches!(format, ForecastFormat::Text | ForecastFormat::Rows);
                let title = is_plain
                    .then(|| format!("== {}\n", crate::escape::visible(&report.names.project)));
                let mut page = title.unwrap_or_default().into_bytes();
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
            let Some(text) = Message::join(messages.clone()).map(|message| message.to_plain_text())
            else {
                continue;
            };
            let sent = way.map_or_else(
                || notify::mail(&text),
                |command| notify::send(&command, text.clone()),
            );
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
        if !page.is_empty() {
            output::print(|out| out.write_all(&page))?;
        }
        let print =
            |brief: Message| output::print_styled(|out| brief.write(out, output::terminal_width()));
        Message::join(self.briefs).map_or(Ok(()), print)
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
