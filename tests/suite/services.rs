//! `--print cron`, `systemd` and `launchd`, for projects in the settings and with flags.

use super::settings::{home, run};
use crate::support::says;

#[test]
fn the_crontab_line_is_installed_once_and_mails_all_projects_under_their_first_line() {
    let home = home();
    home.write("crontab", r#"if [ "$1" = -l ]; then cat "$HOME/table"; else cat >"$HOME/new"; mv "$HOME/new" "$HOME/table"; fi"#);
    home.write("sendmail", r#"{ echo "$*"; cat; } >>"$HOME/mailed""#);
    home.write("table", "0 1 * * * backup\n");
    home.sh("for name in crontab sendmail; do { echo '#!/bin/sh'; cat $name; } >bin/$name; done; chmod +x bin/*");
    for (folder, name) in [("a", "a"), ("b", "店")] {
        let advice = run(&home, folder, &format!("refill-loop --init claude --name {name}")).out;
        assert!(!advice.contains("reach nobody"));
        let line = "(crontab -l | grep -v '# refill-loop$'; refill-loop --print cron) | crontab -";
        run(&home, folder, line).is(0, "");
    }
    let table = home.read("table");
    let ["0 1 * * * backup", line] = Vec::from_iter(table.lines())[..] else { panic!("{table}") };
    run(&home, "/", &format!("export MAILTO=me; {}", line.strip_prefix("0 23 * * * ").unwrap()))
        .is(1, "");
    says(
        &home.read("mailed"),
        &[
            "-i -- me Subject: FIX a: the loop has never run; FIX =?utf-8?q?=E5=BA=97",
            "charset=utf-8",
            "== FIX 店: ",
        ],
    );
}

#[test]
fn services_are_named_for_their_project_and_copy_no_setting() {
    let home = home();
    run(&home, "a", "refill-loop --init codex --check secret-check --name 'my shop'");
    for (sample, parts) in [
        (
            "systemd",
            &[
                "refill-loop-my-shop_",
                "\"--start\" \"--max-tries=5\"",
                "systemd-inhibit",
                "OOMPolicy=continue",
                "\"--all\" \"--send\"",
            ][..],
        ),
        (
            "launchd",
            &[
                "<string>refill-loop-my-shop_",
                "<string>--max-tries=5</string>",
                "caffeinate",
                "StartCalendarInterval",
            ],
        ),
    ] {
        let text = run(&home, "a/sub", &format!("refill-loop --max-tries 5 --print {sample}")).out;
        says(&text, parts);
        assert!(
            !["claude", "codex", "secret-check"].iter().any(|value| text.contains(value)),
            "{text}"
        );
    }
}

#[test]
fn no_flag_is_dropped_silently() {
    let home = home();
    let print = |flags: &str| run(&home, "a", &format!("refill-loop QUEUE.md {flags}"));
    says(&print("--notify 'tell 100%' --print cron").out, &[r"--notify 'tell 100\%'"]);
    says(
        &print("--check 'a<b' --print launchd --run codex exec").out,
        &["--check=a&lt;b", "<string>codex</string>", "queue-forecast-a"],
    );
    for sample in ["cron", "driver", "hook", "queue"] {
        print(&format!("--max-tries 5 --print {sample}")).is_refused(&["no place for --max-tries"]);
    }
}
