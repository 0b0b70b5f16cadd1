"""Writing a report to a file, over nothing but an earlier report that nobody has edited."""

import hashlib
import io
import os
import uuid
import zipfile
from pathlib import Path

from .documents import Content, as_html, as_word


def save(content: Content, path: str | os.PathLike[str]) -> None:
    path = Path(path).expanduser()
    kind = path.suffix.lower()
    if kind not in (".docx", ".html"):
        raise ValueError(f"A report is saved as .docx or .html, so {path.name!r} must end in one.")
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {str(path.parent)!r}. Make it, or save elsewhere.")
    if path.exists() and not (path.is_file() and _is_sealed(path.read_bytes(), kind)):
        raise ValueError(
            f"{path.name!r} already exists, and is not a report as it was saved: it is another "
            "file, or it has been edited. Choose another name, or delete that file yourself."
        )
    data = _word_file(content) if kind == ".docx" else _html_file(content)
    # Writing beside it first means that a failure leaves the earlier report whole.
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except PermissionError:
        raise ValueError(
            f"{path.name!r} cannot be written. If it is open in Word, close it and save again."
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def _seal(data: bytes) -> bytes:
    return f"<!-- mondays.report {hashlib.sha256(data).hexdigest()} -->\n".encode()


def _html_file(content: Content) -> bytes:
    page = as_html(content).encode("utf-8", "replace")
    return page + _seal(page)


def _word_file(content: Content) -> bytes:
    """The seal is the zip file's comment, which Word ignores, and drops when it saves."""
    buffer = io.BytesIO()
    as_word(content).save(buffer)
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.comment = _seal(_members(archive))
    return buffer.getvalue()


def _members(archive: zipfile.ZipFile) -> bytes:
    return repr([(member.filename, member.CRC) for member in archive.infolist()]).encode()


def _is_sealed(data: bytes, kind: str) -> bool:
    if kind == ".html":
        length = len(_seal(b""))
        return data[-length:] == _seal(data[:-length])
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return archive.comment == _seal(_members(archive))
    except zipfile.BadZipFile:
        return False
