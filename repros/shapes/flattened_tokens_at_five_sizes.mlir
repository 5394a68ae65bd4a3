// Flattening a dynamic batch and a dynamic sequence took the sequence length for 1, so every decode
// step was right, and only a prompt was wrong.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3852
// BUG: wrong: call 3 (main): result 0
// TAGS: torch, dynamic-shapes
func.func @main(%hidden: !torch.vtensor<[?,?,4],f32>) -> !torch.vtensor<[?,4],f32> {
  %rest = torch.constant.int -1
  %width = torch.constant.int 4
  %shape = torch.prim.ListConstruct %rest, %width : (!torch.int, !torch.int) -> !torch.list<int>
  %tokens = torch.aten.view %hidden, %shape : !torch.vtensor<[?,?,4],f32>, !torch.list<int> -> !torch.vtensor<[?,4],f32>
  %active = torch.aten.relu %tokens : !torch.vtensor<[?,4],f32> -> !torch.vtensor<[?,4],f32>
  return %active : !torch.vtensor<[?,4],f32>
}
