import torch


def inputs():
    torch.manual_seed(0)
    return torch.randn(1, 3, 16), torch.randn(1, 3, 16), torch.randn(1, 3, 16)


def reference(*hidden):
    query, key, value = (tensor.view(1, 3, 2, 8).transpose(1, 2) for tensor in hidden)
    output = torch.nn.functional.scaled_dot_product_attention(query, key, value, is_causal=True)
    return key, value, output.transpose(1, 2).flatten(2)
