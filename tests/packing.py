"""Files, given as bytes by name, in a folder or an archive."""

import io
import tarfile
import zipfile

UTF8_FLAG = 0x800


def saved(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def zip_of(files, name_encoding=None):
    """With `name_encoding`, the names lack the UTF-8 flag, as many archivers leave them."""

    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):  # noqa: N802
            return self.filename.encode(name_encoding), self.flag_bits & ~UTF8_FLAG

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for name, data in files.items():
            info = Member(name) if name_encoding else zipfile.ZipInfo(name)
            zipped.writestr(info, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def tar_of(files, compression):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}") as tarred:
        for name, data in files.items():
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(data)
            tarred.addfile(info, io.BytesIO(data))
    return content.getvalue()
