#!/usr/bin/env bash
# Merges a campaign's shards. submit.sh gives it: FOLDER SHARDS
#SBATCH --job-name=twinfall-merge
#SBATCH --time=00:10:00
#SBATCH --open-mode=truncate
set -uo pipefail

folder=$1 shards=$2
outs=()
for ((number = 1; number <= shards; number++)); do
    outs+=("$folder/shard-$number")
done

"$TWINFALL" merge "${outs[@]}" --corpus "$CORPUS"
status=$?

# A shard that refused an earlier campaign's folder has left that campaign's result in it.
for out in "${outs[@]}"; do
    if [[ ! -e $out.ended ]]; then
        echo "error: $out did not run to its end: see $out.log" >&2
        status=2
    fi
done

echo "$status" >"$folder/status"
exit "$status"
