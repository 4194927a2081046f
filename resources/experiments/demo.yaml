description: >-
  Every stage of the pipeline, in minutes, on synthetic text from a toy grammar.
  The scores say nothing about real French.
languages: {source: French, target: English}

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

tests:
  clean: {}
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
    train: train
    dev: dev
    vocabulary: bpe
    model: {layers: 1, embedding: 64, hidden: 128, dropout: 0, unit_embeddings: true}
    training: &training
      updates: 400
      batch_tokens: 800
      rate: 0.01
      schedule: linear
      warmup: 50
      validate_every: 100
  transformer:
    kind: transformer
    train: train
    dev: dev
    vocabulary: bpe
    model: {layers: 2, embedding: 64, feedforward: 256, heads: 4, dropout: 0, pre_norm: true}
    training: {<<: *training, rate: 0.006}

tables:
  corpora:
    kind: corpora
    title: The corpora
    corpora: [train, dev, clean, noisy]
  bleu:
    kind: scores
    title: Each system on clean and on noisy text
  unknowns-kept:
    kind: scores
    title: The same, before unknown tokens are replaced
    unknowns: kept
