# F1 is ignored, because ticking the last actionable row is an ordinary commit. F2 still refuses
# the commit that dates every row, and F4 one that leaves a row unreadable. With --no-state,
# the loop's health never refuses a commit.
- id: queue-forecast
  name: the queue can still refill itself
  entry: queue-forecast --no-state --ignore F1 --format brief --quiet
  language: rust
  files: ^QUEUE\.md$
