# shellcheck shell=bash
# Train one model with cross-entropy and one with the complexity-weighted loss.

# Checkpoints are filed under the step's key, so an interrupted run resumes and other settings start afresh.
checkpoints_for() {
    mkdir -p "$WORK/logs" "$WORK/checkpoints"
    echo "$WORK/checkpoints/${1##*/}-$STEP_KEY"
}

# train NAME START OPTION...
train() {
    step "$WORK/models/$1" train_model "$WORK/models/$1" "${@:2}" --seed "$SEED" "${TRAIN[@]}"
}

prepare_training
start=
if [[ ${SHARED_START[*]:-} ]]; then
    train start "" "${TRAINING_DATA[@]}" "${SHARED_START[@]}"
    start=$WORK/models/start
fi
train plain "$start" "${FINAL_DATA[@]}" "${FINAL[@]}"
train weighted "$start" "${FINAL_DATA[@]}" "${FINAL[@]}" ${WEIGHTED_LOSS[@]+"${WEIGHTED_LOSS[@]}"} \
    --complexity-weights "$WORK/weights.tsv" --complexity-alpha "$ALPHA"
