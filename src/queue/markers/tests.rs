//! What the markers in one row mean.

use crate::queue::tests::{check_table, on_day, verdicts, with_queue};

fn verdict(text: &str) -> String {
    with_queue(&format!("- [ ] {text}"), |queue| verdicts(queue).concat())
}

#[track_caller]
fn all_are(wanted: &str, texts: &[&str]) {
    check_table(texts.iter().map(|&text| (text, wanted)), verdict);
}

#[test]
fn a_kind_leads_in_any_bracket_case_width_or_emphasis() {
    all_are(
        "actionable routine",
        &[
            "(routine) a",
            "[ROUTINE] a",
            "（ｒｏｕｔｉｎｅ）a",
            "［定型］a",
            "〔定型〕a",
            "【定型】a",
            "( routine ) a",
            "（routine) a",
            "**(routine)** a",
            "(**routine**) a",
            "`(routine)` a",
            "\\[routine\\] a",
            "[P] (api) (routine) a",
            "🔒 (routine) a",
            "<!-- id 3 --> (routine) a",
            "(a (b) c) (routine) a",
            "(see [[a]] x) (routine) a",
            "< (routine) a",
            "[P] <!-- id --> (routine) a",
            "(see [a](b) x) (routine) a",
            "(routine) (upstream) a",
            "(routine upstream) a",
            "[P][routine] a",
            "(rou\u{200b}tine) a",
        ],
    );
    all_are("actionable upstream", &["(upstream) a", "〔上流〕a", "(upstream, generator) a"]);
    all_are(
        "actionable judgment",
        &[
            "(judgement) (routine) a",
            "〔判断〕(routine) a",
            "a (routine)",
            "1.1 (routine) a",
            "`x` (routine) a",
            "[a](b.md) (routine)",
            "あ (routine)",
        ],
    );
}

#[test]
fn every_spelling_of_a_date_reads() {
    let spellings = [
        "09-16",
        "9-16",
        "9/16",
        "2026-09-16",
        "2026/9/16",
        "2026.09.16",
        "9月16日",
        "9月16",
        "2026年9月16日",
        "2026 年 9 月 16 日",
        "09–16",
        "09—16",
        "09−16",
        "０９ー１６",
        "Sep 16",
        "sept. 16th",
        "September 16, 2026",
        "16 September 2026",
        "16-Sep-2026",
        "16th Sep",
        "2026 Sep 16",
        "09-10 09-16",
        "09-16, 09-10",
    ];
    for form in [
        "(routine {}) a",
        "({} routine) a",
        "a (routine {})",
        "(routine: {}) a",
        "〔定型{}〕a",
        "(routine) a (not before {})",
    ] {
        let rows = spellings.map(|date| form.replace("{}", date));
        all_are("postponed routine 2026-09-16", &rows.each_ref().map(String::as_str));
    }
    all_are(
        "postponed routine 2027-09-16",
        &["(routine Sep 16 2027) a", "(routine 2027 Sep 16) a", "(routine 2027年9月16日) a"],
    );
}

#[test]
fn a_date_counts_where_it_means_not_before() {
    all_are(
        "postponed judgment 2026-09-20",
        &[
            "(09-20) a",
            "(09/20) a",
            "(9/20以降) a",
            "a（９月２０日から）",
            "a (9/20 以降に実施)",
            "a (9/20から9/30まで)",
            "a (公開は2026-09-20以降)",
            "(https://example.com/1) (09-20) a",
            "(Sep 20) a",
            "[2026-09-20] a",
            "a (not-before 9/20)",
            "a (Not before: 09-20)",
            "a 🛫 2026-09-20",
            "a ⏳\u{fe0f}2026-09-20.",
            "🛫 **2026-09-20** a",
            "(09-10) a (not before 09-20)",
            "(09-20) a (not before 09-10)",
            "(generator 9/20) a",
            "[P](09-20) a",
            "a 🛫 2026年9月20日",
        ],
    );
    all_are("postponed judgment 2026-12-25", &["(12-25) a"]);
    all_are("postponed judgment 2026-12-01", &["(12/1) a"]);
    all_are("postponed routine 2026-09-20", &["〔定型 9/20以降〕a"]);
    all_are("postponed judgment 2026-10-01", &["(10-1) a", "(10/01) a"]);
    all_are("postponed judgment 2026-10-10", &["(10-10) a"]);
    all_are("actionable judgment 2026-09-09", &["(9-9) a"]);
    all_are("actionable routine 2026-09-15", &["(routine 09-15) a"]);
}

#[test]
fn other_numbers_mean_nothing() {
    all_are(
        "actionable judgment",
        &[
            "see 09-20",
            "a (2026-09-30)",
            "a 📅 2026-09-30",
            "(1/3) a",
            "(1-2) a",
            "(9/15) a",
            "(11/15) a",
            "(24/7) a",
            "(3/3) a",
            "(12/0) a",
            "a (12/1)",
            "(outline 1/3) a",
            "(routing 2/10) a",
            "a (1-3から選ぶ)",
            "a (一覧から選ぶ)",
            "(20-30) a",
            "(part 9/20) a",
            "a (9/20)",
            "(10-15 min) a",
            "(due 09-20) a",
            "(1.2) a",
            "(1.2.10) a",
            "(May 2026) a",
            "(123-4) a",
            "(se 20) a",
            "(2026-01-29 audit) a",
            "(2026-09-15 audit) a",
            "a ⏳ 2-3 days",
            "a (upstream 1/3 done)",
            "a (2026-09-30 at noon)",
            "(release 09-20) a",
            "a (routin 09-20)",
            "(rou 09-20) a",
            "(routin) a",
            "(定 09-20) a",
        ],
    );
}

#[test]
fn a_date_without_a_year_is_the_nearest_such_day() {
    let cases = [
        ("2026-12-30", "01-05", "2027-01-05"),
        ("2027-01-02", "12-28", "2026-12-28"),
        ("2027-12-31", "07-01", "2027-07-01"),
        ("2026-03-01", "02-29", "2028-02-29"),
        ("2026-02-27", "02-29", "2024-02-29"),
    ];
    for (today, typed, meant) in cases {
        let date =
            on_day(&format!("- [ ] (routine {typed}) a"), today, |queue| queue.rows()[0].date);
        assert_eq!(date.unwrap().to_string(), meant, "{typed} seen from {today}");
    }
}

#[test]
fn a_row_is_blocked_in_the_ways_people_say_so() {
    all_are(
        "blocked judgment",
        &[
            "(wait) a",
            "a (WAIT)",
            "a(待)",
            "a (waiting on legal)",
            "a [blocked]",
            "a (blocked by `x()` (again))",
            "a (on hold)",
            "a (on-hold)",
            "(保留) a",
            "a（保留中：予算）",
            "見積（承認待ち）",
            "a (部長の 承認待ち)",
            "a (承認(部長)待ち)",
            "(承認待ち: 経理) a",
            "(判断待ち) a",
            "a (wait: a key)",
            "a (wait - a key)",
            "a (wait—key)",
            "a (wait for legal)",
            "a (wait on Q3)",
            "a (wait until noon)",
            "a (待: 鍵)",
            "(P1, wait) a",
            "(wait, then retry) a",
            "a (wait 09-10)",
            "a (blocked 09-20)",
            "(blocked 09-20) a",
            "(wait 9/20, wait) a",
            "HUMAN: a",
            "保留：a",
            "**保留**: a",
            "a - HUMAN REVIEW",
            "a - HUMAN APPROVAL REQUIRED",
            "count\n  | wc -l (wait)",
            "a - HUMAN INTERVENTION REQUIRED",
            "a - HUMAN: sign",
            "a (https://example.com/1)(wait)",
            "a\n  - (wait: a key)",
            "a\n\n  **BLOCKED:** no key",
            "a\n  - fine\n  - ⏳ (返事待ち)",
            "**BLOCKED**: a",
            "__BLOCKED:__ a",
            "A-16 | HUMAN : a",
            "ＨＵＭＡＮ：a",
            "a - BLOCKED",
            "a — **HUMAN**",
            "a -- BLOCKED.",
            "あ ー BLOCKED",
            "a (blocked by",
            "a [[wait] b",
            "a [x (wait) [b](c.md)",
            "a (⏳ waiting for a reply)",
            "a (🚫 blocked)",
            "契約（返事待ち。）",
            "a (wait.)",
            "BLOCKED - no keys",
            "**HUMAN** — sign",
            "[P](wait) a",
            "a `b (wait)",
            "a ``b` (wait)",
            "`a` (wait) `b`",
            "a https://example.com/a (wait)",
            "a [b](wait for c)",
            "[b](c.md)(wait)",
            "a [b (wait)",
            "a [wait][b]",
            "[[b]](wait)",
            "http://a.b（待）",
        ],
    );
    all_are(
        "blocked routine",
        &[
            "(routine, wait) a",
            "(wait routine) a",
            "(waiting routine) a",
            "(定型、承認待ち) a",
            "(routine blocked by the bank) a",
        ],
    );
    all_are(
        "blocked routine 2026-09-16",
        &["(routine 09-16, wait) a", "(waiting on legal, routine 09-16) a"],
    );
}

#[test]
fn words_that_only_look_like_markers_are_text() {
    all_are(
        "actionable judgment",
        &[
            "find why it is blocked",
            "Blocked: a",
            "the `(wait)` marker",
            "a ``x ` (wait)`` b",
            "`(wait) or so` a",
            "`(wait) (x)` a",
            "(`wait`) a",
            "a (wait 5 s)",
            "(wait 5 s) a",
            "a (wait, then retry)",
            "a (wait 1-2)",
            "a (wait `x`)",
            "(waitlist) a",
            "(wait-free) a",
            "a (wait once)",
            "(not blocked) a",
            "a (send, wait, read)",
            "(待ち時間) a",
            "[skip ci] a",
            "[skip-ci] a",
            "a (skip for now)",
            "[blocked](docs/blocked.md) a",
            "a [b (wait)](c.md)",
            "a [wait](c.md \"title\")",
            "a [wait](<c d>)",
            "a [b](wait)",
            "a [[blocked]]",
            "a https://example.com/a_(blocked)",
            "NON_HUMAN: a",
            "a - HUMAN APPROVED",
            "a - HUMAN REVIEWED",
            "注文の保留：a",
            "a（中止ボタン）",
            "a（スキップ可能）",
            "a [array[0] (blocked)](http://a.example)",
            "a\n  - Check that it is (blocked)",
            "a\n  - Group\n    - (wait)",
            "a\n  - (09-20) note",
            "a\n  - `(wait) x`",
            "subHUMAN: a",
            "a - SKIP_TESTS",
            "a - HUMAN-readable",
            "a - SKIPs",
            "a-BLOCKED",
            "show BLOCKED - or not",
            "a (--wait)",
            "(after 09-10) a",
            "a (after 09-20)",
            "a (stage 1, deferred from May)",
            "a ``b (wait)`` c",
            "a [[待]]",
            "a [b](待)",
            "<b> (routine) a",
            "[P] <!-- id --> a (routine)",
            "`x wait)` a",
            "a ```````````````````` b",
            "a -BLOCKED",
            "a- BLOCKED",
            "(routines) a",
            "[upstream-sync] a",
            "(定型業務) a",
            "(generator script) a",
            "(a fix taken from upstream)",
            "(fix it from upstream) a",
            "a (routine check)",
            "a (unclosed",
            "(unclosed a",
            "a) b",
            "None yet",
            "Nonetheless",
            "#123",
            "1.1",
            "42 <!-- id -->",
            "{{ a",
            "a ~~b~~",
            "{{X}} a",
        ],
    );
}

#[test]
fn a_reference_link_holds_no_marker() {
    check_table(
        [
            ("- [ ] a [blocked][1]\n\n[1]: docs/a.md", "actionable judgment"),
            ("- [ ] a [b][Blocked] c\n\n[blocked]: #top", "actionable judgment"),
            ("- [ ] a [Blocked]\n\n[blocked]: https://example.com", "actionable judgment"),
            ("- [ ] a [b][1](wait)\n\n[1]: a.md", "blocked judgment"),
            ("- [ ] a [1](wait for b)\n\n[1]: a.md", "blocked judgment"),
            ("- [ ] (see [注] x) (routine) a\n\n[注]: a.md", "actionable routine"),
            ("- [ ] a [blocked][2]\n\n[1]: a.md", "blocked judgment"),
            ("- [ ] a [wait]\n\n[wait]: means blocked.", "blocked judgment"),
        ],
        |markdown| with_queue(markdown, |queue| verdicts(queue).concat()),
    );
}

#[test]
fn a_row_is_set_aside_in_the_ways_people_do_it() {
    all_are(
        "held judgment",
        &[
            "(deferred) a",
            "a (skipped: not sold)",
            "a [cancelled]",
            "a (canceled by us)",
            "(skip) a",
            "a (skip: old)",
            "a (skip - old)",
            "a (deferred until",
            "SKIP: a",
            "a（中止）",
            "a（今回は見送り）",
            "a（中止 予算なし）",
            "a【見送り】",
            "（スキップ）a",
            "中止：a",
            "a\n  - (cancelled: moot)",
            "SKIPPED: a",
            "a - DEFERRED",
            "a – CANCELLED",
            "~~a~~ b",
            "**~~a~~**",
            "",
            "...",
            "None",
            "_none_.",
            "なし",
            "{{TASK}}",
            "{{N}}. {{TASK}}",
            "<!-- write one -->",
            "1.1 <!-- write one -->",
            "(wait) (deferred) a",
            "(deferred) (wait) a",
        ],
    );
    all_are("held routine", &["(routine)", "(routine) ~~a~~"]);
}

#[test]
fn a_marker_that_does_not_read_keeps_its_row_back() {
    all_are(
        "unreadable judgment",
        &[
            "(routine 09-31) a",
            "(routine 16/09) a",
            "(routine tomorrow) a",
            "(routine 09-16 10:00) a",
            "(weekly routine) a",
            "(taken from upstream) a",
            "(routine a b c d) e",
            "(routine 09-",
            "(routine 09-16 a",
            "(rout",
            "(09-",
            "(routine 09.16) a",
            "(routine (09-16)) a",
            "(routin 09-16) a",
            "(routin 09-16 to 09-20) a",
            "(judgmnet 09-10) a",
            "(rutin 9/16) a",
            "(09-31) a",
            "(Sep 31) a",
            "(25-12) a",
            "(12-32) a",
            "(16.09.2026) a",
            "(9/16/26) a",
            "(2026-09-20 10:00) a",
            "(09-31 at noon) a",
            "(9/20) a",
            "(9/16) a",
            "(11/14) a",
            "(9-20) a",
            "【9/20〜】 a",
            "(after 12-25) a",
            "(Mon 09-21) a",
            "(定形 09-20) a",
            "(20/9) a",
            "a (routine 09-31)",
            "a (routine 09-31 09-20)",
            "a (routine 09-20 09-31)",
            "a (routine 09-20 at noon)",
            "a (routine 9/20 at noon)",
            "a (routine 12-25 at noon)",
            "a (not before the sale)",
            "a (not before)",
            "a (not before 09-10 or so)",
            "a (not before 02-30)",
            "a (not before 09-2",
            "a 🛫 2026-09-31",
            "(routine 09-31) (deferred) a",
            "(deferred) (routine 09-31) a",
        ],
    );
}

#[test]
fn only_leading_kinds_and_dates_leave_the_text() {
    check_table(
        [
            ("(routine 09-10) a (routine 09-11)", "a (routine 09-11)"),
            ("[P] (09-10) (api) (routine) a", "[P] (api) a"),
            ("**(routine)** a", "a"),
            ("_**(routine)**_ a", "a"),
            ("**(routine) a**", "**a**"),
            ("*(routine)_ a", "*_ a"),
            ("\\[routine\\] a", "a"),
            ("`(routine)` a", "a"),
            ("🛫 2026-09-10 a", "a"),
            ("(routine) (wait) a", "(wait) a"),
            ("(routine, waiting on legal) a", "(routine, waiting on legal) a"),
            ("(routine 09-31) a", "(routine 09-31) a"),
            ("(routine)\n  a\n  b", "a b"),
        ],
        |text| with_queue(&format!("- [ ] {text}"), |queue| queue.rows()[0].text.to_string()),
    );
}

#[test]
fn a_bracket_is_read_by_its_own_place() {
    let rows =
        "- [ ] a (wait`x`)\n- [ ] a (wait)\n- [ ] a (wait`x`)\n- [ ] (09-20) a\n- [ ] a (09-20)";
    assert_eq!(
        crate::queue::tests::states(rows),
        "1 actionable, 2 blocked, 3 actionable, 4 postponed, 5 actionable"
    );
}
