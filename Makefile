# Work on plident itself. `python run.py` runs the demo and the tests, and makes the environments.
PYTHON ?= python3
AREAS ?= verification spans large designs theorems exploration reading fitting voters inference growth near_rivals ratings
RSCRIPT ?= Rscript

.PHONY: guards lint wheel proofs r reports figures pictures benchmarks

# Fails if the tests pass without some guard of the checker. ONLY names files or folders of it.
guards: .venv-dev/.installed
	OMP_NUM_THREADS=1 .venv-dev/bin/python -m tests.checker.remove_guards $(ONLY)

lint: .venv-dev/.installed
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy --strict plident
	.venv-dev/bin/lint-imports

wheel:
	PYTHON=$(PYTHON) bash .ci/try-install

proofs:
	$(MAKE) -C proofs/coq

# Runs the code of docs/guide/r.md. R needs a reticulate that can convert the arrays of NumPy 2.
r: .venv-dev/.installed
	PLIDENT_RSCRIPT=$(RSCRIPT) .venv-dev/bin/python -m pytest tests/test_manual.py -k page_for_r

reports: .venv/.installed
	.venv/bin/python reports/build.py

figures: .venv/.installed
	.venv/bin/python reports/figures.py

pictures: .venv/.installed
	.venv/bin/plident fit examples/ballots-top3.csv --plot docs/pictures/blocs.png
	.venv/bin/plident fit examples/election.csv --figure lengths docs/pictures/lengths.png

benchmarks: .venv/.installed
	.venv/bin/pip install --quiet --editable ".[benchmarks]"
	for area in $(AREAS); do \
	    .venv/bin/python benchmarks/$$area.py || exit 1; \
	done

.venv/.installed: pyproject.toml
	$(PYTHON) run.py demo --install-only

.venv-dev/.installed: pyproject.toml
	$(PYTHON) run.py test --install-only
