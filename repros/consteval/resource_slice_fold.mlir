// Folding a slice of a dense_resource constant reached unreachable code.
//
// ISSUE: https://github.com/iree-org/iree/issues/17566
// FIX: https://github.com/iree-org/iree/pull/19182 after 3.0.0
// BUG: crash: ElementsAttr does not provide iteration facilities
// TAGS: linalg, consteval
//
// The oldest release has the bug too, but runs on and prints its memory, with another end each time.
// UNSUPPORTED: iree<20231004.665
//
// The slice is either left to run time, or evaluated to the middle rows.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: {{flow.tensor.slice .* : tensor<1x4x2xf32>|dense<[[]+3.0+e.00, 4.0+e.00], .5.0+e.00, 6.0+e.00]+>}}
func.func @main() -> tensor<1x2x2xf32> {
  %table = arith.constant dense_resource<table> : tensor<1x4x2xf32>
  %part = tensor.extract_slice %table[0, 1, 0] [1, 2, 2] [1, 1, 1] : tensor<1x4x2xf32> to tensor<1x2x2xf32>
  return %part : tensor<1x2x2xf32>
}

// Four bytes of alignment, then 1.0 to 8.0.
{-# dialect_resources: {builtin: {
  table: "0x040000000000803F0000004000004040000080400000A0400000C0400000E04000000041"
}} #-}
