//! Every test, a module to a feature. `support` pins the clock, the zone and the environment.

mod answers;
mod audit;
mod bad_input;
mod brakes;
mod brief;
mod clock;
#[cfg(unix)]
mod docs;
mod fixes;
mod forecast;
mod identity;
mod journal;
mod markers;
mod properties;
mod replay;
#[cfg(unix)]
mod samples;
mod simulation;
mod states;
mod structure;
mod support;
mod workers;
