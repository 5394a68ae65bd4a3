// The host VM folded x - (x + y) to y, losing the sign.
//
// ISSUE: https://github.com/iree-org/iree/pull/20808
// FIX: https://github.com/iree-org/iree/pull/20808 after 3.4.0
// BUG: wrong: result 0: 4 of 4 elements differ; the worst, at [0], is 3.540996, expected -0.45900393
// BUG: check: vm.add.f32
// TAGS: linalg
//
// The sum is computed, and it is what is subtracted.
// RUN: FileCheck %s --input-file=%{ir:vm}
// CHECK: %[[END:[a-z0-9_]+]] = vm.add.f32
// CHECK: vm.sub.f32 %{{.+}}, %[[END]] :
func.func @main(%bounds: tensor<2xf32>, %values: tensor<4xf32>) -> tensor<4xf32> {
  %first = arith.constant 0 : index
  %second = arith.constant 1 : index
  // Scalars outside any tensor op stay on the host.
  %start = tensor.extract %bounds[%first] : tensor<2xf32>
  %width = tensor.extract %bounds[%second] : tensor<2xf32>
  %end = arith.addf %start, %width : f32
  %backwards = arith.subf %start, %end : f32
  %steps = flow.tensor.splat %backwards : tensor<4xf32>
  %moved = arith.addf %values, %steps : tensor<4xf32>
  return %moved : tensor<4xf32>
}
