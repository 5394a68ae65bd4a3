// A toy Llama layer on two devices keeps its paged cache from prefill through three decode steps.
//
// ISSUE: https://github.com/nod-ai/amd-shark-ai/issues/271
// TAGS: torch, multi-device, in-place, dynamic-shapes
//
// With --iree-opt-level=O3 it has the bug of reduction/mask_returned_beside_its_softmax.
//
// The program is exported from Inputs/llama_layer/model.py. Edit that, and run `add --reexport`.
// DEVICES: 2
// RUN-FLAGS: --parameters=model=%S/Inputs/llama_layer/parameters.safetensors
//
// Both entries write each shard of the cache back on its own device.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-LABEL: util.func public @prefill$async
// CHECK: hal.tensor.alias on(#hal.device.promise<@__device_0>) {{.*}} to %arg3 :
// CHECK: hal.tensor.alias on(#hal.device.promise<@__device_1>) {{.*}} to %arg4 :
// CHECK-LABEL: util.func public @decode$async
// CHECK: hal.tensor.alias on(#hal.device.promise<@__device_0>) {{.*}} to %arg3 :
// CHECK: hal.tensor.alias on(#hal.device.promise<@__device_1>) {{.*}} to %arg4 :
module {
  util.global private @weights.shards.0.query.weight {stream.affinity = #hal.device.promise<@__device_0>} = #stream.parameter.named<"model"::"shards.0.query.weight"> : tensor<8x16xf32>
  util.global private @weights.shards.0.key_value.weight {stream.affinity = #hal.device.promise<@__device_0>} = #stream.parameter.named<"model"::"shards.0.key_value.weight"> : tensor<16x16xf32>
  util.global private @weights.shards.0.out.weight {stream.affinity = #hal.device.promise<@__device_0>} = #stream.parameter.named<"model"::"shards.0.out.weight"> : tensor<16x8xf32>
  util.global private @weights.shards.0.gate_up.weight {stream.affinity = #hal.device.promise<@__device_0>} = #stream.parameter.named<"model"::"shards.0.gate_up.weight"> : tensor<32x16xf32>
  util.global private @weights.shards.0.down.weight {stream.affinity = #hal.device.promise<@__device_0>} = #stream.parameter.named<"model"::"shards.0.down.weight"> : tensor<16x16xf32>
  util.global private @weights.shards.1.query.weight {stream.affinity = #hal.device.promise<@__device_1>} = #stream.parameter.named<"model"::"shards.1.query.weight"> : tensor<8x16xf32>
  util.global private @weights.shards.1.key_value.weight {stream.affinity = #hal.device.promise<@__device_1>} = #stream.parameter.named<"model"::"shards.1.key_value.weight"> : tensor<16x16xf32>
  util.global private @weights.shards.1.out.weight {stream.affinity = #hal.device.promise<@__device_1>} = #stream.parameter.named<"model"::"shards.1.out.weight"> : tensor<16x8xf32>
  util.global private @weights.shards.1.gate_up.weight {stream.affinity = #hal.device.promise<@__device_1>} = #stream.parameter.named<"model"::"shards.1.gate_up.weight"> : tensor<32x16xf32>
  util.global private @weights.shards.1.down.weight {stream.affinity = #hal.device.promise<@__device_1>} = #stream.parameter.named<"model"::"shards.1.down.weight"> : tensor<16x16xf32>
  func.func @prefill(%arg0: !torch.vtensor<[?,?,16],f32> {iree.abi.affinity = #hal.device.promise<@__device_0>, iree.abi.name = "x"}, %arg1: !torch.vtensor<[?,?],si64> {iree.abi.affinity = #hal.device.promise<@__device_0>, iree.abi.name = "positions"}, %arg2: !torch.vtensor<[?,2],si64> {iree.abi.affinity = #hal.device.promise<@__device_0>, iree.abi.name = "table"}, %arg3: !torch.tensor<[32,16],f32> {iree.abi.affinity = #hal.device.promise<@__device_0>, iree.abi.name = "cache.0"}, %arg4: !torch.tensor<[32,16],f32> {iree.abi.affinity = #hal.device.promise<@__device_1>, iree.abi.name = "cache.1"}) -> (!torch.vtensor<[?,?,16],f32> {iree.abi.affinity = #hal.device.promise<@__device_0>}) attributes {torch.assume_strict_symbolic_shapes} {
    %weights.shards.0.query.weight = util.global.load @weights.shards.0.query.weight : tensor<8x16xf32>
    %0 = torch_c.from_builtin_tensor %weights.shards.0.query.weight : tensor<8x16xf32> -> !torch.vtensor<[8,16],f32>
    %weights.shards.0.key_value.weight = util.global.load @weights.shards.0.key_value.weight : tensor<16x16xf32>
    %1 = torch_c.from_builtin_tensor %weights.shards.0.key_value.weight : tensor<16x16xf32> -> !torch.vtensor<[16,16],f32>
    %weights.shards.0.out.weight = util.global.load @weights.shards.0.out.weight : tensor<16x8xf32>
    %2 = torch_c.from_builtin_tensor %weights.shards.0.out.weight : tensor<16x8xf32> -> !torch.vtensor<[16,8],f32>
    %weights.shards.0.gate_up.weight = util.global.load @weights.shards.0.gate_up.weight : tensor<32x16xf32>
    %3 = torch_c.from_builtin_tensor %weights.shards.0.gate_up.weight : tensor<32x16xf32> -> !torch.vtensor<[32,16],f32>
    %weights.shards.0.down.weight = util.global.load @weights.shards.0.down.weight : tensor<16x16xf32>
    %4 = torch_c.from_builtin_tensor %weights.shards.0.down.weight : tensor<16x16xf32> -> !torch.vtensor<[16,16],f32>
    %weights.shards.1.query.weight = util.global.load @weights.shards.1.query.weight : tensor<8x16xf32>
    %5 = torch_c.from_builtin_tensor %weights.shards.1.query.weight : tensor<8x16xf32> -> !torch.vtensor<[8,16],f32>
    %weights.shards.1.key_value.weight = util.global.load @weights.shards.1.key_value.weight : tensor<16x16xf32>
    %6 = torch_c.from_builtin_tensor %weights.shards.1.key_value.weight : tensor<16x16xf32> -> !torch.vtensor<[16,16],f32>
    %weights.shards.1.out.weight = util.global.load @weights.shards.1.out.weight : tensor<16x8xf32>
    %7 = torch_c.from_builtin_tensor %weights.shards.1.out.weight : tensor<16x8xf32> -> !torch.vtensor<[16,8],f32>
    %weights.shards.1.gate_up.weight = util.global.load @weights.shards.1.gate_up.weight : tensor<32x16xf32>
    %8 = torch_c.from_builtin_tensor %weights.shards.1.gate_up.weight : tensor<32x16xf32> -> !torch.vtensor<[32,16],f32>
    %weights.shards.1.down.weight = util.global.load @weights.shards.1.down.weight : tensor<16x16xf32>
    %9 = torch_c.from_builtin_tensor %weights.shards.1.down.weight : tensor<16x16xf32> -> !torch.vtensor<[16,16],f32>
    %10 = torch.copy.to_vtensor %arg3 : !torch.vtensor<[32,16],f32>
    %11 = torch.copy.to_vtensor %arg4 : !torch.vtensor<[32,16],f32>
    %12 = torch.symbolic_int "s41" {min_val = 0, max_val = 4} : !torch.int
    %13 = torch.symbolic_int "s32" {min_val = 0, max_val = 8} : !torch.int
    torch.bind_symbolic_shape %arg0, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %arg1, [%13, %12], affine_map<()[s0, s1] -> (s1, s0)> : !torch.vtensor<[?,?],si64>
    torch.bind_symbolic_shape %arg2, [%12], affine_map<()[s0] -> (s0, 2)> : !torch.vtensor<[?,2],si64>
    %int0 = torch.constant.int 0
    %14 = torch.aten.size.int %arg1, %int0 : !torch.vtensor<[?,?],si64>, !torch.int -> !torch.int
    %int1 = torch.constant.int 1
    %15 = torch.aten.size.int %arg1, %int1 : !torch.vtensor<[?,?],si64>, !torch.int -> !torch.int
    %int8 = torch.constant.int 8
    %none = torch.constant.none
    %none_0 = torch.constant.none
    %cpu = torch.constant.device "cpu"
    %false = torch.constant.bool false
    %16 = torch.aten.arange %int8, %none, %none_0, %cpu, %false : !torch.int, !torch.none, !torch.none, !torch.Device, !torch.bool -> !torch.vtensor<[8],si64>
    %int4 = torch.constant.int 4
    %17 = torch.aten.floor_divide.Scalar %16, %int4 : !torch.vtensor<[8],si64>, !torch.int -> !torch.vtensor<[8],si64>
    %none_1 = torch.constant.none
    %18 = torch.prim.ListConstruct %none_1, %17 : (!torch.none, !torch.vtensor<[8],si64>) -> !torch.list<optional<vtensor>>
    %19 = torch.aten.index.Tensor %arg2, %18 : !torch.vtensor<[?,2],si64>, !torch.list<optional<vtensor>> -> !torch.vtensor<[?,8],si64>
    torch.bind_symbolic_shape %19, [%12], affine_map<()[s0] -> (s0, 8)> : !torch.vtensor<[?,8],si64>
    %int4_2 = torch.constant.int 4
    %20 = torch.aten.mul.Scalar %19, %int4_2 : !torch.vtensor<[?,8],si64>, !torch.int -> !torch.vtensor<[?,8],si64>
    torch.bind_symbolic_shape %20, [%12], affine_map<()[s0] -> (s0, 8)> : !torch.vtensor<[?,8],si64>
    %int4_3 = torch.constant.int 4
    %21 = torch.aten.remainder.Scalar %16, %int4_3 : !torch.vtensor<[8],si64>, !torch.int -> !torch.vtensor<[8],si64>
    %int1_4 = torch.constant.int 1
    %22 = torch.aten.add.Tensor %20, %21, %int1_4 : !torch.vtensor<[?,8],si64>, !torch.vtensor<[8],si64>, !torch.int -> !torch.vtensor<[?,8],si64>
    torch.bind_symbolic_shape %22, [%12], affine_map<()[s0] -> (s0, 8)> : !torch.vtensor<[?,8],si64>
    %int1_5 = torch.constant.int 1
    %false_6 = torch.constant.bool false
    %23 = torch.aten.gather %22, %int1_5, %arg1, %false_6 : !torch.vtensor<[?,8],si64>, !torch.int, !torch.vtensor<[?,?],si64>, !torch.bool -> !torch.vtensor<[?,?],si64>
    torch.bind_symbolic_shape %23, [%13, %12], affine_map<()[s0, s1] -> (s1, s0)> : !torch.vtensor<[?,?],si64>
    %24 = torch.aten.mul.int %14, %15 : !torch.int, !torch.int -> !torch.int
    %25 = torch.prim.ListConstruct %24 : (!torch.int) -> !torch.list<int>
    %26 = torch.aten.view %23, %25 : !torch.vtensor<[?,?],si64>, !torch.list<int> -> !torch.vtensor<[?],si64>
    torch.bind_symbolic_shape %26, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1)> : !torch.vtensor<[?],si64>
    %int2 = torch.constant.int 2
    %27 = torch.aten.unsqueeze %arg1, %int2 : !torch.vtensor<[?,?],si64>, !torch.int -> !torch.vtensor<[?,?,1],si64>
    torch.bind_symbolic_shape %27, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],si64>
    %28 = torch.aten.gt.Tensor %16, %27 : !torch.vtensor<[8],si64>, !torch.vtensor<[?,?,1],si64> -> !torch.vtensor<[?,?,8],i1>
    torch.bind_symbolic_shape %28, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],i1>
    %float-1.000000e09 = torch.constant.float -1.000000e+09
    %float0.000000e00 = torch.constant.float 0.000000e+00
    %29 = torch.aten.where.Scalar %28, %float-1.000000e09, %float0.000000e00 : !torch.vtensor<[?,?,8],i1>, !torch.float, !torch.float -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %29, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %30 = torch.aten.mul.Tensor %arg0, %arg0 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %30, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int-1 = torch.constant.int -1
    %31 = torch.prim.ListConstruct %int-1 : (!torch.int) -> !torch.list<int>
    %true = torch.constant.bool true
    %none_7 = torch.constant.none
    %32 = torch.aten.mean.dim %30, %31, %true, %none_7 : !torch.vtensor<[?,?,16],f32>, !torch.list<int>, !torch.bool, !torch.none -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %32, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %float1.000000e-05 = torch.constant.float 1.000000e-05
    %int1_8 = torch.constant.int 1
    %33 = torch.aten.add.Scalar %32, %float1.000000e-05, %int1_8 : !torch.vtensor<[?,?,1],f32>, !torch.float, !torch.int -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %33, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %34 = torch.aten.rsqrt %33 : !torch.vtensor<[?,?,1],f32> -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %34, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %35 = torch.aten.mul.Tensor %arg0, %34 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,1],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %35, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int16 = torch.constant.int 16
    %36 = torch.prim.ListConstruct %24, %int16 : (!torch.int, !torch.int) -> !torch.list<int>
    %37 = torch.aten.view %35, %36 : !torch.vtensor<[?,?,16],f32>, !torch.list<int> -> !torch.vtensor<[?,16],f32>
    torch.bind_symbolic_shape %37, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1, 16)> : !torch.vtensor<[?,16],f32>
    %none_9 = torch.constant.none
    %38 = torch.aten.linear %37, %1, %none_9 : !torch.vtensor<[?,16],f32>, !torch.vtensor<[16,16],f32>, !torch.none -> !torch.vtensor<[?,16],f32>
    torch.bind_symbolic_shape %38, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1, 16)> : !torch.vtensor<[?,16],f32>
    %39 = torch.prim.ListConstruct %26 : (!torch.vtensor<[?],si64>) -> !torch.list<optional<vtensor>>
    %false_10 = torch.constant.bool false
    %40 = torch.aten.index_put %10, %39, %38, %false_10 : !torch.vtensor<[32,16],f32>, !torch.list<optional<vtensor>>, !torch.vtensor<[?,16],f32>, !torch.bool -> !torch.vtensor<[32,16],f32>
    torch.overwrite.tensor.contents %40 overwrites %arg3 : !torch.vtensor<[32,16],f32>, !torch.tensor<[32,16],f32>
    %41 = torch.prim.ListConstruct %22 : (!torch.vtensor<[?,8],si64>) -> !torch.list<optional<vtensor>>
    %42 = torch.aten.index.Tensor %40, %41 : !torch.vtensor<[32,16],f32>, !torch.list<optional<vtensor>> -> !torch.vtensor<[?,8,16],f32>
    torch.bind_symbolic_shape %42, [%12], affine_map<()[s0] -> (s0, 8, 16)> : !torch.vtensor<[?,8,16],f32>
    %none_11 = torch.constant.none
    %43 = torch.aten.linear %35, %0, %none_11 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[8,16],f32>, !torch.none -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %43, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int2_12 = torch.constant.int 2
    %int0_13 = torch.constant.int 0
    %int8_14 = torch.constant.int 8
    %int1_15 = torch.constant.int 1
    %44 = torch.aten.slice.Tensor %42, %int2_12, %int0_13, %int8_14, %int1_15 : !torch.vtensor<[?,8,16],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %44, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %int1_16 = torch.constant.int 1
    %int2_17 = torch.constant.int 2
    %45 = torch.aten.transpose.int %44, %int1_16, %int2_17 : !torch.vtensor<[?,8,8],f32>, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %45, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %46 = torch.aten.matmul %43, %45 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,8,8],f32> -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %46, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %float3.535530e-01 = torch.constant.float 0.35355339059327379
    %47 = torch.aten.mul.Scalar %46, %float3.535530e-01 : !torch.vtensor<[?,?,8],f32>, !torch.float -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %47, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int1_18 = torch.constant.int 1
    %48 = torch.aten.add.Tensor %47, %29, %int1_18 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,?,8],f32>, !torch.int -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %48, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int-1_19 = torch.constant.int -1
    %none_20 = torch.constant.none
    %49 = torch.aten.softmax.int %48, %int-1_19, %none_20 : !torch.vtensor<[?,?,8],f32>, !torch.int, !torch.none -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %49, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int2_21 = torch.constant.int 2
    %int8_22 = torch.constant.int 8
    %int9223372036854775807 = torch.constant.int 9223372036854775807
    %int1_23 = torch.constant.int 1
    %50 = torch.aten.slice.Tensor %42, %int2_21, %int8_22, %int9223372036854775807, %int1_23 : !torch.vtensor<[?,8,16],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %50, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %51 = torch.aten.matmul %49, %50 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,8,8],f32> -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %51, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %none_24 = torch.constant.none
    %52 = torch.aten.linear %51, %2, %none_24 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[16,8],f32>, !torch.none -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %52, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int1_25 = torch.constant.int 1
    %53 = torch.aten.add.Tensor %arg0, %52, %int1_25 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32>, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %53, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int16_26 = torch.constant.int 16
    %54 = torch.prim.ListConstruct %24, %int16_26 : (!torch.int, !torch.int) -> !torch.list<int>
    %55 = torch.aten.view %35, %54 : !torch.vtensor<[?,?,16],f32>, !torch.list<int> -> !torch.vtensor<[?,16],f32>
    torch.bind_symbolic_shape %55, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1, 16)> : !torch.vtensor<[?,16],f32>
    %none_27 = torch.constant.none
    %56 = torch_c.to_builtin_tensor %55 : !torch.vtensor<[?,16],f32> -> tensor<?x16xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %56, %c0 : tensor<?x16xf32>
    %57 = flow.tensor.transfer %56 : tensor<?x16xf32>{%dim} to #hal.device.promise<@__device_1>
    %58 = torch_c.from_builtin_tensor %57 : tensor<?x16xf32> -> !torch.vtensor<[?,16],f32>
    %59 = torch.aten.linear %58, %6, %none_27 : !torch.vtensor<[?,16],f32>, !torch.vtensor<[16,16],f32>, !torch.none -> !torch.vtensor<[?,16],f32>
    torch.bind_symbolic_shape %59, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1, 16)> : !torch.vtensor<[?,16],f32>
    %60 = torch.prim.ListConstruct %26 : (!torch.vtensor<[?],si64>) -> !torch.list<optional<vtensor>>
    %false_28 = torch.constant.bool false
    %61 = torch_c.to_builtin_tensor %26 : !torch.vtensor<[?],si64> -> tensor<?xi64>
    %c0_29 = arith.constant 0 : index
    %dim_30 = tensor.dim %61, %c0_29 : tensor<?xi64>
    %62 = flow.tensor.transfer %61 : tensor<?xi64>{%dim_30} to #hal.device.promise<@__device_1>
    %63 = torch_c.from_builtin_tensor %62 : tensor<?xi64> -> !torch.vtensor<[?],si64>
    %64 = torch.prim.ListConstruct %63 : (!torch.vtensor<[?],si64>) -> !torch.list<optional<vtensor>>
    %65 = torch.aten.index_put %11, %64, %59, %false_28 : !torch.vtensor<[32,16],f32>, !torch.list<optional<vtensor>>, !torch.vtensor<[?,16],f32>, !torch.bool -> !torch.vtensor<[32,16],f32>
    torch.overwrite.tensor.contents %65 overwrites %arg4 : !torch.vtensor<[32,16],f32>, !torch.tensor<[32,16],f32>
    %66 = torch.prim.ListConstruct %22 : (!torch.vtensor<[?,8],si64>) -> !torch.list<optional<vtensor>>
    %67 = torch_c.to_builtin_tensor %22 : !torch.vtensor<[?,8],si64> -> tensor<?x8xi64>
    %c0_31 = arith.constant 0 : index
    %dim_32 = tensor.dim %67, %c0_31 : tensor<?x8xi64>
    %68 = flow.tensor.transfer %67 : tensor<?x8xi64>{%dim_32} to #hal.device.promise<@__device_1>
    %69 = torch_c.from_builtin_tensor %68 : tensor<?x8xi64> -> !torch.vtensor<[?,8],si64>
    %70 = torch.prim.ListConstruct %69 : (!torch.vtensor<[?,8],si64>) -> !torch.list<optional<vtensor>>
    %71 = torch.aten.index.Tensor %65, %70 : !torch.vtensor<[32,16],f32>, !torch.list<optional<vtensor>> -> !torch.vtensor<[?,8,16],f32>
    torch.bind_symbolic_shape %71, [%12], affine_map<()[s0] -> (s0, 8, 16)> : !torch.vtensor<[?,8,16],f32>
    %none_33 = torch.constant.none
    %72 = torch_c.to_builtin_tensor %35 : !torch.vtensor<[?,?,16],f32> -> tensor<?x?x16xf32>
    %c0_34 = arith.constant 0 : index
    %dim_35 = tensor.dim %72, %c0_34 : tensor<?x?x16xf32>
    %c1 = arith.constant 1 : index
    %dim_36 = tensor.dim %72, %c1 : tensor<?x?x16xf32>
    %73 = flow.tensor.transfer %72 : tensor<?x?x16xf32>{%dim_35, %dim_36} to #hal.device.promise<@__device_1>
    %74 = torch_c.from_builtin_tensor %73 : tensor<?x?x16xf32> -> !torch.vtensor<[?,?,16],f32>
    %75 = torch.aten.linear %74, %5, %none_33 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[8,16],f32>, !torch.none -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %75, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int2_37 = torch.constant.int 2
    %int0_38 = torch.constant.int 0
    %int8_39 = torch.constant.int 8
    %int1_40 = torch.constant.int 1
    %76 = torch.aten.slice.Tensor %71, %int2_37, %int0_38, %int8_39, %int1_40 : !torch.vtensor<[?,8,16],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %76, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %int1_41 = torch.constant.int 1
    %int2_42 = torch.constant.int 2
    %77 = torch.aten.transpose.int %76, %int1_41, %int2_42 : !torch.vtensor<[?,8,8],f32>, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %77, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %78 = torch.aten.matmul %75, %77 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,8,8],f32> -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %78, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %float3.535530e-01_43 = torch.constant.float 0.35355339059327379
    %79 = torch.aten.mul.Scalar %78, %float3.535530e-01_43 : !torch.vtensor<[?,?,8],f32>, !torch.float -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %79, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int1_44 = torch.constant.int 1
    %80 = torch_c.to_builtin_tensor %29 : !torch.vtensor<[?,?,8],f32> -> tensor<?x?x8xf32>
    %c0_45 = arith.constant 0 : index
    %dim_46 = tensor.dim %80, %c0_45 : tensor<?x?x8xf32>
    %c1_47 = arith.constant 1 : index
    %dim_48 = tensor.dim %80, %c1_47 : tensor<?x?x8xf32>
    %81 = flow.tensor.transfer %80 : tensor<?x?x8xf32>{%dim_46, %dim_48} to #hal.device.promise<@__device_1>
    %82 = torch_c.from_builtin_tensor %81 : tensor<?x?x8xf32> -> !torch.vtensor<[?,?,8],f32>
    %83 = torch.aten.add.Tensor %79, %82, %int1_44 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,?,8],f32>, !torch.int -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %83, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int-1_49 = torch.constant.int -1
    %none_50 = torch.constant.none
    %84 = torch.aten.softmax.int %83, %int-1_49, %none_50 : !torch.vtensor<[?,?,8],f32>, !torch.int, !torch.none -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %84, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int2_51 = torch.constant.int 2
    %int8_52 = torch.constant.int 8
    %int9223372036854775807_53 = torch.constant.int 9223372036854775807
    %int1_54 = torch.constant.int 1
    %85 = torch.aten.slice.Tensor %71, %int2_51, %int8_52, %int9223372036854775807_53, %int1_54 : !torch.vtensor<[?,8,16],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %85, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %86 = torch.aten.matmul %84, %85 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,8,8],f32> -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %86, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %none_55 = torch.constant.none
    %87 = torch.aten.linear %86, %7, %none_55 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[16,8],f32>, !torch.none -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %87, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int1_56 = torch.constant.int 1
    %88 = torch_c.to_builtin_tensor %87 : !torch.vtensor<[?,?,16],f32> -> tensor<?x?x16xf32>
    %c0_57 = arith.constant 0 : index
    %dim_58 = tensor.dim %88, %c0_57 : tensor<?x?x16xf32>
    %c1_59 = arith.constant 1 : index
    %dim_60 = tensor.dim %88, %c1_59 : tensor<?x?x16xf32>
    %89 = flow.tensor.transfer %88 : tensor<?x?x16xf32>{%dim_58, %dim_60} to #hal.device.promise<@__device_0>
    %90 = torch_c.from_builtin_tensor %89 : tensor<?x?x16xf32> -> !torch.vtensor<[?,?,16],f32>
    %91 = torch.aten.add.Tensor %53, %90, %int1_56 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32>, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %91, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %92 = torch.aten.mul.Tensor %91, %91 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %92, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int-1_61 = torch.constant.int -1
    %93 = torch.prim.ListConstruct %int-1_61 : (!torch.int) -> !torch.list<int>
    %true_62 = torch.constant.bool true
    %none_63 = torch.constant.none
    %94 = torch.aten.mean.dim %92, %93, %true_62, %none_63 : !torch.vtensor<[?,?,16],f32>, !torch.list<int>, !torch.bool, !torch.none -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %94, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %float1.000000e-05_64 = torch.constant.float 1.000000e-05
    %int1_65 = torch.constant.int 1
    %95 = torch.aten.add.Scalar %94, %float1.000000e-05_64, %int1_65 : !torch.vtensor<[?,?,1],f32>, !torch.float, !torch.int -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %95, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %96 = torch.aten.rsqrt %95 : !torch.vtensor<[?,?,1],f32> -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %96, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %97 = torch.aten.mul.Tensor %91, %96 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,1],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %97, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %none_66 = torch.constant.none
    %98 = torch.aten.linear %97, %3, %none_66 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[32,16],f32>, !torch.none -> !torch.vtensor<[?,?,32],f32>
    torch.bind_symbolic_shape %98, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 32)> : !torch.vtensor<[?,?,32],f32>
    %int2_67 = torch.constant.int 2
    %int0_68 = torch.constant.int 0
    %int16_69 = torch.constant.int 16
    %int1_70 = torch.constant.int 1
    %99 = torch.aten.slice.Tensor %98, %int2_67, %int0_68, %int16_69, %int1_70 : !torch.vtensor<[?,?,32],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %99, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %100 = torch.aten.silu %99 : !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %100, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int2_71 = torch.constant.int 2
    %int16_72 = torch.constant.int 16
    %int9223372036854775807_73 = torch.constant.int 9223372036854775807
    %int1_74 = torch.constant.int 1
    %101 = torch.aten.slice.Tensor %98, %int2_71, %int16_72, %int9223372036854775807_73, %int1_74 : !torch.vtensor<[?,?,32],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %101, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %102 = torch.aten.mul.Tensor %100, %101 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %102, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %none_75 = torch.constant.none
    %103 = torch.aten.linear %102, %4, %none_75 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[16,16],f32>, !torch.none -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %103, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int1_76 = torch.constant.int 1
    %104 = torch.aten.add.Tensor %91, %103, %int1_76 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32>, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %104, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %none_77 = torch.constant.none
    %105 = torch_c.to_builtin_tensor %97 : !torch.vtensor<[?,?,16],f32> -> tensor<?x?x16xf32>
    %c0_78 = arith.constant 0 : index
    %dim_79 = tensor.dim %105, %c0_78 : tensor<?x?x16xf32>
    %c1_80 = arith.constant 1 : index
    %dim_81 = tensor.dim %105, %c1_80 : tensor<?x?x16xf32>
    %106 = flow.tensor.transfer %105 : tensor<?x?x16xf32>{%dim_79, %dim_81} to #hal.device.promise<@__device_1>
    %107 = torch_c.from_builtin_tensor %106 : tensor<?x?x16xf32> -> !torch.vtensor<[?,?,16],f32>
    %108 = torch.aten.linear %107, %8, %none_77 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[32,16],f32>, !torch.none -> !torch.vtensor<[?,?,32],f32>
    torch.bind_symbolic_shape %108, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 32)> : !torch.vtensor<[?,?,32],f32>
    %int2_82 = torch.constant.int 2
    %int0_83 = torch.constant.int 0
    %int16_84 = torch.constant.int 16
    %int1_85 = torch.constant.int 1
    %109 = torch.aten.slice.Tensor %108, %int2_82, %int0_83, %int16_84, %int1_85 : !torch.vtensor<[?,?,32],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %109, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %110 = torch.aten.silu %109 : !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %110, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int2_86 = torch.constant.int 2
    %int16_87 = torch.constant.int 16
    %int9223372036854775807_88 = torch.constant.int 9223372036854775807
    %int1_89 = torch.constant.int 1
    %111 = torch.aten.slice.Tensor %108, %int2_86, %int16_87, %int9223372036854775807_88, %int1_89 : !torch.vtensor<[?,?,32],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %111, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %112 = torch.aten.mul.Tensor %110, %111 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %112, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %none_90 = torch.constant.none
    %113 = torch.aten.linear %112, %9, %none_90 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[16,16],f32>, !torch.none -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %113, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int1_91 = torch.constant.int 1
    %114 = torch_c.to_builtin_tensor %113 : !torch.vtensor<[?,?,16],f32> -> tensor<?x?x16xf32>
    %c0_92 = arith.constant 0 : index
    %dim_93 = tensor.dim %114, %c0_92 : tensor<?x?x16xf32>
    %c1_94 = arith.constant 1 : index
    %dim_95 = tensor.dim %114, %c1_94 : tensor<?x?x16xf32>
    %115 = flow.tensor.transfer %114 : tensor<?x?x16xf32>{%dim_93, %dim_95} to #hal.device.promise<@__device_0>
    %116 = torch_c.from_builtin_tensor %115 : tensor<?x?x16xf32> -> !torch.vtensor<[?,?,16],f32>
    %117 = torch.aten.add.Tensor %104, %116, %int1_91 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32>, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %117, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    return %117 : !torch.vtensor<[?,?,16],f32>
  }
  func.func @decode(%arg0: !torch.vtensor<[?,?,16],f32> {iree.abi.affinity = #hal.device.promise<@__device_0>, iree.abi.name = "x"}, %arg1: !torch.vtensor<[?,?],si64> {iree.abi.affinity = #hal.device.promise<@__device_0>, iree.abi.name = "positions"}, %arg2: !torch.vtensor<[?,2],si64> {iree.abi.affinity = #hal.device.promise<@__device_0>, iree.abi.name = "table"}, %arg3: !torch.tensor<[32,16],f32> {iree.abi.affinity = #hal.device.promise<@__device_0>, iree.abi.name = "cache.0"}, %arg4: !torch.tensor<[32,16],f32> {iree.abi.affinity = #hal.device.promise<@__device_1>, iree.abi.name = "cache.1"}) -> (!torch.vtensor<[?,?,16],f32> {iree.abi.affinity = #hal.device.promise<@__device_0>}) attributes {torch.assume_strict_symbolic_shapes} {
    %weights.shards.0.query.weight = util.global.load @weights.shards.0.query.weight : tensor<8x16xf32>
    %0 = torch_c.from_builtin_tensor %weights.shards.0.query.weight : tensor<8x16xf32> -> !torch.vtensor<[8,16],f32>
    %weights.shards.0.key_value.weight = util.global.load @weights.shards.0.key_value.weight : tensor<16x16xf32>
    %1 = torch_c.from_builtin_tensor %weights.shards.0.key_value.weight : tensor<16x16xf32> -> !torch.vtensor<[16,16],f32>
    %weights.shards.0.out.weight = util.global.load @weights.shards.0.out.weight : tensor<16x8xf32>
    %2 = torch_c.from_builtin_tensor %weights.shards.0.out.weight : tensor<16x8xf32> -> !torch.vtensor<[16,8],f32>
    %weights.shards.0.gate_up.weight = util.global.load @weights.shards.0.gate_up.weight : tensor<32x16xf32>
    %3 = torch_c.from_builtin_tensor %weights.shards.0.gate_up.weight : tensor<32x16xf32> -> !torch.vtensor<[32,16],f32>
    %weights.shards.0.down.weight = util.global.load @weights.shards.0.down.weight : tensor<16x16xf32>
    %4 = torch_c.from_builtin_tensor %weights.shards.0.down.weight : tensor<16x16xf32> -> !torch.vtensor<[16,16],f32>
    %weights.shards.1.query.weight = util.global.load @weights.shards.1.query.weight : tensor<8x16xf32>
    %5 = torch_c.from_builtin_tensor %weights.shards.1.query.weight : tensor<8x16xf32> -> !torch.vtensor<[8,16],f32>
    %weights.shards.1.key_value.weight = util.global.load @weights.shards.1.key_value.weight : tensor<16x16xf32>
    %6 = torch_c.from_builtin_tensor %weights.shards.1.key_value.weight : tensor<16x16xf32> -> !torch.vtensor<[16,16],f32>
    %weights.shards.1.out.weight = util.global.load @weights.shards.1.out.weight : tensor<16x8xf32>
    %7 = torch_c.from_builtin_tensor %weights.shards.1.out.weight : tensor<16x8xf32> -> !torch.vtensor<[16,8],f32>
    %weights.shards.1.gate_up.weight = util.global.load @weights.shards.1.gate_up.weight : tensor<32x16xf32>
    %8 = torch_c.from_builtin_tensor %weights.shards.1.gate_up.weight : tensor<32x16xf32> -> !torch.vtensor<[32,16],f32>
    %weights.shards.1.down.weight = util.global.load @weights.shards.1.down.weight : tensor<16x16xf32>
    %9 = torch_c.from_builtin_tensor %weights.shards.1.down.weight : tensor<16x16xf32> -> !torch.vtensor<[16,16],f32>
    %10 = torch.copy.to_vtensor %arg3 : !torch.vtensor<[32,16],f32>
    %11 = torch.copy.to_vtensor %arg4 : !torch.vtensor<[32,16],f32>
    %12 = torch.symbolic_int "s41" {min_val = 0, max_val = 4} : !torch.int
    %13 = torch.symbolic_int "s32" {min_val = 0, max_val = 8} : !torch.int
    torch.bind_symbolic_shape %arg0, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %arg1, [%13, %12], affine_map<()[s0, s1] -> (s1, s0)> : !torch.vtensor<[?,?],si64>
    torch.bind_symbolic_shape %arg2, [%12], affine_map<()[s0] -> (s0, 2)> : !torch.vtensor<[?,2],si64>
    %int0 = torch.constant.int 0
    %14 = torch.aten.size.int %arg1, %int0 : !torch.vtensor<[?,?],si64>, !torch.int -> !torch.int
    %int1 = torch.constant.int 1
    %15 = torch.aten.size.int %arg1, %int1 : !torch.vtensor<[?,?],si64>, !torch.int -> !torch.int
    %int8 = torch.constant.int 8
    %none = torch.constant.none
    %none_0 = torch.constant.none
    %cpu = torch.constant.device "cpu"
    %false = torch.constant.bool false
    %16 = torch.aten.arange %int8, %none, %none_0, %cpu, %false : !torch.int, !torch.none, !torch.none, !torch.Device, !torch.bool -> !torch.vtensor<[8],si64>
    %int4 = torch.constant.int 4
    %17 = torch.aten.floor_divide.Scalar %16, %int4 : !torch.vtensor<[8],si64>, !torch.int -> !torch.vtensor<[8],si64>
    %none_1 = torch.constant.none
    %18 = torch.prim.ListConstruct %none_1, %17 : (!torch.none, !torch.vtensor<[8],si64>) -> !torch.list<optional<vtensor>>
    %19 = torch.aten.index.Tensor %arg2, %18 : !torch.vtensor<[?,2],si64>, !torch.list<optional<vtensor>> -> !torch.vtensor<[?,8],si64>
    torch.bind_symbolic_shape %19, [%12], affine_map<()[s0] -> (s0, 8)> : !torch.vtensor<[?,8],si64>
    %int4_2 = torch.constant.int 4
    %20 = torch.aten.mul.Scalar %19, %int4_2 : !torch.vtensor<[?,8],si64>, !torch.int -> !torch.vtensor<[?,8],si64>
    torch.bind_symbolic_shape %20, [%12], affine_map<()[s0] -> (s0, 8)> : !torch.vtensor<[?,8],si64>
    %int4_3 = torch.constant.int 4
    %21 = torch.aten.remainder.Scalar %16, %int4_3 : !torch.vtensor<[8],si64>, !torch.int -> !torch.vtensor<[8],si64>
    %int1_4 = torch.constant.int 1
    %22 = torch.aten.add.Tensor %20, %21, %int1_4 : !torch.vtensor<[?,8],si64>, !torch.vtensor<[8],si64>, !torch.int -> !torch.vtensor<[?,8],si64>
    torch.bind_symbolic_shape %22, [%12], affine_map<()[s0] -> (s0, 8)> : !torch.vtensor<[?,8],si64>
    %int1_5 = torch.constant.int 1
    %false_6 = torch.constant.bool false
    %23 = torch.aten.gather %22, %int1_5, %arg1, %false_6 : !torch.vtensor<[?,8],si64>, !torch.int, !torch.vtensor<[?,?],si64>, !torch.bool -> !torch.vtensor<[?,?],si64>
    torch.bind_symbolic_shape %23, [%13, %12], affine_map<()[s0, s1] -> (s1, s0)> : !torch.vtensor<[?,?],si64>
    %24 = torch.aten.mul.int %14, %15 : !torch.int, !torch.int -> !torch.int
    %25 = torch.prim.ListConstruct %24 : (!torch.int) -> !torch.list<int>
    %26 = torch.aten.view %23, %25 : !torch.vtensor<[?,?],si64>, !torch.list<int> -> !torch.vtensor<[?],si64>
    torch.bind_symbolic_shape %26, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1)> : !torch.vtensor<[?],si64>
    %int2 = torch.constant.int 2
    %27 = torch.aten.unsqueeze %arg1, %int2 : !torch.vtensor<[?,?],si64>, !torch.int -> !torch.vtensor<[?,?,1],si64>
    torch.bind_symbolic_shape %27, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],si64>
    %28 = torch.aten.gt.Tensor %16, %27 : !torch.vtensor<[8],si64>, !torch.vtensor<[?,?,1],si64> -> !torch.vtensor<[?,?,8],i1>
    torch.bind_symbolic_shape %28, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],i1>
    %float-1.000000e09 = torch.constant.float -1.000000e+09
    %float0.000000e00 = torch.constant.float 0.000000e+00
    %29 = torch.aten.where.Scalar %28, %float-1.000000e09, %float0.000000e00 : !torch.vtensor<[?,?,8],i1>, !torch.float, !torch.float -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %29, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %30 = torch.aten.mul.Tensor %arg0, %arg0 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %30, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int-1 = torch.constant.int -1
    %31 = torch.prim.ListConstruct %int-1 : (!torch.int) -> !torch.list<int>
    %true = torch.constant.bool true
    %none_7 = torch.constant.none
    %32 = torch.aten.mean.dim %30, %31, %true, %none_7 : !torch.vtensor<[?,?,16],f32>, !torch.list<int>, !torch.bool, !torch.none -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %32, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %float1.000000e-05 = torch.constant.float 1.000000e-05
    %int1_8 = torch.constant.int 1
    %33 = torch.aten.add.Scalar %32, %float1.000000e-05, %int1_8 : !torch.vtensor<[?,?,1],f32>, !torch.float, !torch.int -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %33, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %34 = torch.aten.rsqrt %33 : !torch.vtensor<[?,?,1],f32> -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %34, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %35 = torch.aten.mul.Tensor %arg0, %34 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,1],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %35, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int16 = torch.constant.int 16
    %36 = torch.prim.ListConstruct %24, %int16 : (!torch.int, !torch.int) -> !torch.list<int>
    %37 = torch.aten.view %35, %36 : !torch.vtensor<[?,?,16],f32>, !torch.list<int> -> !torch.vtensor<[?,16],f32>
    torch.bind_symbolic_shape %37, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1, 16)> : !torch.vtensor<[?,16],f32>
    %none_9 = torch.constant.none
    %38 = torch.aten.linear %37, %1, %none_9 : !torch.vtensor<[?,16],f32>, !torch.vtensor<[16,16],f32>, !torch.none -> !torch.vtensor<[?,16],f32>
    torch.bind_symbolic_shape %38, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1, 16)> : !torch.vtensor<[?,16],f32>
    %39 = torch.prim.ListConstruct %26 : (!torch.vtensor<[?],si64>) -> !torch.list<optional<vtensor>>
    %false_10 = torch.constant.bool false
    %40 = torch.aten.index_put %10, %39, %38, %false_10 : !torch.vtensor<[32,16],f32>, !torch.list<optional<vtensor>>, !torch.vtensor<[?,16],f32>, !torch.bool -> !torch.vtensor<[32,16],f32>
    torch.overwrite.tensor.contents %40 overwrites %arg3 : !torch.vtensor<[32,16],f32>, !torch.tensor<[32,16],f32>
    %41 = torch.prim.ListConstruct %22 : (!torch.vtensor<[?,8],si64>) -> !torch.list<optional<vtensor>>
    %42 = torch.aten.index.Tensor %40, %41 : !torch.vtensor<[32,16],f32>, !torch.list<optional<vtensor>> -> !torch.vtensor<[?,8,16],f32>
    torch.bind_symbolic_shape %42, [%12], affine_map<()[s0] -> (s0, 8, 16)> : !torch.vtensor<[?,8,16],f32>
    %none_11 = torch.constant.none
    %43 = torch.aten.linear %35, %0, %none_11 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[8,16],f32>, !torch.none -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %43, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int2_12 = torch.constant.int 2
    %int0_13 = torch.constant.int 0
    %int8_14 = torch.constant.int 8
    %int1_15 = torch.constant.int 1
    %44 = torch.aten.slice.Tensor %42, %int2_12, %int0_13, %int8_14, %int1_15 : !torch.vtensor<[?,8,16],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %44, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %int1_16 = torch.constant.int 1
    %int2_17 = torch.constant.int 2
    %45 = torch.aten.transpose.int %44, %int1_16, %int2_17 : !torch.vtensor<[?,8,8],f32>, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %45, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %46 = torch.aten.matmul %43, %45 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,8,8],f32> -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %46, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %float3.535530e-01 = torch.constant.float 0.35355339059327379
    %47 = torch.aten.mul.Scalar %46, %float3.535530e-01 : !torch.vtensor<[?,?,8],f32>, !torch.float -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %47, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int1_18 = torch.constant.int 1
    %48 = torch.aten.add.Tensor %47, %29, %int1_18 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,?,8],f32>, !torch.int -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %48, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int-1_19 = torch.constant.int -1
    %none_20 = torch.constant.none
    %49 = torch.aten.softmax.int %48, %int-1_19, %none_20 : !torch.vtensor<[?,?,8],f32>, !torch.int, !torch.none -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %49, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int2_21 = torch.constant.int 2
    %int8_22 = torch.constant.int 8
    %int9223372036854775807 = torch.constant.int 9223372036854775807
    %int1_23 = torch.constant.int 1
    %50 = torch.aten.slice.Tensor %42, %int2_21, %int8_22, %int9223372036854775807, %int1_23 : !torch.vtensor<[?,8,16],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %50, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %51 = torch.aten.matmul %49, %50 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,8,8],f32> -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %51, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %none_24 = torch.constant.none
    %52 = torch.aten.linear %51, %2, %none_24 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[16,8],f32>, !torch.none -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %52, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int1_25 = torch.constant.int 1
    %53 = torch.aten.add.Tensor %arg0, %52, %int1_25 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32>, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %53, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int16_26 = torch.constant.int 16
    %54 = torch.prim.ListConstruct %24, %int16_26 : (!torch.int, !torch.int) -> !torch.list<int>
    %55 = torch.aten.view %35, %54 : !torch.vtensor<[?,?,16],f32>, !torch.list<int> -> !torch.vtensor<[?,16],f32>
    torch.bind_symbolic_shape %55, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1, 16)> : !torch.vtensor<[?,16],f32>
    %none_27 = torch.constant.none
    %56 = torch_c.to_builtin_tensor %55 : !torch.vtensor<[?,16],f32> -> tensor<?x16xf32>
    %c0 = arith.constant 0 : index
    %dim = tensor.dim %56, %c0 : tensor<?x16xf32>
    %57 = flow.tensor.transfer %56 : tensor<?x16xf32>{%dim} to #hal.device.promise<@__device_1>
    %58 = torch_c.from_builtin_tensor %57 : tensor<?x16xf32> -> !torch.vtensor<[?,16],f32>
    %59 = torch.aten.linear %58, %6, %none_27 : !torch.vtensor<[?,16],f32>, !torch.vtensor<[16,16],f32>, !torch.none -> !torch.vtensor<[?,16],f32>
    torch.bind_symbolic_shape %59, [%13, %12], affine_map<()[s0, s1] -> (s0 * s1, 16)> : !torch.vtensor<[?,16],f32>
    %60 = torch.prim.ListConstruct %26 : (!torch.vtensor<[?],si64>) -> !torch.list<optional<vtensor>>
    %false_28 = torch.constant.bool false
    %61 = torch_c.to_builtin_tensor %26 : !torch.vtensor<[?],si64> -> tensor<?xi64>
    %c0_29 = arith.constant 0 : index
    %dim_30 = tensor.dim %61, %c0_29 : tensor<?xi64>
    %62 = flow.tensor.transfer %61 : tensor<?xi64>{%dim_30} to #hal.device.promise<@__device_1>
    %63 = torch_c.from_builtin_tensor %62 : tensor<?xi64> -> !torch.vtensor<[?],si64>
    %64 = torch.prim.ListConstruct %63 : (!torch.vtensor<[?],si64>) -> !torch.list<optional<vtensor>>
    %65 = torch.aten.index_put %11, %64, %59, %false_28 : !torch.vtensor<[32,16],f32>, !torch.list<optional<vtensor>>, !torch.vtensor<[?,16],f32>, !torch.bool -> !torch.vtensor<[32,16],f32>
    torch.overwrite.tensor.contents %65 overwrites %arg4 : !torch.vtensor<[32,16],f32>, !torch.tensor<[32,16],f32>
    %66 = torch.prim.ListConstruct %22 : (!torch.vtensor<[?,8],si64>) -> !torch.list<optional<vtensor>>
    %67 = torch_c.to_builtin_tensor %22 : !torch.vtensor<[?,8],si64> -> tensor<?x8xi64>
    %c0_31 = arith.constant 0 : index
    %dim_32 = tensor.dim %67, %c0_31 : tensor<?x8xi64>
    %68 = flow.tensor.transfer %67 : tensor<?x8xi64>{%dim_32} to #hal.device.promise<@__device_1>
    %69 = torch_c.from_builtin_tensor %68 : tensor<?x8xi64> -> !torch.vtensor<[?,8],si64>
    %70 = torch.prim.ListConstruct %69 : (!torch.vtensor<[?,8],si64>) -> !torch.list<optional<vtensor>>
    %71 = torch.aten.index.Tensor %65, %70 : !torch.vtensor<[32,16],f32>, !torch.list<optional<vtensor>> -> !torch.vtensor<[?,8,16],f32>
    torch.bind_symbolic_shape %71, [%12], affine_map<()[s0] -> (s0, 8, 16)> : !torch.vtensor<[?,8,16],f32>
    %none_33 = torch.constant.none
    %72 = torch_c.to_builtin_tensor %35 : !torch.vtensor<[?,?,16],f32> -> tensor<?x?x16xf32>
    %c0_34 = arith.constant 0 : index
    %dim_35 = tensor.dim %72, %c0_34 : tensor<?x?x16xf32>
    %c1 = arith.constant 1 : index
    %dim_36 = tensor.dim %72, %c1 : tensor<?x?x16xf32>
    %73 = flow.tensor.transfer %72 : tensor<?x?x16xf32>{%dim_35, %dim_36} to #hal.device.promise<@__device_1>
    %74 = torch_c.from_builtin_tensor %73 : tensor<?x?x16xf32> -> !torch.vtensor<[?,?,16],f32>
    %75 = torch.aten.linear %74, %5, %none_33 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[8,16],f32>, !torch.none -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %75, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int2_37 = torch.constant.int 2
    %int0_38 = torch.constant.int 0
    %int8_39 = torch.constant.int 8
    %int1_40 = torch.constant.int 1
    %76 = torch.aten.slice.Tensor %71, %int2_37, %int0_38, %int8_39, %int1_40 : !torch.vtensor<[?,8,16],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %76, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %int1_41 = torch.constant.int 1
    %int2_42 = torch.constant.int 2
    %77 = torch.aten.transpose.int %76, %int1_41, %int2_42 : !torch.vtensor<[?,8,8],f32>, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %77, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %78 = torch.aten.matmul %75, %77 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,8,8],f32> -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %78, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %float3.535530e-01_43 = torch.constant.float 0.35355339059327379
    %79 = torch.aten.mul.Scalar %78, %float3.535530e-01_43 : !torch.vtensor<[?,?,8],f32>, !torch.float -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %79, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int1_44 = torch.constant.int 1
    %80 = torch_c.to_builtin_tensor %29 : !torch.vtensor<[?,?,8],f32> -> tensor<?x?x8xf32>
    %c0_45 = arith.constant 0 : index
    %dim_46 = tensor.dim %80, %c0_45 : tensor<?x?x8xf32>
    %c1_47 = arith.constant 1 : index
    %dim_48 = tensor.dim %80, %c1_47 : tensor<?x?x8xf32>
    %81 = flow.tensor.transfer %80 : tensor<?x?x8xf32>{%dim_46, %dim_48} to #hal.device.promise<@__device_1>
    %82 = torch_c.from_builtin_tensor %81 : tensor<?x?x8xf32> -> !torch.vtensor<[?,?,8],f32>
    %83 = torch.aten.add.Tensor %79, %82, %int1_44 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,?,8],f32>, !torch.int -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %83, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int-1_49 = torch.constant.int -1
    %none_50 = torch.constant.none
    %84 = torch.aten.softmax.int %83, %int-1_49, %none_50 : !torch.vtensor<[?,?,8],f32>, !torch.int, !torch.none -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %84, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %int2_51 = torch.constant.int 2
    %int8_52 = torch.constant.int 8
    %int9223372036854775807_53 = torch.constant.int 9223372036854775807
    %int1_54 = torch.constant.int 1
    %85 = torch.aten.slice.Tensor %71, %int2_51, %int8_52, %int9223372036854775807_53, %int1_54 : !torch.vtensor<[?,8,16],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,8,8],f32>
    torch.bind_symbolic_shape %85, [%12], affine_map<()[s0] -> (s0, 8, 8)> : !torch.vtensor<[?,8,8],f32>
    %86 = torch.aten.matmul %84, %85 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[?,8,8],f32> -> !torch.vtensor<[?,?,8],f32>
    torch.bind_symbolic_shape %86, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 8)> : !torch.vtensor<[?,?,8],f32>
    %none_55 = torch.constant.none
    %87 = torch.aten.linear %86, %7, %none_55 : !torch.vtensor<[?,?,8],f32>, !torch.vtensor<[16,8],f32>, !torch.none -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %87, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int1_56 = torch.constant.int 1
    %88 = torch_c.to_builtin_tensor %87 : !torch.vtensor<[?,?,16],f32> -> tensor<?x?x16xf32>
    %c0_57 = arith.constant 0 : index
    %dim_58 = tensor.dim %88, %c0_57 : tensor<?x?x16xf32>
    %c1_59 = arith.constant 1 : index
    %dim_60 = tensor.dim %88, %c1_59 : tensor<?x?x16xf32>
    %89 = flow.tensor.transfer %88 : tensor<?x?x16xf32>{%dim_58, %dim_60} to #hal.device.promise<@__device_0>
    %90 = torch_c.from_builtin_tensor %89 : tensor<?x?x16xf32> -> !torch.vtensor<[?,?,16],f32>
    %91 = torch.aten.add.Tensor %53, %90, %int1_56 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32>, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %91, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %92 = torch.aten.mul.Tensor %91, %91 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %92, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int-1_61 = torch.constant.int -1
    %93 = torch.prim.ListConstruct %int-1_61 : (!torch.int) -> !torch.list<int>
    %true_62 = torch.constant.bool true
    %none_63 = torch.constant.none
    %94 = torch.aten.mean.dim %92, %93, %true_62, %none_63 : !torch.vtensor<[?,?,16],f32>, !torch.list<int>, !torch.bool, !torch.none -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %94, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %float1.000000e-05_64 = torch.constant.float 1.000000e-05
    %int1_65 = torch.constant.int 1
    %95 = torch.aten.add.Scalar %94, %float1.000000e-05_64, %int1_65 : !torch.vtensor<[?,?,1],f32>, !torch.float, !torch.int -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %95, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %96 = torch.aten.rsqrt %95 : !torch.vtensor<[?,?,1],f32> -> !torch.vtensor<[?,?,1],f32>
    torch.bind_symbolic_shape %96, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 1)> : !torch.vtensor<[?,?,1],f32>
    %97 = torch.aten.mul.Tensor %91, %96 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,1],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %97, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %none_66 = torch.constant.none
    %98 = torch.aten.linear %97, %3, %none_66 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[32,16],f32>, !torch.none -> !torch.vtensor<[?,?,32],f32>
    torch.bind_symbolic_shape %98, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 32)> : !torch.vtensor<[?,?,32],f32>
    %int2_67 = torch.constant.int 2
    %int0_68 = torch.constant.int 0
    %int16_69 = torch.constant.int 16
    %int1_70 = torch.constant.int 1
    %99 = torch.aten.slice.Tensor %98, %int2_67, %int0_68, %int16_69, %int1_70 : !torch.vtensor<[?,?,32],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %99, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %100 = torch.aten.silu %99 : !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %100, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int2_71 = torch.constant.int 2
    %int16_72 = torch.constant.int 16
    %int9223372036854775807_73 = torch.constant.int 9223372036854775807
    %int1_74 = torch.constant.int 1
    %101 = torch.aten.slice.Tensor %98, %int2_71, %int16_72, %int9223372036854775807_73, %int1_74 : !torch.vtensor<[?,?,32],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %101, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %102 = torch.aten.mul.Tensor %100, %101 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %102, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %none_75 = torch.constant.none
    %103 = torch.aten.linear %102, %4, %none_75 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[16,16],f32>, !torch.none -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %103, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int1_76 = torch.constant.int 1
    %104 = torch.aten.add.Tensor %91, %103, %int1_76 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32>, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %104, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %none_77 = torch.constant.none
    %105 = torch_c.to_builtin_tensor %97 : !torch.vtensor<[?,?,16],f32> -> tensor<?x?x16xf32>
    %c0_78 = arith.constant 0 : index
    %dim_79 = tensor.dim %105, %c0_78 : tensor<?x?x16xf32>
    %c1_80 = arith.constant 1 : index
    %dim_81 = tensor.dim %105, %c1_80 : tensor<?x?x16xf32>
    %106 = flow.tensor.transfer %105 : tensor<?x?x16xf32>{%dim_79, %dim_81} to #hal.device.promise<@__device_1>
    %107 = torch_c.from_builtin_tensor %106 : tensor<?x?x16xf32> -> !torch.vtensor<[?,?,16],f32>
    %108 = torch.aten.linear %107, %8, %none_77 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[32,16],f32>, !torch.none -> !torch.vtensor<[?,?,32],f32>
    torch.bind_symbolic_shape %108, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 32)> : !torch.vtensor<[?,?,32],f32>
    %int2_82 = torch.constant.int 2
    %int0_83 = torch.constant.int 0
    %int16_84 = torch.constant.int 16
    %int1_85 = torch.constant.int 1
    %109 = torch.aten.slice.Tensor %108, %int2_82, %int0_83, %int16_84, %int1_85 : !torch.vtensor<[?,?,32],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %109, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %110 = torch.aten.silu %109 : !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %110, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int2_86 = torch.constant.int 2
    %int16_87 = torch.constant.int 16
    %int9223372036854775807_88 = torch.constant.int 9223372036854775807
    %int1_89 = torch.constant.int 1
    %111 = torch.aten.slice.Tensor %108, %int2_86, %int16_87, %int9223372036854775807_88, %int1_89 : !torch.vtensor<[?,?,32],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %111, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %112 = torch.aten.mul.Tensor %110, %111 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32> -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %112, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %none_90 = torch.constant.none
    %113 = torch.aten.linear %112, %9, %none_90 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[16,16],f32>, !torch.none -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %113, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    %int1_91 = torch.constant.int 1
    %114 = torch_c.to_builtin_tensor %113 : !torch.vtensor<[?,?,16],f32> -> tensor<?x?x16xf32>
    %c0_92 = arith.constant 0 : index
    %dim_93 = tensor.dim %114, %c0_92 : tensor<?x?x16xf32>
    %c1_94 = arith.constant 1 : index
    %dim_95 = tensor.dim %114, %c1_94 : tensor<?x?x16xf32>
    %115 = flow.tensor.transfer %114 : tensor<?x?x16xf32>{%dim_93, %dim_95} to #hal.device.promise<@__device_0>
    %116 = torch_c.from_builtin_tensor %115 : tensor<?x?x16xf32> -> !torch.vtensor<[?,?,16],f32>
    %117 = torch.aten.add.Tensor %104, %116, %int1_91 : !torch.vtensor<[?,?,16],f32>, !torch.vtensor<[?,?,16],f32>, !torch.int -> !torch.vtensor<[?,?,16],f32>
    torch.bind_symbolic_shape %117, [%13, %12], affine_map<()[s0, s1] -> (s1, s0, 16)> : !torch.vtensor<[?,?,16],f32>
    return %117 : !torch.vtensor<[?,?,16],f32>
  }
}
