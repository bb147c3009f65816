# shellcheck shell=bash disable=SC2034
# Training and decoding with fairseq. Each toolkit defines the same four functions.

# with_plugin NAME FAIRSEQ_COMMAND ARGUMENT...
with_plugin() {
    : "${USER_DIR:=$(python -m fairseq_plugins)}"
    logged "$@" --user-dir "$USER_DIR" --task simplification --source-lang complex --target-lang simple
}

binarise() {
    local output=$1 prepared=$2 split=$3
    shift 3
    rm -rf "$output"
    logged preprocess fairseq-preprocess --source-lang complex --target-lang simple --destdir "$output" \
        --trainpref "$prepared/$split" --validpref "$prepared/valid" --testpref "$prepared/test" "$@" >/dev/null
}

# Sets TRAINING_DATA and FINAL_DATA, the options that name each phase's data, and WEIGHTED_LOSS.
prepare_training() {
    step "$WORK/bin" binarise "$WORK/bin" "$WORK/data" train "${PREPROCESS[@]}"
    TRAINING_DATA=("$WORK/bin" --criterion label_smoothed_cross_entropy)
    FINAL_DATA=("${TRAINING_DATA[@]}")
    if [[ ${FINAL_SPLIT:-} ]]; then
        step "$WORK/bin-final" binarise "$WORK/bin-final" "$WORK/data" "$FINAL_SPLIT" \
            --srcdict "$WORK/bin/dict.complex.txt" --tgtdict "$WORK/bin/dict.simple.txt"
        FINAL_DATA[0]=$WORK/bin-final
    fi
    WEIGHTED_LOSS=(--criterion complexity_weighted_cross_entropy)
}

# train_model OUTPUT START OPTION...: START is a model to continue from, or empty.
train_model() {
    local output=$1 start=$2
    shift 2
    local checkpoints
    checkpoints=$(checkpoints_for "$output")
    with_plugin "train-${output##*/}" fairseq-train "$@" ${start:+--finetune-from-model "$start/model.pt"} \
        --arch lstm_kriz2019 --optimizer adam --clip-norm 1.0 --save-dir "$checkpoints" --no-epoch-checkpoints \
        --best-checkpoint-metric nll_loss --log-format simple --num-workers 0 >>"$WORK/logs/train-${output##*/}.log"
    mkdir -p "$output"
    cp "$checkpoints/checkpoint_$KEEP_CHECKPOINT.pt" "$output/model.pt"
}

search_options() {
    SEARCH=(--path "$1/model.pt" --beam "$2" --nbest "$2" --sibling-penalty "$3" --batch-size "$DECODE_BATCH"
        --max-len-a 1.5 --max-len-b 10 --unkpen 100)
}

# decode_test INPUT MODEL BEAM PENALTY: fairseq has the input in binary form already.
decode_test() {
    search_options "${@:2}"
    with_plugin generate fairseq-generate "$WORK/bin" "${SEARCH[@]}" --num-workers 0
}

# decode_file INPUT MODEL BEAM PENALTY
decode_file() {
    search_options "${@:2}"
    with_plugin generate fairseq-interactive "$WORK/bin" "${SEARCH[@]}" --input "$1" --buffer-size 1000
}
