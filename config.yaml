# Which experiment to run, and how this machine runs it. Override any key with --config KEY=VALUE.

experiment: demo  # A name in resources/experiments, or the path of your own file
results: results  # where each experiment's folder goes
fail_if_reversed: false  # true ends a run with status 3 if a claim is reversed

mirror: null  # a read-only folder to search for downloads before the network
sources: {}   # or single downloads that you have already, as {SOURCE: FILE}

device: auto       # auto (a GPU if there is one), cpu or gpu
gpus: 1            # how many train one system
max_runtime: 1440  # the most minutes that a job may ask a cluster for

engine: null  # moses or thot, for all phrase-based systems; null leaves each its own
moses: null   # the folder of your Moses install
# With no install, `--sdm apptainer` runs this image. The default has never been tried.
moses_image: docker://haukurp/moses-smt:1.1.0
moses_in_image: /opt/moses
