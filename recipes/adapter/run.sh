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

train public --train "$pairs" --sample 32000 --batch-size 24 --learning-rate 0.0006
step "$WORK/written.tsv" into "$WORK/written.tsv" awk 'NR == 1 || FNR > 1' "$RECIPE"/pairs/{bold,light}.tsv
train written --train "$WORK/written.tsv" --filter none --start-from "$WORK/public" \
    --batch-size 32 --learning-rate 0.0008
step "$WORK/critic.safetensors" python "$RECIPE/train_critic.py" "$RECIPE/labels.tsv" "$WORK/critic.safetensors"
