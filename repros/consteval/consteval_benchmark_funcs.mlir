// Exporting benchmark functions breaks the compile-time evaluation of any constant expression.
//
// ISSUE: https://github.com/iree-org/iree/issues/19132
// BUG: error: func 'jit_eval' not found
// FLAGS: --iree-flow-export-benchmark-funcs
// TAGS: linalg, consteval
// NO-FILECHECK: no release compiles this.
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %factor = arith.constant dense<[[0.5, 1.5], [2.5, 3.5]]> : tensor<2x2xf32>
  %start = arith.constant dense<[[9.0, 7.0], [4.0, 2.0]]> : tensor<2x2xf32>
  %offset = linalg.matmul ins(%factor, %factor : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%start : tensor<2x2xf32>) -> tensor<2x2xf32>
  %shifted = arith.addf %offset, %x : tensor<2x2xf32>
  return %shifted : tensor<2x2xf32>
}
