//! How a process ended.

use serde::{Deserialize, Serialize};

/// How the agent, a check or another program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    /// By itself, with this exit status.
    Status(i32),
    /// It ran out of time.
    TimedOut,
    /// It printed nothing for too long.
    Stalled,
    /// Something other than the runner sent it this signal.
    Signal(i32),
    /// The runner was told to end it.
    Interrupted,
    /// The runner died, so nobody saw.
    RunnerDied,
}

/// What `timeout` exits with.
const TIMED_OUT: i32 = 124;

impl Default for Exit {
    fn default() -> Self {
        Self::SUCCESS
    }
}

impl Exit {
    /// Exit status 0.
    pub const SUCCESS: Self = Self::Status(0);

    /// From the status that a script reports.
    pub fn from_status(status: i32) -> Self {
        if status == TIMED_OUT { Self::TimedOut } else { Self::Status(status) }
    }

    /// The status that a shell would give.
    pub fn status(self) -> i32 {
        match self {
            Self::Status(status) => status,
            Self::TimedOut | Self::Stalled => TIMED_OUT,
            Self::Signal(signal) => signal.saturating_add(128),
            Self::Interrupted | Self::RunnerDied => 143,
        }
    }

    /// Whether the cause lies with the runner, and so says nothing of the agent.
    pub fn was_cut_short(self) -> bool {
        matches!(self, Self::Interrupted | Self::RunnerDied)
    }
}
