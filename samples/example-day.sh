#!/bin/sh
# Plays a made-up day on a pinned clock, in a temporary folder, and shows its mail or its status.
# Usage: sh samples/example-day.sh mail|status
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/shop" && cd "$folder/shop"
export TZ=UTC REFILL_LOOP_NOW

cat >QUEUE.md <<'QUEUE'
Goal: every order ships within a day.

- [ ] Export last week's orders
- [ ] Count the returns on shelf A
- [ ] Switch the shop to the new courier
- [ ] Check the links on the pricing page
- [ ] Draft the October newsletter
- [ ] (generator) Read the goal and write the next rows
QUEUE

# call TIME STATUS [SED_SCRIPT]: the agent edits the queue and exits, and the driver asks again.
call() {
    sed "${3:-}" QUEUE.md >next && mv next QUEUE.md
    REFILL_LOOP_NOW=2026-09-14T$1:00Z
    refill-loop QUEUE.md --last-exit "$2" --lease 240 >/dev/null || true
}
call 12:00 0
call 14:00 0 '3s/\[ \]/[x]/'
for time in 14:10 14:12 15:00 15:02 16:00 16:02 17:00; do call $time 1; done # a usage limit
call 17:01 0
call 19:00 0 '4s/\[ \]/[x]/'
call 20:00 0 '5s/$/ (wait: The courier needs a signed contract. Has it been signed?)/'
call 21:00 0 '7a\
- [ ] Refund the order that came back twice'
call 22:30 0 '6s/\[ \]/[x]/'

REFILL_LOOP_NOW=2026-09-14T23:00:00Z
case ${1:?say mail or status} in
    mail) queue-forecast QUEUE.md --format brief --quiet ;;
    *) refill-loop QUEUE.md --status ;;
esac
