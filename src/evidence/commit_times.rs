//! Corrects commit times that can't be true.

/// 2005-01-01, before which there was no git.
const EARLIEST: i64 = 1_104_537_600;
const YEAR: i64 = 366 * 24 * 60 * 60;

/// `times` are a commit's and then its descendants'. All are Unix seconds.
///
/// A time from a clock that was unset, or over a year ahead of `now`, takes its neighbour's. A
/// commit can't be older than its parent, so a time that is too early takes its parent's. One that
/// is later than the next two is the wrong one instead, and takes the next's.
pub fn corrected(times: &[i64], now: i64) -> Vec<i64> {
    let is_possible = |time: &i64| (EARLIEST..now + YEAR).contains(time);
    let mut neighbour = times.iter().copied().find(is_possible).unwrap_or(now);
    let mut times = times.to_vec();
    for time in &mut times {
        neighbour = if is_possible(time) { *time } else { neighbour };
        *time = neighbour;
    }

    let mut latest = i64::MIN;
    for index in 0..times.len() {
        latest = latest.max(match times[index..] {
            [time, next, after, ..] if time > after && next >= latest => time.min(next),
            _ => times[index],
        });
        times[index] = latest;
    }
    times
}

#[cfg(test)]
mod tests {
    use super::corrected;

    #[test]
    fn a_wrong_time_takes_a_neighbours() {
        const NOW: i64 = 1_800_000_000;
        let (unset, far) = (-NOW, NOW);
        let cases = [
            ([1, 2, 3, 4], [1, 2, 3, 4]),
            ([unset, 2, 3, 4], [2, 2, 3, 4]),
            ([far, 2, 3, 4], [2, 2, 3, 4]),
            ([1, 2, far, far], [1, 2, 2, 2]),
            ([1, 2, 3, unset], [1, 2, 3, 3]),
            ([1, 9, 2, 3], [1, 2, 2, 3]),
            ([2, 3, 1, 4], [2, 3, 3, 4]),
            ([unset, unset, far, far], [0; 4]),
        ];
        for (stated, wanted) in cases {
            let [stated, wanted] = [stated, wanted].map(|times| times.map(|time| NOW + time));
            assert_eq!(corrected(&stated, NOW), wanted);
        }
    }
}
