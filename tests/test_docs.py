"""Runs each manual page's examples in order, in a directory with a copy of examples/."""

import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import wellknit as wk
from wellknit.cli.main import main

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|sh|bash|shell|console)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def parse_command_lines(block):
    """Yield the arguments of each `wellknit` line that uses the example files."""
    for line in block.replace("\\\n", " ").splitlines():
        if re.match(r"(\$ )?wellknit ", line) and (
            "examples/" in line or "wellknit example " in block
        ):
            yield shlex.split(line.removeprefix("$ "), comments=True)[1:]


def find_examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, code)
        for language, code in blocks
        if language == "python" or any(parse_command_lines(code))
    ]


@pytest.mark.parametrize("page", list(filter(find_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, code in find_examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
            continue
        for arguments in parse_command_lines(code):
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert result.exit_code == 0, f"{arguments}: {result.output}"


@pytest.mark.parametrize("name", ["cluster", "treat", "profile", "dl"])
def test_manual_names_every_option(name):
    manual = "".join(
        (PROJECT / "docs" / page).read_text() for page in ("commands.md", "formats.md")
    )
    options = {max(option.opts, key=len) for option in main.get_command(None, name).params}
    assert not {option for option in options if option.startswith("--") and option not in manual}


@pytest.mark.parametrize("name", [n for n in wk.__all__ if inspect.isfunction(getattr(wk, n))])
def test_public_function_describes_its_parameters_and_has_an_example(name):
    function = getattr(wk, name)
    described = re.findall(r"^ +\*?([\w, ]+):", inspect.getdoc(function), re.MULTILINE)
    signature = inspect.signature(function)
    assert set(signature.parameters) <= set(re.findall(r"\w+", str(described)))
    assert ">>>" in function.__doc__


@pytest.mark.parametrize("name", [n for n in wk.__all__ if inspect.isclass(getattr(wk, n))])
def test_methods_of_a_public_class_have_a_signature(name):
    # inspect.signature evaluates annotations, so a module that imports a type only under
    # TYPE_CHECKING needs `from __future__ import annotations`.
    for _, method in inspect.getmembers(getattr(wk, name), inspect.isfunction):
        assert isinstance(inspect.signature(method), inspect.Signature)
