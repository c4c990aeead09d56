//! Findings and their fixes, in words.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{reason, tree, why, words};
use crate::calendar::Timestamp;
use crate::dispatch::NEXT_GOAL;
use crate::forecast::{Finding, Fix, GeneratorProblem, LastWords, Problem, Trouble};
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

/// What is wrong, without a full stop.
fn cause(finding: &Finding) -> String {
    let line = finding.line.unwrap_or_default();
    let when = Timestamp::to_string;
    let actionable = |counts: &Counts, day| {
        format!(
            "{} of {} open rows are actionable on {day} ({counts})",
            counts[State::Actionable],
            counts.open()
        )
    };
    match &finding.problem {
        Problem::NothingToTake { day, counts } => actionable(counts, day),
        Problem::OnlyGenerator { day } => {
            format!("only the generator is actionable on {day}, and it has stopped finding work")
        }
        Problem::TooFew { day, counts, pace } => {
            format!(
                "{}, fewer than the {pace} that the loop closes in a day",
                actionable(counts, day)
            )
        }
        Problem::Generator(problem) => {
            let problem = match problem {
                GeneratorProblem::Blocked => "is blocked".to_owned(),
                GeneratorProblem::SetAside => "is set aside".to_owned(),
                GeneratorProblem::Dated(date) => format!("carries a date ({date})"),
                GeneratorProblem::Ticked => "is ticked".to_owned(),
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
        Problem::PlanFinished => {
            "the plan is finished, and its last unit put the file away".to_owned()
        }
        Problem::Unreadable(blocker) => reason::cause(blocker),
        Problem::NoFile(cause) => format!("the queue could not be read: {cause}"),
        Problem::Stuck(tries) => {
            format!("the row on line {line} is stuck: it is still open after try {tries}")
        }
        Problem::NeverCalled => "the loop has never called with this state folder".to_owned(),
        Problem::Silent(day) => format!("the loop has been silent since {day}"),
        Problem::Worker { worker, trouble, .. } => match trouble {
            Trouble::RunnerDied(time) => {
                format!("the runner of {worker} has died; it last called at {}", when(time))
            }
            Trouble::StandsStill(time, error) => {
                let cause = error.as_ref().map(|error| format!(": {error}")).unwrap_or_default();
                format!("the runner of {worker} has stood still since {}{cause}", when(time))
            }
            Trouble::Overdue(time) => {
                format!("{worker} took a unit at {}, and is past its lease", when(time))
            }
            Trouble::AgentDown(outage) => {
                let resets =
                    outage.resets.map(|time| format!("; its limit resets at {}", when(&time)));
                format!(
                    "the agent of {worker} has been down since {}{}",
                    when(&outage.since),
                    resets.unwrap_or_default()
                )
            }
            Trouble::Stopped(stop) => format!("{worker} has stopped: {}", why::stop_cause(stop)),
            Trouble::CheckFails => {
                format!("repairs have left the check failing, so {worker} gets no row")
            }
            Trouble::Idle => {
                format!("{worker} stands stopped by --max-idle: its last units closed no row")
            }
        },
        Problem::NothingFinished { units, .. } => {
            format!(
                "{units} units ended in the last 24 hours, and no row that they were given stands closed"
            )
        }
    }
}

/// What the agent last did and said, as sentences.
fn last_words(agent: &LastWords) -> impl Iterator<Item = String> {
    let ending = agent.exit.map(|exit| format!("The last unit {}.", words::exit(exit)));
    ending
        .into_iter()
        .chain(agent.line.as_ref().map(|line| format!("The agent's last line: {line}")))
        .chain(words::refused(&agent.refused).map(|calls| format!("It was {calls}")))
}

fn evidence(problem: &Problem) -> Vec<String> {
    match problem {
        Problem::Worker { agent, .. } | Problem::NothingFinished { agent, .. } => {
            last_words(agent).collect()
        }
        _ => Vec::new(),
    }
}

/// Scripts depend on every byte of the messages of F1 and F2.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let effect = match self.problem {
            Problem::NothingToTake { .. } | Problem::OnlyGenerator { .. } => {
                " The loop has nothing to take."
            }
            Problem::LastRowDated(_) => {
                " The row that generates new rows is postponed, so the queue can no longer refill itself."
            }
            Problem::Conflict(_) | Problem::Wiped(_) => " The loop will be sent to repair it.",
            Problem::Unreadable(_) => " The loop takes no row that it can't read.",
            _ => "",
        };
        write!(f, "{}.{effect}", cause(self))?;
        evidence(&self.problem).iter().try_for_each(|sentence| write!(f, " {sentence}"))
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Remove { line, blockers } => f.write_str(&reason::how_to_remove(*line, blockers)),
            Self::AddRows { count, at } => write!(f, "Add {} {at}.", words::count(*count, "undated row")),
            Self::Answer { line, question, language } => {
                write!(f, "Answer line {line}, \"{question}\": write \"{}\" under it.", words::answer_form(*language))
            }
            Self::NextGoal(line) => write!(f, "Write the next goal at the top of the queue, and delete line {line}, \"{NEXT_GOAL}\"."),
            Self::RewriteAsRows => f.write_str(
                "The file has text but no rows. If its work is in another form (a table, headings or plain bullets), \
                 rewrite each piece as \"- [ ] text\"; if not, add such a row.",
            ),
            Self::WriteGoal => f.write_str("Write the goal at the top of the queue."),
            Self::Settings => f.write_str("If it has moved, run refill-loop --init AGENT --name NAME in its new folder, with the name that it had. \
                 If it is over, take it out of the settings file."),
            Self::OpenBox(line) => write!(f, "Change the box on line {line} to [ ]."),
            Self::Resolve(conflict) => write!(
                f,
                "Resolve the conflict on lines {} to {}, and delete its marker lines.",
                conflict.first_line, conflict.last_line
            ),
            Self::RestoreRows => f.write_str(
                "Restore the lost rows from git. If you removed them on purpose, say so at the top of the queue: \
                 after one repair, the loop takes the file as it stands.",
            ),
            Self::RewriteLine(blocker) => f.write_str(&reason::fix(blocker)),
            Self::CommitAsText => f.write_str("Commit the queue as UTF-8 text."),
            Self::RewriteRow { line, language, is_answered } => {
                let wait = words::wait_form(*language, *is_answered);
                write!(f, "Rewrite line {line} in new words, split it into sub-rows, or {wait}.")
            }
            Self::Start => f.write_str("Start the loop. If it runs already, give both programs the same --state folder."),
            Self::Restart => f.write_str("Start the loop again."),
            Self::Runner => f.write_str(
                "Clear that cause, and it goes on by itself. If none is named, the process is suspended or hung: \
                 continue it, or end it and start it again.",
            ),
            Self::NextPlan => f.write_str("Write the next plan in its place, or end the loop."),
            Self::Agent => f.write_str(
                "Get the agent working again, then run refill-loop on the queue with --resume.",
            ),
            Self::Tree(Some(fault)) => f.write_str(&tree::way_back(fault)),
            Self::Tree(None) => f.write_str("Run git status, and finish or abort what it names."),
            Self::RestoreWait => f.write_str("Write the wait or the date again, or let the row go out with --resume."),
            Self::Reach => f.write_str("See that the agent answers when you run it yourself. The loop then goes on by itself."),
            Self::LogIn => f.write_str("Log the agent in again. The loop then goes on by itself."),
            Self::Limit => f.write_str("The loop goes on by itself once the limit ends. To lose no time, raise the limit or add a --fallback agent."),
            Self::GiveFigures => f.write_str(
                "Run the agent with its JSON stream, or drop the cap. Claude Code gives money and tokens, and Codex and Gemini CLI only tokens.",
            ),
            Self::Check => f.write_str("Make the check pass. The loop then goes on by itself."),
        }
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
