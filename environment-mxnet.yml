# For Sockeye 1.18. `make mxnet-env` creates it, then installs MXNet, Sockeye and plainly with pip.
name: plainly-mxnet
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.10
  - pip
  - numpy<1.24 # MXNet uses aliases that later releases removed
  - charset-normalizer
  - filelock
  - pyyaml
  - portalocker
