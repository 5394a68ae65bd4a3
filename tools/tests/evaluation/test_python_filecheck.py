"""The FileCheck in Python gives LLVM's verdict, or none."""

import random
import subprocess
from collections import Counter

import pytest

from iree_regress.evaluation import python_filecheck
from iree_regress.evaluation.filecheck import find_filecheck
from iree_regress.evaluation.python_filecheck import NO_VERDICT

# The checks, with ; between lines; the input; the options; and LLVM's verdict.
CASES = [
    ("CHECK: a;CHECK-NEXT: b;CHECK-SAME: c;CHECK-EMPTY:", "a\nb c\n\nd", "", "pass"),
    ("CHECK: [[X:v.]] = [[X]];CHECK: ([[X]])", "v1  = v1\n(v1)", "", "pass"),
    ("CHECK-DAG: b;CHECK-DAG: a;CHECK-NOT: a;CHECK-COUNT-2: c", "a b c c a", "", "pass"),
    ("CHECK{LITERAL}: [[1]];CHECK: [[[X:[0-9]+]]]", "[[1]] [22]", "", "pass"),
    ("COM: CHECK: b;CHECK: [[V]]", "a", "-DV=a", "pass"),
    ("CHECK: [[$X:a]];CHECK-LABEL: f;CHECK: [[$X]]", "a f a", "--enable-var-scope", "pass"),
    ("CHECK: [[X:a]];CHECK-LABEL: f;CHECK: [[X]]", "a f a", "--enable-var-scope", "fail"),
    ("CHECK: a", "a", "--check-prefixes=CHECK,OTHER", "fail"),
    ("CHECK: a;COMPILE: b", "a", "--check-prefixes=CHECK,COMPILE", "fail"),
    ("CHECK: a;CHECK: RUN CHECK", "a", "", "fail"),
    (r"CHECK: {{\d}}", "1", "", "fail"),
    (r"CHECK: {{[\w]}}", "a", "", "fail"),
    ("CHECK: a;CHECK-NEXT-NOT: b", "a", "", "fail"),
    ("CHECK: a;CHECK_NEXT: b", "a", "", "fail"),
    ("CHECK-NEXT: a", "a", "", "fail"),
    ("CHECK-DAG: a;CHECK-SAME: b", "a b", "", "fail"),
    ("CHECK-EMPTY:", "\n\n", "", "fail"),
    ("CHECK: a;CHECK-NEXT: b", "a b\nb", "", "fail"),
    ("CHECK: a;CHECK-NEXT: [[X:v.]];CHECK: [[X]]", "a\nv1 v2\nv2", "", "fail"),
    ("CHECK: {{a|ab}};CHECK-SAME: b", "ab", "", "fail"),
    ("CHECK: a;CHECK-NOT: b", "a b", "", "fail"),
    ("CHECK-LABEL: [[X:a]]", "a", "", "fail"),
    ("CHECK: a", "a b", "--match-full-lines", "fail"),
    ("CHECK-NOT: a", "", "", "fail"),
    ("CHECK: {{a+?}}", "a", "", None),
    ("CHECK: {{(?:a)}}", "a", "", None),
    ("CHECK: [[#N:]];CHECK: [[#N+1]] [[#]] [[#N]]", "07 8 3 7", "", "pass"),
    ("CHECK: [[#N:]];CHECK: [[#N+1]]", "7 7", "", "fail"),
    ("CHECK: [[#N:]];CHECK-NOT: [[#N-1]]", "0 7", "", "fail"),
    ("CHECK: [[#N:]] [[#N+1]]", "1 2", "", None),
    ("CHECK: [[#%x,N:]]", "1", "", None),
    ("CHECK: [[X:a|ab]]{{b?}};CHECK: [[X]]", "ab a", "", None),
    ("CHECK: a", "a", "--implicit-check-not=b", None),
]
KINDS = [""] * 8 + ["-NEXT", "-SAME", "-NOT", "-DAG", "-DAG", "-LABEL"] * 2
KINDS += ["-COUNT-2", "{LITERAL}", "-NEXT-NOT", "_NOT", "-EMPTY"]
WORDS = ["a", "b", "ab", "1", " ", "  ", "[", "]", "d"]
ATOMS = [*"ab1.. ", r"\d", "[ab]", "[^a]", "[]a]", r"[\d]", "[[:space:]]", "(a|ab)", "(b)", "[0-9]"]
OPTIONS = [""] * 6 + ["--enable-var-scope", "--match-full-lines", "--strict-whitespace"]
OPTIONS += ["--check-prefixes=CHECK,COMP", "-DX=a", "--match-full-lines --strict-whitespace"]


def write(folder, checks, text, options):
    (folder / "checks").write_text("".join(f"// {line}\n" for line in checks.split(";")))
    (folder / "input").write_text(text)
    return [str(folder / "checks"), f"--input-file={folder / 'input'}", *options.split()]


def ours(arguments):
    return {0: "pass", NO_VERDICT: None}.get(python_filecheck.main(arguments), "fail")


@pytest.fixture
def llvm():
    if not (filecheck := find_filecheck()).is_llvm:
        pytest.skip("LLVM's FileCheck is not installed")

    def verdict(arguments):
        done = subprocess.run([*filecheck.command, *arguments], capture_output=True)
        return "fail" if done.returncode else "pass"

    return verdict


def random_case(rng):
    def regex():
        repeats = ["", "", "", "*", "+", "?", "{1,2}", "|a", "$"]
        return "".join(rng.choice(ATOMS) + rng.choice(repeats) for _ in range(rng.randint(1, 2)))

    def piece():
        name = rng.choice(["X", "X", "$Y"])
        special = [f"{{{{{regex()}}}}}", "{{.*}}", f"[[{name}:{regex()}]]", f"[[{name}]]"]
        special.append(rng.choice(["[[#N:]]", "[[#N:]]", "[[#N]]", "[[#N-1]]", "[[#]]"]))
        return rng.choice([*WORDS[:5], *WORDS[:3], rng.choice(WORDS), *special])

    def line():
        start = rng.choice(["CHECK"] * 12 + ["COMP", "COM: CHECK", "X-CHECK", "RUNS CHECK"])
        kind = rng.choice(KINDS)
        pattern = "".join(piece() for _ in range(rng.randint(1, 2) * (kind != "-EMPTY")))
        return f"{start}{kind}: {pattern}"

    text = "".join(
        rng.choices([*WORDS, *WORDS[:4], "\n", "\n", "\t", "\r\n"], k=rng.randint(5, 40))
    )
    return ";".join(line() for _ in range(rng.randint(1, 4))), text, rng.choice(OPTIONS)


@pytest.mark.parametrize(("checks", "text", "options", "verdict"), CASES, ids=repr)
def test_known_verdicts(tmp_path, checks, text, options, verdict):
    assert ours(write(tmp_path, checks, text, options)) == verdict


def test_it_agrees_with_llvm(tmp_path, llvm):
    rng, verdicts = random.Random(0), Counter()
    for case in [*(case[:3] for case in CASES), *(random_case(rng) for _ in range(400))]:
        arguments = write(tmp_path, *case)
        verdicts[verdict := ours(arguments)] += 1
        assert verdict in (None, llvm(arguments)), case
    assert min(verdicts["pass"], verdicts["fail"]) > verdicts[None]
