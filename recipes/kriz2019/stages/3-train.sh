# shellcheck shell=bash
# Train one model with cross-entropy and one with the complexity-weighted loss.

binarise() {
    local output=$1 data=$2
    shift 2
    rm -rf "$output"
    logged preprocess fairseq-preprocess --source-lang complex --target-lang simple --destdir "$output" \
        --trainpref "$data/train" --validpref "$data/valid" --testpref "$data/test" "$@" >/dev/null
}

# Checkpoints are filed under the step's key, so an interrupted run resumes and other settings start afresh.
train() {
    local output=$1 name
    shift
    name=$(basename "$output" .pt)
    local checkpoints=$WORK/checkpoints/$name-$STEP_KEY
    mkdir -p "$WORK/logs"
    with_plugin "train-$name" fairseq-train "$@" --arch lstm_kriz2019 --optimizer adam --clip-norm 1.0 \
        --save-dir "$checkpoints" --no-epoch-checkpoints --best-checkpoint-metric nll_loss \
        --log-format simple --num-workers 0 >>"$WORK/logs/train-$name.log"
    into "$output" cat "$checkpoints/checkpoint_$KEEP_CHECKPOINT.pt"
}

step "$WORK/bin" binarise "$WORK/bin" "$WORK/data" "${PREPROCESS[@]}"

common=("$WORK/bin" --seed "$SEED" "${TRAIN[@]}")
# With alpha 0 the weighted criterion is cross-entropy, but the stock one makes the baseline beyond doubt.
plain=(--criterion label_smoothed_cross_entropy)
weighted=(--criterion complexity_weighted_cross_entropy
    --complexity-weights "$WORK/weights.tsv" --complexity-alpha "$ALPHA")

last=("${FINAL[@]}")
if [[ ${SHARED_START[*]:-} ]]; then
    step "$WORK/models/start.pt" train "$WORK/models/start.pt" "${common[@]}" "${plain[@]}" "${SHARED_START[@]}"
    last+=(--finetune-from-model "$WORK/models/start.pt")
fi
step "$WORK/models/plain.pt" train "$WORK/models/plain.pt" "${common[@]}" "${plain[@]}" "${last[@]}"
step "$WORK/models/weighted.pt" train "$WORK/models/weighted.pt" "${common[@]}" "${weighted[@]}" "${last[@]}"
