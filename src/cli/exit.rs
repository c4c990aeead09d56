//! Exit codes, and how a run ends.

use std::process::ExitCode;

use anyhow::Result;

use super::output::{self, ClosedPipe};

/// Every way that either program ends.
#[derive(Clone, Copy)]
pub enum Conclusion {
    /// A clean forecast, or a unit.
    Fine,
    /// The forecast found something.
    Findings,
    /// Any failure of a stop hook. Hosts read 2 and above as "keep going".
    HookFailed,
    CouldNotRun,
    Stop,
    Wait,
    /// The runner got a second Ctrl-C.
    Interrupted,
    /// The runner got SIGTERM.
    Terminated,
}

impl Conclusion {
    fn code(self) -> u8 {
        match self {
            Self::Fine => 0,
            Self::Findings | Self::HookFailed => 1,
            Self::CouldNotRun => 2,
            Self::Stop => 3,
            Self::Wait => 4,
            Self::Interrupted => 130,
            Self::Terminated => 143,
        }
    }
}

/// Parses the flags and runs `program`. Whatever goes wrong, a panic too, ends in `failure`.
pub fn run<Flags: clap::Parser>(
    failure: Conclusion,
    program: impl FnOnce(Flags, &clap::ArgMatches) -> Result<Conclusion>,
) -> ExitCode {
    std::panic::set_hook(Box::new(move |panic| {
        output::complain("internal error", [panic]);
        std::process::exit(failure.code().into());
    }));
    let matches = Flags::command().try_get_matches();
    let exit = match matches.and_then(|it| Ok(program(Flags::from_arg_matches(&it)?, &it))) {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) => {
            if !error.is::<ClosedPipe>() {
                output::complain("error", [format_args!("{error:#}")]);
            }
            failure
        }
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { failure } else { Conclusion::Fine }
        }
    };
    exit.code().into()
}
