#!/usr/bin/env bash
# Kriz et al. 2019, from a parallel corpus to the paper's tables. See docs/recipe.md.
set -euo pipefail

RECIPE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

usage() {
    cat <<'TEXT'
usage: run.sh SETTINGS [--toolkit fairseq|sockeye3|sockeye1] [--work DIR] [--stages "N ..."]
                       [--alpha A] [--delta D] [--beam B] [--clusters K] [--seed S]

SETTINGS is quick, open, paper, or a settings file of your own.
Run it again to resume: a step is repeated only if its command or its input has changed.
TEXT
}

# shellcheck source=recipes/steps.sh
source "$RECIPE/../steps.sh"

case "${1:-}" in
    -h | --help) usage && exit 0 ;;
    quick | open | paper) settings=$RECIPE/settings/$1.sh ;;
    "" | -*) usage >&2 && exit 2 ;;
    *) settings=$1 ;;
esac
[[ -f $settings ]] || fail "$settings: no such settings file"
shift

stages="1 2 3 4 5 6 7"
while (($#)); do
    (($# > 1)) || fail "$1 needs a value"
    case $1 in
        --toolkit) TOOLKIT=$2 ;;
        --work) WORK=$2 ;;
        --stages) stages=$2 ;;
        --alpha) ALPHA=$2 ;;
        --delta) DELTA=$2 ;;
        --beam) BEAM=$2 ;;
        --clusters) CLUSTERS=$2 ;;
        --seed) SEED=$2 ;;
        *) fail "unknown option $1; see --help" ;;
    esac
    shift 2
done

case ${TOOLKIT:=fairseq} in
    fairseq) : "${WORK:=runs/$(basename "$settings" .sh)}" ;;
    sockeye3 | sockeye1) : "${WORK:=runs/$(basename "$settings" .sh)-$TOOLKIT}" ;;
    *) fail "the toolkits are fairseq, sockeye3 and sockeye1, not '$TOOLKIT'" ;;
esac

# shellcheck source=recipes/kriz2019/settings/open.sh
source "$settings"
: "${ALPHA:=2}" "${DELTA:=1.0}" "${BEAM:=100}" "${CLUSTERS:=20}" "${SEED:=1}"

for name in ALPHA DELTA; do
    [[ ${!name} =~ ^[0-9]*\.?[0-9]+$ ]] || fail "$name must be a number of 0 or more, not '${!name}'"
done
for name in BEAM CLUSTERS SEED; do
    [[ ${!name} =~ ^[0-9]+$ ]] || fail "$name must be a whole number, not '${!name}'"
done
for stage in $stages; do
    [[ $stage == [1-7] ]] || fail "the stages are numbered 1 to 7, not '$stage'"
done

# shellcheck source=recipes/kriz2019/toolkits/fairseq.sh
source "$RECIPE/toolkits/${TOOLKIT%[13]}.sh"

mkdir -p "$WORK"
for stage in $stages; do
    # shellcheck source=/dev/null
    source "$RECIPE/stages/$stage"-*.sh
done
