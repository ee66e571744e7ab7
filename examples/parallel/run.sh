#!/usr/bin/env bash
# Runs a campaign's shards over SSH with GNU parallel, brings their results back and merges them.
#
#     SEND=my.cpp run.sh hosts night 64 mineral2 my.cpp --seed 1 --cases 100000000
#
# HOSTS has one login a line; `8/user@host` runs eight shards at a time there. Each host needs
# twinfall, bash, perl and rsync. The same command goes on from the checkpoints on the hosts.
#   TWINFALL   the binary, here and on the hosts (default: twinfall)
#   CORPUS     where the cases are saved (default: corpus)
#   SEND       files and folders below the current one to copy to each host, separated by spaces
#   WORKDIR    the folder to work in on the hosts (default: twinfall-work/NAME in the home folder,
#              where NAME is the current folder's, since a problem may be named after it)
set -euo pipefail

if [[ $# -lt 4 || ! $3 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 HOSTS FOLDER SHARDS PROBLEM [PROGRAM] --seed S --cases N [OPTION...]" >&2
    exit 2
fi
hosts=$1 folder=$2 shards=$3
shift 3
twinfall=${TWINFALL:-twinfall}

# A checkpoint names programs relative to itself, so the layout must be the same on both sides.
if [[ ! $folder =~ ^[[:alnum:]_][[:alnum:]_./-]*$ || $folder == *..* ]]; then
    echo "error: FOLDER must be a relative path of letters, digits and _ . / -, without .." >&2
    exit 2
fi

# Runs on a host. To parallel, a shard that finds a failure has done its job and needs no retry.
# shellcheck disable=SC2317 # parallel calls it
run_shard() {
    eval "$STRESS"' --shard "$1" --out "$2" --corpus "$2/corpus" --jobs 1' >/dev/null
    local status=$?
    case $status in
    0 | 1 | 3 | 4) return 0 ;;
    *) return "$status" ;;
    esac
}
# In the environment, where parallel does not replace the braces in an argument.
STRESS=$(printf '%q ' "$twinfall" stress "$@")
export STRESS
export -f run_shard

options=(--sshloginfile "$(realpath "$hosts")" --workdir "${WORKDIR:-twinfall-work/${PWD##*/}}")
read -ra files <<<"${SEND:-}"
for file in "${files[@]}"; do
    options+=(--basefile "$file")
done
outs=()
for ((number = 1; number <= shards; number++)); do
    outs+=("$folder/shard-$number")
done

mkdir -p "$folder"
has_lost_shards=false
seq "$shards" | parallel "${options[@]}" --env run_shard --env STRESS --retries 3 \
    --joblog "$folder/jobs.log" --return "$folder/shard-{}/campaign.json" \
    run_shard "{}/$shards" "$folder/shard-{}" || has_lost_shards=true

status=0
"$twinfall" merge "${outs[@]}" --corpus "${CORPUS:-corpus}" || status=$?

# A shard that refused an earlier campaign's folder has sent back that campaign's result.
if $has_lost_shards; then
    echo "error: not every shard ran to its end: see $folder/jobs.log" >&2
    status=2
fi
exit "$status"
