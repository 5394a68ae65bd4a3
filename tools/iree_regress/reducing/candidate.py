"""A program with its directives, and what makes one smaller than another."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from iree_regress.authoring.header import Header
from iree_regress.mlir import generic_form
from iree_regress.mlir.ir import Op, count_ops
from iree_regress.mlir.resources import Blobs, blobs_used
from iree_regress.mlir.tensor_types import sizes_in
from iree_regress.reducing.functions import tidied


@dataclass(frozen=True, eq=False)
class Candidate:
    module: Op
    blobs: Blobs
    header: Header

    def edited(self, module: Op) -> "Candidate":
        module = tidied(self.module, module)
        return replace(self, module=module, blobs=blobs_used(module, self.blobs))

    @cached_property
    def ops(self) -> int:
        return count_ops(self.module)

    @cached_property
    def generic_text(self) -> str:
        return generic_form.text_of(self.module)

    @cached_property
    def size(self) -> tuple[int, int, int]:
        """Each accepted candidate is smaller in this order, so every search ends."""
        ops = list(self.module.walk())
        values = [v for op in ops for v in op.results]
        values += [v for op in ops for block in op.blocks for v in block.arguments]
        elements = sum(math.prod(sizes_in(value.type)) for value in values)
        data = sum(map(len, self.blobs.values()))
        return len(ops), elements, len(self.generic_text) + data + len(self.header.flags)
