//! The wiring of `refill-loop`.

use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;

use super::exit::{self, Conclusion};
use super::refill_flags::{Format, LoopFlags};
use super::settings::Values;
use super::settings::file::SettingsFile;
use super::settings::lasting::LoopSettings;
use super::settings::project::Project;
use super::{hook, init, log, output, status};
use crate::calendar::Timestamp;
use crate::caller::Caller;
use crate::dispatch::{self, Answer, Call};
use crate::exit::Exit;
use crate::input::Input;
use crate::memory::{RecordedAnswer, Worker};
use crate::queue::Queue;
use crate::report::{self, AnswerText, Wording};
use crate::runner::{self, Settings, agent::Agent, signals::Shutdown};
use crate::state::folder::Folder;

/// The whole of `refill-loop`.
pub fn main() -> ExitCode {
    let failure =
        if LoopFlags::ask_for_hook() { Conclusion::HookFailed } else { Conclusion::CouldNotRun };
    exit::run(failure, |flags: LoopFlags, matches| {
        flags.common.or_run::<LoopFlags>(|| route(&flags, matches))
    })
}

fn print(text: String) -> Result<Conclusion> {
    output::print_page(text).map(|()| Conclusion::Fine)
}

/// Finds the project and its settings.
fn route(flags: &LoopFlags, matches: &ArgMatches) -> Result<Conclusion> {
    let (queue, given) = (flags.common.queue.as_deref(), || Values::given::<LoopSettings>(matches));
    if let Some(agent) = flags.init {
        return print(init::init(agent, queue, flags.name.as_deref(), &given())?);
    }
    if let Some(sample) = flags.print {
        return print(sample.filled(queue, &given())?);
    }
    if let Some(queue) = queue {
        let name = queue.display();
        ensure!(
            !flags.start,
            "--start takes its queue from the settings; leave out {name}, or use --run"
        );
        return run(flags, &flags.settings, Project::of_queue(queue));
    }
    let (file, mut given) = (SettingsFile::read()?, given());
    if flags.all {
        let projects = Project::all(&file)?;
        let projects = projects.iter().map(|it| (it, it.values.first("state").map(Path::new)));
        return status::show(flags, projects);
    }
    let mut project = Project::here(&file)?;
    let runs_agent = flags.start || flags.settings.run.is_some();
    ensure!(
        project.dir.is_some() || !flags.start,
        "this folder is in no project of {}; set it up with: refill-loop --init AGENT",
        file.path.display()
    );
    project.ensure_found(&file)?;
    if let Some(dir) = project.dir.as_ref().filter(|_| runs_agent) {
        given.make_paths_absolute()?;
        std::env::set_current_dir(dir).with_context(|| dir.display().to_string())?;
        project = Project::here(&file)?;
    }
    let mut settings: LoopSettings = project.values.clone().under(&given).parse()?;
    settings.run.take_if(|_| !runs_agent);
    let lacks_agent = runs_agent && settings.run.is_none();
    ensure!(!lacks_agent, "{} has no agent; give it one with --init AGENT", project.name());
    run(flags, &settings, project)
}

fn run(flags: &LoopFlags, settings: &LoopSettings, project: Project) -> Result<Conclusion> {
    let (input, state) = (&project.input, settings.state.as_deref());
    let (is_hook, is_runner) = (flags.format() == Format::Hook, settings.run.is_some());
    if flags.status {
        return status::show(flags, [(&project, state)]);
    }
    if flags.log {
        log::show(&Folder::new(state, input)?, settings.worker.as_deref(), flags.unit)?;
        return Ok(Conclusion::Fine);
    }
    // A hook's standard input is the host's, and the runner reads its queue again and again.
    if is_hook || is_runner {
        let is_file = input.path.is_file() && !input.is_stdin();
        ensure!(is_file || input.is_missing(), "{}: no such file", input.name);
    }
    if is_hook && hook::has_background_tasks() {
        return Ok(Conclusion::Fine);
    }
    let refill_order = settings.refill_text.as_deref().map(read_refill_order).transpose()?;
    let resume = flags.resume.then_some(RecordedAnswer::Resume);
    let order = flags.suspend.then_some(RecordedAnswer::Suspend).or(resume);
    // A plain call records nothing, whatever the settings say.
    let is_recorded = is_runner || flags.last_exit.is_some() || order.is_some();
    if !is_recorded && flags.settings.state.is_none() {
        return answer_from_file(flags, settings, input, refill_order.as_deref());
    }

    let call = Call {
        worker: Worker(settings.worker.clone()),
        exit: Exit::from_status(flags.last_exit.unwrap_or(0)),
        same_row: flags.same_row,
        limits: settings.limits(),
        review: settings.review,
        now: Timestamp::now()?,
        ..Call::default()
    };
    let (names, folder) = (project.names(state, is_runner), Folder::new(state, input)?);
    let mut caller = Caller::new(input.clone(), names, folder, flags.today, refill_order);
    if let Some(words) = &settings.run {
        return run_agent(settings, words, caller, call);
    }
    if let Some(order) = order {
        let line = match caller.order(&call, order)? {
            Some(RecordedAnswer::Suspend) => {
                "Suspended: the agent finishes what it is doing, and then waits for --resume."
            }
            Some(RecordedAnswer::Continue) => {
                "Resumed: the loop is no longer suspended. Its tries and stops are as they were."
            }
            Some(_) => {
                "Resumed: all tries are forgotten, and every stop but the day's caps is lifted."
            }
            None => {
                "Nothing to resume: this state folder has no call. If the loop has --state, give the same here."
            }
        };
        return print(format!("{line}\n"));
    }
    let (answer, text, news) = caller.next(&call, flags.peek)?;
    deliver(flags.format(), &answer, &text, &news.warnings)
}

fn answer_from_file(
    flags: &LoopFlags,
    settings: &LoopSettings,
    input: &Input,
    refill_order: Option<&str>,
) -> Result<Conclusion> {
    let bytes = input.read()?;
    let text = input.decode(&bytes)?;
    let today = flags.today.map_or_else(|| Timestamp::now().map(Timestamp::day), Ok)?;
    // The program ends here, and freeing each row first would only delay that.
    let queue = ManuallyDrop::new(input.named(Queue::read(&text, today))?);
    let answer = dispatch::answer(&queue, flags.same_row, settings.limits().same_row_limit);
    let wording =
        Wording { file: &input.name_in_prompt(), refill_order, worker: None, last_log: None };
    let text = AnswerText::new(&answer, &queue, &wording);
    deliver(flags.format(), &answer, &text, &report::warnings(&input.name, queue.warnings(), 0))
}

fn deliver(
    format: Format,
    answer: &Answer,
    text: &AnswerText,
    warnings: &[String],
) -> Result<Conclusion> {
    output::deliver(|out| match format {
        Format::Text => text.write_text(out),
        Format::Json => text.write_json(out),
        Format::Sh => text.write_sh(out),
        Format::Hook => text.write_hook(out),
    })?;
    output::complain("warning", warnings);
    Ok(match answer {
        Answer::Unit(_) => Conclusion::Fine,
        _ if format == Format::Hook => {
            output::complain(text.action, [&text.why]);
            Conclusion::Fine
        }
        Answer::Stop(_) => Conclusion::Stop,
        Answer::Wait(_) => Conclusion::Wait,
    })
}

fn run_agent(
    settings: &LoopSettings,
    words: &[String],
    caller: Caller,
    call: Call,
) -> Result<Conclusion> {
    settings.check_for(words)?;
    let agent = Agent::new(words, &settings.model)?;
    let rule = "{prompt} is filled only as a whole argument";
    let warning = |word| format!("{rule}, and not in {word:?}; use $UNIT_PROMPT there");
    output::complain("warning", agent.unfilled_argument().map(warning));
    // An empty text switches off what the top of the settings has.
    let command = |line: &Option<String>| line.clone().filter(|line| !line.trim().is_empty());
    let settings = Settings {
        agent,
        fallback: command(&settings.fallback).as_deref().map(Agent::from_line).transpose()?,
        timeout: settings.timeout.0,
        stall_timeout: settings.stall_timeout.map(|it| it.0).filter(|span| !span.is_zero()),
        check: command(&settings.check),
        notify: command(&settings.notify),
        until_stop: settings.until_stop,
        uses_git: !settings.no_git,
    };
    Ok(match runner::run(settings, caller, call)? {
        None => Conclusion::Stop,
        Some(Shutdown::AfterUnit) => Conclusion::Fine,
        Some(Shutdown::Interrupted) => Conclusion::Interrupted,
        Some(Shutdown::Terminated) => Conclusion::Terminated,
    })
}

fn read_refill_order(path: &Path) -> Result<String> {
    let input = Input::new(path);
    ensure!(!input.is_stdin(), "--refill-text needs a file, and not standard input");
    let order = input.decode(&input.read()?)?.as_str().trim().replace("\r\n", "\n");
    ensure!(!order.is_empty(), "{}: is empty, so a refill would have no order", input.name);
    Ok(order)
}
