#!/bin/sh
# Runs an agent on QUEUE.md for weeks. Start it in the project's folder.
# Its arguments go to refill-loop, as in: sh driver.sh --worker a
#   AGENT          reads a prompt on standard input and takes --model
#   CHEAP, COSTLY  the models for routine rows and for all others
#   NAP            seconds to sleep before asking again
while :; do
    answer=$(refill-loop "${QUEUE:-QUEUE.md}" --state "${STATE:-.refill-loop}" --format sh "$@")
    case $? in
        0 | 3 | 4) eval "$answer" ;;
        *) UNIT_ACTION=error UNIT_WHY='refill-loop could not run' ;;
    esac
    printf '%s %s: %s\n' "$(date '+%Y-%m-%d %H:%M:%S')" "$UNIT_ACTION" "$UNIT_WHY"
    if [ "$UNIT_ACTION" = unit ]; then
        if [ "$UNIT_KIND" = routine ]; then model=${CHEAP:-haiku}; else model=${COSTLY:-opus}; fi
        printf '%s\n' "$UNIT_PROMPT" | ${AGENT:-claude -p} --model "$model" && continue
        echo 'the agent failed'
    fi
    sleep "${NAP:-60}"
done
