//! Which lines are rows, and what stands above and below each.

use crate::queue::tests::{check_table, states, with_queue};

fn texts(markdown: &str) -> String {
    with_queue(markdown, |queue| {
        queue.rows().iter().map(|row| &*row.text).collect::<Vec<_>>().join(" | ")
    })
}

fn warnings(markdown: &str) -> String {
    with_queue(markdown, |queue| {
        let each = queue.warnings().iter().map(|warning| format!("{}: {warning}", warning.line));
        each.collect::<Vec<_>>().join("\n")
    })
}

#[test]
fn a_slip_reads_as_the_clean_row() {
    let slips = [
        "* [ ] go",
        "+ [ ] go",
        "1. [ ] go",
        "12) [ ] go",
        "- [/] go",
        "- [~] go",
        "- [] go",
        "-[ ] go",
        "1.[ ] go",
        "- [ ]go",
        "- [  ] go",
        "-\t[ ]\tgo",
        "-　［　］　go",
        "－ ［ ］ go",
        "１．［］go",
        "-\u{a0}[\u{a0}]\u{a0}go",
        "・[ ] go",
        "• [ ] go",
        "– [ ] go",
        "ー【 】go",
        "- 〔 〕 go",
        "\u{feff}- [ ] go",
        "\u{200b}- [ ] go\u{200b}",
        "- [ ] go  \r\n",
        "    - [ ] go",
        "\t- [ ] go",
        "- - [ ] go",
        "- [ ](routine) go",
        "- [](routine) go",
        "- [](2026.1.1) go",
    ];
    check_table(slips.map(|slip| (slip, "1 actionable: go")), |row| {
        format!("{}: {}", states(row), texts(row))
    });
}

#[test]
fn each_box_has_its_meaning() {
    let done = ["[x]", "[X]", "[ x]", "[x ]", "[✓]", "[✔]", "[✔\u{fe0f}]", "［ｘ］", "[x]*"];
    let held = ["[-]", "[?]", "[ー]", "[ ]*", "[ ]\\*", "[ ]＊"];
    let no_box = [
        "[P]",
        "[1]",
        "[2026-01-29]",
        "[todo]",
        "[x](https://example.com/x)",
        "[?](help.md)",
        "[](a.png)",
        "[-",
    ];
    let state = |checkbox: &str| {
        with_queue(&format!("- {checkbox} go"), |queue| queue.warnings().len().to_string())
            + &states(&format!("- {checkbox} go"))
    };
    check_table(done.map(|checkbox| (checkbox, "0")), state);
    check_table(held.map(|checkbox| (checkbox, "01 held")), state);
    // With no row at all, there is a warning.
    check_table(no_box.map(|checkbox| (checkbox, "1")), state);
    check_table(
        [
            ("[!]", "01 blocked"),
            ("[ ]*bold*", "01 actionable"),
            ("[ ]* *really*", "01 held"),
            ("[ ](a.md)", "01 actionable"),
        ],
        state,
    );
    assert_eq!(states("- [ ]*go"), "1 held");
}

#[test]
fn examples_are_not_rows() {
    check_table(
        [
            ("```md\n- [ ] no\n```\n- [ ] yes", "4 actionable"),
            ("~~~ `x`\n- [ ] no\n~~~\n- [ ] yes", "4 actionable"),
            ("````\n```\n- [ ] no\n```\n````\n- [ ] yes", "6 actionable"),
            ("```\n``` not a closer\n    ```\n- [ ] no\n```\n- [ ] yes", "6 actionable"),
            ("```\n```\n- [ ] yes", "3 actionable"),
            ("```code``` in a line\n- [ ] yes", "2 actionable"),
            ("- [ ] yes\n  ```\n  - [ ] no\n  ```\n- [ ] yes", "1 actionable, 5 actionable"),
            (
                "- [ ] yes\n      ```\n      - [ ] no\n      ```\n- [ ] yes",
                "1 actionable, 5 actionable",
            ),
            ("- [ ] yes\n      <!--\n      - [ ] no\n      -->", "1 actionable"),
            ("> ```\n> - [ ] no\n> ```\n- [ ] yes", "4 actionable"),
            ("<!--\n- [ ] no\n\n- [ ] no\n-->\n- [ ] yes", "6 actionable"),
            ("<!-- - [ ] no\n- [ ] no\n- [ ] no -->\n- [ ] yes", "4 actionable"),
            ("<!-- note -->\n- [ ] yes", "2 actionable"),
            ("<pre>\n- [ ] no\n</pre>\n- [ ] yes", "4 actionable"),
            ("| a |\n|---|\n| - [ ] no |\n- [ ] yes", "4 actionable"),
            ("---\ntodo:\n- [ ] no\n---\n- [ ] yes", "5 actionable"),
            ("--- \r\n# note\r\n\r\ntodo:\r\n- [ ] no\r\n...\r\n- [ ] yes", "7 actionable"),
            ("+++\na = '''\n- [ ] no\n'''\n+++\n- [ ] yes", "6 actionable"),
            ("-- [ ] no\na. [ ] no\n•no\n- [ ] yes", "4 actionable"),
        ],
        states,
    );
}

#[test]
fn no_layout_drops_a_row() {
    check_table(
        [
            ("# Q\r\r- [x] a\r- [ ] b", "4 actionable"),
            ("---\n- [ ] a: b\n---\n- [ ] c", "2 actionable, 4 actionable"),
            ("---\ntitle: never closed\n- [ ] a", "3 actionable"),
            ("\n---\nkey: value\n- [ ] a\n---", "4 actionable"),
            ("To do:\n3. [ ] a", "2 actionable"),
            ("To do:\n    - [ ] a", "2 actionable"),
            (
                "## Now\n\n    - [x] a\n    - [ ] b\n\n      - [ ] c\n- [ ] d",
                "4 held, 6 actionable, 7 actionable",
            ),
            (
                "<details><summary>More</summary>\n- [ ] a\n</details>\n- [ ] b",
                "2 actionable, 4 actionable",
            ),
            ("- [ ] a\n  ---\n- [ ] b", "1 actionable, 3 actionable"),
            ("- [ ] a\n* * *\n  - [ ] b", "1 actionable, 3 actionable"),
            (
                "- [ ] a\n- [ ] b\n  - [ ] c\n- [ ] d",
                "1 actionable, 2 held, 3 actionable, 4 actionable",
            ),
            ("- [ ] a\n- note\n  - [ ] c", "1 actionable, 3 actionable"),
            ("- a\n- 1. [ ] b\n- - [ ] c", "2 actionable, 3 actionable"),
            ("## Done\n\n    # example\n    - [x] a\n\n- [ ] b", "6 held"),
            (
                "    - [ ] a\n    ## Blocked\n    - [ ] b\n- [ ] c",
                "1 actionable, 3 blocked, 4 actionable",
            ),
            ("\t## Blocked\n\t- [ ] a\n\t## Now\n\t- [ ] b", "2 blocked, 4 actionable"),
            (
                "- [ ] a\n</details>\n\t- [ ] b\n---\n      - [ ] c",
                "1 actionable, 3 actionable, 5 actionable",
            ),
            ("- 2 a\n- 1. [ ] b", "2 actionable"),
            ("# A\n\n    - (wait) a\n      - [ ] b", "4 blocked"),
            ("- a\n- ```\n  - [ ] no\n  ```", ""),
            ("\n\n\n- [ ] a\n\n\n\n- [ ] b", "4 actionable, 8 actionable"),
        ],
        states,
    );
}

#[test]
fn a_row_indented_by_any_amount_is_a_sub_row() {
    for indent in
        ["  ", "   ", "    ", "      ", "        ", "\t", " \t", "\t\t", "　", "\u{a0}\u{a0}"]
    {
        for parent in ["- [ ] a", "10. [ ] a", "- [ ] a\n  wrapped", "- [ ] a\n"] {
            let line = parent.split('\n').count() + 1;
            assert_eq!(
                states(&format!("{parent}\n{indent}- [ ] b")),
                format!("1 held, {line} actionable"),
                "{parent:?} {indent:?}"
            );
        }
    }
    assert_eq!(states("- [ ] a\n - [ ] b"), "1 actionable, 2 actionable");
    assert_eq!(states("- [ ] a\n  \t- [ ] b\n    - [ ] c"), "1 held, 2 actionable, 3 actionable");
    assert_eq!(
        states("- [ ] a\n     - [ ] b\n      - [ ] c"),
        "1 held, 2 actionable, 3 actionable"
    );
}

#[test]
fn a_row_that_markdown_hides_is_counted_and_kept_back() {
    check_table(
        [
            (
                "- [ ] a\n\n```\nls\n\n- [x] b\n- [ ] c\n- [ ] d",
                "1 actionable, 7 unreadable, 8 unreadable",
            ),
            ("<!-- note\n- [ ] a\n", "2 unreadable"),
            ("- [ ] a\n  ```\n  - [ ] b\n- [ ] c", "1 held, 3 unreadable, 4 actionable"),
            (">     - [ ] a", "1 unreadable"),
            ("> - [ ] a\n>         - [ ] b", "1 held, 2 unreadable"),
        ],
        states,
    );
    let stairs: String = (0..18).map(|step| format!("{}- [ ] a\n", "\t\t".repeat(step))).collect();
    assert!(states(&stairs).ends_with("17 held, 18 actionable"), "{}", states(&stairs));
}

#[test]
fn long_fences_and_comments_hide_all_that_is_in_them() {
    let examples = "- [ ] example\n".repeat(1500);
    let rows = "- [ ] (wait) a\n  - [ ] b\n".repeat(400);
    let markdown = format!(
        "## Now (not before 10-01)\n{rows}```\n{examples}```\n<!--\n{examples}-->\n{rows}- [ ] last"
    );
    with_queue(&markdown, |queue| {
        assert_eq!(queue.rows().len(), 1601);
        assert_eq!(queue.rows()[1600].line as usize, markdown.lines().count());
        assert!(queue.rows().iter().all(|row| row.date.is_some()));
    });
    assert_eq!(states(&markdown).matches("blocked").count(), 1600);
    let never_closed = states(&format!("{rows}```\n{examples}"));
    assert_eq!(never_closed.matches("unreadable").count(), 1500);
    assert!(never_closed.ends_with("2301 unreadable"));
    let closed_by_its_item = format!("{}- [x] a\n  ```\n  open\n- [ ] b", "- [x] a\n".repeat(510));
    assert_eq!(states(&closed_by_its_item), "514 actionable");
}

#[test]
fn the_text_is_the_first_paragraph_as_typed() {
    check_table(
        [
            (
                "- [ ] count **all**  \n      the `returns`\r\nlazily\n\n  not this",
                "count **all** the `returns` lazily",
            ),
            ("- [ ]\n  below", "below"),
            ("- [ ] since\n  1984. it grew", "since 1984. it grew"),
            ("- [ ] since\n  12. it grew", "since 12. it grew"),
            ("- [ ] > 5 left\n- [x] b\n\n1. [ ] - 5", "> 5 left | - 5"),
            ("- [ ] steps\n  1. one", "steps"),
            ("- [ ] costs\n  -5 and\n  #12 too", "costs -5 and #12 too"),
            ("- [ ] see\n  <https://example.com>", "see <https://example.com>"),
            ("- [ ] see\n  <T> and U>x\n  a -> b>", "see <T> and U>x a -> b>"),
            ("> - [ ] a\n>   b", "a b"),
            ("- [ ] a\n</details>", "a"),
            ("- [ ] swap\n  <div> for <Link>\n  (wait)", "swap <div> for <Link> (wait)"),
            ("- [ ] swap\n<Button>\n(wait)", "swap <Button> (wait)"),
            ("- [ ] a\n  | x |", "a"),
            ("- [ ] a\n  > quote", "a"),
            ("- [ ] a\n  ***\n  b", "a"),
            ("- [ ] a\n=======\n- [ ] b\n<<<<<<< ours", "a | b"),
        ],
        texts,
    );
}

#[test]
fn details_are_the_rest_of_the_item_less_its_sub_rows() {
    check_table(
        [
            ("- [ ] a\n- [ ] b\n  - not a's", ""),
            ("- [ ] a\n  - one\n  - two\n    - three\n\nprose", "- one\n- two\n  - three"),
            ("- [ ] a\r\n\r\n\tfirst\r\n\r\n\t\tsecond\r\n", "first\n\n\tsecond"),
            ("- [ ] a\n  - one\n  - [x] b\n    - b's\n    - [ ] c\n  - two", "- one\n- two"),
            ("- [ ] a\n  - group\n    - [ ] b\n  - two", "- group\n- two"),
            ("- [ ] a\n  ```sh\n  - [ ] kept\n  ```\n- [ ] b", "```sh\n- [ ] kept\n```"),
            ("- [ ] a\n\n  \tfirst\n      second", "first\n  second"),
            ("- [ ] a\n\n      as code\n- [ ] b", "as code"),
            ("- [ ] a\n  | x |\n  |---|\n# Next\n- [ ] b", "| x |\n|---|"),
        ],
        |markdown| with_queue(markdown, |queue| queue.details(&queue.rows()[0])),
    );
}

#[test]
fn context_is_the_headings_and_parents_outermost_first() {
    check_table(
        [
            ("# A\n## B\n### C\n## D ##\n- [x] (routine) e\n  - f\n    - [ ] g", "A > D > e > f"),
            ("Big\n===\nSmall\n---\n- [ ] a", "Big > Small"),
            ("＃　A\n##B\n### C#\n#tag\n####### seven\n- [ ] a", "A > B > C#"),
            ("# A\n#\n- [ ] a", ""),
            ("# A\n> # Quoted\n\n- [ ] a", "A"),
            ("# A\n- b\n  # Inside\n  - [ ] c", "A > b > Inside"),
            ("# A\n- b\n  # Inside\n- [ ] c", "A"),
            ("# A\n> - [ ] c", "A"),
            ("1. plain\n2. second\n  - [ ] c", ""),
            ("1. plain\n2. second\n   - [ ] c", "second"),
        ],
        |markdown| with_queue(markdown, |queue| queue.context(&queue.rows()[0]).join(" > ")),
    );
}

#[test]
fn conflict_markers_outside_a_fence_are_damage() {
    check_table(
        [
            ("# Q\n<<<<<<< HEAD\n- [ ] a\n=======\n- [x] a\n>>>>>>> other", "2-6"),
            ("<!--\r\n<<<<<<< a\r\n>>>>>>> b\r\n-->", "2-3"),
            ("```\n<<<<<<< a\n```\n<<<<<<< a\n```\n>>>>>>> b\n```\n>>>>>>> b", "4-8"),
            ("```\n<<<<<<< a\n>>>>>>> b", "2-3"),
            ("```\n<<<<<<< a\n>>>>>>> b\n```", "none"),
            (">>>>>>> b\n<<<<<<< a", "none"),
            ("see <<<<<<< a\n>>>>>>> b", "none"),
        ],
        |markdown| {
            with_queue(markdown, |queue| {
                queue
                    .conflict()
                    .map_or("none".into(), |c| format!("{}-{}", c.first_line, c.last_line))
            })
        },
    );
}

#[test]
fn what_looks_like_work_but_is_no_row_gets_a_warning() {
    let stray = "2: this box makes no row; write it as \"- [ ] text\"";
    check_table(
        [
            (
                "- [ ] a\n### [x] Title",
                "2: a box in a heading is no row; write it as \"- [ ] text\"",
            ),
            ("- [ ] a\n[ ] b", stray),
            ("- [ ] a\n- \\[ \\] b", stray),
            ("- [ ] a\n- **[ ]** b", stray),
            ("- [ ] a\n- ☐ b", stray),
            ("- [ ] a\n\n[x] b", ""),
            (
                "- [ ] a\n```\n- [ ] b\n```sh\nmake\n```",
                "2: this code block holds rows and the start of another block; if its fence is stray, delete it",
            ),
            ("- [ ] a\n````\n- [ ] b\n```sh\n```\n````", ""),
            ("- [ ] a\n```\nb\n```sh\n```", ""),
            ("- [x] a", ""),
            ("Nothing yet.", "1: the file has no rows; write one as \"- [ ] text\""),
            ("- [ ] (routine 02-12) a\n- [x] (routine 03-01) b\n- [ ] (routine 2030-01-01) c", ""),
            (
                "- [ ] (routine 02-13) a",
                "1: this date is far away and is read as 2027-02-13; add the year",
            ),
            (
                "- [ ] (routine 04-17) a",
                "1: this date is far away and is read as 2026-04-17; add the year",
            ),
        ],
        warnings,
    );
}

#[test]
fn a_numbered_row_is_a_sub_row_of_its_number_at_the_same_indent() {
    check_table(
        [
            (
                "- [ ] 3. a\n- [x] 3.1 b\n- [ ] 3.2 c\n- [ ] 4. d",
                "1 held, 3 actionable, 4 actionable",
            ),
            (
                "- [ ] **3.** a\n- [ ] (routine) **3.1** b\n- [ ] 3.1.2. c",
                "1 held, 2 held, 3 actionable",
            ),
            ("- [ ] 3.0 a (wait)\n  - note\n\n- [ ] 3.1 b", "1 blocked, 4 blocked"),
            ("- [ ] ３．あ\n- [ ] ３．１い", "1 held, 2 actionable"),
            ("- [ ] 3. a\n- [ ]* 3.1 b", "1 actionable, 2 held"),
            ("- [ ] 3. a\n# Next\n- [ ] 3.1 b", "1 actionable, 3 actionable"),
            (
                "- [ ] 3.1 a\n- [ ] 3. b\n- [ ] 31.2 c\n- [ ] 3.5x faster",
                "1 actionable, 2 actionable, 3 actionable, 4 actionable",
            ),
            ("- [ ] 3 tests fail\n- [ ] 3.1 b", "1 actionable, 2 actionable"),
        ],
        states,
    );
}
