# Each target does its own set-up: with conda if there is one, and otherwise in a plain venv.

CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) 2>/dev/null)))
PYTHON ?= python3

ifneq ($(CONDA),)
ENV := .envs/main
EXTRAS := dev,doc2vec,kenlm,prepare,transformers,tree
else
ENV := .envs/venv
EXTRAS := dev,doc2vec,prepare,transformers,tree
LEFT_OUT := No micromamba, mamba or conda is on PATH, so this uses a plain venv. Left out: fairseq (pip cannot install \
it), the spaCy model and shellcheck (not on PyPI), KenLM (needs a compiler), and the recipes, which need them all.
endif

RUN := PATH="$(CURDIR)/$(ENV)/bin:$$PATH"
CREATE_ENV = rm -rf $(@D) && CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
	"$(CONDA)" env create --quiet --prefix "$(CURDIR)/$(@D)" --file $<

.PHONY: demo quick bench test lint env mxnet-env
.DELETE_ON_ERROR:

demo: env
	@echo "Before:" && cat docs/sample.md && echo && echo "After:"
	@$(RUN) plainly simplify -i docs/sample.md

bench: env
	$(RUN) python -m benchmarks $(BENCH)

quick: env
ifneq ($(CONDA),)
	$(RUN) recipes/kriz2019/run.sh quick
else
	$(RUN) plainly complexity sentences -i recipes/kriz2019/sample/test.complex
endif

# The tests run two at a time, so each keeps to one thread.
test: env mxnet-env
	tests/tools.sh .envs/node
	$(RUN) OMP_NUM_THREADS=1 pytest -n 2 --dist loadfile $(TESTS)

lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
ifneq ($(CONDA),)
	$(RUN) shellcheck -x .ci/run tests/tools.sh $$(find recipes -name '*.sh')
endif

env: $(ENV)/.installed
	@$(if $(LEFT_OUT),echo "$(LEFT_OUT)" >&2,true)

$(ENV)/.installed: $(ENV)/.created pyproject.toml constraints.txt
	$(RUN) python -m pip install --quiet --constraint constraints.txt --editable '.[$(EXTRAS)]'
# Sockeye 3 asks for a torch older than 1.14, but runs on ours.
	$(RUN) python -m pip install --quiet --no-deps sockeye==3.1.34
	touch $@

.envs/main/.created: environment.yml
	$(CREATE_ENV)
	touch $@

# Sockeye 1.18 needs MXNet and an old NumPy, so it has an environment of its own, without torch.
ifeq ($(if $(CONDA),$(shell uname -sm)),Linux x86_64)
mxnet-env: .envs/mxnet/.installed
else
mxnet-env:
	@echo "Left out: Sockeye 1.18. Its MXNet is set up with conda, and only on Linux x86-64." >&2
endif

.envs/mxnet/.installed: environment-mxnet.yml
	$(CREATE_ENV)
	.envs/mxnet/bin/python -m pip install --quiet mxnet==1.9.1
	.envs/mxnet/bin/python -m pip install --quiet --no-deps sockeye==1.18.106 sacrebleu==1.3.6 --editable .
	touch $@

.envs/venv/.created:
	$(PYTHON) -m venv .envs/venv
	touch $@
