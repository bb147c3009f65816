# shellcheck shell=bash
# Print Tables 1, 2, 4 and 5.

reranked=(S2S-FA S2S-Cluster-FA S2S-Diverse-FA S2S-All-FAS S2S-All-FA S2S-All-Tuned)
systems=(${BASELINES[@]+"${BASELINES[@]}"} "$WORK/systems/S2S.txt" "$WORK/systems/S2S-Loss.txt")
lists=()
for name in "${reranked[@]}"; do
    systems+=("$WORK/systems/$name.txt")
    lists+=("$WORK/systems/$name.jsonl")
done
references=("${TEST_REFERENCES[@]:-$WORK/data/test.reference}")
cp "$WORK/data/test.source" "$WORK/systems/Complex.txt"
cp "${references[0]}" "$WORK/systems/Reference.txt"

evaluate() {
    plainly evaluate --source "$WORK/data/test.source" --refs "${references[@]}" --sari "$SARI" \
        --nbest "${lists[@]}" "$@"
}

tables() {
    echo "Table 1: word complexity"
    cat "$WORK/words/table.md"
    echo "Table 2: sentence complexity"
    cat "$WORK/scorers/table.md"
    echo "Table 4: SARI"
    evaluate --table sari --system "$WORK/systems/Complex.txt" "${systems[@]}"
    echo "Table 5: what the outputs are like"
    evaluate --table statistics --system "$WORK/systems/Complex.txt" "${systems[@]}" "$WORK/systems/Reference.txt"
}

into "$WORK/tables.md" tables
cat "$WORK/tables.md"
