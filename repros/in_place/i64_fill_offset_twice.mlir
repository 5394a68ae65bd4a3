// Filling part of an i64 tensor in place applied the offset twice, so the wrong elements were set.
//
// ISSUE: https://github.com/iree-org/iree/pull/17696
// FIX: https://github.com/iree-org/iree/pull/17696 after 20240410.859
// BUG: wrong: result 0
// TAGS: linalg, in-place
func.func @main(%tokens: tensor<32xi64>) -> tensor<32xi64> {
  // Too wide for the 32-bit pattern of a plain buffer fill.
  %padding = arith.constant dense<0x100000002> : tensor<8xi64>
  %doubled = arith.addi %tokens, %tokens : tensor<32xi64>
  %padded = tensor.insert_slice %padding into %doubled[8] [8] [1] : tensor<8xi64> into tensor<32xi64>
  return %padded : tensor<32xi64>
}
