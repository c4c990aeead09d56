//! The programs and the library, tested from the outside: a module to a feature. `support` pins the
//! clock, the zone and the environment.

#[cfg(unix)]
mod alerts;
mod answers;
mod audit;
mod bad_input;
mod brief;
#[cfg(unix)]
mod check;
// Only Unix lets a test choose its time zone.
#[cfg(unix)]
mod clock;
#[cfg(unix)]
mod docs;
mod fixes;
mod folder;
mod forecast;
#[cfg(unix)]
mod git;
#[cfg(unix)]
mod hearing;
mod identity;
mod journal;
#[cfg(unix)]
mod leftovers;
mod mail;
#[cfg(unix)]
mod months;
mod news;
mod order;
mod outages;
mod outcomes;
mod probes;
mod prompts;
mod properties;
#[cfg(unix)]
mod random_trees;
mod replay;
mod rest;
mod review;
#[cfg(unix)]
mod runner;
#[cfg(unix)]
mod samples;
#[cfg(unix)]
mod services;
#[cfg(unix)]
mod settings;
mod simulation;
mod spending;
mod status;
mod stops;
mod support;
mod tasks;
mod time_off;
mod tries;
mod troubles;
mod waits;
#[cfg(unix)]
mod weeks;
mod wipes;
#[cfg(unix)]
mod work_tree;
mod workers;
