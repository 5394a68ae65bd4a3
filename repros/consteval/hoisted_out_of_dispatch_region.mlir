// A constant expression inside a dispatch region was hoisted into a global, which the kernel cannot see.
//
// ISSUE: https://github.com/iree-org/iree/issues/24671
// FIX: https://github.com/iree-org/iree/pull/24672 after 3.11.0
// BUG: error: 'util.global.load' op undefined global: @__hoisted
// TAGS: linalg, consteval
// RUN(iree>=3.11.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.executable
// CHECK-NOT: util.global.load
// CHECK: math.sqrt
// CHECK: arith.divf
#each = affine_map<(i) -> (i)>
func.func @main(%values: tensor<4xf32>) -> tensor<4xf32> {
  %normalized = flow.dispatch.region -> (tensor<4xf32>) {
    %variances = arith.constant dense<[4.0, 9.0, 16.0, 25.0]> : tensor<4xf32>
    %empty = tensor.empty() : tensor<4xf32>
    %deviations = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
        ins(%variances : tensor<4xf32>) outs(%empty : tensor<4xf32>) {
    ^bb0(%variance: f32, %unused: f32):
      %deviation = math.sqrt %variance : f32
      linalg.yield %deviation : f32
    } -> tensor<4xf32>
    %quotients = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
        ins(%values, %deviations : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>) {
    ^bb0(%value: f32, %deviation: f32, %unused: f32):
      %quotient = arith.divf %value, %deviation : f32
      linalg.yield %quotient : f32
    } -> tensor<4xf32>
    flow.return %quotients : tensor<4xf32>
  }
  return %normalized : tensor<4xf32>
}
