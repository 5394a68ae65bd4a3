// triu was decomposed into an arange that was then not legalized.
//
// ISSUE: https://github.com/iree-org/iree/issues/17415
// FIX: https://github.com/llvm/torch-mlir/pull/3330 after 20240410.859
// BUG: error: failed to legalize operation 'torch.aten.arange.start_step'
// TAGS: torch
//
// The positions become loop indices, and an element is kept where its column is past its row.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-COUNT-2: linalg.index
// CHECK: arith.cmpi sge, {{.*}} : i64
// CHECK: arith.select {{.*}} : f32
func.func @main(%x: !torch.vtensor<[8,9],f32>) -> !torch.vtensor<[8,9],f32> {
  %diagonal = torch.constant.int 1
  %upper = torch.aten.triu %x, %diagonal : !torch.vtensor<[8,9],f32>, !torch.int -> !torch.vtensor<[8,9],f32>
  return %upper : !torch.vtensor<[8,9],f32>
}
