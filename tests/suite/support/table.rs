//! Table tests. The unit tests in `src/queue/` use this file too.

/// Checks a whole table, and reports every line of it that fails.
#[track_caller]
pub fn check_table<'a>(
    table: impl IntoIterator<Item = (&'a str, &'a str)>,
    actual: impl Fn(&str) -> String,
) {
    let results = table.into_iter().map(|(input, wanted)| (input, wanted, actual(input)));
    let wrong = results.filter(|(_, wanted, got)| got != wanted);
    let wrong: Vec<_> = wrong
        .map(|(input, wanted, got)| format!("{input:?}\n  want {wanted:?}\n  got  {got:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
