# Phrase-based systems that Moses trains. An image has no noisymt, so its rules are plain shell.

MOSES_WORK = OUT + "/work/systems/{system}/moses"


def aligned_shards(wildcards):
    shards = range(1, system_of(wildcards).shards + 1)
    return expand(MOSES_WORK + "/aligned/{shard}", system=wildcards.system, shard=shards)


rule align_for_moses:
    input:
        data=OUT + "/work/systems/{system}/train",
        aligner=SYSTEM + "/aligner",
    output:
        temp(directory(MOSES_WORK + "/aligned/{shard,[0-9]+}")),
    log:
        OUT + "/logs/align/{system}.{shard}.log",
    benchmark:
        OUT + "/benchmarks/align/{system}.{shard}.tsv"
    resources:
        mem_mb=memory(1000, per_gb=5000, most=4000),
        runtime=minutes(15, per_gb=30),
    params:
        shards=lambda w: system_of(w).shards,
    shell:
        "{STEP} {log:q} systems.moses.inputs:align_shard --data {input.data:q}"
        " --aligner {input.aligner:q} --shard {wildcards.shard} --shards {params.shards}"
        " --folder {output:q}"


rule estimate_moses:
    """The language model, the phrase table and the reordering table."""
    input:
        shards=aligned_shards,
    output:
        temp(directory(MOSES_WORK + "/untuned")),
    log:
        OUT + "/logs/estimate_moses/{system}.log",
    benchmark:
        OUT + "/benchmarks/estimate_moses/{system}.tsv"
    container:
        MOSES_IMAGE
    threads: moses_threads
    resources:
        mem_mb=memory(2000, per_gb=5000),
        runtime=minutes(20, per_gb=300),
    params:
        order=lambda w: system_of(w).model.ngram_order,
        phrase_length=lambda w: system_of(w).model.max_phrase_length,
        distortion_limit=lambda w: system_of(w).model.distortion_limit,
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
        dev=lambda w: corpus_folder(system_of(w).dev),
        vocabulary=vocabulary_folder,
    output:
        directory(MOSES_WORK + "/dev"),
    log:
        OUT + "/logs/choose_tuning_lines/{system}.log",
    benchmark:
        OUT + "/benchmarks/choose_tuning_lines/{system}.tsv"
    localrule: True
    resources:
        mem_mb=500,
        runtime=5,
    params:
        system=training_settings,
        seed=training_seed,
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
        directory(SYSTEM + "/model"),
    log:
        OUT + "/logs/train/{system}.log",
    benchmark:
        OUT + "/benchmarks/train/{system}.tsv"
    wildcard_constraints:
        system=one_of(systems_by("moses")),
    container:
        MOSES_IMAGE
    threads: moses_threads
    resources:
        mem_mb=memory(2000, per_gb=3000, most=48_000),
        runtime=minutes(60, per_gb=20),
    params:
        rounds=lambda w: system_of(w).tuning.rounds,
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
        {MOSES_FOLDER}/scripts/training/mert-moses.pl $dev/source $dev/target \
            {MOSES_FOLDER}/bin/moses untuned.ini --working-dir $PWD/tuning \
            --mertdir {MOSES_FOLDER}/bin --batch-mira --return-best-dev --predictable-seeds \
            --maximum-iterations {params.rounds} \
            --decoder-flags "-search-algorithm 1 -cube-pruning-pop-limit 400 -threads {threads} -v 0"

        # Only the weights are taken: the tuned file also holds this machine's paths and threads.
        sed -e 's|path=[^ ]*/|path=|' -e '/^.weight.$/q' untuned.ini >moses.ini
        grep -E '^[A-Za-z0-9]+= ' tuning/moses.ini >>moses.ini
        test $(grep -c '= ' moses.ini) = $(grep -c '= ' untuned.ini)
        rm -r tuning untuned.ini
        """
