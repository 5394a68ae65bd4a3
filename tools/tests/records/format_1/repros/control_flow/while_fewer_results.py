import torch


def inputs():
    return torch.tensor([1], dtype=torch.int32), torch.tensor([0], dtype=torch.int32)


def reference(state, probe):
    while probe < 9:
        state, probe = state + state, state * state
    return state
