# The tests that `noisymt tests` lists, in the keys of an experiment file. No text is shipped.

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
  rocs-mt-cs:
    url: https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/ref/RoCS-MT.ref.cs
    sha256: 6a635cec24e175f94758438344245b87cf8493aaf42aa5f9c0da0f0711723c30
    credit: *rocs
  rocs-mt-de:
    url: https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/ref/RoCS-MT.ref.de
    sha256: 5ac70faa9840dd6c745b40d07eeba9b1397f4b4cf55b227124958704eca2e184
    credit: *rocs
  rocs-mt-fr:
    url: https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/ref/RoCS-MT.ref.fr
    sha256: 20911f283ad15c2f451ef6032881698310a7a18ef540ff777e27432c2f53522d
    credit: *rocs
  rocs-mt-ru:
    url: https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/ref/RoCS-MT.ref.ru
    sha256: c9ca9109847b6f3db5f019d171114aebbbff35666a50df4fa2a0269e0bb86b14
    credit: *rocs
  rocs-mt-uk:
    url: https://raw.githubusercontent.com/rbawden/RoCS-MT/634527889d0bea4ecd0f61a8adb99ffba27a0c34/v1/ref/RoCS-MT.ref.uk
    sha256: 206c46db850dc1559b1c243201717944de432012811b24a7353c546c13702541
    credit: *rocs
  mtnt-fr-en-file:
    url: https://raw.githubusercontent.com/nikihajmoshir/NoisyText_Reddit_MT/b4ae58933f4e821686342d4cacf5d47fab51d632/noisy-Reddit-text/Intro/data/MTNT/test/test.fr-en.tsv
    sha256: 0f5fca4dbf19b1ea0da6dd479ad735217a646374e54e7b370416cfb923d38303
    credit: &mtnt MTNT, by Michel and Neubig 2018
  mtnt-en-fr-file:
    url: https://raw.githubusercontent.com/nikihajmoshir/NoisyText_Reddit_MT/b4ae58933f4e821686342d4cacf5d47fab51d632/noisy-Reddit-text/Intro/data/MTNT/test/test.en-fr.tsv
    sha256: 3fc16357e89893df0082c9a3cbded4c690901e62f8dff37b066fb556c052a9c2
    credit: *mtnt
  crapbank-archive:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/data/pfsmb.tar.gz
    sha256: 3d92f68892f5adbc26028a96a8fd2b56810c1a7c192925b1edc8b0f30088a2e6
    credit: The Cr#pbank, by Rosales Núñez et al. 2019
  mmtc-archive:
    url: https://raw.githubusercontent.com/lydianish-phd/ugc-mt-eval-challenges/80c7123c12c678881c05cc36903cd29308a06f7f/data/mmtc.tar.gz
    sha256: 2b10798912c0521742c1a6da0e4c7751e7ea847c644ea853d76680013dee1ca0
    credit: MMTC, by McNamee and Duh 2022, via Nishimwe, Sagot and Bawden 2026
  pmumt-french:
    url: https://raw.githubusercontent.com/josecar25/PMUMT_annotated_UGC_corpus/2111bf9530cdd8b055725e7edbc933e8ef9e1171/norms.fr
    sha256: b3b073ba1e4804cbc2a826257f9a8bee0ccb6aabdc3fc08f4c592b9d5779edb8
    credit: &pmumt PMUMT, collected and labelled by Rosales Núñez et al. 2021
  pmumt-english:
    url: https://raw.githubusercontent.com/josecar25/PMUMT_annotated_UGC_corpus/2111bf9530cdd8b055725e7edbc933e8ef9e1171/norms.en
    sha256: 3705d0a38138e336425370b75e5d486535d6a516236ff08123502ed4548528e9
    credit: *pmumt
  pmumt-marks:
    url: https://raw.githubusercontent.com/josecar25/PMUMT_annotated_UGC_corpus/2111bf9530cdd8b055725e7edbc933e8ef9e1171/errors.fr
    sha256: d47c5517d45c0cd06da9f8cef4ad443f6b9352440017af57584973afa0a8b864
    credit: *pmumt
  multilexnorm-en-dev-file:
    url: https://raw.githubusercontent.com/WeerayutBu/MultiLexNorm2/0281e9eed5ed6b4924fa8ccad2210772555e3f18/data/dev/original_languages/en/dev.norm
    sha256: ec48d37d9c927e5535e7b89d0d84b81961988b8990b56d57471344ba246fbdb2
    credit: &multilexnorm-en MultiLexNorm, by van der Goot et al. 2021, labelled by Baldwin et al. 2015
  multilexnorm-en-train-file:
    url: https://raw.githubusercontent.com/WeerayutBu/MultiLexNorm2/0281e9eed5ed6b4924fa8ccad2210772555e3f18/data/train/original_languages/en/train.norm
    sha256: 358ed199527f61398b5f7d25f8822fb352112db98070e34d9f21917e3273a81a
    credit: *multilexnorm-en
  multilexnorm-de-dev-file:
    url: https://raw.githubusercontent.com/WeerayutBu/MultiLexNorm2/0281e9eed5ed6b4924fa8ccad2210772555e3f18/data/dev/original_languages/de/dev.norm
    sha256: 0b76de8e175718d9135d32424f730d880bc467a58c36da1f9bbe9c21c12021ee
    credit: &multilexnorm-de MultiLexNorm, by van der Goot et al. 2021, labelled by Sidarenka et al. 2013
  multilexnorm-de-train-file:
    url: https://raw.githubusercontent.com/WeerayutBu/MultiLexNorm2/0281e9eed5ed6b4924fa8ccad2210772555e3f18/data/train/original_languages/de/train.norm
    sha256: 3af1dc3335f44dffe6d1fdd07f08fc0e4b5c3bd1db9292a105c4f267076dd701
    credit: *multilexnorm-de
  multilexnorm-nl-dev-file:
    url: https://raw.githubusercontent.com/WeerayutBu/MultiLexNorm2/0281e9eed5ed6b4924fa8ccad2210772555e3f18/data/dev/original_languages/nl/dev.norm
    sha256: 78190b3f6dcaf33a6bc7dea9e33692916d2a69a2ad3fd339324b46e97e425e94
    credit: &multilexnorm-nl MultiLexNorm, by van der Goot et al. 2021, labelled by Schuur 2020
  multilexnorm-nl-train-file:
    url: https://raw.githubusercontent.com/WeerayutBu/MultiLexNorm2/0281e9eed5ed6b4924fa8ccad2210772555e3f18/data/train/original_languages/nl/train.norm
    sha256: e1c7f0ae36ede94d528cd31f95b1b420f0873db0696899428c534233e0292e60
    credit: *multilexnorm-nl
  multilexnorm-sl-dev-file:
    url: https://raw.githubusercontent.com/WeerayutBu/MultiLexNorm2/0281e9eed5ed6b4924fa8ccad2210772555e3f18/data/dev/original_languages/sl/dev.norm
    sha256: 86e5041f0ec6827e6edae32877ea228e941dd0f7405bb9f4945fb0611f19fdd5
    credit: &multilexnorm-sl MultiLexNorm, by van der Goot et al. 2021, labelled by Erjavec et al. 2017
  multilexnorm-sl-train-file:
    url: https://raw.githubusercontent.com/WeerayutBu/MultiLexNorm2/0281e9eed5ed6b4924fa8ccad2210772555e3f18/data/train/original_languages/sl/train.norm
    sha256: 1818cb279eb9e839c3fa1b758ca8632ddc4abacba8c3698570b86b2dcdc1bfeb
    credit: *multilexnorm-sl

tests:
  rocs-mt-en-cs: &rocs-test
    languages: {source: English, target: Czech}
    lines: 1922
    read: &rocs-read
      noisy: {source: rocs-mt-raw}
      clean: {source: rocs-mt-normalised}
      target: {source: rocs-mt-cs}
    labels: {source: rocs-mt-labels, field: manual, quotes: false, rows_by: sentid}
    documents: {source: rocs-mt-labels, field: docid, quotes: false, rows_by: sentid}
  rocs-mt-en-de:
    <<: *rocs-test
    languages: {source: English, target: German}
    read: {<<: *rocs-read, target: {source: rocs-mt-de}}
  rocs-mt-en-fr:
    <<: *rocs-test
    languages: {source: English, target: French}
    read: {<<: *rocs-read, target: {source: rocs-mt-fr}}
  rocs-mt-en-ru:
    <<: *rocs-test
    languages: {source: English, target: Russian}
    read: {<<: *rocs-read, target: {source: rocs-mt-ru}}
  rocs-mt-en-uk:
    <<: *rocs-test
    languages: {source: English, target: Ukrainian}
    read: {<<: *rocs-read, target: {source: rocs-mt-uk}}
  mtnt-fr-en:
    languages: &fr-en {source: French, target: English}
    lines: 1022
    read:
      noisy: {source: mtnt-fr-en-file, field: 2, quotes: false}
      target: {source: mtnt-fr-en-file, field: 3, quotes: false}
    # A few lines have no id, and continue the post above.
    documents: {source: mtnt-fr-en-file, field: 1, quotes: false, fill_down: true}
  mtnt-en-fr:
    languages: {source: English, target: French}
    lines: 1020
    read:
      noisy: {source: mtnt-en-fr-file, field: 2, quotes: false}
      target: {source: mtnt-en-fr-file, field: 3, quotes: false}
    documents: {source: mtnt-en-fr-file, field: 1, quotes: false, fill_down: true}
  crapbank:
    languages: *fr-en
    lines: 777
    read:
      noisy: {source: crapbank-archive, member: pfsmb/dev.fr}
      target: {source: crapbank-archive, member: pfsmb/dev.en}
  crapbank-blind:
    languages: *fr-en
    lines: 777
    blind: true
    read:
      noisy: {source: crapbank-archive, member: pfsmb/test.fr}
      target: {source: crapbank-archive, member: pfsmb/test.en}
  mmtc-blind:
    languages: *fr-en
    lines: 2000
    blind: true
    read:
      noisy: {source: mmtc-archive, member: mmtc/test.fr-en.fr}
      target: {source: mmtc-archive, member: mmtc/test.fr-en.en}
  pmumt:
    languages: *fr-en
    lines: 399
    read:
      noisy:
        source: pmumt-french
        groups: &originals {marks: pmumt-marks, closed_by: "['N']", take: first}
      clean: {source: pmumt-french, groups: {<<: *originals, take: last}}
      target: {source: pmumt-english, groups: *originals}
    # Its corrections replace names and drop hashtags, and so do their translations.
    clean_reference: {source: pmumt-english, groups: {<<: *originals, take: last}}
    labels:
      source: pmumt-marks
      groups: *originals
      pattern: (?:(?<=\[')|(?<=\de))\d+(?=e\d|', )  # 4e1 is two kinds at once.
      names:
        1: letter added or dropped
        2: missing accent
        3: phonetic spelling
        4: tokenisation
        5: verb tense
        6: hashtag or mention or link
        7: gender or number
        8: casing
        9: emoji
        10: named entity
        11: contraction
        12: stretching
        13: interjection

# For `noisymt score`. Each has a development set, and the training set of its baseline.
normaliser_tests:
  multilexnorm-en:
    language: English
    lines: 590
    dev: multilexnorm-en-dev-file
    train: multilexnorm-en-train-file
  multilexnorm-de:
    language: German
    lines: 573
    dev: multilexnorm-de-dev-file
    train: multilexnorm-de-train-file
  multilexnorm-nl:
    language: Dutch
    lines: 308
    dev: multilexnorm-nl-dev-file
    train: multilexnorm-nl-train-file
  multilexnorm-sl:
    language: Slovene
    lines: 1557
    dev: multilexnorm-sl-dev-file
    train: multilexnorm-sl-train-file
