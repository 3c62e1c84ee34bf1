# The Pythons that TensorFlow is made for. Intel Macs stop at 3.12, so that comes first.
PYTHONS := python3.12 python3.11 python3.13 python3.14 python3
WORKS := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))
PYTHON ?= $(firstword $(foreach name,$(PYTHONS),$(shell $(name) -c '$(WORKS)' 2>/dev/null && echo $(name))))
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

$(VENV):
	$(if $(PYTHON),,$(error TensorFlow needs Python 3.11 to 3.14; install 3.12 from python.org))
	$(PYTHON) -m venv .venv

# A copy of each list inside .venv records that it has been installed.
.venv/%.txt: %.txt requirements.txt | $(VENV)
	$(VENV) -m pip install --quiet -r $<
	cp $< $@
