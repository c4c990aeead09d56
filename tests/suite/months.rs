//! The real runner in git, through seeded months of good and bad days. The judge knows only what the
//! agent did, and reads the mails, the alerts and the history.

use fastrand::Rng;

use crate::support::machine::{AgentCall, DAY, HOUR, Machine, Sort, claude};

const DAYS: u64 = 25;
const ROW_MINUTES: u64 = 4 * HOUR;

/// What happens to a day's first row.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Nothing,
    /// These need no person.
    UsageLimit,
    ShortOutage,
    FruitlessTry,
    Crash,
    BreaksCheck,
    Wipes,
    ForgetsToCommit,
    DetachesHead,
    /// These do, and the owner sees to them after the mail.
    Asks,
    Impossible,
    LoginFails,
    DoesNothing,
}

const EVENTS: [Event; 13] = {
    use Event::*;
    [
        Nothing,
        UsageLimit,
        ShortOutage,
        FruitlessTry,
        Crash,
        BreaksCheck,
        Wipes,
        ForgetsToCommit,
        DetachesHead,
        Asks,
        Impossible,
        LoginFails,
        DoesNothing,
    ]
};

struct Month {
    machine: Machine,
    event: Event,
    /// The row that it has happened to, and when.
    victim: Option<(String, u64)>,
    finished: usize,
}

impl Month {
    fn answer(&mut self, call: &AgentCall) {
        let is_first = call.sort == Sort::Row && self.victim.is_none();
        let (row, since) = self.victim.clone().unwrap_or((call.row.clone(), call.minute));
        self.victim = self.victim.take().or(is_first.then(|| (row.clone(), since)));
        let machine = &mut self.machine;
        let outage = match self.event {
            Event::UsageLimit if call.minute < since + 2 * HOUR => Some(claude::limit()),
            Event::ShortOutage if call.minute < since + 15 => Some("Overloaded".to_owned()),
            Event::LoginFails => Some(claude::limit().replace("429", "401")),
            _ => None,
        };
        if let Some(words) = outage.filter(|_| self.victim.is_some()) {
            machine.say(call, &words);
            return machine.exit(call, 9, 1);
        }
        match (call.sort, self.event) {
            (Sort::Probe, _) => return machine.exit(call, 1, 0),
            (_, Event::DoesNothing) => return machine.exit(call, HOUR, 0),
            (Sort::Row, _) => {}
            _ => {
                let repair = match &call.row {
                    order if order.contains("detached") => "git switch -q main",
                    order if order.contains("wiped") => "git checkout -q QUEUE.md",
                    order if order.contains("check") => "git rm -q broken; git commit -qm mended",
                    _ => "git add -A; git commit -qm late",
                };
                machine.sh(repair).is(0, "");
                return machine.exit(call, 5, 0);
            }
        }
        let number = call.row.trim_matches(|c: char| !c.is_ascii_digit());
        machine.write(&format!("half/{number}"), "half");
        match self.event {
            Event::Impossible if call.row == row => return machine.exit(call, HOUR, 0),
            Event::FruitlessTry if is_first => return machine.exit(call, HOUR, 0),
            Event::Crash if is_first => return machine.exit(call, HOUR, 1),
            Event::Wipes if is_first => machine.write("QUEUE.md", ""),
            Event::DetachesHead if is_first => drop(machine.sh("git switch -q --detach")),
            Event::Asks if is_first => {
                machine.edit(&call.row, &format!("{} (wait: which?)", call.row));
                machine.sh("git commit -qm ask QUEUE.md");
            }
            event => {
                machine.pass(ROW_MINUTES.min(23 * HOUR - 10 - call.minute % DAY));
                machine.sh(&format!("mkdir -p work; mv half/{number} work"));
                machine.edit(&format!("[ ] {}", call.row), &format!("[x] {}", call.row));
                if is_first && event == Event::BreaksCheck {
                    machine.write("broken", "");
                }
                if !(is_first && event == Event::ForgetsToCommit) {
                    machine.sh("git add -A; git commit -qm row").is(0, "");
                }
                self.finished += 1;
            }
        }
        machine.exit(call, 1, 0);
    }
}

/// Gives how many days were lost, and how many needed no person.
fn month(seed: u64) -> [u64; 2] {
    let queue: String = (0..8 * DAYS).map(|row| format!("- [ ] job #{row}#\n")).collect();
    let flags = ["--timeout", "600", "--hours", "01:00-20:00", "--check", "sh ../check"];
    let mut month = Month {
        machine: Machine::new(&queue, &flags),
        event: Event::Nothing,
        victim: None,
        finished: 0,
    };
    month.machine.home.write("check", "! test -e broken");
    let (mut events, mut counts, mut owner_has_acted) = (Vec::new(), [0, 0], false);
    let rng = &mut Rng::with_seed(seed);
    for day in 0..DAYS {
        if events.is_empty() {
            events = EVENTS.to_vec();
            rng.shuffle(&mut events);
        }
        // The day after the owner has acted still tells of that, and is not judged.
        // The first day is plain too: until a unit has committed, a missing commit gets no repair.
        let is_plain = owner_has_acted || day == 0;
        month.event = if is_plain { Event::Nothing } else { events.pop().unwrap() };
        (month.victim, month.finished) = (None, 0);
        let (alerts, evening) = (month.machine.alerts_sent(), day * DAY + 23 * HOUR);
        while month.machine.minute < evening {
            match month.machine.next_call(month.machine.minute) {
                Some(call) => month.answer(&call),
                None if (HOUR..20 * HOUR).contains(&(month.machine.minute % DAY)) => {
                    month.machine.pass(20)
                }
                None => month.machine.pass(HOUR - month.machine.minute % HOUR),
            }
        }
        let (mail, needs_person) =
            (&month.machine.mails[day as usize], EVENTS[9..].contains(&month.event));
        let story = format!("seed {seed}, day {day}, {:?}:\n{mail}", month.event);
        assert!(!mail.is_empty() || (month.finished > 0 && !needs_person), "no mail; {story}");
        if !needs_person && !owner_has_acted {
            assert!(
                mail.is_empty() && month.machine.alerts_sent() == alerts,
                "a needless message; {story}"
            );
            counts[1] += 1;
        }
        counts[0] += u64::from(month.finished == 0);
        owner_has_acted = needs_person;
        if needs_person {
            let answer = "sed 's/ (wait: which?)//' QUEUE.md >.git/q; cat .git/q >QUEUE.md; git commit -qm answer QUEUE.md";
            month.machine.sh(&format!("{answer}; refill-loop QUEUE.md --resume"));
        }
    }
    let log = month.machine.sh("git log --format=%x00 --name-only -- half work").out;
    assert!(
        log.split('\0')
            .all(|files| files.split_whitespace().count() <= 1 && !files.contains("half")),
        "seed {seed}"
    );
    counts
}

#[test]
fn no_lost_day_goes_without_a_mail_no_good_day_gets_one_and_no_commit_has_another_rows_files() {
    let months = std::env::var("MONTHS").map_or(1, |count| count.parse().unwrap());
    let [lost, good] =
        (0..months).map(month).fold([0, 0], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
    println!("{} days: {lost} lost, and {good} that needed no person", months * DAYS);
    assert!(lost >= 2 * months && good >= 9 * months, "{lost} lost and {good} good days");
}
