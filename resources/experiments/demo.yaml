description: >-
  Every stage of the pipeline, in minutes, on synthetic text from a toy grammar.
  The scores say nothing about real French.
languages: {source: French, target: English}
slang: french

sources:
  grammar:
    path: ../demo-grammar.yaml
    credit: A toy grammar, model-written for noisymt

corpora:
  formal:
    generate: {grammar: grammar, start: formal, rows: 4000}
  casual:
    generate: {grammar: grammar, start: casual, rows: 4000}
  train:
    concat: [formal, casual]
    filter: {distinct: true}
    remove: [dev, clean, noisy]
  dev:
    generate: {grammar: grammar, start: any, rows: 150}
    remove: [clean, noisy]
  clean:
    generate: {grammar: grammar, start: any, rows: 300}
  noisy:
    generate: {grammar: grammar, start: any, rows: 300, noise: true}

  # Like real posts, these have no clean source.
  posts:
    generate: {grammar: grammar, start: any, rows: 1500, noise: true}
    remove: &held-out [posts-dev, dev, clean, noisy]
    columns: [noisy, target]
    tag: posts
  posts-dev:
    generate: {grammar: grammar, start: any, rows: 100, noise: true}
    remove: [clean, noisy]
    columns: [noisy, target]
  edited: {concat: [train], sample: {rows: 1500}, tag: edited}
  tagged: {concat: [edited, posts]}
  untranslated:
    generate: {grammar: grammar, start: any, rows: 1000}
    remove: *held-out
    columns: [clean]

  # The three routes to triples: from clean pairs, from noisy pairs, and from clean source alone.
  # What a system writes may happen to be a line of a test.
  route-1:
    fill: {corpus: train, column: noisy, system: noiser, tag: posts, beam: 1, shards: 2}
    filter: {min_chrf: 30}
    remove: &tests [clean, noisy]
  route-2:
    fill: {corpus: posts, column: clean, system: reverse, beam: 1, shards: 1}
    remove: *tests
  translated:
    fill: {corpus: untranslated, column: target, system: forward, tag: posts, beam: 1, shards: 1}
  route-3:
    fill: {corpus: translated, column: noisy, system: noiser, tag: posts, beam: 1, shards: 1}
    remove: *tests

tests:
  clean: {noise_rates: [0.1, 0.3]}
  noisy: {}

vocabularies:
  bpe: {corpus: train, size: 500, character_coverage: 0.998}

systems:
  pbsmt:
    kind: phrase-based
    train: train
    dev: dev
    vocabulary: bpe
    tuning: {rounds: 3}
  seq2seq:
    kind: seq2seq
    size: toy
    train: train
    dev: dev
    vocabulary: bpe
  transformer:
    kind: transformer
    size: toy
    train: train
    dev: dev
    vocabulary: bpe

  # With the options against noise. The first has the model of `pbsmt`.
  robust:
    extends: pbsmt
    decoding: &options {spans: true, copy_rare: 1, repair: true, case: true, guards: true}
  robust-transformer:
    extends: transformer
    augment: {placeholders: 0.4, noise: 0.02, subwords: 0.02}
    decoding: *options

  # To make triples
  reverse: {extends: transformer, direction: reverse}
  noiser:
    parent: reverse
    train: tagged
    dev: posts-dev
    tag: posts
    training: {updates: 200, rate: 0.003}
  forward:
    parent: transformer
    train: tagged
    dev: posts-dev
    tag: posts
    training: &briefly {epochs: 1, rate: 0.001}

  # Trained on triples
  vanilla-noisy:
    extends: transformer
    train: route-1
    training: {updates: 600}
  vanilla: {extends: vanilla-noisy, column: clean}
  vanilla-synthetic: {parent: vanilla, train: route-1, dev: dev, training: *briefly}
  vanilla-posts: {parent: vanilla-synthetic, train: posts, dev: posts-dev, training: *briefly}
  multitask: {extends: vanilla-noisy, kind: multitask}
  multitask-posts: {parent: multitask, train: route-2, dev: dev, training: *briefly}
  multitask-round-trip: {parent: multitask, train: route-3, dev: dev, training: *briefly}

tables:
  corpora:
    kind: corpora
    title: The corpora
    corpora: [train, dev, clean, noisy]
  noise:
    kind: noise
    title: How far each text is from the training text
    train: train
    vocabulary: bpe
    corpora: [clean, noisy]
  synthetic-noise:
    kind: noise
    title: The noise that a system wrote, beside that of the posts it learnt from
    train: train
    vocabulary: bpe
    corpora: [route-1, route-3, posts]
  bleu:
    kind: scores
    title: Each system on clean and on noisy text
    systems: &kinds [pbsmt, seq2seq, transformer]
  unknowns-kept:
    kind: scores
    title: Each system before its unknown tokens are replaced
    systems: *kinds
    unknowns: kept
  noise-ratio:
    kind: noise-ratio
    title: The noise that each system adds
    systems: *kinds
    tests: [noisy]
  multitask:
    kind: scores
    title: Fine-tuning against the multi-task model, and a control
    systems: &on-triples
      [vanilla, vanilla-synthetic, vanilla-posts, multitask, multitask-posts, multitask-round-trip,
       vanilla-noisy]
  outputs:
    kind: outputs
    title: Outputs side by side
    systems: [vanilla, vanilla-synthetic, multitask]
    tests: [noisy]
    lines: [11, 16]
  denoiser:
    kind: denoiser
    title: Does the denoiser clean its source, and does the translator use it?
    systems: [multitask]
    tests: [noisy]
  robust:
    kind: scores
    title: With and without the options against noise
    systems: [pbsmt, robust, transformer, robust-transformer]
  ablation:
    kind: ablation
    title: The robust Transformer without some of its options
    system: robust-transformer
    tests: [noisy]
    changes:
      no-repair: {decoding: {repair: false}}
      no-guards: {decoding: {guards: false}}
  noise-rates:
    kind: noise-rates
    title: BLEU against synthetic noise
    systems: [transformer, robust-transformer]
    tests: [clean]

claims:
  phrase-based-on-noise:
    says: Phrase-based translation beats neural on noisy text.
    tests: [noisy]
    above: {pbsmt: [seq2seq, transformer]}
  multitask-before-tuning:
    says: Before fine-tuning, the multi-task model beats the vanilla Transformer.
    tests: [noisy]
    above: {multitask: [vanilla]}
  vanilla-after-tuning:
    says: After fine-tuning on posts, the vanilla Transformer beats the multi-task model.
    tests: [noisy]
    above: {vanilla-posts: [multitask-posts]}

attention:
  lines: {noisy: [11]}

targets:
  rosales2019: {systems: *kinds, tables: [corpora, noise, bleu, unknowns-kept, noise-ratio]}
  zhou2019: {systems: *on-triples, tables: [synthetic-noise, multitask, outputs, denoiser]}
  robustness:
    systems: [pbsmt, robust, transformer, robust-transformer]
    tables: [robust, ablation, noise-rates]
