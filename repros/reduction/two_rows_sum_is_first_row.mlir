// The sum of two rows of dynamic width was the first row. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/pull/21063
// FIX: https://github.com/iree-org/iree/pull/21063 after 3.5.0
// BUG(rocm): wrong: result 0: 100 of 100 elements differ; the worst, at [0], is -1.125
// BUG(rocm): check: read|write
// TAGS: linalg
//
// The first lane wrote both values to shared memory for the lanes to read back. With no barrier there, LLVM moved the
// read into the branch of that lane.
//
// Two rows are too few to share among lanes.
// RUN(rocm, iree>=3.5): FileCheck %s --input-file=%{isa}
// CHECK: main_dispatch_0_{{[a-z]+}}_Dx2_f32
// CHECK-NOT: ds_{{read|write}}
#x = affine_map<(column, row) -> (row, column)>
#sums = affine_map<(column, row) -> (column)>
func.func @main(%x: tensor<2x?xf32>) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %width = tensor.dim %x, %c1 : tensor<2x?xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty(%width) : tensor<?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %sums = linalg.generic {indexing_maps = [#x, #sums], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<2x?xf32>) outs(%zeros : tensor<?xf32>) {
  ^bb0(%a: f32, %b: f32):
    %next = arith.addf %a, %b : f32
    linalg.yield %next : f32
  } -> tensor<?xf32>
  return %sums : tensor<?xf32>
}
