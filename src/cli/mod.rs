//! The edge: flags, exit codes, and the wiring of each program.

mod exit;
mod flags;
mod forecast;
mod forecast_flags;
mod hook;
mod log;
mod output;
mod refill;
mod refill_flags;
mod samples;
mod subject;

pub use forecast::main as queue_forecast;
pub use refill::main as refill_loop;
