// A softmax over the logits gathered for each sequence's last token kept a whole row of the
// vocabulary in shared memory.
//
// ISSUE: https://github.com/iree-org/iree/issues/21107
// FIX(rocm): https://github.com/iree-org/iree/pull/21117 after 3.5.0
// BUG(rocm): error: uses {{[0-9]+}} bytes of shared memory
// BUG(cpu): error: exceeded stack allocation limit
// TAGS: linalg, gather
// FLAGS(rocm, iree>=3.3): --iree-opt-level=O3
//
// The cpu failure is another bug, which needs --iree-opt-level=O3: the kernel overflows its stack limit.
//
// The softmax kernel does the lookup itself, and shares only partial results, far less than a row.
// RUN(rocm, iree>=3.5): FileCheck %s --input-file=%{isa}
// CHECK: softmax_2x16384{{.*}}:
// CHECK: {{global|buffer}}_load_dwordx2
// CHECK: v_exp_f32
// CHECK: .amdhsa_group_segment_fixed_size {{[0-9]{1,4}$}}
!rows = tensor<2x16384xf32>
func.func @main(%logits: tensor<2x2x16384xf16>, %last: tensor<2xi64>) -> !rows {
  %empty = tensor.empty() : !rows
  %picked = linalg.generic {
      indexing_maps = [affine_map<(batch, word) -> (batch)>, affine_map<(batch, word) -> (batch, word)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%last : tensor<2xi64>) outs(%empty : !rows) {
  ^bb0(%wanted: i64, %unused: f32):
    %batch = linalg.index 0 : index
    %word = linalg.index 1 : index
    %token = arith.index_cast %wanted : i64 to index
    %logit = tensor.extract %logits[%batch, %token, %word] : tensor<2x2x16384xf16>
    %wide = arith.extf %logit : f16 to f32
    linalg.yield %wide : f32
  } -> !rows
  %weights = linalg.softmax dimension(1) ins(%picked : !rows) outs(%empty : !rows) -> !rows
  return %weights : !rows
}
