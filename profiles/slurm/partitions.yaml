# Put your site's names here, and name this file in config.yaml.
# A job that asks for a GPU goes to the second partition, and every other job to the first.
partitions:
  CPU_PARTITION: {}
  GPU_PARTITION: {max_gpu: 8}  # The most GPUs that one job may have
