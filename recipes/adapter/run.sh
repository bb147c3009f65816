#!/usr/bin/env bash
# Train the bundled adapter, on public pairs and then on model-written ones; and the critic. See README.md.
set -euo pipefail

RECIPE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=recipes/steps.sh
source "$RECIPE/../steps.sh"

check_work_argument "$@"
WORK=${1:-runs/adapter}
# shellcheck source=recipes/corpora.sh
source "$RECIPE/../corpora.sh"

train() {
    local output=$WORK/$1
    shift
    step "$output" torchrun --nproc-per-node 2 -m plainly train neural --epochs 1 -o "$output" "$@"
}

# The first two stages teach the controls. START names an adapter that has had them.
if [[ -z ${START:-} ]]; then
    train public --train "$pairs" --sample 32000 --batch-size 24 --learning-rate 0.0006
    step "$WORK/written.tsv" into "$WORK/written.tsv" awk 'NR == 1 || FNR > 1' "$RECIPE"/pairs/{bold,light}.tsv
    train written --train "$WORK/written.tsv" --filter none --start-from "$WORK/public" \
        --batch-size 32 --learning-rate 0.0008
fi

make_pairs() {
    local name=$1
    shift
    step "$WORK/$name.tsv" into "$WORK/$name.tsv" python "$RECIPE/make_pairs.py" "$prose" "$RECIPE/marks/$name.jsonl" "$@"
}

train_on_marks() {
    local name=$1 start=$2
    make_pairs "$name" "$RECIPE/pairs/bold.tsv"
    train "$name" --train "$WORK/$name.tsv" --valid "$WORK/valid.tsv" --filter none --start-from "$start" \
        --int8 --device cpu --batch-size 24 --learning-rate 0.0007
}

prose=$data/prose/train
make_pairs valid
train_on_marks first "${START:-$WORK/written}"
train_on_marks second "$WORK/first"

# Each round of labels is of edits that the models before it proposed; README.md says how.
train_critic() {
    local output=$WORK/$1.safetensors
    shift
    step "$output" torchrun --nproc-per-node 2 "$RECIPE/train_critic.py" "$prose" "$output" \
        --valid "$labels/valid-edits.jsonl" "$@"
}

labels=$RECIPE/labels
train_critic first-critic --train "$labels"/{round-1,hard-cases,written-contrasts,free-rewrites}.jsonl
train_critic second-critic --start-from "$WORK/first-critic.safetensors" \
    --train "$labels"/{round-2,written,written-rewrites}.jsonl
train_critic critic --start-from "$WORK/second-critic.safetensors" --learning-rate 0.0008 \
    --train "$labels"/{round-3,hard-cases,written-contrasts,free-rewrites}.jsonl --splits "$labels"/round-{1,2}.jsonl

step "$WORK/track-record.safetensors" python "$RECIPE/count_record.py" "$prose" "$WORK/critic.safetensors" \
    "$WORK/track-record.safetensors" "$labels/valid-edits.jsonl" "$labels"/round-?.jsonl
