// The wrapper of an entry function replaced the program's own reflection attributes with the compiler's.
//
// ISSUE: https://github.com/iree-org/iree/pull/16129
// FIX: https://github.com/iree-org/iree/pull/16129 after 20231218.742
// BUG: check: model_version
// TAGS: linalg
// RUN: FileCheck %s --input-file=%{ir:vm}
// CHECK: vm.{{func|export}} {{.*}}@main{{.*}}iree.reflection = {{.*}}model_version = "seven"
func.func @main(%values: tensor<4xf32>) -> tensor<4xf32> attributes {iree.reflection = {model_version = "seven"}} {
  %squares = arith.mulf %values, %values : tensor<4xf32>
  return %squares : tensor<4xf32>
}
