# shellcheck shell=bash disable=SC2034
# Training and decoding with Sockeye 3 or 1.18. SOCKEYE_PYTHON is a Python that has the one that is wanted.

if [[ $TOOLKIT == sockeye1 ]]; then
    : "${SOCKEYE_PYTHON:=$RECIPE/../../.envs/mxnet/bin/python}"
    [[ -x $(command -v "$SOCKEYE_PYTHON") ]] || fail "Sockeye 1.18 has its own environment; run 'make mxnet-env'"
    unknown_words=(--strip-unknown-words)
    no_decoding=(--decode-and-evaluate 0)
else
    : "${SOCKEYE_PYTHON:=python}"
    unknown_words=(--prevent-unk)
    no_decoding=(--decode-and-evaluate 0 --no-logfile)
fi
device=(--use-cpu)
[[ ${USE_GPU:-} != 1 ]] || device=()

prepare_training() {
    TRAINING_DATA=(--source "$WORK/data/train.complex" --target "$WORK/data/train.simple"
        --validation-source "$WORK/data/valid.complex" --validation-target "$WORK/data/valid.simple")
    FINAL_DATA=("${TRAINING_DATA[@]}")
    WEIGHTED_LOSS=()
}

train_model() {
    local output=$1 start=$2 checkpoints
    shift 2
    checkpoints=$(checkpoints_for "$output")
    # Sockeye removes its training state when it converges, and then refuses to run again.
    if [[ -d $checkpoints/training_state || ! -e $checkpoints/params.best ]]; then
        logged "train-${output##*/}" "$SOCKEYE_PYTHON" -m sockeye_ext.train "$@" ${start:+--params "$start/params.best"} \
            --output "$checkpoints" --label-smoothing 0 --gradient-clipping-type norm --gradient-clipping-threshold 1 \
            "${no_decoding[@]}" ${device[@]+"${device[@]}"}
    fi
    local numbered=("$checkpoints"/params.0*) params=$checkpoints/params.best
    [[ $KEEP_CHECKPOINT == best ]] || params=${numbered[${#numbered[@]} - 1]}
    [[ -e $checkpoints/metrics ]] || fail "$checkpoints: Sockeye saved nothing; lower --checkpoint-interval"
    mkdir -p "$output"
    cp "$checkpoints"/{config,version,vocab.*} "$output"
    cp "$params" "$output/params.best"
}

decode_file() {
    logged generate "$SOCKEYE_PYTHON" -m sockeye_ext.translate --input "$1" --models "$2" --output-type json \
        --beam-size "$3" --nbest-size "$3" --sibling-penalty "$4" --batch-size "$DECODE_BATCH" \
        "${unknown_words[@]}" ${device[@]+"${device[@]}"}
}

decode_test() {
    decode_file "$@"
}
