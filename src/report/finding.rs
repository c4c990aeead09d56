//! Findings and their fixes, in words.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{reason, tree, why, words};
use crate::calendar::Timestamp;
use crate::dispatch::NEXT_GOAL;
use crate::forecast::{Finding, Fix, GeneratorProblem, Problem, Trouble};
use crate::memory::Stop;
use crate::queue::{Counts, State};

/// In a few words, for a first line.
pub fn headline(trouble: &Trouble) -> String {
    match trouble {
        Trouble::RunnerDied(_) => "the loop has died",
        Trouble::StandsStill(..) => "the loop can't go on",
        Trouble::Overdue(_) => "the loop has hung or ended",
        Trouble::AgentDown(outage) => return format!("the agent {}", words::down(outage.cause)),
        Trouble::CheckFails => "the check still fails",
        Trouble::Idle => "the agent has stopped finishing rows",
        Trouble::Stopped(stop) => why::stop_headline(stop),
    }
    .to_owned()
}

/// What is wrong, without a full stop. Where it is known what time it is `now`, days are named from that.
pub fn cause(finding: &Finding, now: Option<Timestamp>) -> String {
    let line = finding.line.unwrap_or_default();
    let actionable = |counts: &Counts, day| {
        let (actionable, open) = (counts[State::Actionable], counts.open());
        format!("{actionable} of {open} open rows are actionable on {day} ({counts})")
    };
    let times = |count| words::count(count, "time");
    match &finding.problem {
        Problem::NothingToTake { day, counts } => actionable(counts, day),
        Problem::OnlyGenerator { day } => {
            format!("only the generator is actionable on {day}, and it has stopped finding work")
        }
        Problem::TooFew { day, counts, pace } => {
            actionable(counts, day)
                + &format!(", fewer than the {pace} that the loop closes in a day")
        }
        Problem::Generator(problem) => {
            let problem = match problem {
                GeneratorProblem::Blocked => "is blocked",
                GeneratorProblem::SetAside => "is set aside",
                GeneratorProblem::Dated(date) => &format!("carries a date ({date})"),
                GeneratorProblem::Ticked => "is ticked",
            };
            format!(
                "the generator (line {line}) {problem}, so the queue can no longer refill itself"
            )
        }
        Problem::LastRowDated(date) => {
            format!("the last open row (line {line}) carries a date ({date})")
        }
        Problem::Conflict(conflict) => conflict.to_string(),
        Problem::Wiped(lost) => why::wiped(*lost),
        Problem::FileGone => "the queue's file is gone".to_owned(),
        Problem::PlanFinished => why::stop_cause(&Stop::NoQueue { finished: true }),
        Problem::Unreadable(blocker) => reason::cause(blocker),
        Problem::NoFile(cause) => format!("the queue could not be read: {cause}"),
        Problem::Stuck(tries) => {
            format!(
                "the row on line {line} is stuck: the agent tried it {}",
                times(*tries as usize)
            )
        }
        Problem::NeverCalled => "the loop has never run".to_owned(),
        Problem::Silent(day) => format!("the loop has not run since {} {day}", day.weekday()),
        Problem::Worker { worker, trouble, .. } => {
            of_worker(trouble, now) + &words::worker_note(worker)
        }
        Problem::NothingFinished { units, .. } => {
            format!("the agent ran {} and finished nothing", times(*units))
        }
    }
}

fn of_worker(trouble: &Trouble, now: Option<Timestamp>) -> String {
    let when = |time: &Timestamp| words::when(*time, now);
    match trouble {
        Trouble::RunnerDied(time) => format!("the loop died some time after {}", when(time)),
        Trouble::StandsStill(time, error) => {
            let error = words::optional(": ", error.as_ref(), "");
            format!("the loop has stood still since {}{error}", when(time))
        }
        Trouble::Overdue(time) => {
            let time = when(time);
            format!("the agent was started at {time}, and nothing has been heard of it since")
        }
        Trouble::AgentDown(outage) => words::outage(outage, now),
        Trouble::Stopped(stop) => why::stop_cause(stop),
        Trouble::CheckFails => "the check fails, and the agent could not repair it".to_owned(),
        Trouble::Idle => "the agent's latest tries all finished nothing (--max-idle)".to_owned(),
    }
}

/// Scripts depend on every byte of the messages of F1 and F2.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.", cause(self, None))?;
        f.write_str(match &self.problem {
            Problem::NothingToTake { .. } | Problem::OnlyGenerator { .. } => {
                " The loop has nothing to take."
            }
            Problem::LastRowDated(_) => {
                " The row that generates new rows is postponed, so the queue can no longer \
                 refill itself."
            }
            Problem::Conflict(_) | Problem::Wiped(_) => " The loop will be sent to repair it.",
            Problem::Unreadable(_) => " The loop takes no row that it can't read.",
            Problem::Worker { agent, .. } | Problem::NothingFinished { agent, .. } => {
                let said = words::last_words(agent.exit, agent.line.as_deref(), &agent.refused);
                return said.iter().try_for_each(|sentence| write!(f, " {sentence}"));
            }
            _ => "",
        })
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sentence: &str = match self {
            Self::Remove { line, blockers } => &reason::how_to_remove(*line, blockers),
            Self::AddRows { count, at } => {
                &format!("Add {} {at}.", words::count(*count, "undated row"))
            }
            Self::Answer { line, question, language } => {
                let form = words::answer_form(*language);
                &format!("Answer line {line}, \"{question}\": write \"{form}\" under it.")
            }
            Self::NextGoal(line) => &format!(
                "Write the next goal at the top of the queue, and delete line {line}, \"{NEXT_GOAL}\"."
            ),
            Self::RewriteAsRows => {
                "The file has text but no rows. If its work is in another form (a table, headings or plain bullets), \
                 rewrite each piece as \"- [ ] text\"; if not, add such a row."
            }
            Self::WriteGoal => "Write the goal at the top of the queue.",
            Self::Settings => {
                "If it has moved, run refill-loop --init AGENT --name NAME in its new folder, with the NAME in \
                 this message's first line. If it is over, take it out of the settings file."
            }
            Self::OpenBox(line) => &format!("Change the box on line {line} to [ ]."),
            Self::Resolve(conflict) => &format!(
                "Resolve the conflict on lines {} to {}, and delete its marker lines.",
                conflict.first_line, conflict.last_line
            ),
            Self::RestoreRows => {
                "Restore the lost rows from git. If you removed them on purpose, say so at the top of the queue: \
                 after one repair, the loop takes the file as it stands."
            }
            Self::RewriteLine(blocker) => &reason::fix(blocker),
            Self::CommitAsText => "Commit the queue as UTF-8 text.",
            Self::RewriteRow { line, language, is_answered } => {
                let wait = words::wait_form(*language, *is_answered);
                &format!("Rewrite line {line} in new words, split it into sub-rows, or {wait}.")
            }
            Self::Start => {
                "Start the loop. If it runs already, give both programs the same --state folder."
            }
            Self::Restart => "Start the loop again.",
            Self::Runner => {
                "Clear that cause, and it goes on by itself. If none is named, the process is suspended or hung: \
                 continue it, or end it and start it again."
            }
            Self::NextPlan => "Write the next plan in its place, or end the loop.",
            Self::Agent => {
                "Get the agent working again, then run refill-loop on the queue with --resume."
            }
            Self::Tree(Some(fault)) => &tree::way_back(fault),
            Self::Tree(None) => "Run git status, and finish or abort what it names.",
            Self::RestoreWait => {
                "Write the wait or the date again, or let the row go out with --resume."
            }
            Self::Reach => {
                "See that the agent answers when you run it yourself. The loop then goes on by itself."
            }
            Self::LogIn => "Log the agent in again. The loop then goes on by itself.",
            Self::Limit => {
                "The loop goes on by itself once the limit ends. To lose no time, raise the limit or add a \
                 --fallback agent."
            }
            Self::GiveFigures => {
                "Run the agent with its JSON stream and time to end, or drop the cap. Claude Code gives money and \
                 tokens, and Codex and Gemini CLI only tokens."
            }
            Self::Check => "Make the check pass. The loop then goes on by itself.",
        };
        f.write_str(sentence)
    }
}

impl PartialEq<&str> for Fix {
    fn eq(&self, sentence: &&str) -> bool {
        self.to_string().as_str() == *sentence
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Finding", 4)?;
        object.serialize_field("code", &self.code)?;
        object.serialize_field("lineno", &self.line)?;
        object.serialize_field("message", &format_args!("{self}"))?;
        object.serialize_field("fix", &format_args!("{}", self.fix))?;
        object.end()
    }
}
