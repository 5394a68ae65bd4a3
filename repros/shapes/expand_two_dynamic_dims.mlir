// Expanding one dimension into two dynamic ones did not compile.
//
// ISSUE: https://github.com/iree-org/iree/issues/17760
// BUG: error: division by non-positive value is not supported
// TAGS: linalg, dynamic-shapes
//
// The report has this op and trigger; the message is the one that the releases give.
//
// The result is exported with the two sizes that were given, and not with sizes got by a division.
// RUN(iree>=3.3): FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.tensor.reshape {{.*}} -> tensor<?x?x3xf32>{%arg1, %arg2}
// CHECK: hal.tensor.export {{.*}} : tensor<?x?x3xf32>{%arg1, %arg2}
func.func @main(%x: tensor<?x3xf32>, %rows: index, %columns: index) -> tensor<?x?x3xf32> {
  %expanded = tensor.expand_shape %x [[0, 1], [2]] output_shape [%rows, %columns, 3]
      : tensor<?x3xf32> into tensor<?x?x3xf32>
  return %expanded : tensor<?x?x3xf32>
}
