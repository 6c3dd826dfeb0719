"""Writing files so that nothing is lost."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from plident.errors import InputError

PathLike = str | os.PathLike[str]


def ensure_writable(
    paths: Iterable[PathLike | None], inputs: Iterable[PathLike | None] = ()
) -> None:
    """Refuse outputs that cannot be written, or would replace an input or each other."""
    given = [path for path in inputs if path is not None]
    sources = [Path(path) for path in given if path != "-"]
    targets = [Path(path) for path in paths if path is not None]
    for index, target in enumerate(targets):
        if str(target) == "-":
            raise InputError('An output cannot be "-". Name a file, or print JSON with --json.')
        is_piped_in = "-" in given and _is_standard_input(target)
        if is_piped_in or any(_same_file(target, source) for source in sources):
            raise InputError(f"{target} is an input and would be lost. Choose another output name.")
        if any(_same_file(target, other) for other in targets[:index]):
            raise InputError(f"{target} is named for two outputs. Give each its own name.")
        if os.path.isdir(target):
            raise InputError(f"{target} is a folder. Give the name of a file.")
        if not os.path.isdir(target.parent):
            raise InputError(f"{target}: the folder {target.parent} does not exist. Create it.")
        _try_writing(target)


def _try_writing(target: Path) -> None:
    """Make and remove a draft, as `write_atomically` will have to."""
    try:
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(target.stat().st_mode):
                return  # a device or a pipe needs no draft
        draft = _draft_of(Path(os.path.realpath(target)))
        draft.touch(exist_ok=False)
        draft.unlink()
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}. Choose another place."
        ) from None


def write_atomically(
    path: PathLike, content: str | bytes | Iterable[str], inputs: Iterable[PathLike | None] = ()
) -> None:
    """Write the whole content or, on any failure, leave the path as it was."""
    ensure_writable([path], inputs)
    parts = [content] if isinstance(content, str | bytes) else content
    data = (part.encode() if isinstance(part, str) else part for part in parts)
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as stream:  # a device or a pipe must not be renamed over
                stream.writelines(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def _draft_of(target: Path) -> Path:
    return target.with_name(f".plident-{os.urandom(6).hex()}.tmp")


def _replace(target: Path, data: Iterable[bytes]) -> None:
    draft = _draft_of(target)
    try:
        with draft.open("xb") as stream:
            stream.writelines(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_standard_input(path: Path) -> bool:
    try:
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    except (OSError, ValueError, AttributeError):  # standard input is closed, or is no file
        return False


def _same_file(first: Path, second: Path) -> bool:
    if os.path.exists(first) and os.path.exists(second):
        return first.samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)
