"""An output option replaces nothing but its own earlier output."""

import subprocess

import click
import pytest

from iree_regress.commands import COMMANDS, cli
from support import COMMAND

PASSES = "// RUN: true\n"
FLAGS = ("--json", "--junit", "--markdown", "--html", "--save-baseline")
OUTPUT_OPTIONS = [
    (command, flag)
    for command in (cli.get_command(click.Context(cli), name) for name in COMMANDS)
    for flag in FLAGS
    if any(flag in option.opts for option in command.params)
]


def parse(name, *arguments):
    cli.get_command(click.Context(cli), name).make_context(name, list(map(str, arguments)))


def test_a_forgotten_file_name_costs_no_repro(project):
    first, second = project.add("a", PASSES), project.add("b", PASSES)
    ran = project.cli("run", "--json", first, second)
    assert (ran.code, ran.out, first.read_text()) == (2, "", PASSES)


@pytest.mark.parametrize(
    "text", ["notes", "# ✅ Done\n\nNotes", '{"format": 1, "mine": 2}', "<!doctype html><title>x"]
)
def test_every_output_option_refuses_a_foreign_file_through_a_link_too(tmp_path, text):
    (tmp_path / "mine").write_text(text)
    (tmp_path / "link").symlink_to("mine")
    assert {flag for _, flag in OUTPUT_OPTIONS} == set(FLAGS)
    for command, flag in OUTPUT_OPTIONS:
        for name in ("mine", "link"):
            with pytest.raises(click.BadParameter, match="not an earlier output"):
                parse(command.name, flag, tmp_path / name)


def test_a_newer_format_stays(project):
    newer = project.write("out.json", text := '{"format": 2, "results": [], "faults": []}')
    ran = project.cli("list", "--json", newer)
    assert (ran.code, "newer iree-regress" in ran.err, newer.read_text()) == (2, True, text)


def test_nothing_is_written_among_the_records(project):
    (project.root / "link").symlink_to("golden/a.json")
    for name in ("golden/a.json", "link"):
        with pytest.raises(click.BadParameter, match="only records"):
            parse("run", "--json", project.root / name)


def test_two_outputs_cannot_share_a_file(tmp_path):
    (tmp_path / "link").symlink_to("out")
    with pytest.raises(click.BadParameter, match="--json writes"):
        parse("run", "--json", tmp_path / "out", "--junit", tmp_path / "link")
    parse("run", "--json", "/dev/null", "--junit", "/dev/null")


@pytest.mark.parametrize(
    "words",
    [
        "run --json link --junit empty",
        "history a --iree installed --json out",
        "probe a --json out",
        "bisect a --old 3.3.0 --new installed --quick --json out --markdown md",
        "list --json out --markdown md",
        "lint --json out",
        "toolchains --json out",
        "report results.json --json out --junit xml --markdown md --html html --save-baseline base",
    ],
    ids=lambda words: words.split()[0],
)
def test_a_command_may_replace_what_it_wrote(project, words):
    project.add("a", PASSES)
    project.write("empty", "")
    project.write("results.json", '{"format": 1, "results": []}')
    (project.root / "link").symlink_to("out")
    first, second = (project.cli(*words.split()) for _ in range(2))
    assert (project.root / "out").stat().st_size, first.text
    assert (second.code, "cannot write" in second.err) == (first.code, False), second.err
    assert (project.root / "link").is_symlink()


def test_a_job_summary_and_a_log_keep_what_others_wrote(project):
    project.add("a", PASSES)
    summary, log = project.write("summary", "before"), project.write("log", "before\n")
    ran = project.cli("list", "--markdown", summary, env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert (ran.code, summary.read_text().startswith("before\n\n# Catalogue")) == (0, True)
    with log.open("a") as stream:
        argv = [*COMMAND, "list", "--json", "/dev/stdout"]
        subprocess.run(argv, cwd=project.root, stdout=stream, check=True)
    assert log.read_text().startswith("before\na ")
    assert '"repros"' in log.read_text()
