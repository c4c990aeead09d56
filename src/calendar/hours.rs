//! `--hours`: the part of each day in which work may start.

use std::str::FromStr;
use std::time::Duration;

use super::Timestamp;

const DAY_MINUTES: u32 = 24 * 60;

/// By the local clock, in minutes after midnight. The end may come before the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hours {
    start: u32,
    end: u32,
}

impl FromStr for Hours {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let minutes = |time: &str| {
            let (hour, minute) = time.trim().split_once(':').unwrap_or((time.trim(), "00"));
            let minute = minute.parse::<u32>().ok().filter(|&it| it < 60 && minute.len() == 2)?;
            Some(u32::from(hour.parse::<u8>().ok()?) * 60 + minute).filter(|&it| it <= DAY_MINUTES)
        };
        let text = crate::normalize::normalize(text);
        let span = text
            .split_once(['-', '–', '~', '〜', '～'])
            .and_then(|(start, end)| minutes(start).zip(minutes(end)));
        let (start, end) =
            span.ok_or("expected two times on the 24-hour clock, as in 22:00-07:00")?;
        let start = start % DAY_MINUTES;
        (start != end)
            .then_some(Self { start, end })
            .ok_or("the two times are the same; for all day, write 00:00-24:00")
    }
}

impl Hours {
    /// When they next begin, unless `now` is in them. If the clocks change meanwhile, that is known
    /// only afterwards.
    pub fn next_start(self, now: Timestamp) -> Option<Timestamp> {
        let (minute, start_of_minute) = now.minute_of_day();
        let is_inside = match self.start < self.end {
            true => (self.start..self.end).contains(&minute),
            false => !(self.end..self.start).contains(&minute),
        };
        let wait = (self.start + DAY_MINUTES - 1 - minute) % DAY_MINUTES + 1;
        (!is_inside).then(|| start_of_minute.plus(Duration::from_secs(60 * u64::from(wait))))
    }
}

#[cfg(test)]
mod tests {
    use super::Hours;

    #[test]
    fn the_start_is_inside_and_the_end_is_not() {
        let cases = [
            ("22:00-07:00", "06:59:59", None),
            ("22:00-07:00", "07:00:00", Some("15 22:00:00")),
            ("22:00 – 7:00", "21:59:30", Some("15 22:00:00")),
            ("22-7", "22:00:00", None),
            ("９:３０～１７:００", "17:00:00", Some("16 09:30:00")),
            ("00:00-24:00", "23:59:59", None),
        ];
        for (hours, now, next) in cases {
            let now = format!("2026-09-15T{now}+09:00").parse().unwrap();
            let start = hours.parse::<Hours>().unwrap().next_start(now);
            assert_eq!(start.map(|it| it.format("%d %T").to_string()).as_deref(), next, "{hours}");
        }
        for bad in [
            "22:00",
            "25:00-07:00",
            "22:60-07:00",
            "10pm-7am",
            "7:00-7:00",
            "24:00-00:00",
            "7:5-8:00",
        ] {
            assert!(bad.parse::<Hours>().is_err(), "{bad}");
        }
    }
}
