// A reshape was folded into a splat at the splat's place, where the new sizes were not yet known.
//
// ISSUE: https://github.com/iree-org/iree/issues/18815
// FIX: https://github.com/iree-org/iree/pull/18818 after 20240828.999
// BUG: error: operand #1 does not dominate this use
// TAGS: linalg, dynamic-shapes
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: %[[COLUMNS:.*]] = arith.divui
// CHECK: flow.tensor.splat {{.*}} tensor<?x?xf32>{%{{.*}}, %[[COLUMNS]]}
func.func @main(%values: tensor<?xf32>, %groups: tensor<i64>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %length = tensor.dim %values, %c0 : tensor<?xf32>
  %first = tensor.extract %values[%c0] : tensor<?xf32>
  %repeated = flow.tensor.splat %first : tensor<?xf32>{%length}
  %wanted = tensor.extract %groups[] : tensor<i64>
  %rows = arith.index_cast %wanted : i64 to index
  %columns = arith.divui %length, %rows : index
  %table = flow.tensor.reshape %repeated : tensor<?xf32>{%length} -> tensor<?x?xf32>{%rows, %columns}
  return %table : tensor<?x?xf32>
}
