// A model's parameter names, attached by position after torch-mlir has lowered it, must reach the module.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/1420
// BUG: check: sync func @main(%up.weight
// REQUIRES: torch
// PACKAGES: torch-mlir==20261001
// INPUT: %python %S/Inputs/export_named_parameters.py
// TAGS: torch, linalg, parameters, missing-feature
//
// The two layers have the same shapes, so only the values show that the export kept their order.
// RUN: tr -cs '[:print:]' '\n' < %vmfb | FileCheck %s
// CHECK: sync func @main(%up.weight: tensor<4x4xf32>, %up.bias: tensor<4xf32>,
// CHECK-SAME: %down.weight: tensor<4x4xf32>, %down.bias: tensor<4xf32>, %x: tensor<3x4xf32>)
