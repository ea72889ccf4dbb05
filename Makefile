# make crawl URL=https://example.com    crawl and audit a site into out/; without URL, the demo site
# make test                             run the tests
# make lint                             ruff, mypy and the import check
# make bench                            time every interface; PAGES=folder uses saved pages

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The shell gets the URL as data, so that no character in it needs quoting.
override URL := $(value URL)
export URL

.PHONY: crawl test lint bench

crawl: $(VENV)/.has-product
	mkdir -p out
	$(if $(URL),$(BIN)/meta-crawler audit "$$URL",$(BIN)/python examples/serve.py \
		$(BIN)/meta-crawler audit {url} --check-images) \
		-O out/site.duckdb -O out/crawl.json --html out/report.html

# The tests start hundreds of processes, and where bytecode is not written each would compile anew.
test: $(VENV)/.has-dev
	$(BIN)/python -m compileall -q meta_crawler
	$(BIN)/python -m pytest --numprocesses 4 --dist worksteal

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(if $(PAGES),--pages "$(PAGES)")

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter product,$*),,[$*])"
	touch $@
