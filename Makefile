PYTHON ?= python3
VENV := .venv/bin/python

.PHONY: demo test test-slow lint

demo: .venv/requirements.txt
	$(VENV) scripts/train.py --recipe=quick --checkpoint=checkpoints/demo 3.png

test: .venv/requirements-dev.txt
	$(VENV) -m pytest --numprocesses=2 --dist=worksteal -m "not slow"

test-slow: .venv/requirements-dev.txt
	$(VENV) -m pytest --numprocesses=2 --dist=worksteal -m slow

lint: .venv/requirements-dev.txt
	$(VENV) -m ruff check .
	$(VENV) -m ruff format --check .
	$(VENV) -m mypy

# A copy of each list inside .venv records that it has been installed.
.venv/%.txt: %.txt requirements.txt
	test -x $(VENV) || $(PYTHON) -m venv .venv
	$(VENV) -m pip install --quiet -r $<
	cp $< $@
