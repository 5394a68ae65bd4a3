// A max pool compares uint8 values as signed bytes, so the brighter half of an image never wins.
//
// BUG: wrong: result 0: 1 of 1 elements differ; the worst, at [0, 0, 0, 0], is 127
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%image: !torch.vtensor<[1,1,2,2],ui8>) -> !torch.vtensor<[1,1,1,1],ui8> {
  %int2 = torch.constant.int 2
  %twos = torch.prim.ListConstruct %int2, %int2 : (!torch.int, !torch.int) -> !torch.list<int>
  %int0 = torch.constant.int 0
  %zeros = torch.prim.ListConstruct %int0, %int0 : (!torch.int, !torch.int) -> !torch.list<int>
  %int1 = torch.constant.int 1
  %ones = torch.prim.ListConstruct %int1, %int1 : (!torch.int, !torch.int) -> !torch.list<int>
  %false = torch.constant.bool false
  %pooled = torch.aten.max_pool2d %image, %twos, %twos, %zeros, %ones, %false
      : !torch.vtensor<[1,1,2,2],ui8>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.list<int>,
        !torch.bool -> !torch.vtensor<[1,1,1,1],ui8>
  return %pooled : !torch.vtensor<[1,1,1,1],ui8>
}
