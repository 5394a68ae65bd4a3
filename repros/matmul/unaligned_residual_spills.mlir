// An unaligned linear layer with a residual added to it spilled about 500 registers.
//
// ISSUE: https://github.com/iree-org/iree/issues/22536
// BUG(rocm): check: spills
// TAGS: torch
// LIMIT(rocm): spills <= 0
//
// The kernel keeps its matrix instructions, and nothing of it goes to scratch memory.
// RUN(rocm, iree>=3.8): FileCheck %s --input-file=%{isa}
// CHECK: matmul{{.*}}36x65x65
// CHECK-NOT: scratch_{{load|store}}
// CHECK: v_mfma_f32
// CHECK-NOT: scratch_{{load|store}}
!tokens = !torch.vtensor<[36,65],f32>
!weights = !torch.vtensor<[65,65],f32>
!bias = !torch.vtensor<[65],f32>
func.func @main(%tokens: !tokens, %weights: !weights, %bias: !bias, %residual: !tokens) -> !tokens {
  %one = torch.constant.int 1
  %projected = torch.aten.linear %tokens, %weights, %bias : !tokens, !weights, !bias -> !tokens
  %sum = torch.aten.add.Tensor %residual, %projected, %one : !tokens, !tokens, !torch.int -> !tokens
  return %sum : !tokens
}
