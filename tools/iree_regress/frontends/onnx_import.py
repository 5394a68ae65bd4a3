"""IREE's ONNX importer, with each node's name kept as its op's location. Run it as a child."""

import sys
from pathlib import Path

from iree.compiler import ir
from iree.compiler.extras import onnx_importer
from iree.compiler.tools.import_onnx.__main__ import load_onnx_model, parse_arguments

from iree_regress.frontends.exported_program import with_known_locations

if __name__ == "__main__":
    model = onnx_importer.ModelInfo(load_onnx_model(parse_arguments([sys.argv[1]])))
    module = model.create_module(context=ir.Context())
    onnx_importer.NodeImporter.define_function(model.main_graph, module.operation).import_all()
    module.operation.verify()
    Path(sys.argv[2]).write_text(with_known_locations(module), "utf-8")
