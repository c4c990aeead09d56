//! The edge: flags, exit codes, and the wiring of each program.

mod evidence;
mod exit;
mod fill;
mod flags;
mod forecast;
mod forecast_flags;
mod hook;
mod init;
mod known_agent;
mod log;
mod output;
mod refill;
mod refill_flags;
mod samples;
mod services;
mod settings;
mod status;
mod subject;

pub use forecast::main as queue_forecast;
pub use refill::main as refill_loop;
