// Initializers were merged at the place of the first, so a later one read a global before it had its initial value.
//
// ISSUE: https://github.com/iree-org/iree/pull/22118
// FIX: https://github.com/iree-org/iree/pull/22118 after 3.8.0
// BUG: wrong: result 0{{.*}} 45{{.*}}expected 85
// BUG: check: @total
// TAGS: linalg, globals
// RUN: FileCheck %s --input-file=%{ir:vm}
// CHECK: vm.func {{.*}}@__init
// CHECK: vm.global.store.i32 %{{.*}}, @base
// CHECK: vm.global.store.i32 %{{.*}}, @total
util.global private mutable @first : i32
util.initializer {
  %two = arith.constant 2 : i32
  %opaque = util.optimization_barrier %two : i32
  util.global.store %opaque, @first : i32
  util.return
}
util.global private mutable @base = 40 : i32
util.global private mutable @total : i32
util.initializer {
  %first = util.global.load @first : i32
  %base = util.global.load @base : i32
  %total = arith.addi %first, %base : i32
  util.global.store %total, @total : i32
  util.return
}
func.func @main(%step: i32) -> i32 {
  %base = util.global.load @base : i32
  %total = util.global.load @total : i32
  %next = arith.addi %base, %step : i32
  util.global.store %next, @base : i32
  %sum = arith.addi %total, %next : i32
  return %sum : i32
}
