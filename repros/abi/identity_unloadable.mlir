// A function with torch types but no torch ops skipped the torch input conversion, and its module could not be loaded.
//
// ISSUE: https://github.com/iree-org/iree/issues/21066
// FIX: https://github.com/iree-org/iree/pull/21067 after 3.5.0
// BUG: run-error: no type registered with name
// BUG: check: @main$async
// UNSUPPORTED: iree<20231004.665
// TAGS: torch
//
// --iree-input-type=torch hides the bug.
//
// The argument crosses the ABI as a buffer view, and is handed straight back.
// RUN(iree>=3.5): FileCheck %s --input-file=%{ir:abi}
// CHECK: @main$async(%[[X:[a-z0-9]+]]: !hal.buffer_view
// CHECK: util.return %[[X]] : !hal.buffer_view
func.func @main(%x: !torch.vtensor<[3,2],f32>) -> !torch.vtensor<[3,2],f32> {
  return %x : !torch.vtensor<[3,2],f32>
}
