// A row was shared among three waves, and their partial maxima were combined by four lanes. The fourth
// lane was padded with 0, so the maximum of an all-negative row was 0. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/pull/21315
// FIX: https://github.com/iree-org/iree/pull/21315 after 3.5.0
// BUG(rocm): wrong: result 0: 4 of 4 elements differ; the worst, at [3], is 0.0,
// BUG(rocm): check: 0xFF800000
// TAGS: linalg
//
// After the barrier, the lane that has no partial maximum to load takes minus infinity.
// RUN(rocm, iree>=3.5): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: %[[LOWEST:[0-9]+]] = llvm.mlir.constant(dense<0xFF800000> : vector<1xf32>)
// CHECK: barrier
// CHECK: llvm.intr.masked.load{{.*}}, %[[LOWEST]]{{[ )]}}
func.func @main(%scores: tensor<4x768xf32>) -> tensor<4xf32> {
  %lowest = arith.constant 0xFF800000 : f32
  %empty = tensor.empty() : tensor<4xf32>
  %start = linalg.fill ins(%lowest : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %maxima = linalg.reduce ins(%scores : tensor<4x768xf32>) outs(%start : tensor<4xf32>) dimensions = [1]
    (%score: f32, %so_far: f32) {
      %larger = arith.maximumf %score, %so_far : f32
      linalg.yield %larger : f32
    }
  return %maxima : tensor<4xf32>
}
