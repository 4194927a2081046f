# Which experiment to run, and how this machine runs it. Override any key with --config KEY=VALUE.

experiment: demo  # demo, laptop, or the path of your own file
device: auto      # auto (a GPU if there is one), cpu or gpu
results: results  # where each experiment's folder goes
mirror: null      # a read-only folder to search for downloads before the network
