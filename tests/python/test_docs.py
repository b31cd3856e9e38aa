"""Runs each block of Python in the manual."""

import doctest
import re
from pathlib import Path

import pytest

from homes import Home

ROOT = Path(__file__).resolve().parents[2]
BLOCKS = [pytest.param(code, id=f"{page}-{number}") for page in ("README.md", "docs/python.md")
          for number, code in enumerate(
              re.findall(r"^```pycon\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S))]


@pytest.mark.parametrize("code", BLOCKS)
def test_the_example_prints_what_it_shows(code):
    if "import torch" in code:
        Home("torch", on_gpu="cuda" in code).require()
    example = doctest.DocTestParser().get_doctest(code, {}, "example", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted > 0 and failed == 0
