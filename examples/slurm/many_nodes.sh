#!/bin/bash
#SBATCH --cpus-per-task=2
#SBATCH --mem=8G
#SBATCH --time=08:00:00
#SBATCH --signal=B:TERM@120

# sbatch many_nodes.sh data.csv, from the folder that holds many_nodes.py
# This small job is the scheduler and the client. It submits the workers' jobs.
# If its time runs out, the exit status is 143: submit the same line again to go on.
exec python many_nodes.py auto "$1" --runs 128 --rounds 3 --effort 20 \
    --checkpoint "$(basename "$1").checkpoint"
