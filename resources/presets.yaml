# What `size` and `comparison` stand for in an experiment file. Its own keys are laid over these.

sizes:
  toy:  # Seconds, to see that everything works
    pieces: 500
    seq2seq:
      model: {layers: 1, embedding: 64, hidden: 128, dropout: 0, unit_embeddings: true}
      training: &toy
        updates: 400
        batch_tokens: 800
        rate: 0.01
        schedule: linear
        warmup: 50
        validate_every: 100
    transformer:
      model: {layers: 2, embedding: 64, feedforward: 256, heads: 4, dropout: 0, pre_norm: true}
      training: {<<: *toy, rate: 0.006}

  laptop:  # Half an hour of one core for each system
    pieces: 4000
    seq2seq:
      model: &small-lstm {layers: 1, embedding: 128, hidden: 256, dropout: 0}
      training: &laptop
        updates: 6500  # Joined pairs make its updates slower than a Transformer's.
        batch_tokens: 1500
        joined: 0.3
        rivals: 900
        optimiser: muon
        rate: 0.006
        schedule: linear
        warmup: 300
        validate_every: 500
    transformer:
      model: &small-transformer
        {layers: 2, embedding: 128, feedforward: 512, heads: 4, dropout: 0, pre_norm: true,
         position_scale: 4}
      training: {<<: *laptop, updates: 7500}

  quick:  # The same models, for a fifth of the time
    pieces: 4000
    seq2seq:
      model: *small-lstm
      training: &quick {<<: *laptop, updates: 1200, rate: 0.009, warmup: 150, validate_every: 300}
    transformer:
      model: *small-transformer
      training: {<<: *quick, updates: 1400, validate_every: 350}

  workstation:  # A minute or two of an H100 for 230,000 pairs, until the development loss stops falling
    pieces: 4000
    seq2seq:
      model: {layers: 1, embedding: 256, hidden: 512, dropout: 0.15}
      training: &workstation
        updates: 30000
        batch_tokens: 8000
        joined: 0.3
        optimiser: muon
        rate: 0.003
        schedule: plateau
        validate_every: 2000
        patience: 3
    transformer:
      model:
        {layers: 3, embedding: 256, feedforward: 1024, heads: 4, dropout: 0.15, pre_norm: true,
         position_scale: 4}
      training: *workstation

  base:  # The papers' models, which are the defaults. They need a GPU.
    pieces: 16000

comparison:
  description: >-
    In noisymt's standard comparison, pbsmt is phrase-based, seq2seq is an LSTM and transformer is
    a Transformer. robust and robust-transformer are the first and the last with options against
    noise, which protect spans and rare words, repair spelling, and handle case. robust-transformer
    can also copy from its source, and has guards against dropped and runaway output.
  corpora:
    standard-pairs: {concat: $train, filter: {}, remove: $tests}
    standard-dev: {concat: [standard-pairs], sample: {rows: 300, most: 0.1}}
    standard-train: {concat: [standard-pairs], remove: [standard-dev]}
  vocabularies:
    standard: {corpus: standard-train, size: $pieces, exact: false, character_coverage: 0.9999}
  systems:
    pbsmt: {kind: phrase-based, train: standard-train, dev: standard-dev, vocabulary: standard}
    seq2seq: {extends: pbsmt, kind: seq2seq, size: $size}
    transformer: {extends: seq2seq, kind: transformer}
    robust:
      extends: pbsmt
      decoding: {spans: true, copy_rare: 1, repair: true, case: true}
    robust-transformer:
      extends: transformer
      model: {copying: true, rotary: true}
      augment: {placeholders: 0.3, copies: 3}
      decoding: {spans: true, copy_rare: 3, repair: true, case: true, guards: true}
  tables:
    bleu: {kind: scores, title: Each system on each test}
    chrf: {kind: scores, title: "Each system on each test, by chrF", metric: chrf}
    noise:
      kind: noise
      title: How far each test is from the training text
      train: standard-train
      vocabulary: standard
      corpora: $tests
