#!/usr/bin/env bash
# Runs the demo on a disk that is too small, and enlarges it after each failure. Had a file that
# was cut short counted as finished, the results would differ from those of an undisturbed run.
#
# In the checkout, as root, with .venv active, after the demo has run:
#     checks/full_disk.sh results NEW_FOLDER
set -euo pipefail

# Private namespaces, so that the small disk goes away with the script.
if [[ $$ != 1 ]]; then
    exec unshare --mount --pid --fork --mount-proc --kill-child "$0" "$@"
fi
undisturbed=$1
folder=$2
mkdir "$folder" "$folder/disk"
kilobytes=100
mount -t tmpfs -o "size=${kilobytes}k" tmpfs "$folder/disk"

failures=0
until snakemake --cores all --config "results=$folder/disk" > "$folder/$kilobytes.log" 2>&1; do
    failures=$((failures + 1))
    echo "Failed with $kilobytes kB:" $(grep -oP '(?<=Error in rule )\w+' "$folder/$kilobytes.log" | sort -u)
    if ((kilobytes > 2000000)); then
        echo "It fails even with room to spare; see $folder/$kilobytes.log." >&2
        exit 1
    fi
    kilobytes=$((kilobytes * 3 / 2))
    mount -o "remount,size=${kilobytes}k" "$folder/disk"
done

# The table of costs holds times by the clock, which no two runs share.
for name in corpora vocabularies translations tables scores.tsv; do
    diff --recursive --brief --exclude 'cost.*' "$undisturbed/demo/$name" "$folder/disk/demo/$name"
done
echo "After $failures full disks, the results are the same, byte for byte."
