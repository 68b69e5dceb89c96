"""Extracting one member of a tar or zip archive."""

import shutil
import tarfile
import zipfile
from pathlib import Path
from posixpath import normpath

from ..runtime.errors import InputError
from .download import Unavailable


def extract_member(archive: Path, member: str, destination: Path) -> bool:
    """Copy the member's bytes and return True. The archive's paths and links are not written."""
    copy = _copy_from_zip if archive.suffix == ".zip" else _copy_from_tar
    try:
        copy(archive, member, destination)
    except KeyError:
        raise Unavailable(f"{archive} holds no file {member!r}") from None
    except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise InputError(f"{archive} is not a complete tar or zip archive") from error
    return True


def _copy_from_zip(archive: Path, member: str, destination: Path) -> None:
    with zipfile.ZipFile(archive) as files, destination.open("wb") as copy:
        shutil.copyfileobj(files.open(member), copy)


def _copy_from_tar(archive: Path, member: str, destination: Path) -> None:
    with tarfile.open(archive) as files, destination.open("wb") as copy:
        for entry in files:
            if normpath(entry.name) == normpath(member) and (file := files.extractfile(entry)):
                return shutil.copyfileobj(file, copy)
    raise KeyError(member)
