// A top-k is launched with two waves and not divided among their threads. One thread sets the start
// values, and with no barrier all 128 then insert every element into the same list. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/issues/18649
// ISSUE: https://github.com/iree-org/iree/issues/20358
// BUG(rocm): wrong: result {{[01]: [0-9]+}} of 16 elements differ{{[\s\S]*}}a race
// TAGS: linalg
// NO-FILECHECK: The bug is open, and a barrier, a single wave or a share for each thread would all mend it.
!values = tensor<4x4xf32>
!indices = tensor<4x4xi32>
func.func @main(%scores: tensor<4x40xf32>) -> (!values, !indices) {
  %lowest = arith.constant 0xFF800000 : f32
  %zero = arith.constant 0 : i32
  %no_values = tensor.empty() : !values
  %no_indices = tensor.empty() : !indices
  %start_values = linalg.fill ins(%lowest : f32) outs(%no_values : !values) -> !values
  %start_indices = linalg.fill ins(%zero : i32) outs(%no_indices : !indices) -> !indices
  %values, %indices = iree_linalg_ext.topk dimension(1) ins(%scores : tensor<4x40xf32>)
      outs(%start_values, %start_indices : !values, !indices) {
  ^bb0(%left: f32, %right: f32):
    %larger = arith.cmpf ogt, %left, %right : f32
    iree_linalg_ext.yield %larger : i1
  } -> !values, !indices
  return %values, %indices : !values, !indices
}
