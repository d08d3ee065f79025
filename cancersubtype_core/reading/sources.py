"""Paths and uploads → the plain files inside them, unpacked as streams and never onto a disk."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from cancersubtype_core.errors import InputError
from cancersubtype_core.reading import limits

HEAD_BYTES = 2**18  # what is looked at to tell a file's format and encoding
MAX_NESTING = 4  # a zip of a tar.gz of .gz files is four deep
MAX_USUAL_RATIO = 20  # expression tables compress 2 to 10 times
_COMPRESSED = {b"\x1f\x8b": gzip.open, b"BZh91AY": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
# What operating systems, download portals and quantifiers put beside the data.
_CLUTTER = re.compile(
    r"(^|/)(\.[^./]|~\$|__MACOSX/|aux_info/|libParams/|logs/|case_lists/|meta_|MANIFEST|README|"
    r"LICENSE|annotations\.txt|abundance\.h5|data_(log2_|linear_)?cna|data_mutations|data_sv)"
    r"|\.(json|log|html|md|pdf|png|summary|parcel|bam|bai|cel)(\.gz)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Upload:
    """A file held in memory."""

    name: str
    data: bytes = field(repr=False)


FileSource = str | os.PathLike[str] | Upload


@dataclass(frozen=True)
class File:
    """One unpacked file. `member` is its place in the archive or folder it came in, if any."""

    path: str
    stream: "io.BufferedReader[Any]"
    member: str = ""

    @property
    def head(self) -> bytes:
        return self.stream.peek(HEAD_BYTES)[:HEAD_BYTES]

    def seekable(self) -> IO[bytes]:
        """The content, for formats that are not read from front to back."""
        return self.stream if self.stream.seekable() else io.BytesIO(self.stream.read())


def source_name(source: FileSource) -> str:
    return source.name if isinstance(source, Upload) else Path(source).name


def source_digest(source: FileSource) -> str:
    """SHA-256 of the bytes as given; for a folder, of its files' digests."""
    if isinstance(source, Upload):
        return hashlib.sha256(source.data).hexdigest()
    if Path(source).is_dir():
        return joint_digest([source_digest(path) for path in _folder_files(Path(source))])
    with _open(Path(source)) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def joint_digest(digests: list[str]) -> str:
    if len(digests) == 1:
        return digests[0]
    return hashlib.sha256("".join(digests).encode()).hexdigest()


def unpack(source: FileSource) -> Iterator[File]:
    """Each file in the source. A file's stream is valid until the next one is asked for."""
    if isinstance(source, Upload):
        budget = Budget(limits.MAX_UPLOAD_BYTES)
        budget.spend(0, len(source.data))
        stream = io.BufferedReader(io.BytesIO(source.data), HEAD_BYTES)
        yield from _unpack(File(source.name, stream), budget, 1)
        return
    budget = Budget(limits.MAX_FILE_BYTES)
    folder = Path(source).is_dir()
    for path in _folder_files(Path(source)) if folder else [Path(source)]:
        with _open(path) as opened:
            budget.spend(0, path.stat().st_size)
            member = path.relative_to(source).as_posix() if folder else ""
            yield from _unpack(File(path.absolute().as_posix(), opened, member), budget, 1)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Say which file a refusal is about."""
    try:
        yield
    except InputError as error:
        if name:
            error.args = (f"{name}: {error}",)
        raise


def damaged() -> InputError:
    return InputError(
        "The file is truncated or damaged, so part of the data is missing. This usually follows "
        "an interrupted download or copy. Download or export it again."
    )


@dataclass(frozen=True)
class Budget:
    """The bytes that one source may unpack to, counted for each level of nesting."""

    limit: int
    spent: Counter[int] = field(default_factory=Counter)

    def spend(self, depth: int, size: int) -> None:
        self.spent[depth] += size
        self.check(self.spent[depth])

    def check(self, size: int) -> None:
        if size > self.limit:
            raise limits.TooLargeError(
                f"Unpacked, this is larger than the limit of {self.limit / limits.GIB:g} GB. "
                "Split the samples into several runs; the command line takes files of up to "
                f"{limits.MAX_FILE_BYTES // limits.GIB} GB."
            )


class _Metered(io.RawIOBase):
    """A decompressing stream that stops at the budget and reports damage in plain words."""

    def __init__(self, inner: Any, budget: Budget, depth: int) -> None:
        self._inner, self._budget, self._depth = inner, budget, depth

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _reporting_damage():
            size: int = self._inner.readinto(buffer)
        self._budget.spend(self._depth, size)
        return size


def _unpack(file: File, budget: Budget, depth: int) -> Iterator[File]:
    def inner(stream: Any, name: str = "") -> Iterator[File]:
        if depth > MAX_NESTING:
            raise InputError("The archive holds archives within archives. Unpack it first.")
        with stream, naming(name):
            metered = io.BufferedReader(_Metered(stream, budget, depth), HEAD_BYTES)
            path, member = ("/".join(filter(None, (at, name))) for at in (file.path, file.member))
            yield from _unpack(File(path, metered, member), budget, depth + 1)

    head = file.head
    opener = next((o for magic, o in _COMPRESSED.items() if head.startswith(magic)), None)
    if opener is gzip.open and file.stream.seekable():
        _check_gzip_size(file, budget)
    if opener:
        yield from inner(opener(file.stream))  # type: ignore[operator]
    elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        content = file.seekable()
        with _reporting_damage(), zipfile.ZipFile(content) as archive:
            budget.check(sum(member.file_size for member in archive.infolist()))
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # an office document
                content.seek(0)
                whole = io.BufferedReader(io.BytesIO(content.read()), HEAD_BYTES)
                yield File(file.path, whole, file.member)
                return
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                name = member.filename.replace("\\", "/")
                if member.flag_bits & 1:
                    raise InputError("The zip has a password. Unpack it first.")
                if not name.endswith("/") and not _CLUTTER.search(name):
                    yield from inner(archive.open(member), name)
    elif head[257:262] == b"ustar":
        with _reporting_damage(), tarfile.open(fileobj=file.stream, mode="r|") as tar:
            for entry in tar:
                if entry.isfile() and not _CLUTTER.search(entry.name):
                    yield from inner(tar.extractfile(entry), entry.name)
    else:
        yield file


def _check_gzip_size(file: File, budget: Budget) -> None:
    """Refuse before parsing, by unpacking alone, if the file looks too large.

    Its last bytes give its size, but only up to 4 GB and not if it is truncated.
    """
    opening, stream = file.head[:4096], file.stream
    stream.seek(-min(4, len(opening)), os.SEEK_END)
    stated = int.from_bytes(stream.read(), "little")
    stream.seek(0)
    with _reporting_damage():
        ratio = len(zlib.decompressobj(wbits=31).decompress(opening)) / len(opening)
        if stated > budget.limit or ratio > MAX_USUAL_RATIO:
            with gzip.open(stream) as unpacked:
                budget.check(unpacked.seek(budget.limit + 1))
            stream.seek(0)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*_DAMAGE, NotImplementedError, ValueError) as error:  # the last two: broken zip headers
        raise damaged() from error


def _folder_files(folder: Path) -> list[Path]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in files if not _CLUTTER.search(path.relative_to(folder).as_posix())]


def _open(path: Path) -> "io.BufferedReader[Any]":
    try:
        return io.BufferedReader(io.FileIO(path), HEAD_BYTES)
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}. Check its path.") from error
