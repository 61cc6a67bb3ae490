"""One of TensorBoard's event files: checksummed records, each of which is a protocol buffer.

TensorBoard's own reader imports TensorFlow wherever that is installed. Installing it, or tensorboardX, would
also change Lightning's default logger. So protobuf is given the few fields that matter, by their numbers.
"""

import functools
import os
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

LARGEST_EVENT = 16 << 20  # a larger one is a picture or a graph, and is passed over

_HEADER = struct.Struct("<QI")  # the length, and its checksum
_CHECKSUM = struct.Struct("<I")
# A field's name, number and type. A star makes it a list.
_MESSAGES = {
    "Event": "wall_time 1 double, step 2 int64, file_version 3 bytes, summary 5 Summary",
    "Summary": "value 1 *Value",
    "Value": "tag 1 bytes, simple_value 2 float, tensor 8 Tensor, metadata 9 Metadata",
    "Metadata": "plugin_data 1 Plugin",
    "Plugin": "plugin_name 1 bytes, content 2 bytes",
    "Tensor": "dtype 1 int32, shape 2 Shape, content 4 bytes, "
    "floats 5 *float, doubles 6 *double, texts 8 *bytes",
    "Shape": "dim 2 *bytes",
    "Hparams": "session_start_info 3 Session",
    "Session": "hparams 1 *Hparam",
    "Hparam": "key 1 bytes, value 2 Setting",
    "Setting": "number_value 2 double, string_value 3 bytes, bool_value 4 bool",
}
_NUMBER_OF_DTYPE = {1: struct.Struct("<f"), 2: struct.Struct("<d")}


class EventFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_cut = False

    def events(self, on_damage: Callable[[int], object]) -> Iterator[Any]:
        """`on_damage` gets the offset of each record that is lost."""
        from google.protobuf.message import DecodeError

        decode = _message("Event").FromString
        for offset, data in self._records(on_damage):
            try:
                yield decode(data)
            except DecodeError:
                on_damage(offset)

    def _records(self, on_damage: Callable[[int], object]) -> Iterator[tuple[int, bytes]]:
        from google_crc32c import value as crc32c

        def checksum(data: bytes) -> int:
            crc: int = crc32c(data)
            return (((crc >> 15) | (crc << 17)) + 0xA282EAD8) & 0xFFFFFFFF

        with self.path.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            offset = 0
            while len(header := stream.read(_HEADER.size)) == _HEADER.size:
                length, expected = _HEADER.unpack(header)
                if checksum(header[:8]) != expected:
                    if any(header):  # a crash may leave zeros after the last record
                        on_damage(offset)
                        return
                    break
                end = offset + _HEADER.size + length + _CHECKSUM.size
                if end > size:
                    break
                if length > LARGEST_EVENT:
                    stream.seek(end)
                elif _CHECKSUM.pack(checksum(data := stream.read(length))) == stream.read(_CHECKSUM.size):
                    yield offset, data
                else:
                    on_damage(offset)
                offset = end
            self.is_cut = offset < size


def scalar_in(value: Any) -> float | None:
    """TensorFlow 2 writes a scalar as a tensor without dimensions."""
    if value.HasField("simple_value"):
        return float(value.simple_value)
    tensor = value.tensor
    form = _NUMBER_OF_DTYPE.get(tensor.dtype)
    if form is None or tensor.shape.dim:
        return None
    numbers = (
        form.unpack(tensor.content) if len(tensor.content) == form.size else tensor.floats or tensor.doubles
    )
    return float(numbers[0]) if numbers else None


def hparams_in(value: Any) -> dict[str, Any]:
    from google.protobuf.message import DecodeError

    try:
        session = _message("Hparams").FromString(value.metadata.plugin_data.content).session_start_info
    except DecodeError:
        return {}
    return {
        text_of(hparam.key): text_of(setting) if isinstance(setting, bytes) else setting
        for hparam in session.hparams
        for _, setting in hparam.value.ListFields()
    }


def text_of(data: bytes) -> str:
    return data.decode(errors="replace")


def _message(name: str) -> Any:
    return _messages()[name]


@functools.cache
def _messages() -> dict[str, Any]:
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    kinds = descriptor_pb2.FieldDescriptorProto
    schema = descriptor_pb2.FileDescriptorProto(name="events.proto")
    for message_name, fields in _MESSAGES.items():
        message = schema.message_type.add(name=message_name)
        for name, number, kind in map(str.split, fields.split(", ")):
            label = kinds.LABEL_REPEATED if kind.startswith("*") else kinds.LABEL_OPTIONAL
            field = message.field.add(name=name, number=int(number), label=label)
            if (kind := kind.removeprefix("*")) in _MESSAGES:
                field.type, field.type_name = kinds.TYPE_MESSAGE, f".{kind}"
            else:
                field.type = kinds.Type.Value(f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(schema)
    return {name: message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in _MESSAGES}
