#!/usr/bin/env bash
# Runs the demo through profiles/slurm on a one-machine Slurm that this script starts and stops.
# It cancels one training job, and checks that the retry resumes, and that a GPU was allocated.
#
# In the checkout, as root, with .venv active and Debian's slurm-wlm, munge and iproute2 installed:
#     checks/slurm.sh NEW_FOLDER [SNAKEMAKE ARGUMENTS]
set -euo pipefail

# Private namespaces: no network but loopback, and the machine's own Slurm files stay untouched.
if [[ $$ != 1 ]]; then
    exec unshare --net --mount --uts --pid --fork --mount-proc --kill-child "$0" "$@"
fi
mkdir "$1"
folder=$(realpath "$1")
shift
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # Slurm's address lookups fail if there is only 127.0.0.1.
mkdir -p "$folder"/{etc,state,spool} /run/munge
mount --bind "$folder/etc" /etc/slurm  # Snakemake's job steps drop SLURM_CONF.
mount -t tmpfs -o mode=755 tmpfs /run/munge

# The scheduler takes any character device for a GPU. The jobs themselves use the CPU.
ln -s /dev/null "$folder/gpu0"
ln -s /dev/zero "$folder/gpu1"
echo "Name=gpu File=$folder/gpu[0-1]" > /etc/slurm/gres.conf
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=check
SlurmctldHost=localhost
SlurmUser=root
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$folder/jobs.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.2 CPUs=$(nproc) RealMemory=16000 Gres=gpu:2
PartitionName=all Nodes=ALL Default=YES
CONF
mungekey --create --keyfile "$folder/munge.key"
munged --force --key-file "$folder/munge.key" --log-file "$folder/munged.log" \
    --seed-file "$folder/munged.seed"
slurmctld
slurmd

snakemake "$@" --profile profiles/slurm --config device=cpu "results=$folder/results" \
    --set-resources train_neural:gpu=1 --slurm-status-command squeue --slurm-no-account \
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2 \
    > "$folder/snakemake.log" 2>&1 &
snakemake=$!

victim=transformer
until compgen -G "$folder/results/demo/work/systems/$victim/checkpoints/*/checkpoint_last.pt"; do
    kill -0 $snakemake
    sleep 0.2
done
job=$(squeue --noheader --format '%i %k' | awk "/train_neural_wildcards_$victim\$/ {print \$1}")
scontrol show job "$job" | grep 'TresPerJob=gres.gpu:1'
scancel "$job"

wait $snakemake
grep "JobId=$job .*JobState=CANCELLED" "$folder/jobs.log"
grep 'Resuming from update' "$folder/results/demo/logs/train/$victim.log"
echo "Passed, with $(wc -l < "$folder/jobs.log") Slurm jobs. The results are in $folder/results."
