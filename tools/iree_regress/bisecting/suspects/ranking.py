"""Ranking a range's commits by the clues: a weighted sum of signs, each with its reason."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from iree_regress.bisecting.suspects.clues import Clues
from iree_regress.bisecting.suspects.patches import FRONTENDS, LLVM, History, Patch
from iree_regress.bisecting.suspects.reach import is_reached, is_test
from iree_regress.bisecting.suspects.vocabulary import op_key, op_keys, phrases, words
from iree_regress.failures.fingerprint import pass_stem

# Set on the tuning half of tools/benchmarks/suspects.py, and by judgement where that has no case.
WEIGHTS = {
    "failing pass": 2.5,
    "beside the failing pass": 0.8,
    "names the failing pass": 1.0,
    "stack": 2.0,
    "message in the text": 2.0,
    "message in the diff": 1.5,
    "differing pass": 2.0,
    "working pass": 0.2,
    "own pass": 0.7,
    "own ops": 1.0,
    "configuration": 2.0,
    "program's ops": 2.0,
    "named ops": 1.4,
    "one-sided ops": 0.4,
    "foreign ops": -2.5,
    "subject": 2.8,
    "body": 1.4,
    "familiar subject": 1.0,
    "says fix": 1.0,
    "links an issue": 1.0,
    "same outcome": 1.0,
    "says no change": -2.0,
    "adds a test": 0.3,
    "broad": -1.0,
    "submodule": 0.3,
    "back end": 2.5,
}

_SAYS_FIX = re.compile(r"(?i)\b(?:fix|bug|correct|avoid|prevent|handle|don't|do not|revert|bail)")
_LINKS_AN_ISSUE = re.compile(r"(?i)/issues/\d|\b(?:fix|fixes|closes|resolves):? #\d")
_SAYS_NO_CHANGE = re.compile(r"(?i)\bnfc\b|\b(?:renam|refactor|clean ?up|typo|deprecat|clang-tidy)")
_OUTCOME_WORDS = {
    "crash": r"crash|segfault|assert|null",
    "hang": r"\bhang|infinite|time ?out|forever",
    "error": r"\bfail|error",
    "run-error": r"runtime|out.of.bounds",
    "wrong": r"numeric|incorrect|wrong|correctness|miscompil|\brace\b|accura",
    "check": r"\bperf|regression|slow",
}
_CHOOSES_SIZES = re.compile(r"KernelConfig|KernelDispatch|ConfigUtils|Heuristics|TileSize")


@dataclass(frozen=True)
class Sign:
    kind: str
    strength: float
    """From 0 to about 1."""
    why: str = ""

    @property
    def score(self) -> float:
        return WEIGHTS[self.kind] * self.strength


@dataclass
class Reading:
    """What the signs need of one commit, of IREE or of a frontend."""

    patch: Patch
    sources: list[str]
    """The files that can take part."""

    @cached_property
    def code(self) -> str:
        return "\n".join(self.patch.files[path] for path in self.sources)

    @cached_property
    def tests(self) -> str:
        return "\n".join(diff for path, diff in self.patch.files.items() if is_test(path))

    @cached_property
    def ops(self) -> set[str]:
        return (
            op_keys(f"{self.patch.message}\n{self.code}\n{self.tests}") if self.sources else set()
        )

    @cached_property
    def title(self) -> dict[str, str]:
        names = [PurePosixPath(path).stem for path in self.sources if len(self.sources) <= 3]
        return words(" ".join([self.patch.subject, *names]))

    @cached_property
    def body(self) -> dict[str, str]:
        return words(self.patch.message)


@dataclass(frozen=True)
class Ranked:
    patch: Patch
    by: Reading
    """Its own, or that of the likeliest commit which it brings."""
    signs: list[Sign]

    @property
    def score(self) -> float:
        return sum(sign.score for sign in self.signs)

    @property
    def paths(self) -> list[str]:
        """Those of IREE's own tree for which it is suspected."""
        own = self.by.sources if self.by.patch is self.patch else FRONTENDS
        return [path for path in own if path in self.patch.files] or list(self.patch.files)

    @property
    def why(self) -> str:
        signs = sorted(self.signs, key=lambda sign: -sign.score)
        reasons = [sign.why for sign in signs if sign.why and sign.score > 0][:3]
        if not self.by.sources:
            reasons.insert(
                0, "unlikely, since it changes no code that this compile is known to use"
            )
        why = "; ".join(reasons) or "changes code that this compile may use"
        if self.by.patch is self.patch:
            return why
        submodule = PurePosixPath(self.by.sources[0]).parts[1]
        return f'brings {self.by.patch.sha[:12]} of {submodule}, "{self.by.patch.subject}": {why}'


def rank(clues: Clues, history: History) -> list[Ranked]:
    """Likeliest first. Last come the commits that change no code which can take part."""
    readings = [
        (patch, Reading(each, [path for path in each.files if is_reached(path, clues)]))
        for patch in history.patches
        for each in (patch, *patch.brings)
    ]
    readings = [(patch, by) for patch, by in readings if by.sources or by.patch is patch]
    judge = Judge(clues, history.passes, [reading for _, reading in readings])
    ranked = [Ranked(patch, by, list(judge.signs(by))) for patch, by in readings]
    best: dict[str, Ranked] = {}
    for each in sorted(ranked, key=lambda each: (not each.by.sources, -each.score)):
        best.setdefault(each.patch.sha, each)
    return list(best.values())


class Rarity:
    """1 for a term that one commit of the range has, and 0 for one that all have."""

    def __init__(self, documents: Iterable[Iterable[str]]) -> None:
        listed = list(documents)
        self._counts = Counter(term for terms in listed for term in terms)
        self._total = len(listed) + 1

    def __call__(self, term: str) -> float:
        return 1 - math.log(self._counts[term] or 1) / math.log(max(self._total, 2))

    def best(self, weights: Mapping[str, float], terms: Iterable[str]) -> tuple[float, list[str]]:
        """How telling the shared terms are, and the three that tell most. Each counts half as
        much as the one before, so that a long commit does not win by its length."""
        shared = sorted((-weights[t] * self(t) ** 2, t) for t in terms if t in weights)[:3]
        return -sum(value / 2**n for n, (value, _) in enumerate(shared)), [t for _, t in shared]


class Judge:
    def __init__(
        self, clues: Clues, passes: Mapping[str, set[str]], readings: list[Reading]
    ) -> None:
        self.clues, self._passes = clues, passes
        readings = [reading for reading in readings if reading.sources]
        self._op_rarity = Rarity(reading.ops for reading in readings)
        self._word_rarity = Rarity(reading.body | reading.title for reading in readings)
        self._pass_rarity = Rarity(self._passes_changed(reading) for reading in readings)
        self._ops = {op_key(op): op for op in clues.repro.ops | clues.named_ops}
        self._phrases = set().union(*map(phrases, clues.messages))
        self._failing = clues.failure.failing_pass if clues.failure else ""
        self._failing_folders = {
            PurePosixPath(path).parent
            for path, stems in passes.items()
            if pass_stem(self._failing) in stems
        }

    def signs(self, reading: Reading) -> Iterator[Sign]:
        kinds: list[Callable[[Reading], Iterator[Sign]]]
        kinds = [self._of_failure, self._of_passes, self._of_ops, self._of_words, self._of_kind]
        return (sign for kind in kinds for sign in kind(reading) if sign.strength)

    def _passes_changed(self, reading: Reading) -> dict[str, str]:
        """A file of each, by its stem. A large conversion has a folder of its name."""
        changed = {}
        for path in reading.sources:
            file = PurePosixPath(path)
            for stem in (pass_stem(file.stem), *self._passes.get(path, ())):
                changed[stem] = file.name
            changed.setdefault(pass_stem(f"Convert{file.parent.name}"), file.name)
        return changed

    def _of_failure(self, reading: Reading) -> Iterator[Sign]:
        if not (failure := self.clues.failure):
            return
        message, name = reading.patch.message.lower(), self._failing
        if name and (file := self._passes_changed(reading).get(pass_stem(name))):
            yield Sign("failing pass", 1, f"changes {file}, of the failing pass {name}")
        elif any(PurePosixPath(path).parent in self._failing_folders for path in reading.sources):
            yield Sign("beside the failing pass", 1, f"changes code beside the failing pass {name}")
        if len(stem := pass_stem(name)) > 5 and stem in re.sub(r"[\W_]", "", message):
            yield Sign("names the failing pass", 1, f"its message names {name}")
        named = set(
            re.findall(r"\w+\.(?:cpp|cc|c|h)\b", " ".join(failure.stack + failure.messages))
        )
        if files := sorted(named & {PurePosixPath(path).name for path in reading.sources}):
            yield Sign("stack", 1, f"changes {files[0]}, which the failure names")
        for kind, place, text in (
            ("message in the text", "its message", " ".join(message.split())),
            ("message in the diff", "its diff", (reading.code + reading.tests).lower()),
        ):
            if found := sorted(phrase for phrase in self._phrases if phrase in text):
                yield Sign(kind, min(len(found), 2) / 2, f'{place} has "{found[0]}" of the error')

    def _of_passes(self, reading: Reading) -> Iterator[Sign]:
        clues, changed = self.clues, self._passes_changed(reading)
        focus = (len(reading.sources) or 1) ** -0.25
        differing = [
            (focus * self._pass_rarity(stem) * (0.4 + 0.6 * 0.9**position), stem)
            for position, stem in enumerate(clues.differing_passes)
            if stem in changed
        ]
        if differing:
            strength, stem = max(differing)
            first = "the first pass" if stem == clues.differing_passes[0] else "a pass"
            why = (
                f"changes {clues.repro.passes[stem]}, {first} that treats the two sides differently"
            )
            yield Sign("differing pass", strength, why)
        working = changed.keys() & clues.repro.passes
        for kind, stems in (
            ("working pass", working),
            ("own pass", working - {*clues.trivial.passes}),
        ):
            if stems:
                stem = max(sorted(stems), key=self._pass_rarity)
                why = f"changes {clues.repro.passes[stem]}, which works on this program"
                yield Sign(kind, focus * self._pass_rarity(stem), "" if differing else why)
        if clues.sizes_differ and any(map(_CHOOSES_SIZES.search, reading.sources)):
            yield Sign("configuration", focus, "changes how tile sizes are chosen, and they differ")

    def _of_ops(self, reading: Reading) -> Iterator[Sign]:
        for kind, ops, which in (
            ("program's ops", self.clues.program & self.clues.own_ops, "the program has"),
            ("own ops", self.clues.own_ops - self.clues.program, "its IR has later"),
            ("named ops", self.clues.named_ops, "the failure names"),
            ("one-sided ops", self.clues.one_sided_ops, "only one side's IR has"),
        ):
            names = {op_key(op): op for op in sorted(ops)}
            strength, keys = self._op_rarity.best(dict.fromkeys(names, 1), reading.ops)
            listed = " and ".join(names[key] for key in keys[:2])
            yield Sign(kind, strength, f"mentions {listed}, which {which}")
        rarities = {key: self._op_rarity(key) for key in reading.ops}
        foreign = sum(rarity for key, rarity in rarities.items() if key not in self._ops)
        yield Sign("foreign ops", (foreign + 0.5) / (sum(rarities.values()) + 1))

    @cached_property
    def _words(self) -> dict[str, float]:
        clues, weights = self.clues, dict[str, float]()
        for weight, texts in (
            (0.2, clues.repro.ops),
            (0.5, (clues.repro.passes[stem] for stem in clues.differing_passes)),
            (0.6, clues.own_ops | clues.one_sided_ops),
            (0.7, clues.messages),
            (1.0, (*clues.program, *clues.named_ops, *clues.flags, self._failing, *clues.traits)),
        ):
            weights |= dict.fromkeys(words(" ".join(texts)), weight)
        return weights

    def _of_words(self, reading: Reading) -> Iterator[Sign]:
        for kind, terms in (("subject", reading.title), ("body", reading.body)):
            strength, stems = self._word_rarity.best(self._words, terms)
            listed = ", ".join(terms[stem] for stem in stems)
            yield Sign(kind, strength, f"is about {listed}" if kind == "subject" else "")
        rarities = {stem: self._word_rarity(stem) for stem in words(reading.patch.subject)}
        known = sum(rarity for stem, rarity in rarities.items() if stem in self._words)
        yield Sign("familiar subject", known / (sum(rarities.values()) + 0.5))

    def _of_kind(self, reading: Reading) -> Iterator[Sign]:
        patch, failure = reading.patch, self.clues.failure
        if self.clues.fixed and failure:
            yield Sign("says fix", bool(_SAYS_FIX.search(patch.subject)), "says that it is a fix")
            yield Sign("links an issue", bool(_LINKS_AN_ISSUE.search(patch.message)))
            outcome = _OUTCOME_WORDS.get(failure.outcome)
            yield Sign("same outcome", bool(outcome and re.search(outcome, patch.message.lower())))
            yield Sign("adds a test", bool(reading.tests))
        yield Sign("says no change", bool(_SAYS_NO_CHANGE.search(patch.subject)))
        yield Sign("broad", math.log10(len(reading.sources) or 1))
        moved = [path for path in (LLVM, *FRONTENDS) if path in reading.sources]
        yield Sign("submodule", bool(moved), f"moves {' and '.join(moved)}")
        if LLVM in moved and (why := self.clues.points_to_llvm):
            yield Sign("back end", 1, f"moves LLVM, and {why}")
