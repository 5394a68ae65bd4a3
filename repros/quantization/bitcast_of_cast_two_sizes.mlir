// When a bitcast learned two static sizes from a cast, it wrote both into the same dimension of its result.
//
// ISSUE: https://github.com/iree-org/iree/pull/21997
// FIX: https://github.com/iree-org/iree/pull/21997 after 3.7.1
// BUG: error: 'iree_tensor_ext.bitcast' op value set has 1 dynamic dimensions but only 0
// TAGS: linalg, quantization, dynamic-shapes
// RUN(iree>=3.7.1): FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.tensor.bitcast {{.*}} : tensor<2x3x4xi8> -> tensor<{{.*}}x2xi16>
func.func @main(%bytes: tensor<2x3x4xi8>, %rows: index, %blocks: index) -> tensor<?x?x2xi16> {
  %loose = tensor.cast %bytes : tensor<2x3x4xi8> to tensor<?x?x4xi8>
  %words = iree_tensor_ext.bitcast %loose : tensor<?x?x4xi8>{%rows, %blocks} -> tensor<?x?x2xi16>{%rows, %blocks}
  return %words : tensor<?x?x2xi16>
}
