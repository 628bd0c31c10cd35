#!/bin/bash
#SBATCH --nodes=1
#SBATCH --cpus-per-task=32
#SBATCH --mem=32G
#SBATCH --time=04:00:00
#SBATCH --signal=B:TERM@120

# sbatch one_node.sh data.csv
# With exec, cfr itself gets the signal two minutes before the end, and reports its best so far.
# The exit status is then 143: submit the same line again to go on.
exec python -m cfr auto "$1" --runs 32 --rounds 3 --effort 20 \
    --threads "$SLURM_CPUS_PER_TASK" --checkpoint "$(basename "$1").checkpoint"
