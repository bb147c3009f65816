# shellcheck shell=bash
# Tokenise the corpus and hide its entities.

step "$WORK/data" plainly data prepare "${PREPARE[@]}" -o "$WORK/data"
