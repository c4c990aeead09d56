# Copy this to .github/workflows/, and set the repository variable REFILL_LOOP_GIT to the URL that
# you cloned refill-loop from.
name: Queue forecast

on:
  schedule:
    # GitHub's schedules are in UTC. This is 23:00 in Tokyo.
    - cron: "0 14 * * *"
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
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$SOURCE" refill-loop
      - run: queue-forecast QUEUE.md --format github
