"""The files that RUN and INPUT lines and flags can read, where their words tell."""

import re
import shlex
from collections.abc import Iterable, Iterator

from iree_regress.mlir import source
from iree_regress.repro.repro import Repro
from iree_regress.repro.substitutions import substitute_plain
from iree_regress.system import watching
from iree_regress.system.reads import Reads

# Each reads only its standard input and the files that its words name.
_KNOWN_PROGRAMS = re.compile(
    r"iree-(compile|opt|link|run-(module|mlir)|(benchmark|check|dump)-module|\w+-parameters)"
    r"|FileCheck|cat|cmp|cp|cut|diff|echo|false|grep|head|mkdir|mv|od|printf|rm|sed|sort|tail"
    r"|tee|test|touch|tr|true|uniq|wc|\[|:"
)
_FROM_PACKAGES = re.compile(r"[\w-]+-opt")
# In the place of a substitution stands a character that no shell and no flag gives a meaning.
_FILE, _FOLDER, _PYTHON = "\ue000", "\ue001", "\ue002"
_STAND_INS = {"%": "%", "s": _FILE, "S": _FOLDER, "p": _FOLDER, "python": _PYTHON}
_STAND_INS |= {"compile": "iree-compile", "{pathsep}": ":"}
_QUOTED = re.compile(r"""'[^']*'|\\.|"(?:[^"\\$`]|\\.)*\"""")
_EXPANDS = re.compile(r"""[$`*?~{}"(\n]|\[\S""")
# The word comes before the look behind, which lets `re` skip ahead to it.
_OBJECT = re.compile(rb'path(?<!\wpath) *= *"(/[^"\n]+)"')
_STREAMS = re.compile(r"/dev/(null|zero|std\w+|fd/\d+)")


class _Unknown(Exception):
    pass


def command_reads(repro: Repro, commands: Iterable[str], flags: Iterable[str]) -> Reads:
    """As they are now. What `%python` reads is watched while it runs."""
    try:
        words = [word for command in commands for word in _arguments(repro, _marked(command))]
        names = {name for word in (*words, *map(_marked, flags)) for name in _paths_in(word)}
    except _Unknown as reason:
        return Reads(unknown=str(reason))
    places = {ord(_FILE): str(repro.path), ord(_FOLDER): str(repro.path.parent)}
    reads = Reads.of_paths(sorted(name.translate(places) for name in names))
    if {watching.FOLDER, watching.SPECIAL} & set(reads.states.values()):
        return Reads(reads.states, "a program is given a folder or a device")
    return reads


def possible_reads(repro: Repro, flags: Iterable[str]) -> Reads:
    """On any target and release, without running it: unknown if it starts `%python`."""
    commands = [line.value for name in ("INPUT", "RUN") for line in repro.named(name)]
    lines = [line for name in ("FLAGS", "RUN-FLAGS") for line in repro.named(name)]
    own = [flag for line in lines for flag in shlex.split(line.value)]
    python = Reads(unknown="it runs %python" * any("%python" in each for each in commands))
    return command_reads(repro, commands, [*own, *flags]) | linked_objects(repro) | python


def linked_objects(repro: Repro) -> Reads:
    """The object files that a program names by their full paths, for the compiler to link."""
    named = map(_OBJECT.findall, source.blocks(repro.path))
    return Reads.of_paths(name.decode(errors="replace") for names in named for name in names)


def _marked(text: str) -> str:
    return substitute_plain(text, lambda name: [_STAND_INS.get(name, "scratch")])


def _arguments(repro: Repro, command: str) -> Iterator[str]:
    if _EXPANDS.search(_QUOTED.sub("", command)):
        raise _Unknown("the shell makes some of its words")
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    program = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise _Unknown(error) from None
    for word in words:
        if word in ("|", "||", "&&", ";", "&", "|&"):
            program = ""
        elif program:
            if program == _PYTHON and re.fullmatch(r"-[a-zA-Z]*[EIS][a-zA-Z]*", word):
                raise _Unknown(f"python {word} cannot be watched")
            if program == "sed" and re.search(r"(^|[;/\d\s])[gIp]*e(\s|;|$)|^-f|^--file", word):
                raise _Unknown("sed may start a program")
            yield word
        elif word not in ("not", "--crash", "!"):
            packaged = repro.named("PACKAGES") and _FROM_PACKAGES.fullmatch(word)
            if not (word == _PYTHON or packaged or _KNOWN_PROGRAMS.fullmatch(word)):
                raise _Unknown(f"{word} may read any file")
            program = word


def _paths_in(word: str) -> Iterator[str]:
    """A relative path stays in the evaluation's own folder, unless it climbs out."""
    if re.match(r"@|--?flagfile", word):
        raise _Unknown("a file of flags may name any file")
    starts = re.finditer(rf"(?:^|(?<=[\s=@,:'\"])|(?<=^-\w))/|[{_FILE}{_FOLDER}]", word)
    for rest in (word[start.start() :] for start in starts):
        # A path may hold a space or a comma, or end at one.
        ends = [end.start() for end in re.finditer(r"""[\s,:;'"(){}]|$""", rest)]
        yield from (rest[:end] for end in ends[:20] if not _STREAMS.fullmatch(rest[:end]))
    if re.search(r"(^|[=@,:]|scratch/)\.\.(/|$)", word):
        raise _Unknown("a path leaves the evaluation's folder")
