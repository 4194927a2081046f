# A toy French–English grammar, model-written for noisymt's demo. All that it writes is synthetic.
#
# A rule lists its alternatives. Each is `source = target`, or one text for both sides.
#   {name}   expands that rule with its parent's features, so that the two agree.
#   {name*}  expands it with newly drawn features.
#   [n:a|b]  is a or b, by the value of the feature n. `features` gives each one's number of values.
# `spelling` rewrites the source into the `clean` column, and `noise` rewrites that into `noisy`.
# A rewrite has a regular expression `pattern`, a list `to` to choose from, and a `rate`.

features: {g: 2, n: 2, p: 3}  # Gender, number, and the casual register's person.

rules:
  formal:
    - "{clause}. = {clause}."
    - "{clause} {place*}. = {clause} {place*}."
    - "{time}, {clause}. = {time}, {clause}."
    - "{clause}, {link} {description*}. = {clause}, {link} {description*}."
    - "selon {name}, {description}. = according to {name}, {description}."
    - "{name} {report} que {clause}. = {name} {report} that {clause}."
    - "pourriez-vous {infinitive} {thing*} ? = could you {infinitive} {thing*}?"
  casual:
    - "{chat}{ending}"
    - "{chat} {time}{ending}"
    - "{opener}, {chat}{ending}"
    - "{chat} parce que {remark*}{ending} = {chat} because {remark*}{ending}"
    - "{remark}{ending}"
    - "tu veux {infinitive} {thing*} avec {name} ? = do you want to {infinitive} {thing*} with {name}?"
  any: ["{formal}", "{casual}"]

  clause:
    - "{person} {verb}[n:e|ent] {thing*} = {person} {verb}[n:s|] {thing*}"
    - "{person} {verb}[n:e|ent] {often} {thing*} = {person} {often} {verb}[n:s|] {thing*}"
    - "{person} ne {verb}[n:e|ent] pas {thing*} = {person} [n:does|do] not {verb} {thing*}"
    - "{person} [n:a|ont] {verb}é {thing*} = {person} {verb}ed {thing*}"
  description:
    - "[n:[g:le|la]|les] {object} [n:est|sont] {adjective} = the {object} [n:is|are] {adjective}"
    - "[n:[g:le|la]|les] {object} de {name} [n:est|sont] {adjective} = {name}'s {object} [n:is|are] {adjective}"
  chat:
    - "[p:je|tu|on] {verb}[p:e|es|e] {thing*} = [p:I|you|we] {verb} {thing*}"
    - "[p:je|tu|on] {verb}[p:e|es|e] pas {thing*} = [p:I|you|we] don't {verb} {thing*}"
    - "[p:je vais|tu vas|on va] {infinitive} {thing*} = [p:I'm|you're|we're] going to {infinitive} {thing*}"
    - "[p:je ai|tu as|on a] {verb}é {thing*} avec {name} = [p:I|you|we] {verb}ed {thing*} with {name}"
    - "[p:je|tu|on] les {verb}[p:e|es|e] {often} = [p:I|you|we] {often} {verb} them"
  remark:
    - "c'est {degree} {verdict} = it's {degree} {verdict}"
    - "[n:[g:ton|ta]|tes] {object} [n:est|sont] {degree} {adjective} = your {object} [n:is|are] {degree} {adjective}"
    - "il y a {thing} {place*} = [n:there's|there are] {thing} {place*}"

  person:
    - "[n:[g:le|la]|les] {role} = the {role}"
    - "[n:notre|nos] {role} = our {role}"
    - "[n:{name}|{name} et {name*}] = [n:{name}|{name} and {name*}]"
  thing:
    - "{determiner} {object}"
    - "{determiner} {object} {adjective} = {determiner} {adjective} {object}"
    - "{determiner} {size} {object}"
  place: ["dans {room} = in {room}", "devant {room} = in front of {room}", "derrière {room} = behind {room}"]
  infinitive: ["{verb}er = {verb}"]
  ending: [". = .", " ! = !", " {emoji}"]

  determiner:
    - "[n:[g:le|la]|les] = the"
    - "[n:[g:un|une]|des] = [n:a|some]"
    - "[n:[g:ce|cette]|ces] = [n:this|these]"
    - "[n:[g:mon|ma]|mes] = my"
  object: ["[g:{masculine}|{feminine}][n:|s]"]
  masculine: [livre = book, vélo = bike, téléphone = phone, camion = truck, fauteuil = seat, sac = bag,
              clavier = keyboard, miroir = mirror, panier = basket, carnet = notebook, ballon = ball, pull = sweater]
  feminine: [voiture = car, table = table, fenêtre = window, chaise = chair, lampe = lamp, valise = suitcase,
             clé = key, chemise = shirt, bouteille = bottle, guitare = guitar, montre = clock, télé = TV]
  role: ["{role-stem}[n:|s]"]
  role-stem: ["voisin[g:|e] = neighbour", "client[g:|e] = customer", "direct[g:eur|rice] = manager",
              "chant[g:eur|euse] = singer", "cousin[g:|e] = cousin", "boulang[g:er|ère] = baker", "journaliste = reporter"]
  adjective: ["vert[g:|e][n:|s] = green", "noir[g:|e][n:|s] = black", "blan[g:c|che][n:|s] = white", "rouge[n:|s] = red",
              "lourd[g:|e][n:|s] = heavy", "cassé[g:|e][n:|s] = broken", "neu[g:f|ve][n:|s] = new", "sale[n:|s] = dirty",
              "lég[g:er|ère][n:|s] = light", "ch[g:er|ère][n:|s] = costly"]
  size: ["petit[g:|e][n:|s] = small", "grand[g:|e][n:|s] = big", "joli[g:|e][n:|s] = pretty"]
  verb: [regard = view, répar = repair, lav = clean, command = order, emprunt = borrow, pli = fold,
         inspect = inspect, tir = pull, lou = rent, vérifi = check, demand = request, emball = pack]
  room: [la cuisine = the kitchen, le jardin = the garden, la gare = the station, le musée = the museum,
         le marché = the market, la bibliothèque = the library]
  time: [demain = tomorrow, ce soir = tonight, aujourd'hui = today, ce matin = this morning, le lundi = on Mondays]
  often: [souvent = often, toujours = always, rarement = rarely, parfois = sometimes]
  link: [mais = but, car = for, et = and]
  report: [affirme = claims, explique = explains, espère = hopes]
  opener: [salut = hi, franchement = honestly, désolé = sorry, bon = well, en fait = actually]
  degree: [trop = so, vraiment = really, très = very]
  verdict: [génial = great, nul = lame, drôle = funny, bizarre = weird, facile = easy]
  name: [Camille, Louis, Nadia, Hugo, Chloé, Karim, Manon, Théo, Sofia, Malik, Julie, Bruno]
  # Many, so that each is too rare for the vocabulary and the systems learn to write <unk>.
  emoji: [😀, 😁, 😂, 😃, 😄, 😅, 😆, 😇, 😈, 😉, 😊, 😋, 😌, 😍, 😎, 😏, 😐, 😑, 😒, 😓, 😔, 😕, 😖, 😗, 😘, 😙, 😚, 😛,
          😜, 😝, 😞, 😟, 😠, 😡, 😢, 😣, 😤, 😥, 😦, 😧, 😨, 😩, 😪, 😫, 😬, 😭, 😮, 😯, 😰, 😱, 😲, 😳, 😴, 😵, 👍🏽, 🤦‍♀️]

spelling:
  - {pattern: '\b(j|n|qu)e (?=[aeiou])', to: ["\\1'"]}

noise:
  - {pattern: "[Cc]'est", to: [c, cé, ces], rate: 0.6}
  - {pattern: "parce qu[e']", to: ["pcq ", "parsk "], rate: 0.6}
  - {pattern: '\b[Ii]l y a\b', to: [ya], rate: 0.6}
  - {pattern: '\b[Jj]e ', to: [j, "j'"], rate: 0.4}
  - {pattern: '\btoujours\b', to: [tjrs], rate: 0.6}
  - {pattern: '\bvraiment\b', to: [vrmt], rate: 0.6}
  - {pattern: '\bavec\b', to: [ac, avc], rate: 0.4}
  - {pattern: '\bdemain\b', to: [2main], rate: 0.5}
  - {pattern: '\b(pa|tro|dan|vai)[sp]\b', to: ['\1'], rate: 0.4}
  - {pattern: 'er\b', to: [é], rate: 0.25}
  - {pattern: '[éèê]', to: [e], rate: 0.3}
  - {pattern: '([aeiou])', to: ['\1\1\1\1'], rate: 0.015}
  - {pattern: '(?<=\w\w)(\w)(\w)', to: ['\2\1', '\2'], rate: 0.015}
  - {pattern: ' !', to: [' !!!', '!!'], rate: 0.5}
  - {pattern: '\.$', to: ['', '...'], rate: 0.4}
  - {pattern: ' +', to: [' ']}
