// An scf.while that carries more values than it returns makes the stream analyses index past its results.
//
// ISSUE: https://github.com/iree-org/iree/issues/24722
// BUG(iree<3.14): crash
// BUG(iree>=3.14): crash: RefineUsagePass
// TAGS: linalg
//
// The report's crash is in the affinity analysis, under whichever pass asks for it first.
// With that fixed, the same loop crashes the usage analysis.
//
// NO-FILECHECK: no release since 20231004.665 compiles this.
func.func @main(%first_state: tensor<1xi32>, %first_probe: tensor<1xi32>) -> tensor<1xi32> {
  %c0 = arith.constant 0 : index
  %limit = arith.constant 9 : i32
  %last = scf.while (%state = %first_state, %probe = %first_probe) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32> {
    %value = tensor.extract %probe[%c0] : tensor<1xi32>
    %go = arith.cmpi slt, %value, %limit : i32
    scf.condition(%go) %state : tensor<1xi32>
  } do {
  ^bb0(%current: tensor<1xi32>):
    %twice = arith.addi %current, %current : tensor<1xi32>
    %square = arith.muli %current, %current : tensor<1xi32>
    scf.yield %twice, %square : tensor<1xi32>, tensor<1xi32>
  }
  return %last : tensor<1xi32>
}
