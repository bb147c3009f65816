# Everything that pip cannot supply well. `make env` creates it, then installs plainly and the rest with pip.
name: plainly
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.10 # fairseq does not import on 3.11 or later
  - pip
  - pytorch-cpu=2.10
  - fairseq=0.12.3
  - numpy<2
  - gensim=4.3
  - scikit-learn
  - spacy=3.8
  - click # spaCy imports it without declaring it
  - spacy-model-en_core_web_sm
  - shellcheck
  # For building KenLM
  - cxx-compiler
  - cmake<4
  - make
  - libboost-devel<1.89
  - zlib
  - bzip2
  - xz
