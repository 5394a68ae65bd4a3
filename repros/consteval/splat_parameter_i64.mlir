// A module does not load when one of its parameters is a splat of an 8-byte type.
//
// BUG: run-error: fill value length is not one of the supported values
// FLAGS: --iree-parameter-splat=%t.irpa
// RUN-FLAGS: --parameters=model=%t.irpa
// TAGS: linalg, globals, parameters, found-here
// NO-FILECHECK: the bug is in the runtime, and the IR does not know that the parameter is a splat.
util.global private @offsets = #flow.parameter.named<"model"::"offsets"> : tensor<64xi64>
func.func @main(%x: tensor<64xi64>) -> tensor<64xi64> {
  %offsets = util.global.load @offsets : tensor<64xi64>
  %sum = arith.addi %x, %offsets : tensor<64xi64>
  return %sum : tensor<64xi64>
}
