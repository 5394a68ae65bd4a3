"""The compile commands in a report or a script. They are read as text, and never run."""

import itertools
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from iree_regress.adding.report.trust import is_safe, without_empty_options
from iree_regress.adding.report.versions import CLAUSE_END, says_it_works
from iree_regress.adding.sources.material import ReportText
from iree_regress.toolchain.releases import BACKEND_FLAG, DEVICE_FLAG
from iree_regress.toolchain.targets import FAMILIES

_TOOL = re.compile(
    r"\b(iree-(?:compile|opt|run-mlir|(?:run|benchmark)-module)|(?:torch-)?mlir-opt)"
    r"(?:\.exe)?[\"']?[ \t]+"
)
_MOST_COMMANDS = 200
_MOST_WORDS = 300
_LONGEST_COMMAND = 10_000
_CONTINUATION = re.compile(r"(?:\\|(?<= )[\^`])[ \t]*+\n|\n(?=[ \t]*+--?[a-z])")
_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export |readonly |local )?(\w+)="""
    r"""(?:"([^"]{0,4000})"|'([^']{0,4000})'|\(((?:[^()]|\([^()]{0,200}\)){0,4000}+)\)|(\S{1,4000}))""",
    re.MULTILINE,
)
_VARIABLE = re.compile(r'("?)\$(?:\{(\w+)(?:\[[@*]\])?\}|(\w+))\1')
_PYTHON_BACKENDS = re.compile(r"target_backends?\s*=\s*\[?[\"']([\w-]+)")
_NAMED_BACKEND = re.compile(r"(?i)(?:\[|\b(?:on|with|for|the) `?)(vmvx|vulkan|cuda)\b")
_LOOSE_FLAG = re.compile(r"--iree-[\w-]+(?:=[^\s\"'`]+)?")
_BACKEND_FLAGS = (BACKEND_FLAG, "--iree-hal-local-target-device-backends")
_CHIP_FLAG = re.compile(r"--iree-(rocm|hip|cuda|vulkan)-target(-chip|-triple)?|.*-llvm-target-arch")
_OTHER_NAMES = {"amdgpu": "rocm", "local-task": "cpu", "local-sync": "cpu"}
# They only change what is printed, or how the module is wrapped or called.
_COSMETIC = re.compile(
    r"--(mlir-|debug|o$|output-format|split-input|verify|iree-vm-bytecode-module-out"
    r"|(input|function|expected_output|device)$)"
)


@dataclass(frozen=True)
class CompileCommand:
    tool: str = "iree-compile"
    flags: tuple[str, ...] = ()
    """Those that are safe, without the ones that choose the target."""
    backends: tuple[str, ...] = ()
    """As target families where there is one, else as the report names them."""
    chip: str = ""
    devices: int = 1
    files: tuple[str, ...] = ()
    """The names of its inputs."""
    refused: tuple[str, ...] = ()
    target_flags: tuple[str, ...] = ()
    """Those that choose the target, as the report writes them."""

    def __str__(self) -> str:
        return shlex.join([self.tool, *self.flags])


def find_commands(texts: Sequence[ReportText]) -> list[CompileCommand]:
    """In the report's order. With no command line, flags from anywhere in it make up one."""
    commands = [
        parse_command("iree-opt" if tool.endswith("opt") else "iree-compile", words)
        for text in texts
        for tool, words in command_lines(text.content)
        if not tool.endswith("-module")
    ]
    if not any(command.tool == "iree-compile" for command in commands):
        whole = "\n".join(text.content for text in texts)
        words = [f"{BACKEND_FLAG}={name}" for name in _PYTHON_BACKENDS.findall(whole)]
        words += [] if commands else _LOOSE_FLAG.findall(whole)
        commands.append(parse_command("iree-compile", words))
        if not commands[-1].backends and texts and (named := _backend_in_prose(texts[0].content)):
            commands.append(parse_command("iree-compile", [*words, f"{BACKEND_FLAG}={named}"]))
    return list(dict.fromkeys(commands))


def _backend_in_prose(text: str) -> str:
    """The first that is not tried by default, unless the report says that it works."""
    for clause in CLAUSE_END.split(text):
        if (found := _NAMED_BACKEND.search(clause)) and not says_it_works(clause):
            return FAMILIES[name].backend if (name := found[1].lower()) in FAMILIES else name
    return ""


def parse_command(tool: str, words: Sequence[str]) -> CompileCommand:
    kept: list[str] = []
    refused: list[str] = []
    target_flags: list[str] = []
    files, backends, devices, chip = [], [], [], ""
    for word in map(without_empty_options, _with_values(words[:_MOST_WORDS])):
        name, _, value = word.partition("=")
        if name in (DEVICE_FLAG, *_BACKEND_FLAGS) or _CHIP_FLAG.fullmatch(name):
            target_flags += [word] * is_safe(word, tool)
        if not word.startswith("-"):
            files += re.findall(r"(?<![\w.-])[\w.-]+\.(?:mlir|mlirbc)$", word)
        elif name == DEVICE_FLAG:
            devices.append(re.sub(r"^\w+=|[\[,].*", "", value))  # A list means one of them.
        elif name in _BACKEND_FLAGS:
            backends += value.split(",")
        elif _CHIP_FLAG.fullmatch(name):
            chip = value
        elif not _COSMETIC.match(name):
            (kept if is_safe(word, tool) else refused).append(word)
    named = backends + [device for device in devices if device != "local" or not backends]
    return CompileCommand(
        tool,
        tuple(dict.fromkeys(kept)),
        tuple(dict.fromkeys(_family(name) for name in named if re.fullmatch(r"[\w-]+", name))),
        chip,
        min(max(len(devices), 1), 99),
        tuple(files),
        tuple(refused),
        tuple(target_flags),
    )


def command_lines(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each program of IREE's that the text runs, with its arguments."""
    text = _CONTINUATION.sub(" ", _expanded(text))
    tools = list(itertools.islice(_TOOL.finditer(text), _MOST_COMMANDS))
    for tool, following in itertools.zip_longest(tools, tools[1:]):
        end = min(following.start() if following else len(text), tool.end() + _LONGEST_COMMAND)
        words = _words(re.split(r"[`\n]", text[tool.end() : end], maxsplit=1)[0])
        if any(re.match(r"--?[a-z]", word) for word in words) and "--version" not in words:
            yield tool[1], words


def _expanded(text: str) -> str:
    """With a script's variables filled in, as text."""
    values = {
        name: " ".join("".join(forms).replace("\\\n", " ").split())
        for name, *forms in _ASSIGNMENT.findall(text)
    }
    return _VARIABLE.sub(lambda use: values.get(use[2] or use[3], use[0]), text, count=_MOST_WORDS)


def _words(line: str) -> list[str]:
    """Up to the first operator of the shell."""
    line = re.sub("[\u201c\u201d]", '"', re.sub("[\u2018\u2019]", "'", line))
    lexer = shlex.shlex(line, posix=True, punctuation_chars=";|&>")
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    words = []
    try:
        for word in lexer:
            if word and not word.strip(";|&>"):
                break
            words.append(word)
    except ValueError:
        pass  # An apostrophe in the sentence that follows the command.
    return words


def _with_values(words: Sequence[str]) -> Iterator[str]:
    """Each flag with two dashes, and with its value after `=` even where a space stood."""
    pending = list(reversed(words))
    while pending:
        word = re.sub(r"^-(?=[a-z])", "--", pending.pop())
        takes_next = re.fullmatch(r"--(o|.*-(backends|device|target|chip|type|to|pipeline))", word)
        if takes_next and pending and not pending[-1].startswith("-"):
            word += f"={pending.pop()}"
        yield word.rstrip(".,")


def _family(name: str) -> str:
    spellings = {
        s: key for key, family in FAMILIES.items() for s in (family.backend, family.device)
    }
    return (spellings | _OTHER_NAMES).get(name, name)
