//! Each finding's fix, applied as it is written, clears that finding.

use regex::{Captures, Regex};

use crate::support::{INCIDENT, Project};

type Edit = fn(&mut Vec<String>, &Captures);

fn at(step: &Captures, name: &str) -> usize {
    step[name].parse::<usize>().unwrap() - 1
}

/// What a person does on reading each kind of sentence.
const STEPS: [(&str, Edit); 13] = [
    (r"emove the date from line (?<n>[0-9]+)", |lines, step| {
        let date = Regex::new(r" \(not before [^)]*\)| [0-9]{2}-[0-9]{2}").unwrap();
        lines[at(step, "n")] = date.replace_all(&lines[at(step, "n")], "").into();
    }),
    (r#"emove (?:"(?<old>.*?)"|the (?<sign>~~|>)) from line (?<n>[0-9]+)"#, |lines, step| {
        let old = step.name("old").or(step.name("sign")).unwrap().as_str();
        lines[at(step, "n")] = lines[at(step, "n")].replace(old, "");
    }),
    (r"hange the box on line (?<n>[0-9]+) to \[ \]", |lines, step| {
        lines[at(step, "n")] =
            Regex::new(r"\[.\]\*?").unwrap().replace(&lines[at(step, "n")], "[ ]").into();
    }),
    (r"rite the task on line (?<n>[0-9]+)", |lines, step| lines[at(step, "n")] += " plan"),
    (r"ove line (?<n>[0-9]+) above the heading on line (?<to>[0-9]+)", |lines, step| {
        let row = lines.remove(at(step, "n"));
        lines.insert(at(step, "to"), row);
    }),
    (
        r"Add (?<count>[0-9]+) undated rows? (?:above line (?<n>[0-9]+)|at the end)",
        |lines, step| {
            let place = step.name("n").map_or(lines.len(), |_| at(step, "n"));
            (0..=at(step, "count")).for_each(|row| lines.insert(place, format!("- [ ] new {row}")));
        },
    ),
    (r#"Replace "(?<old>.*)" on line (?<n>[0-9]+) with (?<new>\(.*?\))"#, |lines, step| {
        lines[at(step, "n")] = lines[at(step, "n")].replace(&step["old"], &step["new"]);
    }),
    (r"opens on line (?<n>[0-9]+), or delete that line", |lines, step| {
        drop(lines.remove(at(step, "n")))
    }),
    (r"Unindent line (?<n>[0-9]+)", |lines, step| {
        lines[at(step, "n")] = lines[at(step, "n")].replace("    ", "")
    }),
    (
        r"conflict on lines (?<n>[0-9]+) to (?<to>[0-9]+), and delete its marker lines",
        |lines, step| {
            lines.remove(at(step, "to"));
            lines.remove(at(step, "n"));
        },
    ),
    (r#"Answer line (?<n>[0-9]+), .*: write "(?<new>.*)\.\.\." under it"#, |lines, step| {
        lines.insert(at(step, "n") + 1, format!("  {}blue", &step["new"]));
    }),
    (r"next goal at the top of the queue, and delete line (?<n>[0-9]+)", |lines, step| {
        lines.remove(at(step, "n"));
        lines.insert(0, "Goal: more.\n".into());
    }),
    (r"Rewrite line (?<n>[0-9]+) in new words", |lines, step| {
        lines[at(step, "n")] = "- [ ] in other terms".into()
    }),
];

/// The fix of the finding `code` on the last morning.
fn fix(project: &Project, code: &str, flags: &str) -> Option<String> {
    let report = project.forecast(&format!("--json {flags}")).json();
    let findings = report["mornings"].as_array()?.last()?["findings"].as_array()?;
    Some(findings.iter().find(|finding| finding["code"] == code)?["fix"].as_str()?.to_owned())
}

#[track_caller]
fn clears(project: &Project, code: &str, flags: &str, wanted: &str) {
    let queue = project.read("QUEUE.md");
    assert_eq!(fix(project, code, flags).as_deref(), Some(wanted), "{queue:?}");
    let mut lines: Vec<_> = queue.lines().map(str::to_owned).collect();
    static PATTERNS: std::sync::LazyLock<[Regex; 13]> =
        std::sync::LazyLock::new(|| STEPS.map(|step| Regex::new(step.0).unwrap()));
    for (pattern, (_, edit)) in PATTERNS.iter().zip(STEPS) {
        pattern.captures_iter(wanted).for_each(|step| edit(&mut lines, &step));
    }
    project.set_queue(lines.join("\n"));
    assert_eq!(fix(project, code, flags), None, "{queue:?} became {lines:?}");
}

#[test]
fn the_fix_for_f1_frees_the_nearest_row_or_adds_one_where_it_is_taken() {
    let cases = [
        (INCIDENT, "Remove the date from line 12."),
        (
            "- [ ] (routine 09-20) a\n  - [ ] (routine 09-30) b",
            "Remove the date from line 2, and remove the date from line 1.",
        ),
        (
            "- [ ] (wait) a\n- [ ] (routine 09-30) b\n- [ ] (routine 09-20) c",
            "Remove the date from line 3.",
        ),
        (
            "## Sale (not before 10-01)\n- [ ] (routine 09-20) a\n  - [ ] (routine 09-15) b",
            "Remove the date from line 2, and remove the date from line 1.",
        ),
        ("- [ ] (routine 09-20) a (not before 09-21)", "Remove the date from line 1."),
        (
            "- [x] (wait) a\n  - [!] b (wait)",
            "Change the box on line 2 to [ ], and remove \"(wait)\" from line 2.",
        ),
        ("## Blocked\n- [ ] a", "Move line 2 above the heading on line 1."),
        ("", "Add 1 undated row at the end of the file."),
        ("\n\n", "Add 1 undated row at the end of the file."),
        ("# Q\n- [x] a\n## Done\n### May\n- [ ] b\n## Deferred", "Add 1 undated row above line 3."),
        ("# Q\n## Task 1\n- [x] a", "Add 1 undated row above line 2."),
        ("## Done\n- [x] a\n## Next", "Add 1 undated row at the end of the file."),
        ("## Sale (not before 10-01)\n- [-] a", "Add 1 undated row above line 1."),
        ("- [x] a\n```\n- [ ] b", "Add 1 undated row above line 2."),
        ("> - [x] a\n\n```\n- [ ] b", "Add 1 undated row above line 3."),
        ("- [x] a\n  ```\n- [x] b", "Add 1 undated row at the end of the file."),
    ];
    for (queue, fix) in cases {
        clears(&Project::new(queue), "F1", "", fix);
    }
}

#[test]
fn the_fix_for_f2_takes_away_all_that_holds_the_generator() {
    let cases = [
        (INCIDENT, "Remove the date from line 20."),
        ("- [ ] (routine 09-01) (wait) a", "Remove the date from line 1."),
        ("- [x] (generator) a", "Change the box on line 1 to [ ]."),
        (
            "- [ ]* (generator 09-01) a",
            "Change the box on line 1 to [ ], and remove the date from line 1.",
        ),
        (
            "> - [ ] (upstream generator) ~~a~~",
            "Remove the > from line 1, and remove the ~~ from line 1.",
        ),
        ("- [ ] (upstream generator)", "Write the task on line 1."),
    ];
    for (queue, fix) in cases {
        clears(&Project::new(queue), "F2", "", fix);
    }
    let many = Project::new("- [ ] (generator) (wait) (blocked) (on hold) (waiting) (deferred) a");
    assert_eq!(
        fix(&many, "F2", "").unwrap().matches("from line 1").count(),
        4,
        "a fix stays one line"
    );
}

#[test]
fn the_fix_under_a_pace_counts_what_earlier_days_will_use_up() {
    let queue = "# Q\n- [ ] a\n- [ ] (routine 09-30) b\n- group\n  - [ ] last";
    clears(&Project::new(queue), "F3", "--pace 5", "Add 3 undated rows above line 4.");
    clears(&Project::new(queue), "F1", "--pace 5 --days 3", "Add 13 undated rows above line 4.");
    clears(
        &Project::new("- [ ] (generator) g\n- [ ] a"),
        "F3",
        "--pace 3 --days 2",
        "Add 4 undated rows above line 1.",
    );
    clears(
        &Project::new("- [ ] (routine 09-30) a"),
        "F1",
        "--pace 5",
        "Remove the date from line 1.",
    );
    clears(
        &Project::new("- [ ] (routine 09-30) a"),
        "F1",
        "--days 3",
        "Remove the date from line 1.",
    );
    clears(
        &Project::new("- [ ] a\n## Blocked\n- [ ] b"),
        "F3",
        "--pace 2",
        "Add 1 undated row above line 2.",
    );
}

#[test]
fn the_fix_for_f4_makes_the_line_read() {
    let markers = [
        "(routine soon)",
        "(routin 09-16)",
        "(routine 09-",
        "(09-31)",
        "(not before noon)",
        "(9/20)",
        "〔定型 明日〕",
        "(9/31以降)",
    ];
    let queues = markers.map(|marker| format!("- [ ] {marker} a")).into_iter();
    for queue in queues.chain(
        ["```\n- [ ] a", "<!--\n- [ ] a", ">     - [ ] a", "<<<<<<< a\n- [ ] a\n>>>>>>> b"]
            .map(String::from),
    ) {
        let project = Project::new(queue);
        clears(&project, "F4", "", &fix(&project, "F4", "").unwrap());
    }
}

#[test]
fn each_way_out_of_f5_works_and_f1_never_offers_a_stuck_row() {
    let stuck = || {
        let project = Project::new("- [ ] hard");
        (0..2).for_each(|_| drop(project.call("--max-tries 1")));
        project
    };
    clears(
        &stuck(),
        "F5",
        "--state state",
        "Rewrite line 1 in new words, split it into sub-rows, or mark it (wait).",
    );
    clears(&stuck(), "F1", "--state state", "Add 1 undated row above line 1.");
    for (row, marker) in
        [("〔定型〕 fix CI", "(待)"), ("棚を直す", "(待)"), ("(routine) 棚を直す", "(wait)")]
    {
        let project = Project::new(format!("- [ ] {row}"));
        (0..2).for_each(|_| drop(project.call("--max-tries 1")));
        assert!(
            fix(&project, "F5", "--state state").unwrap().ends_with(&format!("mark it {marker}."))
        );
    }
    for fixed in ["hard\n  - [ ] part", "hard (wait)", "hard, see the log"] {
        let project = stuck();
        project.edit("hard", fixed);
        assert_eq!(fix(&project, "F5", "--state state"), None);
    }
}

#[test]
fn the_fix_for_a_loop_that_rests_ends_its_rest() {
    let cases = [
        (
            "- [ ] (wait: the goal is met) Set the next goal\n- [ ] (generator) plan",
            "Write the next goal at the top of the queue, and delete line 1, \"Set the next goal\".",
        ),
        (
            "- [ ] paint (wait: which?)\n- [ ] (generator) plan",
            "Answer line 1, \"paint (wait: which?)\": write \"- Answer: ...\" under it.",
        ),
        (
            "- [ ] (generator) plan (wait: why?)",
            "Answer line 1, \"(generator) plan (wait: why?)\": write \"- Answer: ...\" under it.",
        ),
        (
            "- [ ] 塗る（待: 何色？）\n- [ ] (generator) plan",
            "Answer line 1, \"塗る（待: 何色？）\": write \"- 回答：...\" under it.",
        ),
    ];
    for (queue, fix) in cases {
        let project = Project::new("- [ ] (generator) plan");
        project.call("");
        project.set_queue(queue);
        project.call("");
        clears(&project, "F1", "--state state", fix);
    }
}

#[test]
fn the_fix_for_f6_is_to_get_the_loop_going() {
    let project = Project::new("- [ ] a\n- [ ] b");
    for (day, advice) in
        [("2026-09-14", "Start the loop. If"), ("2026-09-20", "Start the loop again")]
    {
        let flags = format!("--state state --date {day}");
        assert!(fix(&project, "F6", &flags).unwrap().starts_with(advice));
        project.call(&format!("--today {day}"));
        assert_eq!(fix(&project, "F6", &flags), None);
    }
    project.call("--today 2026-09-20 --max-idle 1");
    assert!(fix(&project, "F6", "--state state").unwrap().starts_with("Get the agent working"));
    project.edit("[ ] a", "[x] a");
    assert_eq!(fix(&project, "F6", "--state state"), None);
}

#[test]
fn a_file_with_text_but_no_rows_is_told_that_its_work_may_be_there() {
    let fix = fix(&Project::new("| task |\n|---|\n| pack |"), "F1", "").unwrap();
    assert!(fix.contains("a table") && fix.contains("\"- [ ] text\""), "{fix}");
}
