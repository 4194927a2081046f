# Phrase-based systems that Moses trains. An image has no noisymt, so its rules are plain shell.

from snakemake.settings.types import DeploymentMethod

from noisymt.systems.moses import install as moses_install

DEPLOYMENT = workflow.deployment_settings
USES_IMAGES = DeploymentMethod.APPTAINER in DEPLOYMENT.deployment_method
MOSES = moses_install.find(
    MACHINE, LAYOUT.root, (DEPLOYMENT.apptainer_args or "") if USES_IMAGES else None
)
MOSES_JSON = MOSES.as_json() if MOSES else "null"
MOSES_FOLDER = str(MOSES.folder) if MOSES else "MOSES"
MOSES_IMAGE = MOSES and MOSES.image


def require_moses_if_needed(jobs):
    running = ("estimate_moses", "tune_moses", "decode", "fill_shard")
    systems = {PLAN.system_in(j.rule.name, j.wildcards) for j in jobs if j.rule.name in running}
    if not systems.isdisjoint(PLAN.using("moses/rules")):
        moses_install.require(MOSES, MACHINE, LAYOUT.root)


BEFORE_ANY_JOB.append(require_moses_if_needed)

if MOSES_IMAGE and moses_install.pulled_image(MACHINE):
    NETWORK_FILES.append(MOSES_IMAGE)

    rule pull_moses:
        output:
            MOSES_IMAGE,
        log:
            LAYOUT.log("install", "moses-image"),
        localrule: True
        shell:
            "{STEP} {log:q} systems.moses.install:pull --address {MACHINE.moses_image:q}"
            " --image {output:q}"


rule align_for_moses:
    input:
        data=LAYOUT.work("{system}", "train"),
        aligner=LAYOUT.system("{system}", "aligner"),
    output:
        temp(directory(LAYOUT.work("{system}", "moses/aligned/{shard,[0-9]+}"))),
    log:
        LAYOUT.log("align", "{system}.{shard}"),
    resources:
        mem_mb=memory(1000, per_gb=5000, most=4000),
        runtime=minutes(15, per_gb=30),
    params:
        shards=lambda w: SYSTEMS[w.system].shards,
        shard=lambda w: w.shard,
    shell:
        "{STEP} {log:q} systems.moses.inputs:align_shard --data {input.data:q}"
        " --aligner {input.aligner:q} --shard {params.shard} --shards {params.shards}"
        " --folder {output:q}"


rule estimate_moses:
    """The language model, the phrase table and the reordering table."""
    input:
        shards=lambda w: [
            LAYOUT.work(w.system, f"moses/aligned/{shard + 1}")
            for shard in range(SYSTEMS[w.system].shards)
        ],
    output:
        temp(directory(LAYOUT.work("{system}", "moses/untuned"))),
    log:
        LAYOUT.log("estimate_moses", "{system}"),
    container:
        MOSES_IMAGE
    threads: lambda wildcards, input: sizing.threads(input, most=8)
    resources:
        mem_mb=memory(2000, per_gb=5000),
        runtime=minutes(20, per_gb=300),
    params:
        order=lambda w: SYSTEMS[w.system].model.ngram_order,
        phrase_length=lambda w: SYSTEMS[w.system].model.max_phrase_length,
        distortion_limit=lambda w: SYSTEMS[w.system].model.distortion_limit,
    shell:
        """
        exec >{log:q} 2>&1
        export LC_ALL=C
        mkdir -p {output:q}/scratch/model
        for part in source target links; do
            for shard in {input.shards:q}; do gzip -cd "$shard/$part.gz"; done \
                >{output:q}/scratch/corpus.$part
        done
        cd -P {output:q}/scratch

        {MOSES_FOLDER}/bin/lmplz --order {params.order} --discount_fallback --temp_prefix . \
            --memory $(({resources.mem_mb} / 2))M --text corpus.target --arpa ngrams.arpa
        {MOSES_FOLDER}/bin/build_binary -T . -S $(({resources.mem_mb} / 2))M trie ngrams.arpa \
            model/ngrams.bin
        rm ngrams.arpa

        {MOSES_FOLDER}/scripts/training/train-model.perl -first-step 4 -root-dir . \
            -corpus corpus -f source -e target -alignment-file corpus -alignment links \
            -max-phrase-length {params.phrase_length} -reordering msd-bidirectional-fe \
            -distortion-limit {params.distortion_limit} -lm 0:{params.order}:$PWD/model/ngrams.bin:8 \
            -cores {threads} -dont-zip -sort-compress gzip \
            -sort-buffer-size $(({resources.mem_mb} / 6))M
        # The script overlooks some failed writes. Both tables must list the same phrase pairs.
        phrases=$(gzip -cd model/phrase-table.gz | wc -l)
        test $phrases -gt 0 -a $phrases = $(gzip -cd model/reordering-table.*.gz | wc -l)

        mv model/ngrams.bin model/phrase-table.gz model/reordering-table.*.gz ..
        sed -e '/^#/d' -e 's|path=[^ ]*/|path=|' model/moses.ini >../moses.ini
        cd .. && rm -r scratch
        """


rule choose_tuning_lines:
    input:
        dev=lambda w: LAYOUT.corpus(SYSTEMS[w.system].dev),
        vocabulary=lambda w: LAYOUT.vocabulary(SYSTEMS[w.system].vocabulary),
    output:
        directory(LAYOUT.work("{system}", "moses/dev")),
    log:
        LAYOUT.log("choose_tuning_lines", "{system}"),
    localrule: True
    params:
        system=lambda w: SYSTEMS[w.system].recipe(),
        seed=lambda w: EXPERIMENT.seed_of(w.system),
    shell:
        "{STEP} {log:q} systems.moses.inputs:write_tuning_set --system {params.system:q}"
        " --dev {input.dev:q} --vocabulary {input.vocabulary:q} --seed {params.seed}"
        " --folder {output:q}"


rule tune_moses:
    """The search is fixed here, so that the experiment's beam does not change the trained system."""
    input:
        untuned=rules.estimate_moses.output[0],
        dev=rules.choose_tuning_lines.output[0],
    output:
        directory(LAYOUT.system("{system}", "model")),
    log:
        LAYOUT.log("train", "{system}"),
    wildcard_constraints:
        system=one_of(PLAN.trained_by("moses/rules")),
    container:
        MOSES_IMAGE
    threads: lambda wildcards, input: sizing.threads(input, most=8)
    resources:
        mem_mb=memory(2000, per_gb=3000, most=48_000),
        runtime=minutes(60, per_gb=20),
    params:
        rounds=lambda w: SYSTEMS[w.system].tuning.rounds,
    shell:
        """
        exec >{log:q} 2>&1
        export LC_ALL=C
        dev=$(cd -P {input.dev:q} && pwd)
        mkdir -p {output:q}
        cp {input.untuned:q}/* {output:q}
        cd -P {output:q}
        test {params.rounds} -gt 0 || exit 0

        sed "s|path=|path=$PWD/|" moses.ini >untuned.ini
        # Only weights that have been decoded compete, so the last round's need one more pass.
        # With MIRA's usual step of 0.01, weights leap to where the lists say nothing of them.
        {MOSES_FOLDER}/scripts/training/mert-moses.pl $dev/source $dev/target \
            {MOSES_FOLDER}/bin/moses untuned.ini --working-dir $PWD/tuning \
            --mertdir {MOSES_FOLDER}/bin --batch-mira --return-best-dev --predictable-seeds \
            --maximum-iterations $(({params.rounds} + 1)) --batch-mira-args "-C 0.001" \
            --decoder-flags "-search-algorithm 1 -cube-pruning-pop-limit 400 -threads {threads} -v 0"
        echo
        for output in $(ls -v tuning/run*.out | grep -E '/run[0-9]+.out$'); do
            bleu=$({MOSES_FOLDER}/bin/evaluator --reference $dev/target --candidate $output 2>/dev/null)
            echo "Tuning, $(basename $output .out): development BLEU of pieces $bleu"
        done

        # Only the weights are taken: the tuned file also holds this machine's paths and threads.
        sed -e 's|path=[^ ]*/|path=|' -e '/^.weight.$/q' untuned.ini >moses.ini
        grep -E '^[A-Za-z0-9]+= ' tuning/moses.ini >>moses.ini
        test $(grep -c '= ' moses.ini) = $(grep -c '= ' untuned.ini)
        rm -r tuning untuned.ini
        """
