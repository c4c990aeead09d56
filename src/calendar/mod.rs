//! Days and timestamps. This file is the only user of chrono.

pub(crate) mod clock;
mod hours;
pub(crate) mod spelling;

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use chrono::{
    DateTime, Datelike, FixedOffset, Local, NaiveDate, NaiveTime, SecondsFormat, SubsecRound,
    TimeDelta, TimeZone, Timelike,
};
use serde::{Deserialize, Serialize};

pub use hours::Hours;

pub(crate) const HOUR: Duration = Duration::from_secs(60 * 60);
pub(crate) const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Before this, the coming morning is still today's.
const MORNING: NaiveTime = NaiveTime::from_hms_opt(5, 0, 0).expect("a time of day");
/// When the forecast is meant to run.
const FORECAST_TIME: NaiveTime = NaiveTime::from_hms_opt(23, 0, 0).expect("a time of day");

/// A clock that is only being corrected goes back by no more than this.
const CLOCK_STEP: Duration = Duration::from_secs(5);

/// A day of the calendar. It parses from any spelling that has a year, and prints as `2026-09-15`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Day(NaiveDate);

impl Day {
    pub(crate) fn new(year: i32, month: u32, day: u32) -> Option<Self> {
        NaiveDate::from_ymd_opt(year, month, day).map(Self)
    }

    fn from_iso(text: &str) -> Option<Self> {
        text.parse().ok().map(Self).filter(|day| text.len() == 10 && day.to_string() == text)
    }

    /// The nearest day with this month and day, and the earlier one on a tie.
    pub(crate) fn nearest(self, month: u32, day: u32) -> Option<Self> {
        let reach = if (month, day) == (2, 29) { 4 } else { 1 };
        (self.0.year() - reach..=self.0.year() + reach)
            .filter_map(|year| Self::new(year, month, day))
            .min_by_key(|candidate| candidate.days_after(self).abs())
    }

    /// So many days later, or earlier if negative. It stays put at the calendar's end.
    pub fn plus(self, days: i32) -> Self {
        self.0.checked_add_signed(TimeDelta::days(days.into())).map_or(self, Self)
    }

    pub(crate) fn days_after(self, other: Self) -> i32 {
        self.0.num_days_from_ce() - other.0.num_days_from_ce()
    }

    pub(crate) fn weekday(self) -> impl fmt::Display {
        self.0.weekday()
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An instant, with the offset from UTC of the place where it was seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(DateTime<FixedOffset>);

impl Timestamp {
    /// Only milliseconds are stored, and a time must be the same after it has been stored.
    fn in_millis(time: DateTime<FixedOffset>) -> Self {
        Self(time.trunc_subsecs(3))
    }

    fn real_millis() -> i64 {
        chrono::Utc::now().timestamp_millis()
    }

    pub(crate) fn from_system(time: SystemTime) -> Option<Self> {
        Self::from_unix_millis(time.duration_since(UNIX_EPOCH).ok()?.as_millis().try_into().ok()?)
    }

    /// Whether this is in the 24 hours up to `now`.
    pub(crate) fn is_in_day_before(self, now: Self) -> bool {
        self <= now && now <= self.plus(DAY)
    }

    /// In local time. Years past 9999 are nobody's real time, and are refused.
    pub(crate) fn from_unix_millis(millis: i64) -> Option<Self> {
        let utc = DateTime::from_timestamp_millis(millis).filter(|utc| utc.year() <= 9999)?;
        Some(Self(utc.with_timezone(&Local).fixed_offset()))
    }

    fn unix_millis(self) -> i64 {
        self.0.timestamp_millis()
    }

    pub(crate) fn unix_seconds(self) -> i64 {
        self.0.timestamp()
    }

    /// The day at the place where it was seen.
    pub fn day(self) -> Day {
        Day(self.0.date_naive())
    }

    /// Today in the small hours and tomorrow after, so that a late job checks the right day.
    pub(crate) fn coming_morning(self) -> Day {
        self.day().plus((self.0.time() >= MORNING).into())
    }

    /// The first morning whose forecast, at 23:00 the evening before, comes after this.
    pub(crate) fn first_morning_forecast(self) -> Day {
        self.day().plus(if self.0.time() <= FORECAST_TIME { 1 } else { 2 })
    }

    /// From when a mail at this time reports: the same minute yesterday, whatever the clocks did
    /// meanwhile. A job that is late goes back to 23:00, so that it leaves no gap.
    pub(crate) fn night_before(self) -> Self {
        let now = self.minute_of_day().1.0.naive_local();
        let start = match (MORNING..FORECAST_TIME).contains(&now.time()) {
            true => self.day().plus(-1).0.and_time(now.time()),
            false => self.coming_morning().plus(-2).0.and_time(FORECAST_TIME),
        };
        let local = Local.from_local_datetime(&start).earliest().map(|time| time.fixed_offset());
        local.map_or(self.minus(DAY), Self)
    }

    pub(crate) fn minus(self, span: Duration) -> Self {
        self.0
            .checked_sub_signed(TimeDelta::milliseconds(span.as_millis() as i64))
            .map_or(self, Self)
    }

    /// The time since `earlier`, or none if that is later.
    pub(crate) fn since(self, earlier: Self) -> Duration {
        (self.0 - earlier.0).to_std().unwrap_or_default()
    }

    /// Whether this is before `end`, and not well before `start`. If it is, one of the two clocks
    /// was wrong, and a lease or a pause must not last until the other catches up.
    pub(crate) fn is_within(self, start: Self, end: Self) -> bool {
        self < end && start.since(self) <= CLOCK_STEP
    }

    /// How many minutes after midnight it is, and when this minute began.
    fn minute_of_day(self) -> (u32, Self) {
        let start = self.0.with_second(0).map_or(self.0, |time| time.trunc_subsecs(0));
        (self.0.num_seconds_from_midnight() / 60, Self(start))
    }

    /// As `strftime` would.
    pub(crate) fn format(self, pattern: &str) -> impl fmt::Display {
        self.0.format(pattern)
    }

    /// As in `09:05`.
    pub(crate) fn clock(self) -> impl fmt::Display {
        self.format("%H:%M")
    }

    /// So much later, in whole milliseconds and by ten years at most.
    pub fn plus(self, span: Duration) -> Self {
        let span = span.min(Duration::from_secs(3660 * 86_400));
        let later = self.0.checked_add_signed(TimeDelta::milliseconds(span.as_millis() as i64));
        later.map_or(self, Self)
    }
}

impl From<Timestamp> for SystemTime {
    fn from(time: Timestamp) -> Self {
        time.0.into()
    }
}

impl FromStr for Timestamp {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let time = DateTime::parse_from_rfc3339(text);
        time.map(Self::in_millis).context("not a time like 2026-09-14T23:00:00+09:00")
    }
}

impl Serialize for Timestamp {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        DateTime::deserialize(deserializer).map(Self::in_millis)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.format("%Y-%m-%d %H:%M:%S %:z").fmt(f)
    }
}
