#!/bin/sh
# Runs an agent on QUEUE.md for weeks. Start it in the project's folder.
# Its arguments go to refill-loop, as in: sh driver.sh --worker a
#   AGENT          a command that reads a prompt on standard input, and may edit and commit
#   CHEAP, COSTLY  the models for routine rows and for all others, passed as --model if set
#   QUEUE, STATE   the queue, and a state folder other than its default one
#   NAP            seconds to sleep before asking again
: "${AGENT:?set it to one of these lines; the first and the last may run any command
  claude -p --permission-mode acceptEdits --allowedTools Bash
  codex exec --sandbox workspace-write --add-dir .git
  gemini --skip-trust --approval-mode yolo}"
program=refill-loop queue=${QUEUE:-QUEUE.md} state=${STATE:-} status=0
trap 'exit 130' INT
while :; do
    answer=$("$program" "$queue" ${state:+--state "$state"} --last-exit "$status" --format sh "$@")
    case $?:$answer in
        [034]:UNIT_ACTION=*) eval "$answer" ;;
        0:*) printf '%s\n' "$answer" && exit ;; # --help, or the like
        *) UNIT_ACTION=error UNIT_ROW='' UNIT_WHY='refill-loop could not run' ;;
    esac
    printf '%s %s: %s' "$(date '+%F %T')" "$UNIT_ACTION" "${UNIT_ROW:-$UNIT_WHY}" | tr '\000-\037' ' ' && echo
    [ "$UNIT_ACTION" = unit ] || { sleep "${NAP:-60}"; continue; }
    if [ "$UNIT_KIND" = routine ]; then model=${CHEAP:-}; else model=${COSTLY:-}; fi
    printf '%s\n' "$UNIT_PROMPT" | $AGENT ${model:+--model "$model"}
    status=$?
done
