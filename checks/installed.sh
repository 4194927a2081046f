#!/usr/bin/env bash
# Installs noisymt outside the checkout, and runs a small experiment from `noisymt init` there.
#
#   checks/installed.sh        from a wheel that it builds
#   checks/installed.sh git    from the checkout's last commit, by its git URL
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH

python3 -m venv installation
PATH="$scratch/installation/bin:$PATH"
if [ "${1:-}" = git ]; then
    package="git+file://$checkout"
else
    pip wheel --quiet --no-deps --wheel-dir wheel "$checkout"
    package=$(echo wheel/*.whl)
fi
pip install --quiet --constraint "$checkout/envs/constraints.txt" "$package"
touch installed

noisymt init mine
python - <<'PYTHON'
from pathlib import Path

from noisymt.corpora.grammar import generate
from noisymt.corpora.settings import Generation
from noisymt.paths import RESOURCES
from noisymt.text import write_lines

for split, column, count in (("train", "clean", 2000), ("test", "noisy", 50)):
    settings = Generation(grammar="grammar", start="any", rows=count, noise=True)
    rows = list(generate(RESOURCES / "demo-grammar.yaml", settings, split))
    write_lines(Path(f"mine/{split}.source.txt"), (row[column] for row in rows))
    write_lines(Path(f"mine/{split}.target.txt"), (row["target"] for row in rows))
PYTHON
sed -i 's/size: quick/size: toy/; s/^# slang/slang/' mine/experiment.yaml
noisymt run --quiet rules --config experiment=mine/experiment.yaml
noisymt run --dry-run --quiet all  # The demo is there too.

cat results/experiment/tables/bleu.md
test -s results/experiment/report.html
if [ "${1:-}" = git ]; then
    grep -q "$(git -C "$checkout" rev-parse HEAD)" results/experiment/report.html
fi
echo "SALUT, on regarde la guitare @lou" |
    noisymt translate results/experiment/systems/robust | grep 'guitar @lou'
test -z "$(find installation -newer installed)"
echo "The installed package works, and nothing was written into it."
