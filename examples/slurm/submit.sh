#!/usr/bin/env bash
# Submits a campaign as a Slurm job array, and a job that merges it. Prints the merge job's id.
#
#     submit.sh night 64 mineral2 my.cpp --seed 1 --cases 100000000
#
# The nodes must share the current folder. The same command goes on from where the shards stopped.
#   TWINFALL   the binary (default: twinfall)
#   CORPUS     where the merge job saves the cases (default: corpus)
#   SBATCH_*   read by sbatch itself, such as SBATCH_PARTITION and SBATCH_TIMELIMIT
set -euo pipefail

if [[ $# -lt 3 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 FOLDER SHARDS PROBLEM [PROGRAM] --seed S --cases N [OPTION...]" >&2
    exit 2
fi
folder=$1 shards=$2
shift 2
here=$(dirname "$0")
export TWINFALL=${TWINFALL:-twinfall} CORPUS=${CORPUS:-corpus}

mkdir -p "$folder"
rm -f "$folder"/shard-*.ended "$folder/status"

# On a federation, --parsable adds ";cluster" to the id.
array=$(sbatch --parsable --array="1-$shards" --output="$folder/shard-%a.log" \
    "$here/shard.sbatch" "$folder" "$shards" "$@")
# Not afterok: a shard that finds a failure exits with 1, and a lost shard must be reported too.
merge=$(sbatch --parsable --dependency="afterany:${array%;*}" --output="$folder/report.txt" \
    "$here/merge.sbatch" "$folder" "$shards")
echo "${merge%;*}"
