// Sorting keys and indices, and using only the indices, failed bufferization on the GPU.
//
// ISSUE: https://github.com/iree-org/iree/issues/20699
// FIX: https://github.com/iree-org/iree/pull/20793 after 3.4.0
// BUG(rocm): error: failed to bufferize op
// TAGS: linalg, dynamic-shapes
//
// On rocm, releases up to 3.3.0 have another bug here, the race of sort/every_thread_sorts_every_row, seen on the
// emulator: two waves swap the same elements in place, and no address depends on the thread.
// To 3.13, a sort has only `outs`, and sorts those.
//
// The keys that nobody reads are sorted in each thread's private memory.
// RUN(rocm, iree>=3.4): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: llvm.func @{{.*}}sort
// CHECK: llvm.alloca {{.*}} x f32 {{.*}}!llvm.ptr<5>
!keys = tensor<?x2x2xf32>
!ids = tensor<?x2x2xi64>
#each = affine_map<(r, g, c) -> (r, g, c)>
func.func @main(%keys: !keys) -> !ids {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %keys, %c0 : !keys
  %empty_ids = tensor.empty(%rows) : !ids
  %empty_keys = tensor.empty(%rows) : !keys
  %ids = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel", "parallel"]}
      outs(%empty_ids : !ids) {
  ^bb0(%unused: i64):
    %column = linalg.index 2 : index
    %id = arith.index_cast %column : index to i64
    linalg.yield %id : i64
  } -> !ids
  %sorted, %order =
      iree_linalg_ext.sort dimension(2) ins(%keys, %ids : !keys, !ids) outs(%empty_keys, %empty_ids : !keys, !ids) {
  ^bb0(%key0: f32, %key1: f32, %id0: i64, %id1: i64):
    %before = arith.cmpf oge, %key0, %key1 : f32
    iree_linalg_ext.yield %before : i1
  } -> !keys, !ids
  return %order : !ids
}
