// When one call passed a variable and a later one a constant, the constant was put into the callee for both.
//
// ISSUE: https://github.com/iree-org/iree/pull/16425
// FIX: https://github.com/iree-org/iree/pull/16425 after 20240129.785
// BUG: wrong: result 0{{.*}} 9{{.*}}expected 81
// BUG: check: vm.cmp
// TAGS: linalg
// RUN: FileCheck %s --input-file=%{ir:vm}
// CHECK: vm.func {{.*}}@main(%{{.*}}: i32, %[[EXPONENT:.*]]: i32) -> i32
// CHECK: vm.cmp.{{.*}} %[[EXPONENT]]
func.func private @power(%base: i32, %exponent: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^test(%one, %exponent : i32, i32)
^test(%product: i32, %left: i32):
  %more = arith.cmpi sgt, %left, %zero : i32
  cf.cond_br %more, ^multiply, ^done
^multiply:
  %larger = arith.muli %product, %base : i32
  %fewer = arith.subi %left, %one : i32
  cf.br ^test(%larger, %fewer : i32, i32)
^done:
  return %product : i32
}
func.func @main(%base: i32, %exponent: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %given = arith.cmpi sge, %exponent, %zero : i32
  // A function of several blocks is not inlined into an scf.if.
  %result = scf.if %given -> i32 {
    %power = func.call @power(%base, %exponent) : (i32, i32) -> i32
    scf.yield %power : i32
  } else {
    %square = func.call @power(%base, %two) : (i32, i32) -> i32
    scf.yield %square : i32
  }
  return %result : i32
}
