// A complex result went into a new allocation, and the storage that the caller gave for it was never written.
//
// ISSUE: https://github.com/iree-org/iree/issues/15652
// BUG: wrong: argument 2
// BUG: check: stream.resource.alloca
// TAGS: stablehlo, in-place
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK-NOT: stream.resource.alloca
// CHECK: stream.cmd.dispatch
!Spectrum = tensor<4x4xcomplex<f32>>
func.func @main(%left: !Spectrum, %right: !Spectrum, %storage: !Spectrum {iree.abi.output = 0 : index}) -> !Spectrum {
  %sum = stablehlo.add %left, %right : !Spectrum
  return %sum : !Spectrum
}
