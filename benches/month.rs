//! A simulated month of faults, beside a loop that knew everything.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/support"]
mod support {
    pub mod rig;
    pub mod world;
}

use std::path::Path;

use support::world::Deed::{Finish, Nothing};
use support::world::World;

const DAYS: u64 = 30;
const UNIT_MINUTES: u64 = 30;
const LIMIT_MINUTES: u64 = 5 * 60;

pub fn month(_: &Path) {
    println!(
        "\nA month with a five-hour limit each night, 3% of rows impossible and 10% of tries fruitless"
    );
    // The best loop loses no minute to the limit, tries no impossible row, and needs no refill.
    let possible = (DAYS * (24 * 60 - LIMIT_MINUTES) / UNIT_MINUTES) as f64 * 0.9;
    for (title, has_fallback) in [("one agent", false), ("with --fallback", true)] {
        let shares = (0..20).map(|seed| {
            let mut world = World::new(seed, &[[Finish; 9].as_slice(), &[Nothing]].concat());
            (world.impossible, world.refill, world.unit_minutes) = (0.03, 1500, UNIT_MINUTES);
            world.rig.has_fallback = has_fallback;
            world.run(DAYS * 24 * 60, |minute| minute % (24 * 60) < LIMIT_MINUTES);
            100.0 * world.finished().count() as f64 / possible
        });
        let shares: Vec<f64> = shares.collect();
        let (worst, mean) =
            (shares.iter().copied().fold(f64::MAX, f64::min), shares.iter().sum::<f64>() / 20.0);
        println!(
            "  {title}: of {possible:.0} possible rows, over 20 seeds: mean {mean:.1}%, worst {worst:.1}%"
        );
    }
}
