// The VM's compiler put an i32 argument into the gap before an aligned i64, where the runtime does not look for it.
//
// ISSUE: https://github.com/iree-org/iree/issues/20663
// FIX: https://github.com/iree-org/iree/pull/20671 after 3.4.0
// BUG: run-error: insufficient register storage for function arguments/results
// TAGS: linalg
// NO-FILECHECK: registers are assigned while the bytecode is written, after the last phase.
func.func @main(%stride: i32, %base: i64, %count: i32) -> i64 {
  %span = arith.muli %stride, %count : i32
  %wide = arith.extsi %span : i32 to i64
  %end = arith.addi %base, %wide : i64
  return %end : i64
}
