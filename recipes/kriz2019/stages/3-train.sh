# shellcheck shell=bash
# Train one model with cross-entropy and one with the complexity-weighted loss.

# Checkpoints are filed under the step's key, so an interrupted run resumes and other settings start afresh.
checkpoints_for() {
    mkdir -p "$WORK/logs" "$WORK/checkpoints"
    echo "$WORK/checkpoints/${1##*/}-$STEP_KEY"
}

# train NAME START OPTION...
train() {
    step "$WORK/models/$1" train_model "$WORK/models/$1" "$2" "${TRAINING_DATA[@]}" --seed "$SEED" "${TRAIN[@]}" "${@:3}"
}

prepare_training
start=
if [[ ${SHARED_START[*]:-} ]]; then
    train start "" "${SHARED_START[@]}"
    start=$WORK/models/start
fi
train plain "$start" "${FINAL[@]}"
train weighted "$start" "${FINAL[@]}" ${WEIGHTED_LOSS[@]+"${WEIGHTED_LOSS[@]}"} \
    --complexity-weights "$WORK/weights.tsv" --complexity-alpha "$ALPHA"
