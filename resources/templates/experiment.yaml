# yaml-language-server: $schema=experiment.schema.json
# Name your languages and your files, then: noisymt run --config experiment=experiment.yaml
languages: {source: French, target: English}
# slang: french  # Abbreviations and spellings of the source language, for input repair

sources:  # Paths are relative to this file. Each file here has one sentence on a line.
  train-source: {path: train.source.txt}
  train-target: {path: train.target.txt}
  test-source: {path: test.source.txt}
  test-target: {path: test.target.txt}

corpora:  # For a column of a table, write {source: NAME, field: HEADING}.
  train:
    read: {clean: {source: train-source}, target: {source: train-target}}
  posts:  # With no translations of these, delete `target` here and test-target above.
    read: {noisy: {source: test-source}, target: {source: test-target}}

tests:
  posts: {}

# Phrase-based, LSTM and Transformer systems, and two with the options against noise.
comparison: {train: train, size: quick}  # Or toy or laptop; on a GPU, workstation or base
