# shellcheck shell=bash
# Decode the test set greedily and with each kind of beam, and part of the validation set for tuning.

limits=(--max-len-a 1.5 --max-len-b 10 --unkpen 100)

# generate NAME MODEL BEAM PENALTY
generate() {
    step "$WORK/nbest/$1.txt" into "$WORK/nbest/$1.txt" with_plugin generate fairseq-generate "$WORK/bin" \
        --path "$WORK/models/$2.pt" --beam "$3" --nbest "$3" --sibling-penalty "$4" \
        --batch-size "$DECODE_BATCH" --num-workers 0 "${limits[@]}"
}

generate plain-greedy plain 1 0
generate weighted-greedy weighted 1 0
generate plain-beam plain "$BEAM" 0
generate plain-diverse plain "$BEAM" "$DELTA"
generate weighted-diverse weighted "$BEAM" "$DELTA"

mkdir -p "$WORK/tuning"
for kind in complex source entities; do
    head -n "$TUNING_SENTENCES" "$WORK/data/valid.$kind" >"$WORK/tuning/$kind"
done
step "$WORK/nbest/tuning.txt" into "$WORK/nbest/tuning.txt" with_plugin generate fairseq-interactive "$WORK/bin" \
    --input "$WORK/tuning/complex" --path "$WORK/models/weighted.pt" --beam "$BEAM" --nbest "$BEAM" \
    --sibling-penalty "$DELTA" --batch-size "$DECODE_BATCH" --buffer-size 1000 "${limits[@]}"
