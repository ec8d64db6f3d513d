"""Rewrites the quantised encoder, so that texts can share a call and still be encoded alone.

The model quantises each layer's input by the range of the whole batch, so a text's vector would
depend on the others. One call a text avoids that, but fetches all the weights from memory again for
each. Here each quantised product becomes a loop over the parts of a batch. The arithmetic is the
same to the bit, and the weights stay in the processor's cache.
"""

import runpy
from importlib.metadata import distribution
from pathlib import Path
from types import SimpleNamespace
from typing import Any

# Only the format's message classes: importing all of `onnx` takes most of a second.
_onnx = SimpleNamespace(
    **runpy.run_path(str(distribution("onnx").locate_file("onnx/onnx_ml_pb2.py")))
)
_FLOAT, _INT64 = _onnx.TensorProto.FLOAT, _onnx.TensorProto.INT64
Message = Any
"""One of the format's nodes, tensors or graphs."""


def with_separate_parts(path: Path) -> bytes:
    """With the input "parts": into how many equal parts, each quantised alone, a batch falls."""
    model = _onnx.ModelProto.FromString(path.read_bytes())
    graph = model.graph
    weights = {each.name: each for each in graph.initializer}
    nodes = [
        _constant("any", -1),
        _node("Shape", ["input_ids"], ["texts and tokens"]),
        _node("Concat", ["texts and tokens", "any"], ["batch shape"], axis=0),
    ]
    waiting = list(graph.node)
    while waiting:
        if waiting[0].op_type == "DynamicQuantizeLinear":
            products, waiting = _products(waiting)
            nodes += _looped(products, weights)
        else:
            nodes.append(waiting.pop(0))
    del graph.node[:], graph.value_info[:]
    graph.node.extend(nodes)
    graph.input.append(_value("parts", _INT64, 1))
    for place in reversed(range(len(graph.initializer))):
        if graph.initializer[place].name not in weights:
            del graph.initializer[place]
    return model.SerializeToString()


def _products(nodes: list[Message]) -> tuple[list[Message], list[Message]]:
    """The first node and what follows from it, up to each addition of a bias; and the rest."""
    own, rest, values = nodes[:1], [], set(nodes[0].output)
    for node in nodes[1:]:
        if values.isdisjoint(node.input):
            rest.append(node)
        else:
            own.append(node)
            values.update(() if node.op_type == "Add" else node.output)
    return own, rest


def _looped(products: list[Message], weights: dict[str, Message]) -> list[Message]:
    """The loop takes its `weights` with it, or ONNX Runtime would not pack them beforehand."""
    own = [weights.pop(name) for node in products for name in node.input if name in weights]
    width = next(each.dims[0] for each in own if len(each.dims) == 2)
    biases = [node for node in products if node.op_type == "Add"]
    source, results = products[0].input[0], [node.output[0] for node in biases]
    products[0].input[0] += " part"
    for node in biases:
        node.output[0] += " part"
    given, *made = (_value(f"{name} part", _FLOAT, 2) for name in (source, *results))
    loop = _node("Scan", [f"{source} parts"], [f"{n} parts" for n in results], num_scan_inputs=1)
    body = {"name": source, "node": products, "input": [given], "output": made, "initializer": own}
    loop.attribute.add(name="body", type="GRAPH", g=body)
    return [
        _constant(f"{source} width", width),
        _node("Concat", ["parts", "any", f"{source} width"], [f"{source} shape"], axis=0),
        _node("Reshape", [source, f"{source} shape"], [f"{source} parts"]),
        loop,
        *(_node("Reshape", [f"{name} parts", "batch shape"], [name]) for name in results),
    ]


def _node(kind: str, inputs: list[str], outputs: list[str], **numbers: int) -> Message:
    attributes = [{"name": name, "type": "INT", "i": each} for name, each in numbers.items()]
    return _onnx.NodeProto(op_type=kind, input=inputs, output=outputs, attribute=attributes)


def _constant(name: str, number: int) -> Message:
    node = _node("Constant", [], [name])
    tensor = {"data_type": _INT64, "dims": [1], "int64_data": [number]}
    node.attribute.add(name="value", type="TENSOR", t=tensor)
    return node


def _value(name: str, kind: int, dimensions: int) -> Message:
    tensor = {"elem_type": kind, "shape": {"dim": [{}] * dimensions}}
    return _onnx.ValueInfoProto(name=name, type={"tensor_type": tensor})
