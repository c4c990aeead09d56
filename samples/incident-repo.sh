#!/bin/sh
# Builds a small repository with the incident's evening in it, for `queue-forecast --replay`.
# The days around that evening are made up.
# Usage: sh samples/incident-repo.sh NEW_FOLDER
set -eu
evening=$(cat "$(dirname "$0")/sample_QUEUE_broken.md")
mkdir "${1:?name a new folder}"
cd "$1"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init -q

# commit LOCAL_TIME MESSAGE SED_SCRIPT: commits the evening's queue, changed by the script.
commit() {
    printf '%s\n' "$evening" | sed "$3" >QUEUE.md
    git add QUEUE.md
    GIT_AUTHOR_DATE=$1 GIT_COMMITTER_DATE=$1 git -c user.name=loop -c user.email=loop@example.com commit -qm "$2"
}

undated='s/ 09-[0-9][0-9])/)/'
commit 2026-09-13T18:00:00 'Plan the week' "$undated; 11s/\[x\]/[ ]/"
commit 2026-09-14T15:30:00 'Choose the autumn range' "$undated"
commit 2026-09-14T22:09:00 'Schedule every row' ''
commit 2026-09-16T11:00:00 'Close three rows' '12,14s/\[ \]/[x]/'
