//! The wiring of `refill-loop`.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use super::exit::{self, Conclusion};
use super::refill_flags::{Flags, Format};
use super::subject::Subject;
use super::{hook, output};
use crate::calendar::Timestamp;
use crate::caller::Caller;
use crate::dispatch::{self, Answer, Call};
use crate::exit::Exit;
use crate::forecast::{Code, Outlook};
use crate::input::Input;
use crate::memory::Worker;
use crate::queue::Queue;
use crate::report::{self, AnswerText, Wording};
use crate::runner::{self, Settings, agent::Agent, signals::Shutdown};
use crate::state::folder::Folder;

/// The whole of `refill-loop`.
pub fn main() -> ExitCode {
    let failure =
        if Flags::ask_for_hook() { Conclusion::HookFailed } else { Conclusion::CouldNotRun };
    exit::run(failure, |flags: Flags| match flags.print {
        Some(sample) => {
            let text = sample.filled(flags.common.queue.as_deref(), flags.state.as_deref())?;
            output::print(|out| out.write_all(text.as_bytes())).map(|()| Conclusion::Fine)
        }
        None => flags.common.with_queue::<Flags>(|input| run(&flags, input)),
    })
}

fn run(flags: &Flags, input: Input) -> Result<Conclusion> {
    if flags.status {
        return status(flags, &input);
    }
    if flags.log {
        let folder = Folder::new(flags.state.as_deref(), &input)?;
        return super::log::show(&folder, flags.worker.as_deref(), flags.unit)
            .map(|()| Conclusion::Fine);
    }
    // A hook's standard input is the host's, and the runner reads its queue again and again.
    if flags.format() == Format::Hook || flags.run.is_some() {
        ensure!(
            (input.path.is_file() && !input.is_stdin()) || input.is_missing(),
            "{}: no such file",
            input.name
        );
    }
    if flags.format() == Format::Hook && hook::has_background_tasks() {
        return Ok(Conclusion::Fine);
    }
    let refill_order = flags.refill_text.as_deref().map(read_refill_order).transpose()?;
    if flags.state.is_none() && flags.run.is_none() && flags.last_exit.is_none() && !flags.resume {
        return answer_from_file(flags, &input, refill_order.as_deref());
    }

    let call = Call {
        worker: Worker(flags.worker.clone()),
        exit: Exit::from_status(flags.last_exit.unwrap_or(0)),
        same_row: flags.same_row,
        limits: flags.limits(),
        review: flags.review,
        now: Timestamp::now()?,
        ..Call::default()
    };
    let folder = Folder::new(flags.state.as_deref(), &input)?;
    let mut caller = Caller::new(input, folder, flags.today, refill_order);
    if let Some(words) = &flags.run {
        return run_agent(flags, words, caller, call);
    }
    if flags.resume {
        let line = match caller.resume(&call)? {
            true => "Resumed: all tries are forgotten, and every stop but the day's cap is lifted.",
            false => {
                "Nothing to resume: this state folder has no call. If the loop has --state, give the same here."
            }
        };
        return output::print(|out| writeln!(out, "{line}")).map(|()| Conclusion::Fine);
    }
    let (answer, text, news) = caller.next(&call, flags.peek)?;
    deliver(flags.format(), &answer, &text, &news.warnings)
}

fn answer_from_file(
    flags: &Flags,
    input: &Input,
    refill_order: Option<&str>,
) -> Result<Conclusion> {
    let bytes = input.read()?;
    let text = input.decode(&bytes)?;
    let today = flags.today.map_or_else(|| Timestamp::now().map(Timestamp::day), Ok)?;
    let queue = input.named(Queue::read(&text, today))?;
    let answer = dispatch::answer(&queue, flags.same_row, flags.limits().same_row_limit);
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

fn run_agent(flags: &Flags, words: &[String], caller: Caller, call: Call) -> Result<Conclusion> {
    ensure!(!flags.timeout.0.is_zero(), "--timeout must be more than 0");
    let stall_timeout = flags.stall_timeout.map(|minutes| minutes.0).filter(|span| !span.is_zero());
    ensure!(
        call.limits.max_spending.cost != Some(Default::default()),
        "--max-cost must be more than 0"
    );
    let agent = Agent::new(words, &flags.model)?;
    let fallback = flags.fallback.as_deref().map(Agent::from_line).transpose()?;
    let unfilled = agent.unfilled_argument().map(|word| {
        format!("{{prompt}} is filled only as a whole argument, and not in {word:?}; use $UNIT_PROMPT there")
    });
    output::complain("warning", unfilled);
    let (check, notify) = (flags.check.clone(), flags.notify.clone());
    let settings = Settings {
        agent,
        fallback,
        stall_timeout,
        timeout: flags.timeout.0,
        check,
        notify,
        until_stop: flags.until_stop,
        uses_git: !flags.no_git,
    };
    Ok(match runner::run(settings, caller, call)? {
        None => Conclusion::Stop,
        Some(Shutdown::AfterUnit) => Conclusion::Fine,
        Some(Shutdown::Interrupted) => Conclusion::Interrupted,
        Some(Shutdown::Terminated) => Conclusion::Terminated,
    })
}

fn status(flags: &Flags, input: &Input) -> Result<Conclusion> {
    let (now, folder) = (Timestamp::now()?, Some(Folder::new(flags.state.as_deref(), input)?));
    // A lack of rows is the night's business. While it lasts, the loop's own answer shows it.
    let outlook = Outlook { ignore: vec![Code::F1, Code::F2], ..Outlook::default() };
    let day = flags.today.unwrap_or(now.day());
    Subject { input, folder, now, day, outlook, max_silence: u32::MAX }.report(|report| {
        match (flags.format(), report.health) {
            (Format::Text, Some(health)) => {
                output::print_styled(|out| report::status::text(out, report, health))?
            }
            (Format::Json, Some(health)) => {
                output::print(|out| report::status::json(out, report, health))?
            }
            _ => bail!("--status prints text or json, and no other --format"),
        }
        output::complain("warning", report::warnings(report.file, report.warnings, report.skipped));
        Ok(Conclusion::Fine)
    })
}

fn read_refill_order(path: &Path) -> Result<String> {
    let input = Input::new(path);
    ensure!(!input.is_stdin(), "--refill-text needs a file, and not standard input");
    let order = input.decode(&input.read()?)?.as_str().trim().replace("\r\n", "\n");
    ensure!(!order.is_empty(), "{}: is empty, so a refill would have no order", input.name);
    Ok(order)
}
