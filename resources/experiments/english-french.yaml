description: >-
  The three kinds of system of Rosales Núñez et al. (2019), from English into French, with the text
  and the sizes of the experiment laptop. RoCS-MT has each Reddit post both raw and normalised, so a
  system's drop is the cost of the noise alone, and not of the posts' domain.
languages: {source: English, target: French}

sources:
  tatoeba:
    url: https://raw.githubusercontent.com/modelexlab/data/adddaf33ac35572bcfeb421efec29435e7ea9332/fra-eng.zip
    sha256: 161c93f18da3a7e6df611ed961426613260de8af06ccf8c79c977afe5135ac44
    credit: tatoeba.org contributors, via manythings.org (CC BY 2.0)
  subtitles-current-fr:
    url: https://raw.githubusercontent.com/rbawden/Large-contrastive-pronoun-testset-EN-FR/1e302345fd04a0469819245ad5dd31942f5c0eae/OpenSubs/extracted/OpenSubs.current.trg
    sha256: 1a8557194515d97ef9bf7cdc831b74741cc843732359ee176c5b17fd42b75562
    credit: &subtitles OpenSubtitles 2018 (Lison et al.), selected by Lopes et al. 2020
  subtitles-current-en:
    url: https://raw.githubusercontent.com/rbawden/Large-contrastive-pronoun-testset-EN-FR/1e302345fd04a0469819245ad5dd31942f5c0eae/OpenSubs/extracted/OpenSubs.current.src
    sha256: 9454fb8d1b0a84b2743634844497f138cd9b86dc1634afdcd1d28cf65e8f88e9
    credit: *subtitles
  subtitles-context-fr:
    url: https://raw.githubusercontent.com/rbawden/Large-contrastive-pronoun-testset-EN-FR/1e302345fd04a0469819245ad5dd31942f5c0eae/OpenSubs/extracted/OpenSubs.c3.context.trg
    sha256: 919e306829d59d3794ced631100e3de1ac5f4702b5c4ff163d67900ec1f56853
    credit: *subtitles
  subtitles-context-en:
    url: https://raw.githubusercontent.com/rbawden/Large-contrastive-pronoun-testset-EN-FR/1e302345fd04a0469819245ad5dd31942f5c0eae/OpenSubs/extracted/OpenSubs.c3.context.src
    sha256: 132818804d39352ce0f152cbf59658b6523c4e382a96a68f8d6ccd105c20bcb6
    credit: *subtitles
  newsdiscuss-fr:
    url: https://raw.githubusercontent.com/Jun1770watanabe/Seq2seq/e8f4c5b820ba30820cbb4b98b4113741693949c9/dev/newsdiscussdev2015-fren-src.fr.sgm
    sha256: 00b75541e144f3ba43dece8569c220b7c84673ad3058ba245eed5efa73ad59d3
    credit: &wmt WMT 2015
  newsdiscuss-en:
    url: https://raw.githubusercontent.com/Jun1770watanabe/Seq2seq/e8f4c5b820ba30820cbb4b98b4113741693949c9/dev/newsdiscussdev2015-fren-ref.en.sgm
    sha256: 9e60976ca3b5e7ef87bbb0dceac3a6f292fa9c24f255ba4c08f9199ba618927b
    credit: *wmt

corpora:
  tatoeba:
    read:
      clean: {source: tatoeba, member: fra-eng/fra.txt, format: tsv, field: 1}
      target: {source: tatoeba, member: fra-eng/fra.txt, format: tsv, field: 2}
  subtitles-current:
    read: {clean: {source: subtitles-current-en}, target: {source: subtitles-current-fr}}
  subtitles-context:
    read: {clean: {source: subtitles-context-en}, target: {source: subtitles-context-fr}}
  large:
    concat: [tatoeba, subtitles-current, subtitles-context]
    filter: {distinct: true}
    remove: [newsdiscuss, rocs-mt-en-fr]
  newsdiscuss:
    read:
      clean: {source: newsdiscuss-en, format: sgm}
      target: {source: newsdiscuss-fr, format: sgm}

tests:
  rocs-mt-en-fr: {}

vocabularies:
  large: {corpus: large, size: 4000, character_coverage: 0.9999}

systems:
  pbsmt:
    kind: phrase-based
    train: large
    dev: newsdiscuss
    vocabulary: large
    decoding: {sentences: true}
  seq2seq:
    kind: seq2seq
    size: laptop
    train: large
    dev: newsdiscuss
    vocabulary: large
    decoding: {sentences: true, length_penalty: 1.5}
  transformer:
    kind: transformer
    size: laptop
    train: large
    dev: newsdiscuss
    vocabulary: large
    decoding: {sentences: true, length_penalty: 1.5}

tables:
  drops: {kind: scores, title: What each kind of system loses to noise, metric: bleu-drop}

claims:
  phrase-based-loses-more:
    says: Phrase-based translation loses more BLEU to noise than neural translation does.
    metric: bleu-drop
    tests: [rocs-mt-en-fr]
    above: {pbsmt: [seq2seq, transformer]}
