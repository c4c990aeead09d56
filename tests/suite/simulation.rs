//! Fortnights of scripted agents against the loop's memory. The fault rates are invented.

use fastrand::Rng;
use refill_loop::Limits;

use crate::support::Rig;

#[derive(Clone, Copy, PartialEq)]
enum Deed {
    Finish,
    Fail,
    Note,
    Reword,
    Split,
    Delete,
    Date,
}

const PLAN: &str = "- [ ] write new rows";
/// Minutes that a unit takes, and that the driver sleeps after a stop.
const STEP: u64 = 60;

struct Agent {
    rng: Rng,
    deeds: &'static [Deed],
    /// Out of 10 refills, how many open nothing.
    empty_refills: u32,
    written: u32,
    finished: u32,
}

impl Agent {
    fn new(seed: u64, deeds: &'static [Deed], empty_refills: u32) -> Self {
        Self { rng: Rng::with_seed(seed), deeds, empty_refills, written: 0, finished: 0 }
    }

    fn new_row(&mut self, indent: &str) -> String {
        self.written += 1;
        format!("{indent}- [ ] task {}.", self.written)
    }

    fn work(&mut self, rig: &mut Rig, answer: &str) {
        let mut lines: Vec<String> = rig.queue.lines().map(str::to_owned).collect();
        let index = answer.parse::<usize>().ok().map(|line| line - 1);
        match index.filter(|&index| lines[index] != PLAN) {
            None if self.rng.u32(0..10) < self.empty_refills => {}
            None => (0..3).for_each(|_| lines.insert(index.unwrap_or(0), self.new_row(""))),
            Some(index) => {
                let indent = " ".repeat(lines[index].find('-').unwrap());
                match *self.rng.choice(self.deeds).unwrap() {
                    Deed::Fail => {}
                    Deed::Note => lines[index] += " Tried.",
                    Deed::Reword => lines[index] = self.new_row(&indent),
                    Deed::Split => lines.insert(index + 1, self.new_row(&format!("{indent}  "))),
                    Deed::Delete => drop(lines.remove(index)),
                    Deed::Date => lines[index] += " (not before 2026-12-01)",
                    Deed::Finish => {
                        lines[index] = lines[index].replace("[ ]", "[x]");
                        self.finished += 1;
                    }
                }
            }
        }
        rig.queue = lines.join("\n");
    }

    /// One day, with the agent down for the hours in `outage`. Gives the units that went out.
    fn day(&mut self, rig: &mut Rig, day: u32, outage: std::ops::Range<u64>) -> u32 {
        rig.day = format!("2026-10-{day:02}");
        // Overnight the file is tidied: ticks are cleared, and sub-rows unindented.
        rig.queue = rig
            .queue
            .lines()
            .filter(|line| !line.contains("[x]"))
            .map(|line| line.trim_start().to_owned() + "\n")
            .collect();
        let mut units = 0;
        for hour in 0..24 {
            // A unit that fails at once is followed by the next at once.
            for _ in 0..if outage.contains(&hour) { 40 } else { 1 } {
                let answer = rig.call();
                if answer == "stop" {
                    break;
                }
                units += 1;
                if !outage.contains(&hour) {
                    self.work(rig, &answer);
                }
            }
            rig.pass(STEP);
        }
        units
    }
}

#[test]
fn no_day_is_dead_while_the_agent_works() {
    use Deed::*;
    const MOSTLY_SOUND: &[Deed] =
        &[Finish, Finish, Finish, Finish, Finish, Fail, Fail, Note, Split, Delete, Date];
    for (seed, start) in [(1, PLAN), (2, "- [x] done")] {
        let (mut rig, mut agent) = (Rig::new(start), Agent::new(seed, MOSTLY_SOUND, 3));
        for day in 1..=14 {
            let before = agent.finished;
            let from = agent.rng.u64(0..12);
            let outage = if day % 3 == 0 { from..from + 5 } else { 0..0 };
            agent.day(&mut rig, day, outage);
            assert!(agent.finished > before, "seed {seed}: day {day} is dead\n{}", rig.queue);
        }
    }
}

#[test]
fn no_run_of_failures_spends_without_bound() {
    use Deed::*;
    let limits = Limits::DEFAULT;
    let failings: [&[Deed]; 4] =
        [&[Fail], &[Note], &[Reword, Split], &[Fail, Note, Reword, Split, Date]];
    for (seed, deeds) in (0..).zip(failings) {
        let (mut rig, mut agent) = (Rig::new(PLAN), Agent::new(seed, deeds, 5));
        let mut stuck_at_most = 0;
        for day in 1..=14 {
            let units = agent.day(&mut rig, day, 0..if day % 2 == 0 { 3 } else { 0 });
            let paid_for = limits.max_idle + 6;
            assert!(units <= paid_for + stuck_at_most, "seed {seed}: {units} units on day {day}");
            stuck_at_most += paid_for.div_ceil(limits.max_tries);
        }
    }
}

#[test]
fn progress_that_is_only_deleting_ends_at_the_cap() {
    let (mut rig, mut agent) = (Rig::new(PLAN), Agent::new(1, &[Deed::Delete], 0));
    let answers = (0..300).take_while(|_| {
        let answer = rig.call();
        agent.work(&mut rig, &answer);
        answer != "stop"
    });
    assert_eq!(answers.count(), 200);
}
