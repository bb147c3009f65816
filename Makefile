# Each target does its own set-up: with conda if there is one, and otherwise in a plain venv.

CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) 2>/dev/null)))
PYTHON ?= python3

ifneq ($(CONDA),)
ENV := .envs/main
EXTRAS := dev,doc2vec,kenlm,prepare
else
ENV := .envs/venv
EXTRAS := dev,doc2vec,prepare
LEFT_OUT := No micromamba, mamba or conda is on PATH, so this uses a plain venv. Left out: fairseq (pip cannot install \
it), the spaCy model and shellcheck (not on PyPI), KenLM (needs a compiler), and the recipes, which need them all.
endif

RUN := PATH="$(CURDIR)/$(ENV)/bin:$$PATH"

.PHONY: demo quick test lint env
.DELETE_ON_ERROR:

demo: quick

quick: env
ifneq ($(CONDA),)
	$(RUN) recipes/kriz2019/run.sh quick
else
	$(RUN) plainly complexity sentences -i recipes/kriz2019/sample/test.complex
endif

# The tests run two at a time, so each keeps to one thread.
test: env
	$(RUN) OMP_NUM_THREADS=1 pytest -n 2 --dist loadfile $(TESTS)

lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
ifneq ($(CONDA),)
	$(RUN) shellcheck -x .ci/run $$(find recipes -name '*.sh')
endif

env: $(ENV)/.installed
	@$(if $(LEFT_OUT),echo "$(LEFT_OUT)" >&2,true)

$(ENV)/.installed: $(ENV)/.created pyproject.toml constraints.txt
	$(RUN) python -m pip install --quiet --constraint constraints.txt --editable '.[$(EXTRAS)]'
	touch $@

.envs/main/.created: environment.yml
	rm -rf .envs/main
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(CONDA)" env create --quiet --prefix "$(CURDIR)/.envs/main" --file $<
	touch $@

.envs/venv/.created:
	$(PYTHON) -m venv .envs/venv
	touch $@
