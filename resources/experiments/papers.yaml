description: >-
  Rosales Núñez et al. (2019) and Zhou et al. (2019), on their own corpora and at their own sizes.
  The neural systems are fairseq's. All tests and development sets are removed from the training
  data. Rosales Núñez et al. did not publish their subtitle test or their blind sample of MTNT, so
  those rows differ from theirs.
languages: {source: French, target: English}
slang: french

sources:
  europarl:
    url: http://www.statmt.org/wmt13/training-parallel-europarl-v7.tgz
    sha256: 0224c7c710c8a063dfd893b0cc0830202d61f4c75c17eb8e31836103d27d96e7
    credit: Europarl v7 (Koehn 2005)
  news-commentary:
    url: http://www.statmt.org/wmt15/training-parallel-nc-v10.tgz
    sha256: 11e053e7ea29e87e69a1ad05e61cb559820947ecec144ea8c1d6cf05017c9602
    credit: News Commentary v10, from WMT 2015
  wmt-dev:
    url: http://data.statmt.org/wmt19/translation-task/dev.tgz
    sha256: 7a7deccf82ebb05ba508dba5eb21356492224e8f630ec4f992132b029b4b25e7
    credit: WMT 2014 and 2015
  opensubtitles:  # No checksum is published.
    url: https://object.pouta.csc.fi/OPUS-OpenSubtitles/v2018/moses/en-fr.txt.zip
    credit: OpenSubtitles 2018 (Lison et al.), from opensubtitles.org by way of OPUS
  ted:  # OPUS's copy, with no checksum. The authors' own archive is gone.
    url: https://object.pouta.csc.fi/OPUS-NeuLab-TedTalks/v1/tmx/en-fr.tmx.gz
    credit: TED and its volunteer translators (CC BY-NC-ND), collected by Qi et al. 2018, by way of OPUS
  mtnt:
    url: https://github.com/pmichel31415/mtnt/releases/download/v1.1/MTNT.1.1.tar.gz
    sha256: 9c9d22fd71def6f70fc68f3a86bb87f6d7e58f63e6dc85e2acd2c9d828dca6b4
    credit: MTNT, by Michel and Neubig 2018
  mtnt2019:
    url: https://pmichel31415.github.io/hosting/MTNT2019.tar.gz
    md5: 78a672e1931f106a8549023c0e8af8f6
    credit: MTNT2019, from the WMT 2019 robustness task
  crapbank:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/data/pfsmb.tar.gz
    sha256: 3d92f68892f5adbc26028a96a8fd2b56810c1a7c192925b1edc8b0f30088a2e6
    credit: The Cr#pbank, by Rosales Núñez et al. 2019
  pmumt-fr:
    url: https://raw.githubusercontent.com/josecar25/PMUMT_annotated_UGC_corpus/2111bf9530cdd8b055725e7edbc933e8ef9e1171/norms.fr
    sha256: b3b073ba1e4804cbc2a826257f9a8bee0ccb6aabdc3fc08f4c592b9d5779edb8
    credit: &pmumt PMUMT, collected and labelled by Rosales Núñez et al. 2021
  pmumt-en:
    url: https://raw.githubusercontent.com/josecar25/PMUMT_annotated_UGC_corpus/2111bf9530cdd8b055725e7edbc933e8ef9e1171/norms.en
    sha256: 3705d0a38138e336425370b75e5d486535d6a516236ff08123502ed4548528e9
    credit: *pmumt
  pmumt-errors:
    url: https://raw.githubusercontent.com/josecar25/PMUMT_annotated_UGC_corpus/2111bf9530cdd8b055725e7edbc933e8ef9e1171/errors.fr
    sha256: d47c5517d45c0cd06da9f8cef4ad443f6b9352440017af57584973afa0a8b864
    credit: *pmumt
  wmt14-model:  # No checksum is published.
    url: https://dl.fbaipublicfiles.com/fairseq/models/wmt14.en-fr.joined-dict.transformer.tar.bz2
    credit: fairseq's WMT14 English–French model (Ott et al. 2018)

corpora:
  europarl:
    read:
      clean: {source: europarl, member: training/europarl-v7.fr-en.fr}
      target: {source: europarl, member: training/europarl-v7.fr-en.en}
  news-commentary:
    read:
      clean: {source: news-commentary, member: news-commentary-v10.fr-en.fr}
      target: {source: news-commentary, member: news-commentary-v10.fr-en.en}
  opensubtitles:
    read:
      clean: {source: opensubtitles, member: OpenSubtitles.en-fr.fr}
      target: {source: opensubtitles, member: OpenSubtitles.en-fr.en}

  # Training, for Rosales Núñez et al.
  wmt:
    concat: [europarl, news-commentary]
    remove: &held-out
      [newsdiscuss, newsdiscusstest2015, news, subtitles, crapbank, crapbank-blind, pmumt,
       mtnt, mtnt2019, mtnt-valid]
  large: {concat: [opensubtitles], remove: *held-out}
  small: {concat: [large], sample: {words_of: wmt}}

  # Training, for Zhou et al.
  wmt-short: {concat: [wmt], filter: &short {max_words: 50}}
  ted:
    read:
      clean: {source: ted, field: fr, detokenise: fr}
      target: {source: ted, field: en, detokenise: en}
    filter: *short
    remove: *held-out
    tag: ted
  mtnt-train:
    read:
      noisy: &mtnt-train
        {source: mtnt, member: MTNT/train/train.fr-en.tsv, field: 2, quotes: false, uneven: blank}
      target: {<<: *mtnt-train, field: 3}
    filter: {}  # Drops and counts the rows that were read as blank.
    remove: *held-out
    tag: mtnt
  tagged: {concat: [ted, mtnt-train]}
  route-1:
    fill: {corpus: wmt-short, column: noisy, system: noiser, tag: mtnt, shards: 32}
    filter: {}  # It drops only rows for which the model wrote nothing.
    remove: *held-out  # What a system writes may happen to be a line of a test.
  route-2:
    fill: {corpus: mtnt-train, column: clean, system: wmt14, shards: 1}
    remove: *held-out
  route-2-dev:
    fill: {corpus: mtnt-dev, column: clean, system: wmt14, shards: 1}
    remove: [mtnt-blind, mtnt, mtnt2019]

  # For `robust`
  everything: {concat: [large, wmt, mtnt-train], tag: all}
  informal-dev: {concat: [mtnt-dev, newsdiscuss], tag: all}

  # Development
  newsdiscuss:
    read:
      clean: {source: wmt-dev, member: dev/newsdiscussdev2015-fren-src.fr.sgm, format: sgm}
      target: {source: wmt-dev, member: dev/newsdiscussdev2015-fren-ref.en.sgm, format: sgm}
  mtnt-valid:
    read:
      noisy: &mtnt-valid {source: mtnt, member: MTNT/valid/valid.fr-en.tsv, format: tsv, field: 2}
      target: {<<: *mtnt-valid, field: 3}
  mtnt-dev: {concat: [mtnt-valid], remove: [mtnt-blind, mtnt, mtnt2019]}

  # Tests
  crapbank:
    read:
      noisy: {source: crapbank, member: pfsmb/dev.fr}
      target: {source: crapbank, member: pfsmb/dev.en}
  crapbank-blind:
    read:
      noisy: {source: crapbank, member: pfsmb/test.fr}
      target: {source: crapbank, member: pfsmb/test.en}
  mtnt:
    read:
      noisy: &mtnt-test {source: mtnt, member: MTNT/test/test.fr-en.tsv, format: tsv, field: 2}
      target: {<<: *mtnt-test, field: 3}
  mtnt-blind: {concat: [mtnt-valid], sample: {shortest: 599}}
  mtnt2019:
    read:
      noisy: &mtnt2019 {source: mtnt2019, member: MTNT2019/fr-en.final.tsv, format: tsv, field: 3}
      target: {<<: *mtnt2019, field: 4}
  news:
    read:
      clean: {source: wmt-dev, member: dev/newstest2014-fren-src.fr.sgm, format: sgm}
      target: {source: wmt-dev, member: dev/newstest2014-fren-ref.en.sgm, format: sgm}
  newsdiscusstest2015:
    read:
      clean: {source: wmt-dev, member: dev/newsdiscusstest2015-fren-src.fr.sgm, format: sgm}
      target: {source: wmt-dev, member: dev/newsdiscusstest2015-fren-ref.en.sgm, format: sgm}
  subtitles: {concat: [opensubtitles], sample: {rows: 11000}}
  pmumt:
    read:
      noisy:
        source: pmumt-fr
        groups: &originals {marks: pmumt-errors, closed_by: "['N']", take: first}
      clean: {source: pmumt-fr, groups: {<<: *originals, take: last}}
      target: {source: pmumt-en, groups: *originals}
  pmumt-rows:
    read: {noisy: {source: pmumt-fr}, target: {source: pmumt-en}}

tests:
  crapbank:
    guided: &robust [robust, robust-transformer]
    subsets:  # Three topics make up half of it.
      other-topics: {without: "(?i)teen ?wolf|flappy ?bird|zlatan"}
  mtnt:  # A few lines have no id, and continue the post above.
    documents: {<<: *mtnt-test, field: 1, fill_down: true}
  news: {}
  subtitles: {}
  pmumt:
    guided: *robust  # It has sentences of the Cr#pbank.
    # Its corrections replace names and drop hashtags, and so do their translations.
    clean_reference: {source: pmumt-en, groups: {<<: *originals, take: last}}
    variants:
      corpus: pmumt-rows
      marks: pmumt-errors
      closed_by: "['N']"
      label: \['(\w+)'  # Such as 4e1, which is two kinds at once and so is not among these.
      kinds:
        1: letter added or dropped
        2: missing accent
        3: phonetic spelling
        4: tokenisation
        5: verb tense
        6: hashtag, mention or link
        7: gender or number
        8: casing
        9: emoji
        10: named entity
        11: contraction
        12: stretching
        13: interjection
  mtnt2019: {}
  newsdiscusstest2015: {}
  crapbank-blind: {blind: true}
  mtnt-blind: {blind: true}

vocabularies:
  wmt: {corpus: wmt, size: 16000}
  small: {corpus: small, size: 16000}
  large: {corpus: large, size: 16000}
  large-2v: {corpus: large, size: 32000}
  wmt-short: {corpus: wmt-short, size: 16000}
  tagged: {corpus: tagged, size: 16000}

# The default `model` and `training` of each neural kind are the papers'.
systems:
  pbsmt-large:
    kind: phrase-based
    engine: moses
    train: large
    dev: newsdiscuss
    vocabulary: large
    tuning: {rounds: 25, lines: 1500}
    decoding: {beam: 1000}
    shards: 32
  pbsmt-wmt: {extends: pbsmt-large, train: wmt, vocabulary: wmt}
  pbsmt-small: {extends: pbsmt-large, train: small, vocabulary: small}
  pbsmt-large-2v: {extends: pbsmt-large, vocabulary: large-2v}

  seq2seq-wmt:
    kind: seq2seq
    train: wmt
    dev: newsdiscuss
    vocabulary: wmt
    training: {updates: 1000000, validate_every: 5000, patience: 10}
    decoding: {precision: float32}  # Or a GPU would decode in float16.
  seq2seq-small: {extends: seq2seq-wmt, train: small, vocabulary: small}
  seq2seq-large:
    extends: seq2seq-wmt
    train: large
    vocabulary: large
    # Its rate can first fall after two epochs, which may take 200,000 updates.
    training: {patience: 50}
  seq2seq-large-2v: {extends: seq2seq-large, vocabulary: large-2v}

  transformer-large: {extends: seq2seq-wmt, kind: transformer, train: large, vocabulary: large}
  transformer-wmt: {extends: transformer-large, train: wmt, vocabulary: wmt}
  transformer-small: {extends: transformer-large, train: small, vocabulary: small}
  transformer-large-2v: {extends: transformer-large, vocabulary: large-2v}

  # English to French, to make triples
  noiser:
    kind: transformer
    direction: reverse
    train: tagged
    dev: mtnt-dev
    vocabulary: tagged
    tag: mtnt
    max_pieces: 150
  wmt14:
    kind: pretrained
    direction: reverse
    model: {archive: wmt14-model, trusted: true}

  # Table 1 of Zhou et al., and the control. Their limit is in words, so that in pieces is loose.
  vanilla:
    extends: transformer-large
    train: route-1
    column: clean
    vocabulary: wmt-short
    max_pieces: 150
  vanilla-noisy: {extends: vanilla, column: noisy}
  vanilla-synthetic:
    parent: vanilla
    train: route-1
    dev: newsdiscuss
    training: {epochs: 1, rate: 0.0001, validate_every: 1000000}
  vanilla-mtnt:
    parent: vanilla-synthetic
    train: mtnt-train
    dev: mtnt-dev
    training: &on-mtnt {epochs: 30, rate: 0.0001}
  multitask: {extends: vanilla, kind: multitask, column: noisy}
  multitask-mtnt: {parent: multitask, train: route-2, dev: route-2-dev, training: *on-mtnt}

  # With the options against noise. At this size they have never been tried, and so not tuned.
  robust-transformer:
    extends: transformer-large
    augment: {placeholders: 0.2}
    decoding: &options {spans: true, repair: true, case: true, guards: true}
  robust:
    extends: pbsmt-large
    train: everything
    dev: informal-dev
    vocabulary: large-2v
    decoding: *options

tables:
  corpora:
    kind: corpora
    title: The corpora (Table 1 of Rosales Núñez et al.)
    corpora: [wmt, small, large, subtitles, news, crapbank, mtnt, crapbank-blind, mtnt-blind]
    published: {paper: rosales2019, table: 1, comparable: true}
  noise:
    kind: noise
    title: How far each test is from the training text (Table 4 of Rosales Núñez et al.)
    train: large
    vocabulary: large
    corpora: [crapbank, mtnt, news, subtitles, pmumt]
    published: {paper: rosales2019, table: 4, comparable: true}
  bleu:
    kind: scores
    title: Each system on noisy and on clean text (Table 5 of Rosales Núñez et al.)
    systems: &grid
      [pbsmt-wmt, pbsmt-small, pbsmt-large, pbsmt-large-2v,
       seq2seq-wmt, seq2seq-small, seq2seq-large, seq2seq-large-2v,
       transformer-wmt, transformer-small, transformer-large, transformer-large-2v]
    tests: [crapbank, mtnt, news, subtitles]
    published: {paper: rosales2019, table: 5, comparable: true}
  chrf:
    kind: scores
    title: Each system on noisy and on clean text, by chrF
    metric: chrf
    systems: *grid
    tests: [crapbank, mtnt, news, subtitles]
  topics:
    kind: scores
    title: The Cr#pbank, with and without its three dominant topics
    systems: *grid
    tests: [crapbank, crapbank/other-topics]
  blind:
    kind: scores
    title: The paper's two best systems on the blind tests (Table 7 of Rosales Núñez et al.)
    systems: [pbsmt-large, transformer-large-2v]
    tests: [mtnt-blind, crapbank-blind]
    published:
      paper: rosales2019
      table: 7
      others: [Michel and Neubig 2018, "Michel and Neubig 2018, unknowns replaced"]
      comparable: true
  unknowns-kept:
    kind: scores
    title: seq2seq before its unknown tokens are replaced (Table 8 of Rosales Núñez et al.)
    unknowns: kept
    systems: [seq2seq-wmt]
    tests: [news, newsdiscusstest2015, mtnt]
    published:
      paper: rosales2019
      table: 8
      others: [Michel and Neubig 2018, "Michel and Neubig 2018, fine-tuned"]
      comparable: true
  examples:
    kind: outputs
    title: Outputs side by side (as in Table 9 of Rosales Núñez et al.)
    systems: [pbsmt-large, seq2seq-large, transformer-large]
    tests: [crapbank]
    lines: [1, 2, 3]
  noise-ratio:
    kind: noise-ratio
    title: The noise that each system adds (Table 6 of Rosales Núñez et al.)
    systems: *grid
    tests: [pmumt]
    published:
      paper: rosales2019
      table: 6
      names:
        pmumt: crapbank-corrected
  noise-kinds:
    kind: noise-kinds
    title: What each kind of noise costs
    systems: [pbsmt-large, seq2seq-large, transformer-large]
    tests: [pmumt]
  synthetic-noise:
    kind: noise
    title: Synthetic noise beside real noise
    train: wmt-short
    vocabulary: wmt-short
    corpora: [route-1, mtnt-train, mtnt, crapbank]
  multitask:
    kind: scores
    title: Fine-tuning against the multi-task model (Table 1 of Zhou et al.), and a control
    systems: &zhou
      [vanilla, vanilla-synthetic, vanilla-mtnt, multitask, multitask-mtnt, vanilla-noisy]
    tests: [mtnt, mtnt2019]
    published: {paper: zhou2019, table: 1, comparable: true}
  outputs:
    kind: outputs
    title: Outputs side by side (as in Table 2 of Zhou et al.)
    systems: *zhou
    tests: [mtnt]
    lines: [1, 2, 3]
  denoiser:
    kind: denoiser
    title: Does the denoiser clean its source, and does the translator use it?
    tests: [mtnt, pmumt]
  robust:
    kind: scores
    title: The robust systems against the first paper's best
    systems: &against [robust, pbsmt-large, robust-transformer, transformer-large]
    tests: [crapbank, crapbank-blind, mtnt, news, subtitles]

claims:
  phrase-based-on-noise:
    says: Phrase-based translation beats neural on the Cr#pbank.
    tests: [crapbank]
    above: {pbsmt-large: [seq2seq-large, transformer-large]}
  neural-in-domain:
    says: Neural translation wins in its own domain.
    tests: [subtitles]
    above: {seq2seq-large: [pbsmt-large], transformer-large: [pbsmt-large]}
  subtitles-beat-formal:
    says: For noisy tests, subtitles are better training data than as much formal text.
    tests: [crapbank, mtnt]
    above:
      pbsmt-small: [pbsmt-wmt]
      seq2seq-small: [seq2seq-wmt]
      transformer-small: [transformer-wmt]
  neural-is-shorter:
    says: Neural output is shorter than phrase-based output on the Cr#pbank.
    metric: length-ratio
    tests: [crapbank]
    above: {pbsmt-large: [seq2seq-large, transformer-large]}
  small-vocabulary:
    says: Doubling the vocabulary hurts the phrase-based system on noisy text.
    tests: [crapbank, mtnt]
    above: {pbsmt-large: [pbsmt-large-2v]}
  multitask-before-tuning:
    says: Before fine-tuning, the multi-task model beats the vanilla Transformer.
    tests: [mtnt, mtnt2019]
    above: {multitask: [vanilla]}
  vanilla-after-tuning:
    says: After fine-tuning on MTNT, the vanilla Transformer beats the multi-task model.
    tests: [mtnt, mtnt2019]
    above: {vanilla-mtnt: [multitask-mtnt]}

attention:
  lines: {crapbank: [199, 289]}  # The sentences of the first paper's Figures 3 and 1.

targets:
  rosales2019:
    systems: *grid
    tests: [crapbank, mtnt, news, subtitles, pmumt, crapbank-blind, mtnt-blind, newsdiscusstest2015]
    tables:
      [corpora, noise, bleu, chrf, topics, blind, unknowns-kept, examples, noise-ratio, noise-kinds]
  zhou2019:
    systems: *zhou
    tests: [mtnt, mtnt2019, pmumt]
    tables: [synthetic-noise, multitask, outputs, denoiser]
  robustness:
    systems: *against
    tests: [crapbank, crapbank-blind, mtnt, news, subtitles]
    tables: [robust]
