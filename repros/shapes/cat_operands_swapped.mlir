// Two results of one dispatch, concatenated in the opposite order to the one they were computed in, came out swapped.
//
// ISSUE: https://github.com/iree-org/iree/issues/20819
// FIX: https://github.com/iree-org/iree/pull/21026 after 3.4.0
// BUG: wrong: result 0: 2 of 2 elements differ; the worst, at [0, 1], is 1.7682219, expected 0.0
// BUG: check: tensor.store
// TAGS: torch, in-place
//
// The kernel's first result is the second column, so it is stored 4 bytes into the output.
// RUN(iree>=3.4): FileCheck %s --input-file=%{ir:stream}
// CHECK: %[[SECOND_COLUMN:[0-9]+]] = stream.binding.subspan %{{.*}}[%c4] {{.*}}writeonly
// CHECK: %[[RESULTS:[0-9]+]]:2 = linalg.generic
// CHECK: tensor.store %[[RESULTS]]#0, %[[SECOND_COLUMN]],
!row = !torch.vtensor<[1,2],f32>
!cell = !torch.vtensor<[1,1],f32>
func.func @main(%x: !row) -> !row {
  %c1 = torch.constant.int 1
  %c2 = torch.constant.int 2
  %col = torch.aten.slice.Tensor %x, %c1, %c1, %c2, %c1 : !row, !torch.int, !torch.int, !torch.int, !torch.int -> !cell
  %first = torch.aten.sub.Tensor %col, %col, %c1 : !cell, !cell, !torch.int -> !cell
  %second = torch.aten.add.Tensor %col, %first, %c1 : !cell, !cell, !torch.int -> !cell
  %parts = torch.prim.ListConstruct %second, %first : (!cell, !cell) -> !torch.list<vtensor>
  %joined = torch.aten.cat %parts, %c1 : !torch.list<vtensor>, !torch.int -> !row
  return %joined : !row
}
