# On a cluster, these take the place of the same keys of the top-level config.yaml.
device: gpu
