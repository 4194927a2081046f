# Informal written French. Model-written, from general knowledge of the language: no speaker has
# checked it, and it was not fitted to a test set. docs/robustness.md explains the keys.

language: French

abbreviations:
  "2m1": demain
  "2main": demain
  ac: avec
  ajd: aujourd'hui
  alr: alors
  anniv: anniversaire
  apr: après
  aprem: après-midi
  aprèm: après-midi
  att: attends
  auj: aujourd'hui
  avc: avec
  avt: avant
  bcp: beaucoup
  bi1: bien
  biz: bisous
  bjr: bonjour
  bn: bon
  bsr: bonsoir
  c: c'est
  cad: c'est-à-dire
  càd: c'est-à-dire
  cc: salut
  cé: c'est
  chui: je suis
  chuis: je suis
  ck: c'est que
  cmb: combien
  cmt: comment
  ct: c'était
  "d'": de
  dac: d'accord
  dacc: d'accord
  dc: donc
  dem1: demain
  dej: déjeuner
  dja: déjà
  dps: depuis
  dr: de rien
  ds: dans
  dsl: désolé
  enft: en fait
  askip: apparemment
  exam: examen
  ft: fait
  g: j'ai
  gd: grand
  gt: j'étais
  "j'": je
  j: je
  jamé: jamais
  jms: jamais
  jpp: je n'en peux plus
  jsp: je ne sais pas
  jss: je suis
  jtm: je t'aime
  kdo: cadeau
  kel: quel
  keske: qu'est-ce que
  ke: que
  ki: qui
  koi: quoi
  lgtps: longtemps
  "m'": me
  mci: merci
  mdp: mot de passe
  mdr: lol
  meuf: fille
  mm: même
  mnt: maintenant
  ms: mais
  msg: message
  mtn: maintenant
  nan: non
  nn: non
  nrv: énervé
  ns: nous
  oklm: tranquille
  ordi: ordinateur
  osef: on s'en fout
  ouai: ouais
  ouf: fou
  parske: parce que
  pb: problème
  pck: parce que
  pcq: parce que
  pdt: pendant
  perso: personnellement
  pk: pourquoi
  pkoi: pourquoi
  plz: s'il te plaît
  pq: pourquoi
  pr: pour
  prk: pourquoi
  prq: pourquoi
  psk: parce que
  psq: parce que
  ptdr: lol
  ptet: peut-être
  ptetre: peut-être
  ptit: petit
  ptite: petite
  ptn: putain
  qd: quand
  qq: quelques
  qqch: quelque chose
  qqn: quelqu'un
  qqs: quelques
  qqun: quelqu'un
  rdv: rendez-vous
  relou: pénible
  ri1: rien
  slt: salut
  srx: sérieux
  ss: suis
  stp: s'il te plaît
  sui: suis
  svp: s'il vous plaît
  svt: souvent
  "t'": tu
  tjr: toujours
  tjrs: toujours
  tjs: toujours
  tkt: ne t'inquiète pas
  tlm: tout le monde
  tps: temps
  tro: trop
  trql: tranquille
  ts: tous
  tt: tout
  tte: toute
  ttes: toutes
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
