// Filling part of an i64 tensor in place applied the offset twice, so the wrong elements were set.
//
// ISSUE: https://github.com/iree-org/iree/pull/17696
// FIX: https://github.com/iree-org/iree/pull/17696 after 20240410.859
// BUG: wrong: result 0: 16 of 32 elements differ; the worst, at [19], is 4294967298, expected 66
// BUG: check: stream.binding.subspan
// TAGS: linalg, in-place
//
// The fill starts 8 elements in, which is 64 bytes. It started at 128.
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK: func.func @__builtin_fill_i64
// CHECK: stream.binding.subspan %{{.*}}[%c64]
func.func @main(%tokens: tensor<32xi64>) -> tensor<32xi64> {
  // Too wide for the 32-bit pattern of a plain buffer fill.
  %padding = arith.constant dense<0x100000002> : tensor<8xi64>
  %doubled = arith.addi %tokens, %tokens : tensor<32xi64>
  %padded = tensor.insert_slice %padding into %doubled[8] [8] [1] : tensor<8xi64> into tensor<32xi64>
  return %padded : tensor<32xi64>
}
