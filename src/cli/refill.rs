//! The wiring of `refill-loop`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::exit::{self, Exit};
use super::flags::Input;
use super::output;
use super::overlap::overlap;
use super::refill_flags::{Flags, Format};
use crate::calendar::Moment;
use crate::dispatch::{self, Answer, Briefing, Call};
use crate::evidence::head;
use crate::journal::{Journal, Recalled};
use crate::memory::Worker;
use crate::queue::Queue;
use crate::report::unit::Reply;
use crate::source;

/// The whole of `refill-loop`.
pub fn main() -> ExitCode {
    let failure = if Flags::ask_for_hook() { Exit::HookFailed } else { Exit::CouldNotRun };
    exit::run(failure, |flags: Flags| flags.common.with_queue::<Flags>(|input| run(&flags, input)))
}

fn run(flags: &Flags, input: &Input) -> Result<Exit> {
    let format = flags.format();
    let is_file = !input.is_stdin() && input.path.is_file();
    // A hook's standard input is the host's, and may never end.
    ensure!(
        is_file || format != Format::Hook,
        "{}: no such file, and a hook reads nothing else",
        input.name
    );
    let refill_order = flags.refill_text.as_deref().map(read_refill_order).transpose()?;

    // A file is read under the lock: one read before it may lack another worker's last tick. A
    // pipe is read first, so that nobody waits on it, and a mistyped name makes no folder.
    let piped = (!is_file).then(|| input.read()).transpose()?;
    let open = if flags.peek { Journal::open } else { Journal::lock };
    let journal = flags.state.as_deref().map(open).transpose()?;
    let bytes = piped.map_or_else(|| input.read(), Ok)?;
    let text = input.decode(&bytes)?;
    let now = Moment::now()?;
    let (queue, recalled) = overlap(
        bytes.len(),
        || input.named(Queue::read(&text, flags.today.unwrap_or(now.day()))),
        || journal.as_ref().map(Journal::recall).transpose(),
    );
    let queue = queue?;

    let (answer, skipped) = match journal.zip(recalled?) {
        Some(state) => remember(flags, input, &queue, state, now)?,
        None => (dispatch::answer(&queue, flags.same_row, flags.limits().same_row_limit), 0),
    };
    let file = if input.is_stdin() { "which was given on standard input" } else { &input.name };
    let briefing = match &answer {
        Answer::Unit(unit) => Some(Briefing::new(unit, &queue, file, refill_order.as_deref())),
        _ => None,
    };
    let reply = Reply { answer: &answer, unit: briefing.as_ref() };
    output::deliver(|out| match format {
        Format::Text => reply.text(out),
        Format::Json => reply.json(out),
        Format::Sh => reply.sh(out),
        Format::Hook => reply.hook(out),
    })?;
    output::complain("warning", output::warnings(&input.name, &queue, skipped));
    Ok(match answer {
        Answer::Unit(_) => Exit::Fine,
        _ if format == Format::Hook => {
            output::complain(&answer.action().to_string(), [answer.why()]);
            Exit::Fine
        }
        Answer::Stop { .. } => Exit::Stop,
        Answer::Wait { .. } => Exit::Wait,
    })
}

/// Answers from the journal, and records that before it is given. Also gives how many of the
/// journal's lines were passed over. The lock ends here.
fn remember(
    flags: &Flags,
    input: &Input,
    queue: &Queue,
    (journal, mut recalled): (Journal, Recalled),
    now: Moment,
) -> Result<(Answer, usize)> {
    let call = Call {
        now,
        worker: Worker(flags.worker.clone()),
        same_row: flags.same_row,
        limits: flags.limits(),
    };
    let (answer, mut record) = dispatch::answer_from_memory(&mut recalled.memory, queue, &call);
    if !flags.peek {
        record.head = head::of_work_tree_around(input.path);
        journal.append(&record, &recalled)?;
    }
    exit::leave_to_system(recalled.memory);
    Ok((answer, recalled.skipped))
}

fn read_refill_order(path: &Path) -> Result<String> {
    ensure!(!source::is_stdin(path), "--refill-text needs a file, and not standard input");
    let input = Input::new(path);
    let order = input.decode(&input.read()?)?.as_str().trim().replace("\r\n", "\n");
    ensure!(!order.is_empty(), "{}: is empty, so a refill would have no order", input.name);
    Ok(order)
}
