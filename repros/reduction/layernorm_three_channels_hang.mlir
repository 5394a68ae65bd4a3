// A channels-last layer norm over 3 channels became one reduction of a 49152-wide vector, which LLVM took
// too long to compile.
//
// ISSUE: https://github.com/iree-org/iree/issues/23340
// FIX: https://github.com/iree-org/iree/pull/23394 after 3.10.0
// BUG(rocm): hang
// TARGETS: rocm
// REQUIRES: iree>=3.3
// FLAGS: --iree-opt-level=O3
// TIMEOUT: 15
// TAGS: linalg
//
// Several passes are slow in turn, so the one that meets the time-out depends on the machine.
// The bug needs the explicit dispatch region, which is too large for a CPU's stack.
// --iree-opt-level came with 3.3.
//
// The sums are shared among the lanes and the waves, and no vector has a thousand elements.
// RUN(iree>=3.10): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK-NOT: vector<{{[0-9][0-9][0-9][0-9]+}}x
// CHECK: rocdl.update.dpp
// CHECK: barrier
// CHECK: rsqrt
// CHECK-NOT: vector<{{[0-9][0-9][0-9][0-9]+}}x
!image = tensor<2x16384x3xbf16>
!planes = tensor<2x3x16384xbf16>
!weights = tensor<16384x3xbf16>
!sums = tensor<2xbf16>
#all = affine_map<(n, i, j) -> (n, i, j)>
#sample = affine_map<(n, i, j) -> (n)>
#weight = affine_map<(n, i, j) -> (i, j)>
func.func @main(%x: !image, %gain: !weights, %shift: !weights) -> !image {
  %zero = arith.constant 0.0 : bf16
  %count = arith.constant 49152.0 : bf16
  %empty_image = tensor.empty() : !image
  %empty_sums = tensor.empty() : !sums
  %zeros = linalg.fill ins(%zero : bf16) outs(%empty_sums : !sums) -> !sums
  %empty_planes = tensor.empty() : !planes
  %result = flow.dispatch.region -> (!image) {
    %planes = linalg.transpose ins(%x : !image) outs(%empty_planes : !planes) permutation = [0, 2, 1]
    %sums = linalg.reduce { arith.addf } ins(%planes : !planes) outs(%zeros : !sums) dimensions = [1, 2]
    %spreads = linalg.generic {indexing_maps = [#all, #sample, #sample],
        iterator_types = ["parallel", "reduction", "reduction"]}
        ins(%planes, %sums : !planes, !sums) outs(%zeros : !sums) {
    ^bb0(%value: bf16, %sum: bf16, %partial: bf16):
      %mean = arith.divf %sum, %count : bf16
      %centred = arith.subf %value, %mean : bf16
      %square = arith.mulf %centred, %centred : bf16
      %spread = arith.addf %square, %partial : bf16
      linalg.yield %spread : bf16
    } -> !sums
    %normed = linalg.generic {indexing_maps = [#all, #sample, #sample, #weight, #weight, #all],
        iterator_types = ["parallel", "parallel", "parallel"]}
        ins(%x, %sums, %spreads, %gain, %shift : !image, !sums, !sums, !weights, !weights) outs(%empty_image : !image) {
    ^bb0(%value: bf16, %sum: bf16, %spread: bf16, %factor: bf16, %offset: bf16, %unused: bf16):
      %mean = arith.divf %sum, %count : bf16
      %centred = arith.subf %value, %mean : bf16
      %scale = math.rsqrt %spread : bf16
      %unit = arith.mulf %centred, %scale : bf16
      %scaled = arith.mulf %unit, %factor : bf16
      %shifted = arith.addf %scaled, %offset : bf16
      linalg.yield %shifted : bf16
    } -> !image
    flow.return %normed : !image
  }
  return %result : !image
}
