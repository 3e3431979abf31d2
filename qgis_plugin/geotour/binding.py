"""libgeotour from Python. This file needs only the standard library, and works on its own.

    with Library().job() as job:
        job.set_points("stops", [8.57, 11.79, 13.5], [50.03, 48.35, 52.36])
        job.run("solve")
        order = job.integers("stops", "row")

geotour.h names the layers, tables and columns.
"""

from __future__ import annotations

import ctypes
import json
import os
from array import array
from collections.abc import Callable, Iterable, Sequence
from ctypes import POINTER, byref, c_char_p, c_double, c_int32, c_int64, c_void_p
from enum import IntEnum
from pathlib import Path
from typing import Any

OWN_LIBRARY = Path(__file__).with_name("geotour.dll" if os.name == "nt" else "libgeotour.so")
_POLL_SECONDS = 0.05
_BUFFER = (c_void_p, c_int64, POINTER(c_int64))
_NAMED = (c_int64, c_char_p, c_char_p)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "describe": (c_char_p, *_BUFFER),
    "id_column": (c_int64, POINTER(c_char_p), POINTER(c_int64)),
    "create": (POINTER(c_int64),),
    "free": (c_int64,),
    "error": (c_int64, *_BUFFER),
    "set_points": (c_int64, c_char_p, c_int64, c_void_p, c_void_p, c_void_p),
    "set_wkb": (c_int64, c_char_p, c_int64, c_void_p, c_int64, c_char_p),
    "set_numbers": (*_NAMED, c_int64, c_void_p),
    "set_texts": (*_NAMED, c_int64, POINTER(c_char_p)),
    "set_array": (c_int64, c_char_p, c_int64, c_int64, c_void_p),
    "clear": (c_int64, c_char_p),
    "set_option": _NAMED,
    "start": (c_int64, c_char_p),
    "start_rows": (c_int64, c_int64, c_int64),
    "start_write": _NAMED,
    "wait": (c_int64, c_double, POINTER(c_double)),
    "cancel": (c_int64,),
    "get_count": (c_int64, c_char_p, POINTER(c_int64)),
    "get_integers": (*_NAMED, c_void_p, c_int64),
    "get_numbers": (*_NAMED, c_void_p, c_int64),
    "get_text": (*_NAMED, c_int64, *_BUFFER),
    "get_texts": (*_NAMED, *_BUFFER),
    "get_bytes": (*_NAMED, c_int64, *_BUFFER),
    "get_document": (c_int64, c_char_p, *_BUFFER),
}


class Status(IntEnum):
    """The statuses of geotour.h."""

    OK = 0
    BAD_INPUT = 1
    TOO_LARGE = 2
    NO_GPU = 3
    CANCELLED = 4
    RUNNING = 5
    BAD_CALL = 6
    BAD_HANDLE = 7
    SHORT_BUFFER = 8
    INTERNAL = 9


class Error(Exception):
    """A call that failed, with its status."""

    def __init__(self, message: str, status: int = Status.BAD_CALL) -> None:
        super().__init__(message)
        self.status = status


class LoadError(Exception):
    """The library is missing, broken or of another version."""


class Library:
    """The library in a given file, or else the one that GEOTOUR_LIBRARY names, or else the one beside this file."""

    def __init__(self, version: str | None = None, file: Path | None = None) -> None:
        """Load the library; with a version, refuse any other."""
        path = os.path.abspath(file or os.environ.get("GEOTOUR_LIBRARY") or OWN_LIBRARY)
        self._process = os.getpid()
        try:
            library = ctypes.CDLL(path)
            library.geotour_version.restype = c_char_p
            self.version: str = library.geotour_version().decode()
            if version not in (None, self.version):
                raise LoadError(f"the library {path} has version {self.version}, not {version}")
            self._functions = {name: library[f"geotour_{name}"] for name in _SIGNATURES}
        except (OSError, AttributeError) as cause:
            raise LoadError(f"the library {path} cannot be loaded: {cause}") from cause
        for name, function in self._functions.items():
            function.argtypes, function.restype = _SIGNATURES[name], c_int32

    def job(self) -> Job:
        """Make a job, to be used in a with statement."""
        return Job(self)

    def options(self) -> list[dict[str, Any]]:
        """Return the table of options."""
        return list(self._describe("options"))

    def road_tags(self) -> list[str]:
        """Return the names of the columns that hold OpenStreetMap's tags, alone or before a colon."""
        return list(self._describe("road-tags"))

    def devices(self) -> dict[str, Any]:
        """Return the cores and GPUs, or under no_gpu why there is none."""
        return dict(self._describe("devices"))

    def id_column(self, names: Sequence[str]) -> str:
        """Return the one of these columns that ids come from if none is chosen, or an empty text."""
        index = c_int64()
        status = self.call("id_column", len(names), (c_char_p * len(names))(*map(_encode, names)), byref(index))
        if status != Status.OK:
            raise Error("the library cannot choose among these columns", status)
        return names[index.value] if index.value >= 0 else ""

    def _describe(self, topic: str) -> Any:
        status, text = self.fetch("describe", topic.encode())
        if status != Status.OK:
            raise Error(f"the library cannot describe its {topic}", status)
        return json.loads(text)

    def call(self, function: str, *arguments: object) -> int:
        """Call a function of geotour.h, named without its prefix, and return its status."""
        if os.getpid() != self._process:
            raise Error("geotour would hang in a forked process; start processes with spawn")
        return int(self._functions[function](*arguments))

    def fetch(self, function: str, *arguments: object) -> tuple[int, bytes]:
        """Call a function that fills a buffer, with a buffer that is large enough."""
        length = c_int64(255)
        while True:
            buffer = ctypes.create_string_buffer(length.value + 1)
            status = self.call(function, *arguments, buffer, len(buffer), byref(length))
            if length.value < len(buffer):
                return status, buffer.raw[: length.value]


class Job:
    """Input, options, a run and its result."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._handle = c_int64()
        self._check(library.call("create", byref(self._handle)))

    def __enter__(self) -> Job:
        return self

    def __exit__(self, *_: object) -> None:
        self._library.call("free", self._handle)

    def set_points(
        self,
        layer: str,
        x: Iterable[float],
        y: Iterable[float],
        missing: Iterable[int] | None = None,
    ) -> None:
        """Set a layer's longitudes and latitudes, and which rows have none."""
        xs, ys = array("d", x), array("d", y)
        marks = array("b", bytes(len(xs)) if missing is None else missing)
        if not len(xs) == len(ys) == len(marks):
            raise Error("x, y and missing differ in length")
        self._call("set_points", _encode(layer), len(xs), _start(xs), _start(ys), _start(marks))

    def set_wkb(self, layer: str, shapes: Sequence[bytes]) -> None:
        """Set the polygons of avoid or the lines of roads, as well-known binary; no bytes are no shape."""
        sizes, joined = array("q", map(len, shapes)), b"".join(shapes)
        self._call("set_wkb", _encode(layer), len(sizes), _start(sizes), len(joined), joined)

    def set_numbers(self, layer: str, column: str, values: Iterable[float]) -> None:
        """Set a column of numbers, in which NaN is no value."""
        numbers = array("d", values)
        self._call("set_numbers", _encode(layer), _encode(column), len(numbers), _start(numbers))

    def set_texts(self, layer: str, column: str, values: Sequence[str]) -> None:
        """Set a column of text."""
        texts = (c_char_p * len(values))()
        texts[:] = list(map(_encode if "\0" in "".join(values) else str.encode, values))  # the first one refuses
        self._call("set_texts", _encode(layer), _encode(column), len(texts), texts)

    def set_array(self, name: str, rows: Sequence[Sequence[float]]) -> None:
        """Set an array, such as the costs."""
        cells = array("d")
        for row in rows:
            if len(row) != len(rows[0]):
                raise Error(f"the rows of {name} differ in length")
            cells.extend(row)
        columns = len(cells) // max(len(rows), 1)
        self._call("set_array", _encode(name), len(rows), columns, _start(cells))

    def clear(self, layer: str) -> None:
        """Remove a layer's positions, shapes and columns."""
        self._call("clear", _encode(layer))

    def set_option(self, name: str, value: str | float) -> None:
        """Set an option; an empty text restores its default."""
        self._call("set_option", _encode(name), _encode(str(value)))

    def run(
        self,
        kind: str,
        progress: Callable[[float], object] = lambda _: None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> None:
        """Run the job to its end. The two functions are called on this thread, 20 times a second."""
        self._call("start", _encode(kind))
        self._finish(progress, cancelled)

    def list_rows(self, first: int, rows: int, progress: Callable[[float], object] = lambda _: None) -> None:
        """After a matrix, make the table pairs or statistics for those origins. progress may raise to cancel."""
        self._call("start_rows", first, rows)
        self._finish(progress)

    def write(
        self,
        path: str,
        part: str = "",
        progress: Callable[[float], object] = lambda _: None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> None:
        """Write the result, whole or not at all, in the format of the path's extension."""
        self._call("start_write", _encode(path), _encode(part))
        self._finish(progress, cancelled)

    def _finish(self, progress: Callable[[float], object], cancelled: Callable[[], bool] = lambda: False) -> None:
        fraction, status = c_double(), int(Status.RUNNING)
        try:
            while status == Status.RUNNING:
                if cancelled():
                    self._call("cancel")
                status = self._library.call("wait", self._handle, _POLL_SECONDS, byref(fraction))
                progress(fraction.value)
        finally:
            if status == Status.RUNNING:
                self._call("cancel")
                self._library.call("wait", self._handle, -1, None)
        self._check(status)

    def count(self, table: str) -> int:
        """Return the number of rows in a table of the result."""
        rows = c_int64()
        self._call("get_count", _encode(table), byref(rows))
        return rows.value

    def integers(self, table: str, column: str) -> list[int]:
        """Return a column of integers."""
        return self._column("get_integers", "q", table, column)

    def numbers(self, table: str, column: str) -> list[float]:
        """Return a column of numbers."""
        return self._column("get_numbers", "d", table, column)

    def texts(self, table: str, column: str) -> list[str]:
        """Return a column of text."""
        return self._fetch("get_texts", _encode(table), _encode(column)).decode().split("\0")[:-1]

    def text(self, table: str, column: str, row: int = 0) -> str:
        """Return one cell of text."""
        return self._fetch("get_text", _encode(table), _encode(column), row).decode()

    def blob(self, table: str, column: str, row: int) -> bytes:
        """Return one cell of bytes, such as a route's line."""
        return self._fetch("get_bytes", _encode(table), _encode(column), row)

    def document(self, form: str) -> str:
        """Return the whole result as json or html."""
        return self._fetch("get_document", _encode(form)).decode()

    def _column(self, function: str, typecode: str, table: str, column: str) -> list[Any]:
        values = array(typecode, [0]) * self.count(table)
        self._call(function, _encode(table), _encode(column), _start(values), len(values))
        return values.tolist()

    def _call(self, function: str, *arguments: object) -> None:
        self._check(self._library.call(function, self._handle, *arguments))

    def _fetch(self, function: str, *arguments: object) -> bytes:
        status, value = self._library.fetch(function, self._handle, *arguments)
        self._check(status)
        return value

    def _check(self, status: int) -> None:
        if status != Status.OK:
            raise Error(self._library.fetch("error", self._handle)[1].decode(), status)


def _start(values: array[Any]) -> int:
    return values.buffer_info()[0]


def _encode(text: str) -> bytes:
    if "\0" in text:
        raise Error(f"the text {text!r} holds a zero byte", Status.BAD_INPUT)
    return text.encode()
