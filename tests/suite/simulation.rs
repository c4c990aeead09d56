//! Seeded weeks of outages, impossible rows and sloppy edits, judged from the outside.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::world::Deed::{self, *};
use crate::support::world::World;

const DAY: u64 = 24 * 60;
const SLOPPY: [Deed; 18] = [
    Finish,
    Finish,
    Finish,
    Finish,
    Finish,
    Finish,
    Finish,
    FinishAndMove,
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
];

const MOSTLY_SOUND: [Deed; 10] =
    [Finish, Finish, Finish, Finish, Finish, Finish, FinishAndMove, Delete, Note, Crash];

/// Three hours down, at a time that moves from day to day.
fn is_down(minute: u64) -> bool {
    minute % 1300 < 180
}

#[test]
fn no_row_is_starved_none_goes_out_early_and_none_too_often() {
    for seed in 0..6 {
        let mut world = World::new(seed, &SLOPPY);
        (world.impossible, world.unit_minutes, world.rig.checks_journal) = (0.05, 30, seed == 0);
        world.run(6 * DAY, is_down);
        let written = world.written;
        world.run(7 * DAY, is_down);

        let mut handouts = BTreeMap::new();
        for seen in world.seen.iter().filter(|seen| seen.deed.is_some()) {
            *handouts.entry((seen.row, seen.day)).or_insert(0) += 1;
        }
        assert!(handouts.values().all(|&count| count <= 4), "seed {seed}");
        let tried: BTreeSet<_> = handouts.keys().filter_map(|&(row, _)| row).collect();
        let starved: Vec<_> = (1..=written).filter(|row| !tried.contains(row)).collect();
        assert_eq!(starved, [0; 0], "seed {seed}\n{}", world.rig.queue);
        let days: BTreeSet<_> = world.finished().map(|seen| seen.day).collect();
        assert_eq!(days.len(), 7, "seed {seed}: a day is lost");
    }
}

#[test]
fn an_outage_reorders_nothing() {
    let deeds = [Finish, Finish, Finish, FinishAndMove, Delete, Ask, Postpone];
    for seed in 0..6 {
        let rows = |is_down: fn(u64) -> bool| {
            let mut world = World::new(seed, &deeds);
            world.unit_minutes = 5;
            world.run(DAY / 2, is_down);
            world
                .seen
                .iter()
                .filter(|seen| seen.deed.is_some())
                .map(|seen| seen.row)
                .take(40)
                .collect::<Vec<_>>()
        };
        let undisturbed = rows(|_| false);
        assert_eq!(undisturbed.len(), 40);
        assert_eq!(rows(|minute| minute % 70 < 25), undisturbed, "seed {seed}");
    }
}

#[test]
fn no_run_of_failures_spends_without_bound() {
    let failings: [&[Deed]; 4] =
        [&[Nothing], &[Crash, Note], &[Reword, Split], &[LeaveInProgress, Reword]];
    for (seed, deeds) in (0..).zip(failings) {
        let mut world = World::new(seed, deeds);
        world.unit_minutes = 1;
        world.run(5 * DAY, |_| false);
        let units = world.seen.iter().filter(|seen| seen.deed.is_some()).count();
        assert!((5 * 10..=5 * 35).contains(&units), "{deeds:?}: {units} units");
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Trouble {
    None,
    /// For some hours, which end well before the mail.
    ShortOutage,
    /// The others start at midnight, and a person ends them after the mail.
    Outage,
    NoPermission,
    /// The day's first unit never ends.
    Hang,
    /// The same, and it has emptied the queue.
    Wipe,
}

/// The oracle knows the ticks, the calls and the edits, and nothing of the loop's own verdicts.
fn judge_the_mail(seeds: std::ops::Range<u64>) {
    let (mut lost_days, mut good_days) = (0, 0);
    for seed in seeds {
        let mut world = World::new(seed, &[]);
        for day in 0..50 {
            let troubles = [
                Trouble::ShortOutage,
                Trouble::Outage,
                Trouble::NoPermission,
                Trouble::Hang,
                Trouble::Wipe,
            ];
            let trouble = troubles.get(world.rng.usize(..12)).copied().unwrap_or(Trouble::None);
            let (start, evening) = (day * DAY, day * DAY + 23 * 60);
            let is_stuck = matches!(trouble, Trouble::NoPermission | Trouble::Hang | Trouble::Wipe);
            (world.deeds, world.refill) =
                if is_stuck { (vec![Nothing], 0) } else { (MOSTLY_SOUND.to_vec(), 8) };
            world.unit_minutes =
                if matches!(trouble, Trouble::Hang | Trouble::Wipe) { 23 * 60 + 1 } else { 90 };
            let outage = match trouble {
                Trouble::ShortOutage => start + 120..start + 120 + world.rng.u64(1..240),
                Trouble::Outage => start..evening,
                _ => 0..0,
            };
            world.run(evening, |minute| outage.contains(&minute));
            let queue = world.rig.queue.clone();
            if trouble == Trouble::Wipe {
                world.rig.queue.clear();
            }

            let mail = world.rig.mail();
            let finished: BTreeSet<_> = world.finished().filter_map(|seen| seen.row).collect();
            let mut misses = BTreeMap::new();
            for row in
                world.seen.iter().filter(|seen| seen.deed.is_some()).filter_map(|seen| seen.row)
            {
                *misses.entry(row).or_insert(0) += u32::from(!finished.contains(&row));
            }
            let context =
                format!("seed {seed}, day {day}, {trouble:?}: {:?}\n{queue}", mail.findings);
            if !world.finished().any(|seen| seen.day == day) {
                lost_days += 1;
                assert!(
                    !mail.findings.is_empty() || mail.has_something_to_read,
                    "no mail; {context}"
                );
            } else if misses.values().all(|&count| count < 2) {
                good_days += 1;
                assert!(mail.findings.is_empty(), "a FIX on a good day; {context}");
            }
            (world.rig.queue, world.unit_minutes) = (queue, 50);
            world.run(start + DAY, |_| false);
        }
    }
    assert!(lost_days > 100 && good_days > 150, "{lost_days} lost and {good_days} good days");
}

#[test]
fn no_lost_day_goes_without_a_mail_and_no_good_day_gets_a_fix() {
    judge_the_mail(0..10);
}

#[test]
fn the_same_holds_over_500_days_more() {
    judge_the_mail(10..20);
}
