"""A trained network as an ONNX graph for one text: ids[tokens, columns] -> logits[classes].

The graph is written out because PyTorch's exporter takes longer than a small training and fixes an LSTM's length.
"""

import onnx
import torch
from torch import Tensor

from argot_cli.train.small.network import Embedding, Network, TextCnn, TextLstm
from argot_cli.victims.local.model_folder import FIRST_ID

_HEADER = '<ir_version: 8, opset_import: ["" : 17]> classifier (int64[tokens, columns] ids) => (float[classes] logits)'
_CONSTANTS = {
    "zero": torch.tensor(0),
    "axis0": torch.tensor([0]),
    "axis1": torch.tensor([1]),
    "end": torch.tensor([2**31]),
}

Subgraph = tuple[list[str], dict[str, Tensor]]
"""Nodes in ONNX's text syntax, and the weights that they name."""


def export(network: Network) -> bytes:
    with torch.no_grad():
        body = network.body
        parts = (
            _embedding(network.embedding),
            _cnn(body) if isinstance(body, TextCnn) else _lstm(body),
            _head(network),
        )
    nodes = "\n".join(node for nodes, _ in parts for node in nodes)
    model = onnx.parser.parse_model(f"{_HEADER} {{\n{nodes}\n}}")
    for weights in (_CONSTANTS, *(weights for _, weights in parts)):
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(weight.detach().cpu().numpy(), name) for name, weight in weights.items()
        )
    serialised: bytes = model.SerializeToString()
    return serialised


def _embedding(embedding: Embedding) -> Subgraph:
    """ids -> vectors[tokens, dimensions]"""
    nodes = ["token_ids = Gather <axis = 1> (ids, zero)"]
    if not embedding.characters:
        return [*nodes, "vectors = Gather (own, token_ids)"], {"own": embedding.own}
    table = embedding.character_vectors(torch.arange(FIRST_ID + embedding.characters, device=embedding.own.device))
    nodes += [
        "own_vectors = Gather (own, token_ids)",
        "spellings = Slice (ids, axis1, end, axis1)",
        "spelled = Gather (characters, spellings)",
        "spelled_sum = ReduceSum <keepdims = 0> (spelled, axis1)",
        "filled = Sign (spellings)",
        "counts = ReduceSum (filled, axis1)",
        "divisors = Max (counts, axis1)",
        "lengths = Cast <to = 1> (divisors)",
        "spelled_mean = Div (spelled_sum, lengths)",
        "vectors = Add (own_vectors, spelled_mean)",
    ]
    return nodes, {"own": embedding.own, "characters": table}


def _cnn(body: TextCnn) -> Subgraph:
    """vectors -> pooled[1, features]"""
    nodes = ["turned = Transpose (vectors)", "channels = Unsqueeze (turned, axis0)"]
    weights: dict[str, Tensor] = {}
    for index, layer in enumerate(body.layers):
        margin = layer.padding[0]
        nodes.append(f"map{index} = Conv <pads = [{margin}, {margin}]> (channels, weight{index}, bias{index})")
        nodes.append(f"pooled{index} = ReduceMax <axes = [2], keepdims = 0> (map{index})")
        weights |= {f"{name}{index}": weight for name, weight in layer.state_dict().items()}
    pooled = ", ".join(f"pooled{index}" for index in range(len(body.layers)))
    return [*nodes, f"joined = Concat <axis = 1> ({pooled})", "pooled = Relu (joined)"], weights


def _lstm(body: TextLstm) -> Subgraph:
    """vectors -> pooled[1, features]"""

    def gates(name: str) -> Tensor:
        entry, forget, cell, output = body.lstm.state_dict()[name].chunk(4)
        return torch.cat([entry, output, forget, cell]).unsqueeze(0)

    nodes = [
        "steps = Unsqueeze (vectors, axis1)",
        f"states = LSTM <hidden_size = {body.features}> (steps, inward, recurrent, biases)",
        "pooled = ReduceMax <axes = [0, 1], keepdims = 0> (states)",
    ]
    biases = torch.cat([gates("bias_ih_l0"), gates("bias_hh_l0")], 1)
    return nodes, {"inward": gates("weight_ih_l0"), "recurrent": gates("weight_hh_l0"), "biases": biases}


def _head(network: Network) -> Subgraph:
    """pooled -> logits"""
    nodes = ["row = Gemm <transB = 1> (pooled, head_weight, head_bias)", "logits = Squeeze (row, axis0)"]
    return nodes, {"head_weight": network.head.weight, "head_bias": network.head.bias}
