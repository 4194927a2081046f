description: >-
  Two pretrained models translate Reddit posts into German, each with and without the options
  against noise, and one behind a learnt normaliser. The test is the second half of RoCS-MT. The
  options and the slang file were chosen on the first half, and the normaliser learns from it.
languages: {source: English, target: German}
slang: english

sources:
  rocs-mt-raw:
    url: https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/src/RoCS-MT.src.raw-manseg.en
    sha256: 81bee2b42ec2f56311b5ef0d12087d3514732d5dba0acf526e9ca79278c8ac53
    credit: &rocs RoCS-MT, normalised and labelled by Bawden and Sagot 2023
  rocs-mt-normalised:
    url: https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/src/RoCS-MT.src.norm-manseg.en
    sha256: c29713ebebac71702e1bdd4ebf2e76cdf3bee4c2c6a67dc50efaecd1b1e98a2f
    credit: *rocs
  rocs-mt-labels:
    url: https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/ref/RoCS-annotated.tsv
    sha256: 11196ed3e354ceb43605b274af81dcd5b03c1c077ee8c5274ec91f5657d95331
    credit: *rocs
  rocs-mt-de:
    url: https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/ref/RoCS-MT.ref.de
    sha256: 5ac70faa9840dd6c745b40d07eeba9b1397f4b4cf55b227124958704eca2e184
    credit: *rocs
  tatoeba:
    url: https://raw.githubusercontent.com/modelexlab/data/adddaf33ac35572bcfeb421efec29435e7ea9332/fra-eng.zip
    sha256: 161c93f18da3a7e6df611ed961426613260de8af06ccf8c79c977afe5135ac44
    credit: tatoeba.org contributors, via manythings.org (CC BY 2.0)
  subtitles-context-en:
    url: https://raw.githubusercontent.com/rbawden/Large-contrastive-pronoun-testset-EN-FR/1e302345fd04a0469819245ad5dd31942f5c0eae/OpenSubs/extracted/OpenSubs.c3.context.src
    sha256: 132818804d39352ce0f152cbf59658b6523c4e382a96a68f8d6ccd105c20bcb6
    credit: OpenSubtitles 2018 (Lison et al.), selected by Lopes et al. 2020
  ted-en:
    url: https://raw.githubusercontent.com/ashmitchamoli/Transformers-From-Scratch/247e4de8744fb091bc88656e4a37ec6ce5e378cb/data/ted-talks-corpus/train.en
    sha256: 69df29de80f462ba8d07b62f1c102675959d0e647520e4d55ffe99b9eb4be1a8
    credit: TED and its volunteer translators (CC BY-NC-ND)
  newsdiscuss-en:
    url: https://raw.githubusercontent.com/Jun1770watanabe/Seq2seq/e8f4c5b820ba30820cbb4b98b4113741693949c9/dev/newsdiscussdev2015-fren-ref.en.sgm
    sha256: 9e60976ca3b5e7ef87bbb0dceac3a6f292fa9c24f255ba4c08f9199ba618927b
    credit: &wmt WMT 2014 and 2015
  news-en:
    url: https://raw.githubusercontent.com/Jun1770watanabe/Seq2seq/e8f4c5b820ba30820cbb4b98b4113741693949c9/dev/newstest2014-fren-ref.en.sgm
    sha256: c73727c954e92396eb3eed1b2730804a77130c1c3a8bc6a3f5646766fc92a8eb
    credit: *wmt

corpora:
  corrected:
    read:
      noisy: {source: rocs-mt-raw, rows: [1, 961]}
      clean: {source: rocs-mt-normalised, rows: [1, 961]}
  rocs-mt:
    read:
      noisy: {source: rocs-mt-raw, rows: &half [962, 1922]}
      clean: {source: rocs-mt-normalised, rows: *half}
      target: {source: rocs-mt-de, rows: *half}

  # Clean English, for the lexicon and the normaliser. None of it is from RoCS-MT.
  tatoeba: {read: {clean: {source: tatoeba, member: fra-eng/fra.txt, format: tsv, field: 1}}}
  subtitles: {read: {clean: {source: subtitles-context-en}}}
  ted: {read: {clean: {source: ted-en}}}
  newsdiscuss: {read: {clean: {source: newsdiscuss-en, format: sgm}}}
  news: {read: {clean: {source: news-en, format: sgm}}}
  english:
    concat: [tatoeba, subtitles, ted, newsdiscuss, news]
    filter: {distinct: true}

tests:
  rocs-mt:
    labels: {source: rocs-mt-labels, field: manual, quotes: false, rows_by: sentid, rows: *half}
    documents: {source: rocs-mt-labels, field: docid, quotes: false, rows_by: sentid, rows: *half}
    stress: {rates: [0.05, 0.2], lines: 150}

systems:
  t5-small:
    kind: pretrained
    model: {name: google-t5/t5-small, revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4}
    decoding: {prefix: "translate English to German: ", beam: 1}
  t5-small-shielded:
    extends: t5-small
    lexicon: english
    decoding: {spans: true, repair: true, case: true, look: edited, guards: true}
  learnt: {kind: normaliser, train: corrected, text: english}
  t5-small-normalised: {extends: t5-small, normaliser: learnt}
  t5-small-normalised-shielded: {extends: t5-small-shielded, normaliser: learnt}
  flan-t5-base:
    extends: t5-small
    model: &flan {name: google/flan-t5-base, revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2}
  flan-t5-base-shielded: {extends: t5-small-shielded, model: *flan}

tables:
  bleu: {kind: scores, title: Each system on the raw posts}
  recovery:
    kind: recovery
    title: What the options win back
    tests: [rocs-mt]
    pairs:
      - {system: t5-small-shielded, without: t5-small}
      - {system: flan-t5-base-shielded, without: flan-t5-base}
  cascades:
    kind: recovery
    title: What a learnt normaliser wins back
    tests: [rocs-mt]
    pairs:
      - {system: t5-small-shielded, without: t5-small}
      - {system: t5-small-normalised, without: t5-small}
      - {system: t5-small-normalised-shielded, without: t5-small}
  words: {kind: normalisation, title: The normaliser by itself}
  stress:
    kind: stress
    title: Each kind of synthetic noise, beside real noise
    systems: [t5-small]
    tests: [rocs-mt]
    real:
      typos: spelling_error
      phonetic: phonetic_distance
      vowels: devowelling
      stretching: elongation
      case: capitalisation
      spacing: spacing
      punctuation: punct_diff
      abbreviations: truncation
      acronyms: acronymisation

targets:
  normaliser:
    systems: [t5-small, t5-small-shielded, t5-small-normalised, t5-small-normalised-shielded]
    tables: [cascades, words]
