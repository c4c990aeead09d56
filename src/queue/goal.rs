//! The goal and the standing rules, which stand in the queue beside its rows.

use super::Queue;
use super::markdown::{Node, Role};
use crate::escape::shorten;
use crate::normalize::normalize;

/// What `--init` writes.
pub const NEW_QUEUE: &str = include_str!("../../samples/new_QUEUE.md");

/// How a heading or a label starts that holds the goal or rules.
const LABELS: [&str; 7] =
    ["goal", "rule", "standing rule", "ground rule", "目標", "ルール", "ゴール"];
/// So many lines are watched, and so much of each is kept.
const MOST_LINES: usize = 200;
const LINE_CHARS: usize = 1000;

fn names_rules(label: &str) -> bool {
    let label = normalize(label.trim_start_matches(|c: char| !c.is_alphanumeric())).to_lowercase();
    let mut rests = LABELS.iter().filter_map(|start| label.strip_prefix(start));
    rests.any(|rest| !rest.trim_start_matches('s').starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// Agents keep tables and lines like `Status: 3 of 9` up to date, and should.
fn is_bookkeeping(line: &str) -> bool {
    let label = line.split_once([':', '：']).filter(|(label, value)| {
        let is_short = label.split_whitespace().count() <= 4 && label.chars().count() <= 30;
        is_short
            && !value.starts_with("//")
            && !value.starts_with(|c: char| c.is_ascii_digit() && label.ends_with(char::is_numeric))
    });
    line.starts_with('|') || label.is_some_and(|(label, _)| !names_rules(label))
}

impl Queue<'_> {
    /// The lines above the first row or `##`, and those under a Goal or Rules heading.
    pub(crate) fn rules(&self) -> Vec<String> {
        let mut nodes = self.document.nodes.iter().peekable();
        let (mut is_top, mut section, mut is_in_row, mut rules) = (true, None, false, Vec::new());
        for (number, typed) in (1..).zip(self.source().lines()) {
            let node =
                std::iter::from_fn(|| nodes.next_if(|it| it.paragraph.line <= number)).last();
            let is_row = node.is_some_and(Node::is_row);
            let marks = typed.trim_start().chars().take_while(|c| matches!(c, '#' | '＃')).count();
            let level = if node.is_some_and(|it| it.role == Role::Heading) { marks } else { 0 };
            is_top &= !is_row && level < 2;
            is_in_row =
                is_row || (is_in_row && (typed.is_empty() || typed.starts_with([' ', '\t'])));
            if level > 0 {
                section = section
                    .filter(|&outer| outer < level)
                    .or((!is_top && names_rules(typed)).then_some(level));
            } else if (is_top || section.is_some()) && !is_in_row && rules.len() < MOST_LINES {
                let line = typed.split_whitespace().collect::<Vec<_>>().join(" ");
                let is_rule = line.contains(char::is_alphanumeric) && !is_bookkeeping(&line);
                rules.extend(is_rule.then(|| shorten(&line, LINE_CHARS).into_owned()));
            }
        }
        rules
    }

    /// Whether the file is still as `--init` wrote it, but for rows and for lines that were emptied.
    pub(crate) fn goal_is_unwritten(&self) -> bool {
        let is_ours = |line: &str| {
            line.trim() == "Goal:" || NEW_QUEUE.lines().any(|ours| ours.trim() == line.trim())
        };
        let lines = self.source().lines().filter(|line| line.contains(char::is_alphanumeric));
        let mut text = lines.filter(|line| !line.trim_start().starts_with("- [")).peekable();
        text.peek().is_some() && text.all(is_ours)
    }
}
