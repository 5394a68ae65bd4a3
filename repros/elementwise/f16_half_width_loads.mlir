// An f16 addition loaded four elements a thread whatever their size, which is half of the 128 bits
// that one load can carry.
//
// ISSUE: https://github.com/iree-org/iree/pull/19987
// FIX: https://github.com/iree-org/iree/pull/19987 after 3.2.0
// BUG(rocm): check: _load_dwordx4
// TAGS: linalg
// RUN(rocm): FileCheck %s --input-file=%{isa}
// CHECK-COUNT-2: {{global|buffer}}_load_dwordx4
// CHECK: v_pk_add_f16
// CHECK: {{global|buffer}}_store_dwordx4
func.func @main(%residual: tensor<8192xf16>, %update: tensor<8192xf16>) -> tensor<8192xf16> {
  %sum = arith.addf %residual, %update : tensor<8192xf16>
  return %sum : tensor<8192xf16>
}
