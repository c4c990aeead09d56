# Copy this to .github/workflows/, and set the repository variable REFILL_LOOP_GIT to the URL that
# you cloned refill-loop from. It sees the committed queue, and nothing of the loop's health.
# GitHub ends a public repository's schedules after 60 days without activity.
name: Queue forecast

on:
  schedule:
    # Runs at minute 0 may be delayed or dropped. Name your zone here and in TZ below.
    - cron: "47 22 * * *"
      timezone: Asia/Tokyo
  workflow_dispatch:

permissions:
  contents: read

jobs:
  forecast:
    runs-on: ubuntu-latest
    env:
      TZ: Asia/Tokyo
      SOURCE: ${{ vars.REFILL_LOOP_GIT }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked --git "$SOURCE" refill-loop
      - run: queue-forecast QUEUE.md --format github
