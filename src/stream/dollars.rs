//! An amount of money that adds and compares exactly.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MILLION: f64 = 1e6;
/// A billion dollars. Up to here, a JSON number holds every amount exactly.
const MOST_MILLIONTHS: u64 = 1_000_000_000_000_000;
const NO_AMOUNT: &str = "not an amount of dollars, like 12.50";

/// US dollars, to the millionth. It is a number in JSON, and is printed as `$1.25`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub struct Dollars {
    millionths: u64,
}

impl TryFrom<f64> for Dollars {
    type Error = &'static str;

    fn try_from(dollars: f64) -> Result<Self, Self::Error> {
        let millionths = ((dollars * MILLION).round() as u64).min(MOST_MILLIONTHS);
        (dollars.is_finite() && dollars >= 0.0).then_some(Self { millionths }).ok_or(NO_AMOUNT)
    }
}

impl From<Dollars> for f64 {
    fn from(dollars: Dollars) -> Self {
        dollars.millionths as f64 / MILLION
    }
}

impl FromStr for Dollars {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.strip_prefix('$').unwrap_or(text).parse::<f64>().map_err(|_| NO_AMOUNT)?.try_into()
    }
}

impl Add for Dollars {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { millionths: (self.millionths + other.millionths).min(MOST_MILLIONTHS) }
    }
}

impl fmt::Display for Dollars {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cents = (self.millionths + 5_000) / 10_000;
        f.pad(&format!("${}.{:02}", cents / 100, cents % 100))
    }
}
