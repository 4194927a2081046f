#!/usr/bin/env bash
# Installs noisymt outside the checkout, first without extras and then with `neural`, and uses it.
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
megabytes=$(du -sm installation | cut -f1)
echo "Without extras, the installation takes $megabytes MB."
test "$megabytes" -le 750
test -z "$(pip list --format freeze 2>/dev/null | grep -iE '^(torch|ctranslate2)=')"
touch installed

noisymt init mine
python - <<'PYTHON'
from pathlib import Path

from noisymt.corpora.grammar import generate
from noisymt.corpora.settings import Generation
from noisymt.core.paths import RESOURCES
from noisymt.core.lines import write_lines

for split, column, count in (("train", "clean", 2000), ("test", "noisy", 50)):
    settings = Generation(grammar="grammar", start="any", rows=count, noise=True)
    rows = list(generate(RESOURCES / "demo-grammar.yaml", settings, split))
    write_lines(Path(f"mine/{split}.source.txt"), (row[column] for row in rows))
    write_lines(Path(f"mine/{split}.target.txt"), (row["target"] for row in rows))
PYTHON
noisymt score --ref mine/test.target.txt mine/test.source.txt | grep -w chrf
sed '/^comparison/d' mine/experiment.yaml >mine/outside.yaml
echo 'systems: {given: {kind: translations, files: {posts: {source: test-target}}}}' >>mine/outside.yaml
noisymt run --quiet rules --config experiment=mine/outside.yaml
grep -q 'given scores 100.0' results/outside/report.html
test -z "$(find installation -newer installed)"

# Neural systems are refused before any job, and the command in the refusal installs their needs.
refusal=$(noisymt run --quiet all --config experiment=mine/experiment.yaml 2>&1) && exit 1
test ! -e results/experiment/corpora
eval "${refusal##*run: }" --quiet --constraint "'$checkout/envs/constraints.txt'"
touch installed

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
