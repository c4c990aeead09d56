//! Which day is meant when none is given.

use crate::support::Project;

#[test]
fn the_default_morning_is_the_coming_one_in_local_time() {
    let cases = [
        ("Asia/Tokyo", "2026-09-14T23:00:00+09:00", "2026-09-15"),
        ("Asia/Tokyo", "2026-09-15T00:10:00+09:00", "2026-09-15"),
        ("Asia/Tokyo", "2026-09-14T19:59:59Z", "2026-09-15"),
        ("Asia/Tokyo", "2026-09-14T20:00:00Z", "2026-09-16"),
        ("Asia/Tokyo", "2026-12-31T23:00:00+09:00", "2027-01-01"),
        ("Asia/Tokyo", "2027-01-01T00:10:00+09:00", "2027-01-01"),
        ("America/Los_Angeles", "2026-03-07T23:00:00-08:00", "2026-03-08"),
        ("America/Los_Angeles", "2026-03-08T00:10:00-08:00", "2026-03-08"),
        ("America/Los_Angeles", "2026-10-31T23:00:00-07:00", "2026-11-01"),
        ("America/Los_Angeles", "2026-11-01T00:10:00-07:00", "2026-11-01"),
        ("America/Los_Angeles", "2026-12-31T23:00:00-08:00", "2027-01-01"),
        ("Europe/Berlin", "2026-03-28T23:00:00+01:00", "2026-03-29"),
        ("Europe/Berlin", "2026-03-29T00:10:00+01:00", "2026-03-29"),
        ("Europe/Berlin", "2026-10-24T23:00:00+02:00", "2026-10-25"),
        ("Europe/Berlin", "2026-10-25T00:10:00+02:00", "2026-10-25"),
        ("Europe/Berlin", "2027-01-01T00:10:00+01:00", "2027-01-01"),
    ];
    let mut project = Project::new("- [ ] a");
    for (zone, now, morning) in cases {
        (project.zone, project.now) = (zone, now.into());
        let text = project.forecast("").out;
        assert!(text.starts_with(morning), "{zone} at {now}: {text}");
    }
}

#[test]
fn a_mail_reports_from_the_night_before_on_days_of_23_and_25_hours_and_when_it_is_late() {
    let cases = [
        ("2026-10-24T23:10:00+02:00", "2026-10-25T23:00:01+01:00", true),
        ("2026-03-28T22:50:00+01:00", "2026-03-29T23:00:01+02:00", false),
        ("2026-09-13T23:00:00.5+02:00", "2026-09-14T23:00:40+02:00", true),
        ("2026-09-13T23:10:00+02:00", "2026-09-15T02:00:00+02:00", true),
    ];
    for (added, mailed, is_told) in cases {
        let mut project = Project::new("- [ ] a\n");
        (project.zone, project.now) = ("Europe/Berlin", added.into());
        project.call("");
        project.set_queue("- [x] a\n- [ ] an order\n");
        project.call("");
        project.now = mailed.into();
        assert_eq!(
            project.forecast("--state state --format brief").out.contains("added:"),
            is_told,
            "{added}"
        );
    }
}

#[test]
fn the_loops_day_is_today_in_local_time() {
    let mut project = Project::new("- [ ] (09-15) a");
    project.now = "2026-09-14T15:00:00Z".into();
    assert_eq!(project.refill("--json").json()["refill"], true);
    project.zone = "Asia/Tokyo";
    assert_eq!(project.refill("--json").json()["row"], "a");
    project.now = "noon".into();
    project.refill("").is_refused(&["REFILL_LOOP_NOW"]);
}

#[test]
fn a_time_finer_than_the_journal_keeps_is_the_same_after_it_is_stored() {
    let read = |json| serde_json::from_value::<refill_loop::internals::Timestamp>(json).unwrap();
    let text = "2026-09-15T09:07:00.0666666+09:00";
    for time in [text.parse().unwrap(), read(text.into())] {
        assert_eq!(read(serde_json::json!(time)), time);
    }
}
