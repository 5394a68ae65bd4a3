// A loop that swaps two scalar keys each round, as JAX's random generator does, asked for hundreds of gigabytes
// of a small buffer.
//
// ISSUE: https://github.com/iree-org/iree/issues/24929
// BUG: run-error: OUT_OF_RANGE; {{.*(length|offset)=[0-9]{12}[0-9]*}}
// BUG(rocm, iree<3.12): run-error: iree-run-module crashed
// TAGS: stablehlo
// NO-FILECHECK: the bug is in the runtime. The module that 3.12.0 compiles runs on the runtime of 3.13.0.
//
// On 3.11.0 the hip driver hands the wild address to hipMemcpyAsync, where the emulator crashes as it copies from it.
!Lanes = tensor<8xi32>
!Scalar = tensor<i32>
func.func @main(%counters: !Lanes, %key: tensor<2xi32>) -> !Lanes {
  %head = stablehlo.slice %key [0:1] : (tensor<2xi32>) -> tensor<1xi32>
  %low = stablehlo.reshape %head : (tensor<1xi32>) -> !Scalar
  %tail = stablehlo.slice %key [1:2] : (tensor<2xi32>) -> tensor<1xi32>
  %high = stablehlo.reshape %tail : (tensor<1xi32>) -> !Scalar
  %doubled = stablehlo.add %counters, %counters : !Lanes
  %zero = stablehlo.constant dense<0> : !Scalar
  %one = stablehlo.constant dense<1> : !Scalar
  %rounds = stablehlo.constant dense<5> : !Scalar
  %final:6 = stablehlo.while(%round = %zero, %salt = %zero, %left = %counters, %right = %doubled,
                             %active = %high, %spare = %low) : !Scalar, !Scalar, !Lanes, !Lanes, !Scalar, !Scalar
  cond {
    %more = stablehlo.compare LT, %round, %rounds, SIGNED : (!Scalar, !Scalar) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next_round = stablehlo.add %round, %one : !Scalar
    %keys = stablehlo.broadcast_in_dim %active, dims = [] : (!Scalar) -> !Lanes
    %keyed = stablehlo.add %left, %keys : !Lanes
    %next_salt = stablehlo.add %salt, %one : !Scalar
    %salts = stablehlo.broadcast_in_dim %next_salt, dims = [] : (!Scalar) -> !Lanes
    %salted = stablehlo.add %keyed, %salts : !Lanes
    %next_right = stablehlo.xor %right, %salted : !Lanes
    %next_left = stablehlo.add %salted, %right : !Lanes
    stablehlo.return %next_round, %next_salt, %next_left, %next_right, %spare, %active
        : !Scalar, !Scalar, !Lanes, !Lanes, !Scalar, !Scalar
  }
  return %final#2 : !Lanes
}
