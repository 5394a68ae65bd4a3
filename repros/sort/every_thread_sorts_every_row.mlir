// A sort was launched with two waves and not divided among their threads. Each of them swapped the same
// elements in place, with no barrier, so values were lost or doubled. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/issues/20358
// FIX: https://github.com/iree-org/iree/pull/20411 after 3.3.0
// BUG(rocm): wrong: result 0: {{[0-9]+}} of 128 elements differ{{[\s\S]*}}a race
// BUG(rocm): check: rocdl.workitem.id.x
// TAGS: stablehlo
//
// The sort's kernel asks which thread it is.
// RUN(rocm, iree>=3.3): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: llvm.func @{{.*}}sort
// CHECK-NOT: llvm.return
// CHECK: rocdl.workitem.id.x
!rows = tensor<4x32xi32>
func.func @main(%keys: !rows) -> !rows {
  %squares = stablehlo.multiply %keys, %keys : !rows
  %sorted = "stablehlo.sort"(%squares) ({
  ^bb0(%left: tensor<i32>, %right: tensor<i32>):
    %in_order = stablehlo.compare LT, %left, %right : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %in_order : tensor<i1>
  }) {dimension = 1 : i64, is_stable = false} : (!rows) -> !rows
  return %sorted : !rows
}
