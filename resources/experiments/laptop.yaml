description: >-
  The systems of Rosales Núñez et al. (2019) and of Zhou et al. (2019) on real text, at a small
  part of their size. For the first, TED talks stand in for WMT, and Tatoeba with some subtitles
  for OpenSubtitles. For the second, all that text and some news stand in for WMT, and MTNT's
  validation set, less 150 rows held out for early stopping, with MMTC's training and validation
  tweets, less 400, for MTNT's training set.
languages: {source: French, target: English}
slang: french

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
  ted-fr:
    url: https://raw.githubusercontent.com/ashmitchamoli/Transformers-From-Scratch/247e4de8744fb091bc88656e4a37ec6ce5e378cb/data/ted-talks-corpus/train.fr
    sha256: a5065e385bee5d64307ba0e8187abc9a0e041223354c4ddac80752bec9511824
    credit: &ted TED and its volunteer translators (CC BY-NC-ND)
  ted-en:
    url: https://raw.githubusercontent.com/ashmitchamoli/Transformers-From-Scratch/247e4de8744fb091bc88656e4a37ec6ce5e378cb/data/ted-talks-corpus/train.en
    sha256: 69df29de80f462ba8d07b62f1c102675959d0e647520e4d55ffe99b9eb4be1a8
    credit: *ted
  mtnt-test:
    url: https://raw.githubusercontent.com/nikihajmoshir/NoisyText_Reddit_MT/b4ae58933f4e821686342d4cacf5d47fab51d632/noisy-Reddit-text/Intro/data/MTNT/test/test.fr-en.tsv
    sha256: 0f5fca4dbf19b1ea0da6dd479ad735217a646374e54e7b370416cfb923d38303
    credit: &mtnt MTNT, by Michel and Neubig 2018
  mtnt-valid:
    url: https://raw.githubusercontent.com/nikihajmoshir/NoisyText_Reddit_MT/b4ae58933f4e821686342d4cacf5d47fab51d632/noisy-Reddit-text/Intro/data/MTNT/valid/valid.fr-en.tsv
    sha256: e37b75675a40092908ebf702d91633d2acf4d3d24205eb48611af5b4c747fce4
    credit: *mtnt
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
  newsdiscuss-fr:
    url: https://raw.githubusercontent.com/Jun1770watanabe/Seq2seq/e8f4c5b820ba30820cbb4b98b4113741693949c9/dev/newsdiscussdev2015-fren-src.fr.sgm
    sha256: 00b75541e144f3ba43dece8569c220b7c84673ad3058ba245eed5efa73ad59d3
    credit: &wmt WMT 2014 and 2015
  newsdiscuss-en:
    url: https://raw.githubusercontent.com/Jun1770watanabe/Seq2seq/e8f4c5b820ba30820cbb4b98b4113741693949c9/dev/newsdiscussdev2015-fren-ref.en.sgm
    sha256: 9e60976ca3b5e7ef87bbb0dceac3a6f292fa9c24f255ba4c08f9199ba618927b
    credit: *wmt
  news-fr:
    url: https://raw.githubusercontent.com/Jun1770watanabe/Seq2seq/e8f4c5b820ba30820cbb4b98b4113741693949c9/dev/newstest2014-fren-src.fr.sgm
    sha256: 31f98dd65e89ee6d7c3de9b72709a7e4d3f28171e8c2a81802e11cf6b36f25ed
    credit: *wmt
  news-en:
    url: https://raw.githubusercontent.com/Jun1770watanabe/Seq2seq/e8f4c5b820ba30820cbb4b98b4113741693949c9/dev/newstest2014-fren-ref.en.sgm
    sha256: c73727c954e92396eb3eed1b2730804a77130c1c3a8bc6a3f5646766fc92a8eb
    credit: *wmt
  mmtc:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/data/mmtc.tar.gz
    sha256: 2b10798912c0521742c1a6da0e4c7751e7ea847c644ea853d76680013dee1ca0
    credit: MMTC, by McNamee and Duh 2022, via Nishimwe, Sagot and Bawden 2026
  news2008-fr:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/news-test2008.fra
    sha256: e212f59bb002d73a1bfebdcf101a6c51db3ccfd8a3115cc8a18414b6ee2a28f9
    credit: &old-wmt WMT 2008 to 2013, via OPUS-MT-testsets
  news2008-en:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/news-test2008.eng
    sha256: 134e1140848bb0d05e774dbe35b8b69602faf401250c03dbb437bdbe38c37b6f
    credit: *old-wmt
  news2009-fr:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2009.fra
    sha256: 2f4f17f73c3b927a3a0ba4cc082f22f70dd396d7d71cd14e160940207f5f6958
    credit: *old-wmt
  news2009-en:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2009.eng
    sha256: c74a4862decfe87f88fb10eacdcb6ac972a648f0dd6deeb25ac2dbc6128dc0b6
    credit: *old-wmt
  news2010-fr:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2010.fra
    sha256: 131ee7deb0ea517bdd6a85ca5f6f5ca3136c5f76daba426ef4dde3d60b9e66a9
    credit: *old-wmt
  news2010-en:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2010.eng
    sha256: 1ebece77e333965cbc66fde735a6f17e026b4d6690f4f7fdaba839b7bdadac3b
    credit: *old-wmt
  news2011-fr:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2011.fra
    sha256: 9631ea545acf4b921add6baba856b03efae9f0de4c330a314091b3f925506c7f
    credit: *old-wmt
  news2011-en:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2011.eng
    sha256: d387569743c0fa9097df4d4e2c1dd9e6ba9ef3cee6e0f473da3204c887dcf8fd
    credit: *old-wmt
  news2012-fr:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2012.fra
    sha256: 29aa5aff172127f6adf5625cc2f8e44f579d524700e84f1ec0eb14f4f19719e4
    credit: *old-wmt
  news2012-en:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2012.eng
    sha256: f9e51f85c4948033fc7d77ef427f4d88908a8dd3f778970f62d0baafac3ff97e
    credit: *old-wmt
  news2013-fr:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2013.fra
    sha256: 909b63be5df3eb8c13e1d5967bf3f0adfdb9f6ed5e638c5bffff563ee2ff7f41
    credit: *old-wmt
  news2013-en:
    url: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180/testsets/fra-eng/newstest2013.eng
    sha256: ace268a1d9724ca76f6d8e5c720ffdc08f01bdce45630ed8b269dc7918e1c16e
    credit: *old-wmt
  ntrex-fr:
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-ref.fra.txt
    sha256: 1dd80d337f6a75c6ed579a95f09ca9b85d87d6e488d0a428c5f89cca99553136
    credit: &ntrex NTREX, by Federmann et al. 2022 (CC BY-SA 4.0)
  ntrex-en:
    url: https://raw.githubusercontent.com/MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/newstest2019-src.eng.txt
    sha256: 389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc
    credit: *ntrex
  misspellings:
    url: https://raw.githubusercontent.com/ybisk/charNMT-noise/590cd5430e30452114393bd1f9499bbc60d03805/noise/fr.natural
    sha256: bc2553cd7c3f4a85b5ecc05bbe0144512d13ec653dfa78827e1fa642a34c48a2
    credit: WiCoPaCo, by Max and Wisniewski 2010, via Belinkov and Bisk 2018

  # Published translations of the Cr#pbank and MMTC. Their authors cut the LLMs' remarks, and
  # wrote each refusal as REFUSAL TO TRANSLATE.
  nllb-blind:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/facebook/nllb-200-3.3B/pfsmb/test.fr.out.postproc
    sha256: 1994a4b22a12c3a0cb75f49a9062685f15b9e6c9c5c8281845c59bc65516be29
    credit: &outputs Translations published by Nishimwe, Sagot and Bawden 2026
  llama-open:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/meta-llama/Llama-3.1-8B-Instruct/pfsmb-dev/dev.fr.default.out.postproc
    sha256: 0ed9d645db1566e4dd31df162204f18a05cf9cdb160be687bfc8a79dea13ce40
    credit: *outputs
  llama-blind:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/meta-llama/Llama-3.1-8B-Instruct/pfsmb/test.fr.default.out.postproc
    sha256: 8c62db67082c666124d27c1457e731fa31eb3c48d777fb8543287558aa3dba9c
    credit: *outputs
  mistral-open:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/mistralai/Mistral-7B-Instruct-v0.3/pfsmb-dev/dev.fr.default.out.postproc
    sha256: a57dfe263a28faa0041625cbc67ba39fa50a62ae0e8bade20ddc77fe416f0c14
    credit: *outputs
  mistral-blind:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/mistralai/Mistral-7B-Instruct-v0.3/pfsmb/test.fr.default.out.postproc
    sha256: 892b23ca2a0bc917f71ab465c27496620658dc033deeab2cf47b816e58a4fdbf
    credit: *outputs
  qwen-open:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/Qwen/Qwen2.5-7B-Instruct/pfsmb-dev/dev.fr.default.out.postproc
    sha256: c9f92e573c823a951e540cd01cde09aa61658c38236061e0b080f7a300cecba8
    credit: *outputs
  qwen-blind:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/Qwen/Qwen2.5-7B-Instruct/pfsmb/test.fr.default.out.postproc
    sha256: 5169431a5ba2e4e04b149b015d812b907e94f8524bfd4a161fdf939999b64d90
    credit: *outputs
  tower-open:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/Unbabel/TowerInstruct-7B-v0.2/pfsmb-dev/dev.fr.default.out.postproc
    sha256: d0db1dcc9a89c535946c57f096f5d9d6708e57eae1b3be6d5589a8c429095c6e
    credit: *outputs
  tower-blind:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/Unbabel/TowerInstruct-7B-v0.2/pfsmb/test.fr.default.out.postproc
    sha256: 72e07aebeadf13e4c1a45cedfb0eb63697d566d5947cb692ad66356c331c5bcf
    credit: *outputs
  gemma-open:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/google/gemma-2-9b-it/pfsmb-dev/dev.fr.default.out.postproc
    sha256: 0b9c6d201032629fd427409f5f0cae50d48955c6a69871b4fe4493fa81da7af8
    credit: *outputs
  gemma-blind:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/google/gemma-2-9b-it/pfsmb/test.fr.default.out.postproc
    sha256: b203c3024f6422ebcc526cf2430a60d224136e5456a7bbd343aca51140f7c373
    credit: *outputs
  granite-open:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/ibm-granite/granite-4.1-8b/pfsmb-dev/dev.fr.default.out.postproc
    sha256: 1216a9934d3d4c7b5cc122ff1a5f835bcf3ed42dbf4cceed39af3c9355bc2fcb
    credit: *outputs
  granite-blind:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/ibm-granite/granite-4.1-8b/pfsmb/test.fr.default.out.postproc
    sha256: bf8a8765b3a2e22fadb4e833d105b74f4dfd740c92e4a00c0c03b7719db41117
    credit: *outputs
  nllb-mmtc:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/facebook/nllb-200-3.3B/mmtc/test.fr-en.fr.out.postproc
    sha256: cf0de5115cbc6df5c950bf68ce2d17693b09decf3177890cc0c61be4dbb658a4
    credit: *outputs
  tower-mmtc:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/experiments/eamt2026/outputs/Unbabel/TowerInstruct-7B-v0.2/mmtc/test.fr-en.fr.default.out.postproc
    sha256: a14b2724017ad0c93e3441c8d6db757b9e5cee4eb575b96a563db8d68b69a02e
    credit: *outputs

corpora:
  tatoeba:
    read:
      clean: {source: tatoeba, member: fra-eng/fra.txt, format: tsv, field: 2}
      target: {source: tatoeba, member: fra-eng/fra.txt, format: tsv, field: 1}
  subtitles-current:
    read: {clean: {source: subtitles-current-fr}, target: {source: subtitles-current-en}}
  subtitles-context:
    read: {clean: {source: subtitles-context-fr}, target: {source: subtitles-context-en}}
  subtitles-all:
    concat: [subtitles-current, subtitles-context]
    filter: {distinct: true}
  mmtc-train:
    read:
      noisy: {source: mmtc, member: mmtc/train.fr-en.fr}
      target: {source: mmtc, member: mmtc/train.fr-en.en}
  mmtc-valid:
    read:
      noisy: {source: mmtc, member: mmtc/valid.fr-en.fr}
      target: {source: mmtc, member: mmtc/valid.fr-en.en}
  news2008: {read: {clean: {source: news2008-fr}, target: {source: news2008-en}}}
  news2009: {read: {clean: {source: news2009-fr}, target: {source: news2009-en}}}
  news2010: {read: {clean: {source: news2010-fr}, target: {source: news2010-en}}}
  news2011: {read: {clean: {source: news2011-fr}, target: {source: news2011-en}}}
  news2012: {read: {clean: {source: news2012-fr}, target: {source: news2012-en}}}
  news2013: {read: {clean: {source: news2013-fr}, target: {source: news2013-en}}}
  ntrex: {read: {clean: {source: ntrex-fr}, target: {source: ntrex-en}}}

  # Training. One line of `mmtc-blind` is in `large`, and tables say so. To remove it here would
  # retrain every system in users' results.
  ted:
    read: {clean: {source: ted-fr}, target: {source: ted-en}}
    filter: {}  # Drops each talk's lines of metadata.
    remove: &held-out [newsdiscuss, crapbank, crapbank-blind, mtnt, news, subtitles, pmumt]
  large:
    concat: [tatoeba, subtitles-all]
    filter: {distinct: true}
    remove: *held-out
  small:
    concat: [large]
    sample: {words_of: ted}

  # Real noisy pairs
  mtnt-valid:
    read:
      noisy: {source: mtnt-valid, format: tsv, field: 2}
      target: {source: mtnt-valid, format: tsv, field: 3}
    remove: &all-held-out
      [newsdiscuss, crapbank, crapbank-blind, mmtc-blind, mtnt, news, subtitles, pmumt]
    tag: posts
  mtnt-dev: {concat: [mtnt-valid], sample: {rows: 150}}
  mtnt-train: {concat: [mtnt-valid], remove: [mtnt-dev]}
  tweets: {concat: [mmtc-train, mmtc-valid], remove: *all-held-out, tag: posts}
  tweets-dev: {concat: [tweets], sample: {rows: 400}}
  posts: {concat: [mtnt-train, tweets], remove: [mtnt-dev, tweets-dev]}

  # Triples. Route 1 adds a noisy source to clean pairs, and route 2 a clean source to noisy ones.
  # The paper has reverse models write both. One this small paraphrases, and a denoiser would learn
  # to do the same. So the noise is learnt from the posts, and the denoiser itself cleans them.
  noised:
    concat: [large, ted, news-train]
    noise:
      like: posts
      misspellings: misspellings
      strength: 3  # At the posts' own rate, so short a training would meet few of the errors.
      without: [commas]  # Their rate is a guess, as a missing one does not show.
  route-1:
    concat: [noised]
    remove: *all-held-out  # What noise or a system writes may happen to be a line of a test.
  route-2:
    fill: {corpus: posts, column: clean, system: multitask, beam: 1, shards: 1}
    remove: *all-held-out
  route-2-dev:
    fill: {corpus: mtnt-dev, column: clean, system: multitask, beam: 1, shards: 1}
    remove: *all-held-out

  # All the real pairs, for `robust`
  news-train:
    concat: [news2008, news2009, news2010, news2011, news2012, news2013, ntrex]
    remove: *all-held-out
  everything:
    concat: [large, ted, news-train, posts]
    remove: [mmtc-blind, mtnt-dev, tweets-dev]
    tag: all
  newsdiscuss-sample: {concat: [newsdiscuss], sample: {rows: 350}}
  informal-dev: {concat: [mtnt-dev, newsdiscuss-sample], tag: all}

  # Development
  newsdiscuss:
    read:
      clean: {source: newsdiscuss-fr, format: sgm}
      target: {source: newsdiscuss-en, format: sgm}

  # Tests
  crapbank:
    read:
      noisy: {source: crapbank, member: pfsmb/dev.fr}
      target: {source: crapbank, member: pfsmb/dev.en}
  crapbank-blind:
    read:
      noisy: {source: crapbank, member: pfsmb/test.fr}
      target: {source: crapbank, member: pfsmb/test.en}
  mmtc-blind:
    read:
      noisy: {source: mmtc, member: mmtc/test.fr-en.fr}
      target: {source: mmtc, member: mmtc/test.fr-en.en}
  mtnt:
    read:
      noisy: {source: mtnt-test, format: tsv, field: 2}
      target: {source: mtnt-test, format: tsv, field: 3}
  news:
    read:
      clean: {source: news-fr, format: sgm}
      target: {source: news-en, format: sgm}
  subtitles:
    concat: [subtitles-all]
    sample: {rows: 1000}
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
    guided: &robust [robust, robust-wide, robust-transformer, robust-short]
    subsets:  # Three topics make up half of it.
      other-topics: {without: "(?i)teen ?wolf|flappy ?bird|zlatan"}
  crapbank-blind: {blind: true}
  mmtc-blind: {blind: true}
  mtnt:  # A few lines have no id, and continue the post above.
    documents: {source: mtnt-test, format: tsv, field: 1, fill_down: true}
  news: {}
  subtitles: {noise_rates: [0.05, 0.15, 0.3]}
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

# SentencePiece's default coverage would make the digits 6, 7 and 8 unknown in `large`.
vocabularies:
  ted: {corpus: ted, size: 4000, character_coverage: 0.9999}
  small: {corpus: small, size: 4000, character_coverage: 0.9999}
  large: {corpus: large, size: 4000, character_coverage: 0.9999}
  large-2v: {corpus: large, size: 8000, character_coverage: 0.9999}
  everything-6k: {corpus: everything, size: 6000, character_coverage: 0.9999}

systems:
  pbsmt-large:
    kind: phrase-based
    train: large
    dev: newsdiscuss
    vocabulary: large
    decoding: {sentences: true}
  pbsmt-ted: {extends: pbsmt-large, train: ted, vocabulary: ted}
  pbsmt-small: {extends: pbsmt-large, train: small, vocabulary: small}
  pbsmt-large-2v: {extends: pbsmt-large, vocabulary: large-2v}

  seq2seq-large:
    kind: seq2seq
    size: laptop
    train: large
    dev: newsdiscuss
    vocabulary: large
    decoding: {sentences: true, length_penalty: 1.5}
  seq2seq-ted:
    extends: seq2seq-large
    train: ted
    vocabulary: ted
    training: {updates: 2500}  # About four epochs
  seq2seq-small: {extends: seq2seq-ted, train: small, vocabulary: small}
  seq2seq-large-2v: {extends: seq2seq-large, vocabulary: large-2v}

  transformer-large:
    kind: transformer
    size: laptop
    train: large
    dev: newsdiscuss
    vocabulary: large
    decoding: {sentences: true, length_penalty: 1.5}
  transformer-ted:
    extends: transformer-large
    train: ted
    vocabulary: ted
    training: {updates: 3000}
  transformer-small: {extends: transformer-ted, train: small, vocabulary: small}
  transformer-large-2v: {extends: transformer-large, vocabulary: large-2v}

  # Table 1 of Zhou et al., and the control
  vanilla:
    extends: transformer-large
    train: route-1
    column: clean
    model: {rotary: true}
    augment: {placeholders: 0.3}
    training: {updates: 4000}
    # Trained mostly on short sentences, they drop clauses of long ones.
    decoding: {spans: true, case: true, cut_at: 40}
  vanilla-noisy: {extends: vanilla, column: noisy}
  vanilla-synthetic:
    parent: vanilla
    train: route-1
    dev: newsdiscuss
    training: {updates: 800, rate: 0.0005, validate_every: 800}
  vanilla-mtnt:
    parent: vanilla-synthetic
    train: posts
    dev: mtnt-dev
    training: &on-posts {epochs: 20, rate: 0.0005, patience: 3}
  multitask:
    extends: vanilla
    kind: multitask
    column: noisy
    model: {copying: true}
    decoding: {edit_cost: 1, new_marks: false}
  multitask-mtnt: {parent: multitask, train: route-2, dev: route-2-dev, training: *on-posts}

  # With the options against noise
  robust-transformer:
    extends: transformer-large
    train: everything
    dev: informal-dev
    vocabulary: everything-6k
    model: {copying: true, rotary: true}
    augment: {placeholders: 0.3, informal: 0.5, run_on: 0.2, copies: 3}
    training: {updates: 7000}
    decoding:
      {spans: true, copy_rare: 3, repair: true, case: true, guards: true, cut_at: 20, guide: 0.7,
       length_penalty: 1}
  robust-short:  # To ablate the options of training
    extends: robust-transformer
    augment: {copies: 1}
    training: {updates: 1500}
    decoding: {guide: null}
  robust-wide:
    extends: robust-transformer
    model: {embedding: 192, feedforward: 768}
    training: {updates: 10000, rate: 0.005}
    decoding: {guards: false, cut_at: 70, guide: 0.4}  # A stronger model needs less help.
  robust:  # Our best
    parent: robust-wide
    train: posts
    dev: tweets-dev
    max_pieces: 190  # A quarter of MTNT's posts have over 70.
    augment: {copies: 6}
    training: {epochs: 1, optimiser: muon, rate: 0.0015, schedule: linear, warmup: 20}

  # Others' systems, as their published outputs. Their training data is unknown.
  nllb-3.3b:
    kind: translations
    files: {crapbank-blind: {source: nllb-blind}, mmtc-blind: {source: nllb-mmtc}}
  llama-3.1-8b:
    kind: translations
    files: {crapbank: {source: llama-open}, crapbank-blind: {source: llama-blind}}
  mistral-7b:
    kind: translations
    files: {crapbank: {source: mistral-open}, crapbank-blind: {source: mistral-blind}}
  qwen2.5-7b:
    kind: translations
    files: {crapbank: {source: qwen-open}, crapbank-blind: {source: qwen-blind}}
  tower-7b:
    kind: translations
    files:
      crapbank: {source: tower-open}
      crapbank-blind: {source: tower-blind}
      mmtc-blind: {source: tower-mmtc}
  gemma-2-9b:
    kind: translations
    files: {crapbank: {source: gemma-open}, crapbank-blind: {source: gemma-blind}}
  granite-4.1-8b:
    kind: translations
    files: {crapbank: {source: granite-open}, crapbank-blind: {source: granite-blind}}

tables:
  corpora:
    kind: corpora
    title: The corpora (Table 1 of Rosales Núñez et al.)
    corpora: [ted, small, large, crapbank, crapbank-blind, mmtc-blind, mtnt, news, subtitles, pmumt]
    published: {paper: rosales2019, table: 1, names: {ted: wmt}}
  noise:
    kind: noise
    title: How far each test is from the training text (Table 4 of Rosales Núñez et al.)
    train: large
    vocabulary: large
    corpora: [crapbank, mtnt, news, subtitles, pmumt]
    published: {paper: rosales2019, table: 4}
  bleu:
    kind: scores
    title: Each system on noisy and on clean text (Table 5 of Rosales Núñez et al.)
    systems: &grid
      [pbsmt-large, pbsmt-ted, pbsmt-small, pbsmt-large-2v,
       seq2seq-large, seq2seq-ted, seq2seq-small, seq2seq-large-2v,
       transformer-large, transformer-ted, transformer-small, transformer-large-2v]
    tests: [crapbank, mtnt, news, subtitles]
    published:
      paper: rosales2019
      table: 5
      names: {pbsmt-ted: pbsmt-wmt, seq2seq-ted: seq2seq-wmt, transformer-ted: transformer-wmt}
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
    title: The paper's two best systems on blind tests (Table 7 of Rosales Núñez et al.)
    systems: [pbsmt-large, transformer-large-2v]
    tests: &blind [crapbank-blind, mmtc-blind]
    published: {paper: rosales2019, table: 7}
  unknowns-kept:
    kind: scores
    title: seq2seq before its unknown tokens are replaced (Table 8 of Rosales Núñez et al.)
    unknowns: kept
    systems: [seq2seq-ted, seq2seq-small, seq2seq-large, seq2seq-large-2v]
    tests: [news, mtnt]
    published:
      paper: rosales2019
      table: 8
      names: {seq2seq-ted: seq2seq-wmt}
      others: [Michel and Neubig 2018, "Michel and Neubig 2018, fine-tuned"]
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
        pbsmt-ted: pbsmt-wmt
        seq2seq-ted: seq2seq-wmt
        transformer-ted: transformer-wmt
  noise-kinds:
    kind: noise-kinds
    title: What each kind of noise costs
    systems: [pbsmt-large, seq2seq-large, transformer-large]
    tests: [pmumt]
  synthetic-noise:
    kind: noise
    title: Synthetic noise beside real noise
    train: large
    vocabulary: large
    corpora: [route-1, mtnt-train, tweets, mtnt, crapbank]
  multitask:
    kind: scores
    title: Fine-tuning against the multi-task model (Table 1 of Zhou et al.), and a control
    systems: &zhou
      [vanilla, vanilla-synthetic, vanilla-mtnt, multitask, multitask-mtnt, vanilla-noisy]
    tests: [mtnt]
    published: {paper: zhou2019, table: 1}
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
  headline:
    kind: scores
    title: Our systems beside today's, on the blind tests
    systems: &against
      [robust, robust-transformer, pbsmt-large, seq2seq-large, transformer-large,
       nllb-3.3b, tower-7b, gemma-2-9b, granite-4.1-8b, llama-3.1-8b, mistral-7b, qwen2.5-7b]
    tests: *blind
  fine-tuning:
    kind: scores
    title: Our best system, and the same before it is fine-tuned on real posts
    systems: [robust, robust-wide]
    tests: [crapbank, mtnt, mmtc-blind]
  robust:
    kind: scores
    title: The robust systems, beside the first paper's and today's
    systems: *against
    tests: &robust-tests [crapbank, crapbank-blind, mmtc-blind, mtnt]
  robust-chrf:
    kind: scores
    title: The robust systems, beside the first paper's and today's, by chrF
    metric: chrf
    systems: *against
    tests: *robust-tests
  robust-clean:
    kind: scores
    title: The robust Transformer, which also has more training data, on clean text
    systems: [robust-transformer, transformer-large]
    tests: [news, subtitles]
  ablation:
    kind: ablation
    title: The robust system with each option switched
    system: robust
    tests: [crapbank]
    changes:
      no-guide: {decoding: {guide: null}}
      no-spans: {decoding: {spans: false}}
      no-copying: {decoding: {copy_rare: 0}}
      no-repair: {decoding: {repair: false}}
      no-case: {decoding: {case: false}}
      no-options:
        decoding:
          {sentences: false, spans: false, copy_rare: 0, repair: false, case: false, guide: null}
      with-guards: {decoding: {guards: true, cut_at: 20}}
      with-noise: {augment: {noise: {like: posts, misspellings: misspellings}}}
  ablation-training:
    kind: ablation
    title: Training with each option switched, in short runs
    system: robust-short
    tests: [crapbank, mtnt, subtitles]
    changes:
      no-placeholders: {augment: {placeholders: 0}}
      no-informal: {augment: {informal: 0}}
      no-run-on: {augment: {run_on: 0}}
      no-pointer: {model: {copying: false}}
      no-rotary: {model: {rotary: false}}
      with-noise: {augment: {noise: 0.02}}
  noise-rates:
    kind: noise-rates
    title: BLEU against synthetic noise. The robust Transformer also has more training data
    systems: [robust-transformer, transformer-large]
    tests: [subtitles]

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
      pbsmt-small: [pbsmt-ted]
      seq2seq-small: [seq2seq-ted]
      transformer-small: [transformer-ted]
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
    tests: [mtnt]
    above: {multitask: [vanilla]}
  vanilla-after-tuning:
    says: After fine-tuning on real posts, the vanilla Transformer beats the multi-task model.
    tests: [mtnt]
    above: {vanilla-mtnt: [multitask-mtnt]}
  robust-against-nllb:
    says: On the Cr#pbank's blind half, the robust system beats NLLB-3.3B's published output.
    tests: [crapbank-blind]
    above: {robust: [nllb-3.3b]}
  robust-on-tweets:
    says: On MMTC's tweets, the robust system beats NLLB-3.3B's published output.
    tests: [mmtc-blind]
    above: {robust: [nllb-3.3b]}
  robust-on-masked-tweets:
    says: On MMTC's tweets, the robust system beats NLLB-3.3B beyond what is only copied.
    metric: bleu-masked
    tests: [mmtc-blind]
    above: {robust: [nllb-3.3b]}

attention:
  lines: {crapbank: [199, 289]}  # The sentences of the first paper's Figures 3 and 1.

targets:
  rosales2019:
    systems: *grid
    tables: &rosales
      [corpora, noise, bleu, chrf, topics, blind, unknowns-kept, noise-ratio, noise-kinds]
  large: {systems: [pbsmt-large, seq2seq-large, transformer-large], tables: *rosales}
  zhou2019:
    systems: *zhou
    tests: [mtnt, pmumt]
    tables: [synthetic-noise, multitask, outputs, denoiser]
  denoising: {systems: [multitask, multitask-mtnt], tests: [mtnt, pmumt], tables: [denoiser]}
  robustness:
    systems:
      [robust, robust-wide,
       nllb-3.3b, tower-7b, gemma-2-9b, granite-4.1-8b, llama-3.1-8b, mistral-7b, qwen2.5-7b]
    tests: *robust-tests
    tables: [headline, robust, robust-chrf, fine-tuning, ablation]
  augmentation:
    systems: [robust-transformer, transformer-large, robust-short]
    tests: [crapbank, mtnt, news, subtitles]
    tables: [robust-clean, ablation-training, noise-rates]
