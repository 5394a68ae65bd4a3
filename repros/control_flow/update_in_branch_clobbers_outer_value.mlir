// The copy before an update inside an scf.if was elided, although the original is read again after the branch.
//
// ISSUE: https://github.com/iree-org/iree/pull/23257
// FIX: https://github.com/iree-org/iree/pull/23257 after 3.10.0
// BUG: wrong: result 0: 1 of 4 elements differ; the worst, at [0]
// BUG: check: stream.cmd.copy
// TAGS: linalg, in-place
// RUN(iree>=3.10.0): FileCheck %s --input-file=%{ir:stream}
// CHECK: stream.cmd.copy {{.*}}, %c16 :
// CHECK-NEXT: stream.cmd.fill {{.*}}[%c0 for %c4]
func.func @main(%seed: tensor<4xf32>, %steps: index) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %blank = arith.constant dense<0.0> : tensor<1xf32>
  %squares = arith.mulf %seed, %seed : tensor<4xf32>
  %many = arith.cmpi sgt, %steps, %c1 : index
  %chosen = scf.if %many -> tensor<4xf32> {
    %others = flow.tensor.update %blank, %squares[%c0] : tensor<1xf32> -> %squares as tensor<4xf32>
    %next = arith.addf %seed, %others : tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  } else {
    scf.yield %seed : tensor<4xf32>
  }
  %sum = arith.addf %chosen, %squares : tensor<4xf32>
  return %sum : tensor<4xf32>
}
