#!/usr/bin/env bash
# One shard of a campaign. submit.sh gives it: FOLDER SHARDS ARGUMENT...
#SBATCH --job-name=twinfall
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --signal=B:USR1@120
#SBATCH --open-mode=append
set -uo pipefail

# Ends the loop of a shard that is killed every time, say for its memory.
max_restarts=20

folder=$1 shards=$2
shift 2
out=$folder/shard-$SLURM_ARRAY_TASK_ID

# In the background, since bash runs no trap while it waits for a foreground command.
"$TWINFALL" stress "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$out" \
    --corpus "$out/corpus" --jobs "${SLURM_CPUS_PER_TASK:-1}" &
worker=$!

# Slurm requeues after a preemption or a node's failure, but not at the time limit.
is_out_of_time=false
trap 'is_out_of_time=true; kill -TERM "$worker"' USR1
wait "$worker"
status=$?
if $is_out_of_time; then
    wait "$worker"
    status=$?
fi

case $status in
0 | 1 | 3 | 4)
    touch "$out.ended"
    exit "$status"
    ;;
2) exit 2 ;;
# Any other interrupt is scancel's, or a preemption.
130) $is_out_of_time || exit 130 ;;
esac

if ((${SLURM_RESTART_COUNT:-0} < max_restarts)); then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
