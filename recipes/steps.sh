# shellcheck shell=bash
# What makes the stages resumable.

fail() {
    echo "run.sh: error: $*" >&2
    exit 2
}

# check_work_argument ARGUMENT...: for a recipe whose only argument is its work folder.
check_work_argument() {
    if [[ ${1:-} == -* ]] || (($# > 1)); then
        echo "usage: run.sh [WORK_DIR]    The data is in \$PLAINLY_DATA, or ./data. Run it again to resume." >&2
        exit 2
    fi
}

# fingerprint OUTPUT ARGUMENT...: a checksum of the arguments and of every file that they name, but for OUTPUT.
fingerprint() {
    local output=$1 argument
    shift
    for argument in "$@"; do
        echo "$argument"
        if [[ $argument == */* && $argument != "$output" && -e $argument ]]; then
            find -L "$argument" -type f -exec cksum {} + | sort
        fi
    done | cksum | cut -d' ' -f1
}

# step OUTPUT COMMAND...: run the command, unless it already made OUTPUT from the same input.
step() {
    local output=$1 name
    shift
    name=${output#"$WORK"/}
    local stamp=$WORK/stamps/${name//\//-}
    STEP_KEY=$(fingerprint "$output" "$@")
    if [[ -e $output && -f $stamp && $(<"$stamp") == "$STEP_KEY" ]]; then
        echo "== $name is up to date" >&2
        return
    fi
    command -v "$1" >/dev/null || fail "$1 is not on PATH; activate the environment that 'make env' creates"
    echo "== $name" >&2
    mkdir -p "$WORK/stamps" "$(dirname "$output")"
    rm -f "$stamp"
    "$@"
    echo "$STEP_KEY" >"$stamp"
}

# into FILE COMMAND...: keep the command's output, but only if it succeeds.
into() {
    local file=$1
    shift
    "$@" >"$file.part"
    mv "$file.part" "$file"
}

# logged NAME COMMAND...: a toolkit says a great deal, so show it only after a failure.
logged() {
    local log=$WORK/logs/$1.log
    shift
    command -v "$1" >/dev/null || fail "$1 is not on PATH; activate the environment that 'make env' creates"
    mkdir -p "$WORK/logs"
    "$@" 2>>"$log" || { tail -n 5 "$log" >&2 && fail "$1 failed; the log is $log"; }
}
