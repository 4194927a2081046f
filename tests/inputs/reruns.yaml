# A system of each sort that a change can affect in its own way. None trains for long enough to learn.
languages: {source: French, target: English}
slang: slang.yaml

sources:
  grammar: {path: grammar.yaml}

corpora:
  train:
    generate: {grammar: grammar, start: any, rows: 200}
    remove: [dev, noisy]
  dev:
    generate: {grammar: grammar, start: any, rows: 10}
  noisy:
    generate: {grammar: grammar, start: any, rows: 20, noise: true}
  untranslated: {concat: [dev], columns: [clean]}
  filled:
    fill: {corpus: untranslated, column: target, system: transformer, beam: 1, shards: 2}

tests:
  noisy: {noise_rates: [0.1]}

vocabularies:
  bpe: {corpus: train, size: 200}

systems:
  pbsmt:
    kind: phrase-based
    train: train
    dev: dev
    vocabulary: bpe
    tuning: {rounds: 1}
  robust: {extends: pbsmt, decoding: {repair: true}}
  seq2seq:
    kind: seq2seq
    size: toy
    train: train
    dev: dev
    vocabulary: bpe
    training: {updates: 30, warmup: 5}
    decoding: {beam: 2}
  transformer:
    kind: transformer
    size: toy
    train: train
    dev: dev
    vocabulary: bpe
    training: {updates: 4}
  augmented: {extends: transformer, augment: {noise: 0.02}}
  child: {parent: transformer, train: filled, dev: dev, training: {updates: 2, rate: 0.001}}

tables:
  corpora: {kind: corpora, title: The corpora, corpora: [train, noisy]}
  bleu: {kind: scores, title: BLEU, systems: [pbsmt, seq2seq, transformer]}
  noise-rates: {kind: noise-rates, title: Noise, systems: [pbsmt, seq2seq], tests: [noisy]}

targets:
  phrases: {systems: [pbsmt], tables: [bleu]}
  lstm: {systems: [seq2seq], tables: [bleu]}
