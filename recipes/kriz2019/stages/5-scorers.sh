# shellcheck shell=bash
# Train the scorers of fluency, adequacy and simplicity (Table 2).

train_scorers() {
    into "$1/table.md" plainly-rerank train "${@:2}" -o "$1"
}

mkdir -p "$WORK/scorers"
step "$WORK/scorers" train_scorers "$WORK/scorers" "${SCORER_DATA[@]}" --seed "$SEED"
