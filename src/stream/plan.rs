//! How much of a subscription is used.

use serde::{Deserialize, Serialize};

use crate::calendar::Timestamp;

const MOST_WINDOWS: usize = 8;

/// What the stream last said of the plan.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanUsage {
    /// Such as five hours and seven days.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub windows: Vec<PlanWindow>,
    /// The full window, while use goes on beyond it and is paid for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paid: Option<PlanWindow>,
}

/// A span of time in which a plan allows so much.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanWindow {
    /// The share that is used, rounded down.
    pub percent: u16,
    /// When it starts afresh.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resets: Option<Timestamp>,
}

impl PlanWindow {
    pub(super) fn new(share: f64, unix_seconds: Option<u32>) -> Self {
        Self {
            // 0.29 * 100.0 is a little under 29.
            percent: (share * 100.0 + 1e-6) as u16,
            resets: unix_seconds.and_then(|it| Timestamp::from_unix_millis(i64::from(it) * 1000)),
        }
    }
}

impl PlanUsage {
    /// Whether the stream said nothing of a plan.
    pub fn is_empty(&self) -> bool {
        self.windows.is_empty() && self.paid.is_none()
    }

    /// The window to wait for: of those that are at `percent` or beyond, or in paid use, and have
    /// not reset by `now`, the last to reset. One whose reset is unknown never runs out.
    pub fn over(&self, percent: u16, now: Timestamp) -> Option<PlanWindow> {
        let full = self.windows.iter().filter(|window| window.percent >= percent).chain(&self.paid);
        let current = full.filter(|window| window.resets.is_none_or(|resets| now < resets));
        current.max_by_key(|window| window.resets).copied()
    }

    pub(super) fn extend(&mut self, window: Option<PlanWindow>) {
        let has_room = self.windows.len() < MOST_WINDOWS;
        self.windows.extend(window.filter(|window| has_room && !self.windows.contains(window)));
    }

    /// Not every report gives the windows.
    pub(super) fn update(&mut self, later: Self) {
        self.paid = later.paid;
        if !later.windows.is_empty() {
            self.windows = later.windows;
        }
    }
}
