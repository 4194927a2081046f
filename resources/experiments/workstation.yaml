extends: laptop
description: >-
  The systems of Rosales Núñez et al. (2019) and of Zhou et al. (2019) on real text, at a small
  part of their size. Each scored system has three seeds. Apart from fine-tuning and the ablations
  of training, the neural models train until their development loss stops falling. TED talks stand
  in for the first paper's WMT, and Tatoeba with some subtitles for its OpenSubtitles. All that text
  and some news stand in for the second paper's WMT, and MTNT's validation set and MMTC's tweets
  for MTNT's training set.
seeds: 3

# Every other neural system extends one of the first two, or is fine-tuned from one that does.
# `null` drops a number that suits only the size `laptop`.
systems:
  seq2seq-large: {size: workstation}
  transformer-large: {size: workstation}
  seq2seq-ted: {training: {updates: null}}
  transformer-ted: {training: {updates: null}}

  vanilla: {training: {updates: null}}
  robust-transformer: {training: {updates: null}}
  robust-wide:
    model: {embedding: 384, feedforward: 1536, heads: 6}
    training: {updates: null, rate: null}
  robust-short:  # Its seven variants stop after equal work, long before they converge.
    training: {schedule: linear, warmup: 300, validate_every: 500}

  # The real posts would fill only a few of the size's batches.
  vanilla-mtnt: &small-batches {training: {batch_tokens: 1500}}
  multitask-mtnt: *small-batches
  robust: *small-batches
