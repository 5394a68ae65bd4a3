"""The emulator's decoder against LLVM's assembler and disassembler."""

import random
import re
import struct

import pytest
from assembly import link, needs_llvm

from emulator_decoder import assembled, code_objects, decoded, differences, listing_of, table_rows
from iree_regress.repro.corpus import load_repro
from iree_regress.toolchain.selection import select_toolchain
from support import LAST_WITH_GFX940, ROOT

pytestmark = needs_llvm

# Of each encoding: its fixed bits, where its opcode is and how wide, and its other fields as
# (lowest bit, width, likely values).
_SCALARS = (0, 4, 8, 106, 124, 126, 129, 193, 235, 237, 242, 248, 253, 255)
_SOURCES = (*_SCALARS, *[256, 260, 264, 300] * 6)
_EVEN = (0, 4, 8, 40)


def _flags(*positions):
    return [(position, 1, (0, 0, 0, 0, 0, 1)) for position in positions]


_THREE_SOURCES = [(0, 8, _EVEN), *((low, 9, _SOURCES) for low in (32, 41, 50))]
_SHORT = [(0, 9, (*_SOURCES, *[249, 250] * 10)), (32, 8, _EVEN), (40, 9, (2, 6, 0x84, 0x111, 0x130, 0x142, 0x153)), (49, 2, (0, 1, 2, 3)), (56, 3, (0, 5, 6)), *_flags(51, 52, 53, 54, 55, 59, 60, 61, 63)]  # fmt: skip
_ENCODINGS = [
    (0x80000000, 23, 6, [(0, 8, _SCALARS), (8, 8, _SCALARS), (16, 7, _EVEN), (32, 32, (0x12345,))]),
    (0xB0000000, 23, 5, [(0, 16, (0x801, 0xFFF0)), (16, 7, _EVEN), (32, 32, (3,))]),
    (0xBE800000, 8, 6, [(0, 8, _SCALARS), (16, 7, _EVEN), (32, 32, (0x87654321,))]),
    (0xBF000000, 16, 5, [(0, 8, _SCALARS), (8, 8, _SCALARS), (32, 32, (0x12345,))]),
    (0xBF800000, 16, 5, [(0, 16, (0, 3, 0x70, 0xC07F))]),
    (0xC0000000, 18, 6, [(0, 6, _EVEN), (6, 7, _EVEN), (17, 1, (0, 1)), (32, 21, (4, 0x1FFFF0)), (57, 7, _EVEN), *_flags(14, 16)]),
    (0x00000000, 25, 6, [*_SHORT, (9, 8, _EVEN), (17, 8, _EVEN)]),
    (0x7E000000, 9, 7, [*_SHORT, (17, 8, _EVEN)]),
    (0x7C000000, 17, 8, [*_SHORT, (9, 8, _EVEN)]),
    (0xD0000000, 16, 10, [*_THREE_SOURCES, *_flags(*range(8, 16), 61, 62, 63)]),
    (0xD3800000, 16, 7, [*_THREE_SOURCES, (59, 2, (3, 3, 3, 0, 1, 2)), (14, 1, (0, 1, 1, 1)), *_flags(8, 9, 10, 11, 12, 13, 15, 61, 62, 63)]),
    (0xD8000000, 17, 8, [(0, 16, (0, 0x41F)), *((low, 8, _EVEN) for low in (32, 40, 48, 56)), *_flags(25)]),
    (0xDC000000, 18, 7, [(0, 13, (0, 16, 0x1FF0)), (14, 2, (0, 1, 2)), (48, 7, (4, 0x7F)), *((low, 8, _EVEN) for low in (32, 40, 56)), *_flags(13, 16, 17, 25, 55)]),
    (0xE0000000, 18, 7, [(0, 12, (0, 16)), (12, 2, (0, 1, 2, 3)), (32, 8, _EVEN), (40, 8, _EVEN), (48, 5, (0, 2)), (56, 8, (4, 124, 128)), *_flags(14, 15, 16, 17, 55)]),
]  # fmt: skip


def _accepted_encodings():
    """Seeded, random encodings of every opcode, of which the emulator would run these."""
    choose = random.Random(0)
    for fixed, low, width, fields in _ENCODINGS:
        for opcode in range(1 << width):
            for attempt in range(32):
                word = fixed | opcode << low
                for position, bits, likely in fields:
                    # The first attempts have no modifiers, which few instructions take all of.
                    if attempt >= 12 or bits > 1 or likely[1]:
                        wild = attempt >= 28 and choose.random() < 0.3
                        word |= (
                            choose.getrandbits(bits) if wild else choose.choice(likely)
                        ) << position
                size, text = decoded(struct.pack("<Q", word))
                if size:
                    yield struct.pack("<Q", word)[:size], text
                elif "lacks the opcode" in text and attempt >= 8:
                    break


def _listing(encodings, folder):
    # The padding keeps a misread size from spreading.
    lines = (f".byte {','.join(map(str, each))}\ns_nop 0\ns_nop 0" for each in encodings)
    return listing_of(link("\n".join(lines), folder / "samples"))


def test_every_row_of_the_table_in_every_form_is_read_as_llvm_reads_it(tmp_path):
    accepted = dict(_accepted_encodings())
    # Going through llvm-mc leaves out what no compiler can emit, such as stray reserved bits.
    texts = [
        text for encoding, text in _listing(accepted, tmp_path).items() if encoding in accepted
    ]
    samples = (
        set(assembled([text for text in texts if not text.startswith(".long")])) & accepted.keys()
    )
    samples |= {each for each in assembled(list(accepted.values())) if each and decoded(each)[0]}
    listing = {
        e: text for e, text in _listing(samples, tmp_path).items() if "/*Invalid" not in text
    }
    assert len(listing) > 5000
    assert differences(listing) == []
    mnemonics = "\n".join({text.split()[0] for text in listing.values()})
    patterns = {row: row.replace("_*_", "_[a-z]+_") for row in table_rows()}
    prefix, suffix = "(flat_|global_|scratch_|buffer_)?", "(_e32|_e64|_sdwa|_dpp)?"
    assert [
        row for row, p in patterns.items() if not re.search(f"(?m)^{prefix}{p}{suffix}$", mnemonics)
    ] == []


@pytest.mark.parametrize(
    "line",
    [
        "s_sendmsg sendmsg(MSG_INTERRUPT)",
        "s_memtime s[0:1]",
        "s_mov_b32 s0, ttmp3",
        "v_cubeid_f32 v0, v1, v2, v3",
        "v_add_f32_e64 v0, v1, v2 mul:2",
        "v_mul_u32_u24_e64 v0, v1, v2 clamp",
        "v_pk_add_f32 v[0:1], v[2:3], 1.0",
        "v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], 0 blgp:1",
        "ds_swizzle_b32 v0, v1 offset:0xe000",
        "tbuffer_load_format_x v0, off, s[0:3], 0",
    ],
)
def test_what_is_not_modelled_is_refused(line):
    (encoding,) = assembled([line])
    size, reason = decoded(encoding)
    assert encoding and size == 0 and reason.startswith("the emulator lacks the ")


def test_a_misread_operand_would_be_noticed():
    (encoding,) = assembled(["v_add_f32_e32 v0, v1, v2"])
    assert not differences({encoding: "v_add_f32_e32 v0, v1, v2"})
    assert differences({encoding: "v_add_f32_e32 v0, v2, v1"})


@pytest.mark.parametrize("release", ["installed", LAST_WITH_GFX940])
def test_the_kernels_of_repros_are_read_as_llvm_reads_them(release):
    names = ("attention/attention_head6", "sort/sort_unused_keys")
    repros = [load_repro(ROOT / "repros" / f"{name}.mlir") for name in names]
    listing = {}
    for file, chip in code_objects(repros, select_toolchain(release)):
        listing |= listing_of(file, chip)
    assert len(listing) > 200
    assert differences(listing) == []
