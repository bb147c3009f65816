# shellcheck shell=bash
# Train the word complexity model (Table 1), and rate the words of the training targets.

train_words() {
    into "$WORK/words/table.md" plainly train word-complexity "${@:2}" -o "$1/model.safetensors"
}

mkdir -p "$WORK/words"
step "$WORK/words" train_words "$WORK/words" "${WORD_LABELS[@]}" --seed "$SEED"
step "$WORK/weights.tsv" \
    plainly weights "$WORK/data/train.words" --model "$WORK/words/model.safetensors" -o "$WORK/weights.tsv"
