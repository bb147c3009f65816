# shellcheck shell=bash
# Decode the test set greedily and with each kind of beam, and part of the validation set for tuning.

# generate NAME DECODER INPUT MODEL BEAM PENALTY
generate() {
    step "$WORK/nbest/$1.txt" into "$WORK/nbest/$1.txt" "$2" "$3" "$WORK/models/$4" "$5" "$6"
}

test=$WORK/data/test.complex
generate plain-greedy decode_test "$test" plain 1 0
generate weighted-greedy decode_test "$test" weighted 1 0
generate plain-beam decode_test "$test" plain "$BEAM" 0
generate plain-diverse decode_test "$test" plain "$BEAM" "$DELTA"
generate weighted-diverse decode_test "$test" weighted "$BEAM" "$DELTA"

mkdir -p "$WORK/tuning"
for kind in complex source entities; do
    head -n "$TUNING_SENTENCES" "$WORK/data/valid.$kind" >"$WORK/tuning/$kind"
done
generate tuning decode_file "$WORK/tuning/complex" weighted "$BEAM" "$DELTA"
