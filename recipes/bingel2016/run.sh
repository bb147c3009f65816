#!/usr/bin/env bash
# Bingel and Søgaard 2016: train the tree labeller and print the paper's Tables 1 and 2. See docs/tree.md.
set -euo pipefail

RECIPE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=recipes/steps.sh
source "$RECIPE/../steps.sh"

check_work_argument "$@"
WORK=${1:-runs/bingel2016}
# shellcheck source=recipes/corpora.sh
source "$RECIPE/../corpora.sh"

# Google's own file has every headline. A two-column copy has none, but some may lie beside it.
google=$data/google_compression
corpus=(--compressions "$google/comp-data.eval.json.gz")
if [[ -e $google/sentences.csv ]]; then
    corpus=(--compressions "$google/sentences.csv")
    [[ ! -e $google/headlines.json ]] || corpus+=(--headlines "$google/headlines.json")
fi

step "$WORK/data" plainly data prepare "${corpus[@]}" -o "$WORK/data"
step "$WORK/model" plainly train tree -o "$WORK/model" --pairs "$pairs" --text "${text[@]}" \
    --table "$RECIPE/paraphrases.tsv" \
    --compressions "$WORK"/data/train.{sentence,compression,headline} --valid "$WORK"/data/valid.{sentence,compression}

test=$WORK/data/test
for decoder in tree viterbi; do
    step "$WORK/$decoder.txt" \
        plainly compress --lines -i "$test.sentence" --model "$WORK/model" --decoder "$decoder" -o "$WORK/$decoder.txt"
done
step "$WORK/simplify.txt" \
    plainly simplify --engine tree --lines -i "$test.sentence" --model "$WORK/model" -o "$WORK/simplify.txt"
sed 's/.*//' "$test.sentence" >"$WORK/delete-everything.txt"

evaluate() {
    plainly evaluate --source "$test.sentence" --refs "$test.compression" "$@" "$WORK"/{tree,viterbi,simplify}.txt
}

tables() {
    echo "Table 1: labels"
    evaluate --table labels --headlines "$test.headline" --model "$WORK/model" --system "$WORK/delete-everything.txt"
    echo "Table 2: compression and readability (* differs from the source at p < 0.001)"
    evaluate --table readability --system "$test".{sentence,headline,compression}
}

into "$WORK/tables.md" tables
cat "$WORK/tables.md"
