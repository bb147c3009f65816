# shellcheck shell=bash
# Choose one sentence for each source, as each system of Table 4 does.

# choose SYSTEM NBEST OPTION...
choose() {
    step "$WORK/systems/$1.txt" plainly-rerank run "$WORK/nbest/$2.txt" -o "$WORK/systems/$1.txt" \
        --source "$WORK/data/test.source" --entities "$WORK/data/test.entities" --detokenize "${@:3}"
}

# rerank SYSTEM NBEST CLUSTERS WEIGHTS: also keeps every candidate's scores, for the oracle.
rerank() {
    local output=$WORK/systems/$1
    step "$output.txt" rerank_into "$output.txt" "$WORK/nbest/$2.txt" \
        --source "$WORK/data/test.source" --entities "$WORK/data/test.entities" --detokenize \
        --models "$WORK/scorers" --clusters "$3" --weights "$4" --seed "$SEED"
}

rerank_into() {
    plainly-rerank run "${@:2}" -o "$1" --explain-to "${1%.txt}.jsonl"
}

choose S2S plain-greedy --weights model=1
choose S2S-Loss weighted-greedy --weights model=1
rerank S2S-FA plain-beam 0 fa
rerank S2S-Cluster-FA plain-beam "$CLUSTERS" fa
rerank S2S-Diverse-FA plain-diverse 0 fa
rerank S2S-All-FAS weighted-diverse "$CLUSTERS" fas
rerank S2S-All-FA weighted-diverse "$CLUSTERS" fa

references=()
for file in "${VALID_REFERENCES[@]:-$WORK/data/valid.reference}"; do
    references+=("$WORK/tuning/reference.${#references[@]}")
    head -n "$TUNING_SENTENCES" "$file" >"${references[${#references[@]} - 1]}"
done
step "$WORK/tuned-weights.json" plainly-rerank tune "$WORK/nbest/tuning.txt" -o "$WORK/tuned-weights.json" \
    --source "$WORK/tuning/source" --entities "$WORK/tuning/entities" --detokenize --refs "${references[@]}" \
    --models "$WORK/scorers" --clusters "$CLUSTERS" --sari "$SARI" --seed "$SEED"
rerank S2S-All-Tuned weighted-diverse "$CLUSTERS" "$WORK/tuned-weights.json"
