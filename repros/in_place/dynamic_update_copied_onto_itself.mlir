// An argument of dynamic size that index_put updates in place is then copied onto itself, which the runtime refuses.
//
// BUG: run-error: source and target ranges overlap within the same buffer
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
!cache = !torch.vtensor<[?,?],f32>
!ids = !torch.vtensor<[?],si64>
func.func @main(%cache: !torch.tensor<[?,?],f32>, %ids: !ids, %rows: !cache) -> !cache {
  %before = torch.copy.to_vtensor %cache : !cache
  %places = torch.prim.ListConstruct %ids : (!ids) -> !torch.list<optional<vtensor>>
  %false = torch.constant.bool false
  %after = torch.aten.index_put %before, %places, %rows, %false
      : !cache, !torch.list<optional<vtensor>>, !cache, !torch.bool -> !cache
  torch.overwrite.tensor.contents %after overwrites %cache : !cache, !torch.tensor<[?,?],f32>
  %negated = torch.aten.neg %after : !cache -> !cache
  return %negated : !cache
}
