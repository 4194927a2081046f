# Informal written French. Model-written, from general knowledge of the language: no speaker has
# checked it, and it was not fitted to a test set. docs/robustness.md explains the keys.

language: French

abbreviations:
  "2m1": demain
  "2main": demain
  ac: avec
  actu: actualité
  ajd: aujourd'hui
  ajrd: aujourd'hui
  alr: alors
  alrs: alors
  anniv: anniversaire
  appart: appartement
  appli: application
  apr: après
  aprem: après-midi
  aprèm: après-midi
  aprs: après
  askip: apparemment
  att: attends
  auj: aujourd'hui
  avc: avec
  avt: avant
  bcp: beaucoup
  bg: beau gosse
  bi1: bien
  biz: bisous
  bjr: bonjour
  bn: bon
  bsr: bonsoir
  bsx: bisous
  bvn: bienvenue
  c: c'est
  cad: c'est-à-dire
  càd: c'est-à-dire
  cc: salut
  cé: c'est
  chelou: bizarre
  chui: je suis
  chuis: je suis
  ciné: cinéma
  ck: c'est que
  cmb: combien
  cmnt: comment
  cmt: comment
  ct: c'était
  "d'": de
  dac: d'accord
  dacc: d'accord
  daron: père
  daronne: mère
  darons: parents
  dc: donc
  dcp: du coup
  dej: déjeuner
  dem1: demain
  dispo: disponible
  dja: déjà
  dmd: demande
  dp8: depuis
  dps: depuis
  dr: de rien
  ds: dans
  dsl: désolé
  dvt: devant
  enft: en fait
  ep: épisode
  exam: examen
  fdp: fils de pute
  frr: frère
  ft: fait
  g: j'ai
  gd: grand
  grv: vraiment
  gt: j'étais
  hab: habitude
  j: je
  "j'": je
  jamé: jamais
  jms: jamais
  jpp: je n'en peux plus
  jsp: je ne sais pas
  jss: je suis
  jtm: je t'aime
  jv: je vais
  kan: quand
  kdo: cadeau
  ke: que
  kel: quel
  keske: qu'est-ce que
  keuf: flic
  keufs: flics
  keum: mec
  ki: qui
  kiff: adore
  kiffe: adore
  koi: quoi
  lgt: longtemps
  lgtps: longtemps
  "m'": me
  manif: manifestation
  mci: merci
  mdp: mot de passe
  mdr: lol
  meuf: fille
  meufs: filles
  mm: même
  mnt: maintenant
  mrc: merci
  mrd: merde
  ms: mais
  msg: message
  mtn: maintenant
  mtnt: maintenant
  mwa: moi
  nan: non
  nn: non
  nrv: énervé
  ns: nous
  oklm: tranquille
  ordi: ordinateur
  osef: on s'en fout
  ouai: ouais
  ouf: fou
  pa: pas
  parske: parce que
  pb: problème
  pck: parce que
  pcq: parce que
  pdnt: pendant
  pdt: pendant
  perso: personnellement
  pk: pourquoi
  pkoi: pourquoi
  plz: s'il te plaît
  pq: pourquoi
  pr: pour
  prcq: parce que
  prk: pourquoi
  prq: pourquoi
  prsk: presque
  prsq: presque
  psk: parce que
  psq: parce que
  ptdr: lol
  ptet: peut-être
  ptetre: peut-être
  ptit: petit
  ptite: petite
  ptn: putain
  qd: quand
  qlq: quelques
  qlqch: quelque chose
  qlqn: quelqu'un
  qq: quelques
  qq1: quelqu'un
  qqch: quelque chose
  qql: quelqu'un
  qqn: quelqu'un
  qqs: quelques
  qqu: quelqu'un
  qqun: quelqu'un
  rdv: rendez-vous
  relou: pénible
  relous: pénibles
  resto: restaurant
  reuf: frère
  ri1: rien
  sava: ça va
  sayais: ça y est
  sayez: ça y est
  sayé: ça y est
  sdb: salle de bain
  slt: salut
  srtt: surtout
  srx: sérieux
  ss: suis
  stp: s'il te plaît
  stv: si tu veux
  sui: suis
  svp: s'il vous plaît
  svt: souvent
  "t'": tu
  taf: travail
  taff: travail
  taleur: tout à l'heure
  teuf: fête
  tg: ta gueule
  tjr: toujours
  tjrs: toujours
  tjs: toujours
  tkl: tranquille
  tkt: ne t'inquiète pas
  tlm: tout le monde
  tps: temps
  trkl: tranquille
  tro: trop
  trp: trop
  trql: tranquille
  ts: tous
  tt: tout
  tte: toute
  ttes: toutes
  twa: toi
  vasy: vas-y
  vazy: vas-y
  vénère: énervé
  vla: voilà
  vnr: énervé
  vrm: vraiment
  vrmt: vraiment
  vs: vous
  wai: ouais
  wé: ouais
  wi: oui
  xptdr: lol
  "y": il y
  "y'": il y
  ya: il y a
  yavait: il y avait
  zarbi: bizarre
  zik: musique

sounds:
  "(?:ées?|és|er|ez)$": é    # Verb endings
  "(?:aient|ais|ait)$": ai
  "(?<=\\w\\w)[sx]$": ""      # Plurals, and other silent endings
  "(?<=\\w\\w)[tdp]$": ""
  "(?<=[iu])e$": ""
  "e?au": o
  "ai|ei": è
  "qu": k
  "ç|c(?=[eéèêi])": s
  "c(?![h'])": k
  "ph": f
  "[ae][nm](?=[^aeiouyéèênm]|$)": an
  "^h": ""

habits:
  "(?<=\\b[JjCc])e n'": "'"
  "\\bne |(?<![JjCc]e )\\bn'(?!import)": ""
  "\\b[Ii]l (?=y a|faut|faudr|fallait)": ""
  "\\bcela\\b": ça
  "(?<=\\b[Tt])u (?=[aeéê])": "'"
  "\\bà\\b": a
  "\\bÀ\\b": A
  "\\boù\\b": ou
  "\\blà\\b": la
  ",(?= )": ""
  "-(?=ce|tu|vous|moi|toi|être|là|il|elle|on|nous|le)": " "

slips:
  "\\bça\\b": sa
  "\\bce\\b": se
  "\\bse\\b": ce
  "\\bc'est\\b": s'est
  "\\bsûr": sur
  "\\bdès\\b": des
  "\\ba\\b": à
  "\\bont\\b": on
  "\\btous\\b": tout
  "\\btout\\b": tous
  "(?<=\\w\\w)(?:ées?|és|é|ez)\\b": er
  "(?<=\\w\\w)(?:er|ez|ées?|és)\\b": é
  "(?<=\\w\\w)é\\b": e
  "(?<=ai)s\\b": t
  "(?<=ai)t\\b": s
  "(?<=rai)s\\b": ""
  "(?<=\\w\\w\\w)[sx]\\b": ""
  "(?<=\\w\\w\\we)nt\\b(?<!ment)": ""
