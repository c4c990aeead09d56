//! The real runner through seeded days of mixed faults. The judge knows only what the agent saw and
//! did, the status, the mails and git.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;

use crate::support::machine::{AgentCall, DAY, HOUR, Machine, Sort, claude};

const UNIT_MINUTES: u64 = 55;
const GENERATOR: &str = "- [ ] (generator) plan";

/// What goes wrong with one row.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    /// On its first try.
    Fruitless,
    Crash,
    Hang,
    Wipe,
    RunnerKilled,
    RunnerEnded,
    MachineSleeps,
    DetachesHead,
    ForgetsToCommit,
    /// On every try.
    Impossible,
    OnlyTicksSteps,
    SetsOffOutage,
    Asks,
}

const FAULTS: [Fault; 13] = {
    use Fault::*;
    [
        Fruitless,
        Crash,
        Hang,
        Wipe,
        RunnerKilled,
        RunnerEnded,
        MachineSleeps,
        DetachesHead,
        ForgetsToCommit,
        Impossible,
        OnlyTicksSteps,
        SetsOffOutage,
        Asks,
    ]
};

struct Week {
    machine: Machine,
    /// The faults that no row has yet, in a seeded order, and those of each row by its number.
    left: Vec<Fault>,
    faults: Vec<Option<Fault>>,
    rng: Rng,
    outages: Vec<Range<u64>>,
    /// The day on which the agent exits 0 and does nothing.
    dead_day: u64,
    /// The minute at which each row was finished.
    finished: BTreeMap<usize, u64>,
    /// The minutes at which a try said that it got nowhere.
    said: Vec<u64>,
}

fn number(call: &AgentCall) -> Option<usize> {
    call.row.split('#').nth(1).filter(|_| call.sort == Sort::Row)?.parse().ok()
}

impl Week {
    fn new(seed: u64) -> Self {
        let (mut rng, mut left) = (Rng::with_seed(seed), FAULTS.to_vec());
        rng.shuffle(&mut left);
        let start = rng.u64(2 * HOUR..12 * HOUR);
        let outages = Vec::from([
            start..start + rng.u64(10..4 * HOUR),
            2 * DAY + start..2 * DAY + start + HOUR,
        ]);
        let machine = Machine::new(&format!("Goal: a shop.\n\n{GENERATOR}\n"), &[]);
        Self {
            machine,
            left,
            faults: Vec::new(),
            rng,
            outages,
            dead_day: 3,
            finished: BTreeMap::new(),
            said: Vec::new(),
        }
    }

    fn refill(&mut self, call: &AgentCall) {
        for _ in 0..8 {
            let row = format!("- [ ] job #{}# to do\n{GENERATOR}", self.faults.len());
            self.faults.push(if self.rng.bool() { self.left.pop() } else { None });
            self.machine.edit(GENERATOR, &row);
        }
        self.machine.commit(call);
    }

    fn answer(&mut self, call: &AgentCall) {
        let machine = &mut self.machine;
        assert!(!call.row.contains("(wait: a key)"), "{} was meant to wait", call.row);
        if self.outages.iter().any(|outage| outage.contains(&call.minute)) {
            // The second outage is a limit that the stream reports, with exit status 0.
            let is_reported = self.outages[1].contains(&call.minute);
            machine.say(call, &if is_reported { claude::limit() } else { "Overloaded".to_owned() });
            return machine.exit(call, 1, (!is_reported).into());
        }
        match (call.sort, number(call)) {
            (Sort::Probe, _) => return machine.exit(call, 1, 0),
            _ if call.minute / DAY == self.dead_day => return machine.exit(call, 5, 0),
            (_, Some(row)) => return self.work(call, row),
            (Sort::Refill, _) => self.refill(call),
            _ if call.row.contains("detached") => machine.sh("git switch -q main").is(0, ""),
            _ if call.row.contains("not committed") => {
                machine.sh("git add -A work; git commit -qm late work QUEUE.md").is(0, "")
            }
            _ => machine.sh("git checkout -q QUEUE.md").is(0, ""),
        }
        self.machine.exit(call, 10, 0);
    }

    fn work(&mut self, call: &AgentCall, row: usize) {
        let machine = &mut self.machine;
        let tries = machine.calls.iter().filter(|call| number(call) == Some(row)).count();
        let fault = self.faults[row];
        let told = machine.calls.iter().rev().skip(1).find(|it| number(it) == Some(row));
        if fault == Some(Fault::Impossible) && told.is_some_and(|it| self.said.contains(&it.minute))
        {
            assert!(
                call.prompt.contains(&format!("Try {} got nowhere.", tries - 1)),
                "{}",
                call.prompt
            );
        }
        self.faults[row].take_if(|fault| FAULTS[..9].contains(fault));
        machine.write(&format!("half/{row}"), &format!("try {tries}"));
        match fault {
            Some(Fault::DetachesHead) => machine.sh("git switch -q --detach").is(0, ""),
            Some(Fault::Fruitless | Fault::Impossible) => {
                self.said.push(call.minute);
                machine.say(call, &format!("Try {tries} got nowhere."))
            }
            Some(Fault::Crash) => return machine.exit(call, 5, 1),
            Some(Fault::Hang) => return machine.pass(HOUR),
            Some(Fault::Wipe) => machine.write("QUEUE.md", "- [ ] (wait) nothing is left\n"),
            Some(Fault::RunnerKilled) => return machine.signal("KILL"),
            Some(Fault::RunnerEnded) => return machine.signal("TERM"),
            Some(Fault::OnlyTicksSteps) => {
                machine
                    .edit(&call.row, &format!("job #{row}# ({tries} of 99)\n  - [x] step {tries}"));
                machine.commit(call);
            }
            Some(Fault::SetsOffOutage) => {
                self.outages.push(call.minute..call.minute + 6);
                return machine.exit(call, 5, 1);
            }
            Some(Fault::Asks) => {
                machine.edit(&call.row, &format!("{} (wait: a key)", call.row));
                machine.commit(call);
            }
            Some(Fault::MachineSleeps | Fault::ForgetsToCommit) | None => {
                machine.jump(
                    if fault == Some(Fault::MachineSleeps) { 3 * HOUR } else { 0 },
                    false,
                    true,
                );
                machine.pass(UNIT_MINUTES);
                machine.sh(&format!("mkdir -p work; mv half/{row} work/{row}")).is(0, "");
                machine.edit(&format!("[ ] {}", call.row), &format!("[x] {}", call.row));
                if fault != Some(Fault::ForgetsToCommit) {
                    machine.commit(call);
                }
                self.finished.insert(row, machine.minute);
                return machine.exit(call, 0, 0);
            }
        }
        machine.exit(call, 20, 0);
    }

    /// What the status calls done is what the agent finished.
    fn judge_status(&self) {
        let (status, now) = (self.machine.status(), self.machine.minute);
        let units = status["units"].as_array().unwrap().iter();
        let done = units
            .filter(|unit| unit["outcome"] == "done")
            .map(|unit| unit["row"].as_str().unwrap());
        let done: BTreeSet<usize> =
            done.map(|row| row.split('#').nth(1).unwrap().parse().unwrap()).collect();
        let finished = self.finished.iter().filter(|&(_, &minute)| minute + DAY >= now);
        assert_eq!(done, finished.map(|(&row, _)| row).collect());
    }

    fn judge(&self) {
        let Machine { calls, mails, .. } = &self.machine;
        let units: Vec<_> = calls.iter().filter(|call| call.sort != Sort::Probe).collect();
        let mut counts = BTreeMap::new();
        for call in &units {
            *counts.entry((number(call), call.minute / DAY)).or_insert(0) += 1;
        }
        assert!(counts.iter().all(|((row, _), &count)| row.is_none() || count <= 4), "{counts:?}");
        assert!(units.iter().filter(|call| call.minute / DAY == self.dead_day).count() <= 36);
        for outage in
            self.outages.iter().filter(|outage| outage.end + 2 * HOUR < self.machine.minute)
        {
            let next = units.iter().find(|call| call.minute >= outage.end).unwrap();
            assert!(next.minute <= outage.end + HOUR + 5, "{outage:?}, then {next:?}");
        }
        // Each file has the number of its row.
        let log = self.machine.sh("git log --format=%x00%s --name-only -- half work").out;
        for mut lines in log.split('\0').map(str::lines) {
            let row = lines.next().unwrap_or_default().split('#').nth(1);
            let files: BTreeSet<_> = lines.filter_map(|file| file.split('/').nth(1)).collect();
            assert!(
                files.len() <= 1 && row.is_none_or(|row| files.contains(row)),
                "{row:?} has {files:?}"
            );
        }
        // The last refill's rows may still be to come.
        for (row, fault) in self.faults.iter().enumerate().rev().skip(8) {
            assert_eq!(self.finished.contains_key(&row), fault.is_none(), "row {row}, {fault:?}");
        }
        for (day, mail) in (0..).zip(mails) {
            let rows = self.finished.values().filter(|&&minute| minute / DAY == day).count();
            assert!(
                if day == self.dead_day { mail.starts_with("FIX") } else { rows >= 8 },
                "day {day}: {rows} rows\n{mail}"
            );
            // Only a row that can't be done is ever a fault of its own.
            for line in mail.lines().filter(|line| line.starts_with("Line ")) {
                let row = line.split('#').nth(1).and_then(|row| row.parse::<usize>().ok());
                assert!(
                    day == self.dead_day || row.is_some_and(|row| self.faults[row].is_some()),
                    "day {day}: {mail}"
                );
            }
        }
    }
}

fn five_days(seed: u64) {
    let mut week = Week::new(seed);
    for day in 1..=5 {
        while let Some(call) = week.machine.next_call(day * DAY) {
            let is_next_day = call.minute >= day * DAY;
            if is_next_day {
                week.judge_status();
            }
            week.answer(&call);
            if is_next_day {
                break;
            }
        }
    }
    assert_eq!(week.left, [], "every fault has come");
    week.judge();
}

#[test]
fn the_promises_hold_through_days_of_mixed_faults() {
    five_days(1);
}

#[test]
fn they_hold_with_the_faults_in_another_order() {
    five_days(2);
}

#[test]
fn a_runner_that_stands_still_is_in_that_nights_mail_and_one_that_slept_is_not() {
    let mut machine = Machine::new("- [ ] a\n- [ ] b\n", &[]);
    machine.next_call(0).unwrap();
    machine.jump(23 * HOUR, false, true);
    machine.signal("STOP");
    machine.jump(DAY, true, false);
    assert_eq!(machine.mails[0], "");
    assert!(machine.mails[1].starts_with("FIX shop: the loop can't go on"), "{}", machine.mails[1]);
}

#[test]
fn a_runner_that_cannot_write_its_journal_says_why_in_that_nights_mail() {
    let mut machine = Machine::new("- [ ] a\n- [ ] b\n", &[]);
    let call = machine.next_call(0).unwrap();
    machine.sh("cd .git/refill-loop/QUEUE.md && rm lock && mkdir lock").is(0, "");
    machine.exit(&call, 8 * 5, 0);
    while !machine.console().contains("trying again") {
        std::thread::yield_now();
    }
    machine.jump(23 * HOUR, true, false);
    let mail = machine.mails[0].split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        mail.starts_with("FIX")
            && mail.contains("since 00:40 today")
            && mail.contains("cannot use it as the state folder"),
        "{mail}"
    );
    assert!(machine.alerts().contains("the loop can't go on"));
}
