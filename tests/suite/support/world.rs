//! A scripted agent, its outages and a driver around a [`Rig`]. The fault rates are invented.

use fastrand::Rng;

use super::rig::Rig;

/// What the agent does with a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Finish,
    /// Ticks it under other words, at the end of the file.
    FinishAndMove,
    Delete,
    Nothing,
    Crash,
    Note,
    Reword,
    LeaveInProgress,
    Split,
    Ask,
    Postpone,
}

/// What an observer outside the loop sees of one unit.
#[derive(Debug)]
pub struct Seen {
    /// The number that a row keeps through every edit. `None` for a refill or a probe.
    pub row: Option<u32>,
    /// `None` if the agent was down, or was not given a row.
    pub deed: Option<Deed>,
    pub day: u64,
}

pub struct World {
    pub rig: Rig,
    pub rng: Rng,
    pub deeds: Vec<Deed>,
    /// The share of new rows that no try ever finishes.
    pub impossible: f64,
    /// How many rows a refill opens.
    pub refill: u32,
    pub unit_minutes: u64,
    /// Minutes since the start.
    pub minute: u64,
    pub seen: Vec<Seen>,
    pub written: u32,
    status: i32,
    /// The last answer, whether the agent was down then, and the minute of the next call.
    pending: Option<(String, bool, u64)>,
    asked_on: u64,
}

impl World {
    pub fn new(seed: u64, deeds: &[Deed]) -> Self {
        let mut rig = Rig::new("- [ ] (generator) plan\n");
        rig.checks_journal = false;
        let (rng, deeds) = (Rng::with_seed(seed), deeds.to_vec());
        Self {
            rig,
            rng,
            deeds,
            impossible: 0.0,
            refill: 8,
            unit_minutes: 60,
            minute: 0,
            seen: Vec::new(),
            written: 0,
            status: 0,
            pending: None,
            asked_on: 0,
        }
    }

    fn new_row(&mut self) -> String {
        self.written += 1;
        let sort = if self.rng.f64() < self.impossible { "impossible" } else { "task" };
        format!("- [ ] {sort} #{}# to do", self.written)
    }

    fn pass(&mut self, minutes: u64) {
        self.minute += minutes;
        self.rig.pass(minutes);
    }

    /// Makes a call, and starts its unit, which fails after a minute if the agent `is_down`.
    fn ask(&mut self, is_down: bool) {
        let answer = self.rig.exit(self.status);
        let is_down = is_down && !self.rig.went_to_fallback();
        let minutes = match answer.as_str() {
            "stop" => 60,
            "wait" => 5,
            _ if is_down || answer == "probe" => 1,
            _ => self.unit_minutes,
        };
        self.asked_on = self.minute / 1440;
        self.pending = Some((answer, is_down, self.minute + minutes));
    }

    /// A unit's edits land at its end.
    fn finish(&mut self, answer: &str, was_down: bool) {
        let Some(text) = self.rig.text.row.clone() else { return };
        let index = answer.parse::<usize>().ok().map(|line| line - 1);
        let row = index.map(|_| text.split('#').nth(1).unwrap().parse().unwrap());
        let mut lines: Vec<_> = self.rig.queue.lines().map(str::to_owned).collect();
        self.status = was_down.into();
        let deed = index.filter(|_| !was_down).map(|index| self.work(&mut lines, index));
        if answer == "refill" && !was_down && self.refill > 0 {
            // A refill also tidies the file.
            lines.retain(|line| !line.contains("[x]"));
            lines.iter_mut().for_each(|line| *line = line.trim_start().to_owned());
            let new: Vec<_> = (0..self.refill).map(|_| self.new_row()).collect();
            lines.extend(new);
        }
        self.rig.queue = lines.join("\n") + "\n";
        self.seen.push(Seen { row, deed, day: self.asked_on });
    }

    fn work(&mut self, lines: &mut Vec<String>, index: usize) -> Deed {
        let line = lines[index].clone();
        assert!(
            !line.contains("(wait") && !line.contains("(not before 2099"),
            "{line} was meant to wait"
        );
        let (indent, ticked) =
            (&line[..line.find('-').unwrap()], line.replace("[ ]", "[x]").replace("[-]", "[x]"));
        let has_sub_rows =
            lines.get(index + 1).is_some_and(|next| next.starts_with(&format!("{indent} ")));
        let deed = match self.deeds[self.rng.usize(..self.deeds.len())] {
            _ if line.contains("impossible") => Deed::Nothing,
            Deed::Delete | Deed::FinishAndMove if has_sub_rows => Deed::Finish,
            deed => deed,
        };
        match deed {
            Deed::Finish => lines[index] = ticked,
            Deed::FinishAndMove => {
                lines.remove(index);
                lines.push(ticked.trim_start().replace("task", "finished"));
            }
            Deed::Delete => drop(lines.remove(index)),
            Deed::Nothing => {}
            Deed::Crash => self.status = 1,
            Deed::Note => lines[index] += " Tried.",
            Deed::Reword => {
                lines[index] = line.replacen("# ", &format!("# at {} ", self.minute), 1)
            }
            Deed::LeaveInProgress => lines[index] = line.replace("[ ]", "[-]"),
            Deed::Split => lines.insert(index + 1, format!("{indent}  {}", self.new_row())),
            Deed::Ask => lines[index] += " (wait: a key)",
            Deed::Postpone => lines[index] += " (not before 2099-01-01)",
        }
        deed
    }

    /// Runs up to the minute `limit`, at which a unit may still be out.
    pub fn run(&mut self, limit: u64, is_down: impl Fn(u64) -> bool) {
        while self.minute < limit {
            match self.pending.take_if(|(_, _, end)| *end <= limit) {
                Some((answer, was_down, end)) => {
                    self.pass(end.saturating_sub(self.minute));
                    self.finish(&answer, was_down);
                }
                None if self.pending.is_some() => self.pass(limit - self.minute),
                None => self.ask(is_down(self.minute)),
            }
        }
    }

    /// The rows that were finished, in order.
    pub fn finished(&self) -> impl Iterator<Item = &Seen> {
        self.seen.iter().filter(|seen| {
            matches!(seen.deed, Some(Deed::Finish | Deed::FinishAndMove | Deed::Delete))
        })
    }
}
