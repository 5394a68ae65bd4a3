// A complex result went into a new allocation, and the storage that the caller gave for it was never written.
//
// ISSUE: https://github.com/iree-org/iree/issues/15652
// BUG: wrong: argument 2: 16 of 16 elements differ; the worst, at [3, 1], is (-1.33
// BUG: check: stream.tensor.import
// TAGS: stablehlo, in-place
//
// The caller's storage is imported beside the two operands, and nothing is allocated.
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK-COUNT-3: stream.tensor.import {{.*}} tensor<4x4xcomplex<f32>>
// CHECK-NOT: stream.resource.alloc
// CHECK: stream.cmd.dispatch
!Spectrum = tensor<4x4xcomplex<f32>>
func.func @main(%left: !Spectrum, %right: !Spectrum, %storage: !Spectrum {iree.abi.output = 0 : index}) -> !Spectrum {
  %sum = stablehlo.add %left, %right : !Spectrum
  return %sum : !Spectrum
}
