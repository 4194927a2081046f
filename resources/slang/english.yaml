# Informal written English. Model-written, from general knowledge of the language and from reading
# the first half of RoCS-MT. No speaker has checked it. docs/robustness.md explains the keys.

language: English

abbreviations:
  "2day": today
  "2moro": tomorrow
  "2morrow": tomorrow
  "2nite": tonight
  "4ever": forever
  abt: about
  acc: account
  acct: account
  addy: address
  afaik: as far as I know
  aight: all right
  aint: ain't
  alot: a lot
  alr: already
  altho: although
  appt: appointment
  arent: aren't
  asap: as soon as possible
  aswell: as well
  atleast: at least
  atm: at the moment
  avg: average
  awsome: awesome
  b: be
  b4: before
  bby: baby
  bc: because
  bcoz: because
  bcs: because
  bcuz: because
  bday: birthday
  becuase: because
  becuz: because
  bf: boyfriend
  bff: best friend
  bfs: boyfriend's
  boi: boy
  bois: boys
  bout: about
  brb: be right back
  btw: by the way
  btwn: between
  cant: can't
  convo: conversation
  convos: conversations
  cos: because
  coulda: could have
  couldnt: couldn't
  couldve: could have
  coz: because
  cud: could
  cus: because
  cuz: because
  cya: see you
  da: the
  dat: that
  def: definitely
  defo: definitely
  dem: them
  dere: there
  dey: they
  didnt: didn't
  diff: different
  dis: this
  dnt: don't
  doesnt: doesn't
  dont: don't
  dunno: don't know
  eachother: each other
  em: them
  enuf: enough
  esp: especially
  ez: easy
  fam: family
  fav: favorite
  fave: favorite
  fb: Facebook
  fck: fuck
  fk: fuck
  fking: fucking
  fkn: fucking
  fr: for real
  fren: friend
  frens: friends
  frm: from
  fwiw: for what it's worth
  fyi: for your information
  gf: girlfriend
  gfs: girlfriend's
  gimme: give me
  gl: good luck
  gn: good night
  gon: going to
  gonna: going to
  gotta: have to
  gov: government
  govt: government
  gr8: great
  gtg: I have to go
  gud: good
  gunna: going to
  hadnt: hadn't
  hasnt: hasn't
  hav: have
  havent: haven't
  hbu: how about you
  heres: here's
  hes: he's
  hlp: help
  hmu: contact me
  hows: how's
  hr: hour
  hrs: hours
  hv: have
  hw: homework
  idc: I don't care
  idek: I don't even know
  idk: I don't know
  ig: I guess
  iirc: if I remember correctly
  ik: I know
  ily: I love you
  im: I'm
  ima: I'm going to
  imho: in my humble opinion
  imma: I'm going to
  imo: in my opinion
  infront: in front
  irl: in real life
  isnt: isn't
  istg: I swear to God
  itll: it'll
  iv: I've
  ive: I've
  jk: just kidding
  js: just
  jst: just
  jus: just
  kinda: kind of
  kno: know
  knw: know
  l8r: later
  lemme: let me
  lik: like
  lil: little
  lmk: let me know
  lotta: a lot of
  luv: love
  lvl: level
  lvls: levels
  m8: mate
  mayb: maybe
  mightve: might have
  mins: minutes
  msg: message
  msgs: messages
  mths: months
  mustve: must have
  "n": and
  nah: "no"
  nd: and
  ngl: not going to lie
  nite: night
  noone: no one
  nothin: nothing
  np: no problem
  nvm: never mind
  nvr: never
  nxt: next
  obv: obviously
  obvi: obviously
  ofc: of course
  omfg: oh my God
  omg: oh my God
  omw: on my way
  oughta: ought to
  outta: out of
  pic: picture
  pics: pictures
  pls: please
  plz: please
  pov: point of view
  ppl: people
  ppls: people's
  prob: probably
  probs: probably
  prolly: probably
  r: are
  rlly: really
  rly: really
  rn: right now
  sayin: saying
  secs: seconds
  sez: says
  shes: she's
  shld: should
  shoulda: should have
  shouldnt: shouldn't
  shouldve: should have
  shud: should
  sm: so much
  sm1: someone
  smth: something
  some1: someone
  sorta: sort of
  srs: serious
  srsly: seriously
  sry: sorry
  stfu: shut up
  sth: something
  tbf: to be fair
  tbh: to be honest
  teh: the
  tf: the fuck
  thats: that's
  theres: there's
  theyd: they'd
  theyll: they'll
  theyre: they're
  theyve: they've
  thnx: thanks
  tho: though
  thot: thought
  thru: through
  tht: that
  thx: thanks
  til: until
  tmr: tomorrow
  tmrw: tomorrow
  tonite: tonight
  tryna: trying to
  ttyl: talk to you later
  txt: text
  ty: thank you
  tysm: thank you so much
  u: you
  uni: university
  ur: your
  urs: yours
  urself: yourself
  v: very
  vid: video
  vids: videos
  w: with
  wanna: want to
  wasnt: wasn't
  wat: what
  wbu: what about you
  wdym: what do you mean
  wen: when
  werent: weren't
  weve: we've
  whats: what's
  wheres: where's
  whos: who's
  wht: what
  wid: with
  wif: with
  wiv: with
  wk: week
  wks: weeks
  wld: would
  wont: won't
  woulda: would have
  wouldnt: wouldn't
  wouldve: would have
  wtf: what the fuck
  wth: what the hell
  wud: would
  wut: what
  wuz: was
  wyd: what are you doing
  ya: you
  yall: you all
  yea: yeah
  yeh: yeah
  yk: you know
  youd: you'd
  youll: you'll
  youre: you're
  youve: you've
  yr: year
  yrs: years
  yt: YouTube
  yup: "yes"

sure: [u, ur, im, ive]

sounds:
  "ing$": in
  "ould": ud
  "ight": ite
  "ph": f
  "^wh": w
  "^kn": "n"
  "ck": k
  "c(?=[eiy])": s
  "c(?!h)": k
  "(?<=\\w\\w)s$": z
  "ea|ie|ei": ee
