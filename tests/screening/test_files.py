import base64
import gzip
import io
import tarfile
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

from submissions.files import UnsupportedFile, archives, inspect

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def picture(kind, mode="RGB", **options):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Artist: "canary", ExifTags.Base.Orientation: 6})
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Author", "canary")
    notes.add_itxt("XML:com.adobe.xmp", "canary")
    output = io.BytesIO()
    Image.radial_gradient("L").resize((24, 16)).convert(mode).save(
        output,
        kind,
        exif=exif,
        pnginfo=notes,
        comment="canary",
        xmp=b"canary",
        icc_profile=PROFILE,
        **options,
    )
    return output.getvalue() + b"canary"


def displayed(data):
    image = Image.open(io.BytesIO(data))
    upright = ImageOps.exif_transpose(image)
    return upright.size, upright.convert("RGBA").tobytes(), image.info["icc_profile"]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def tarred(name="code/run.py"):
    output = io.BytesIO()
    with (
        gzip.GzipFile("mine.tar", "w", fileobj=output, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as tar,
    ):
        member = tarfile.TarInfo(name)
        member.uname, member.gname, member.size = "owner", "lab", 2
        tar.addfile(member, io.BytesIO(b"hi"))
    return output.getvalue()


def svg(content):
    return f'<svg xmlns="http://www.w3.org/2000/svg">{content}</svg>'.encode()


def giant_png():
    header = b"IHDR" + (50_000).to_bytes(4) * 2 + b"\x08\x02\0\0\0"
    return picture("PNG")[:12] + header + zlib.crc32(header).to_bytes(4) + picture("PNG")[33:]


@pytest.mark.parametrize(
    ("name", "data", "mime"),
    [
        ("FIG.PNG", picture("PNG"), "image/png"),
        ("a.png", picture("PNG", "P", transparency=0), "image/png"),
        ("a.jpeg", picture("JPEG"), "image/jpeg"),
        ("a.jpg", picture("JPEG", progressive=True), "image/jpeg"),
        ("a.jpg", picture("JPEG", "CMYK"), "image/jpeg"),
    ],
    ids=["png", "palette", "jpeg", "progressive", "cmyk"],
)
def test_an_image_loses_its_metadata_and_looks_the_same(name, data, mime):
    clean = inspect(name, data)
    assert clean.mime == mime
    assert b"canary" not in clean.data
    assert displayed(clean.data) == displayed(data)


def test_an_svg_loses_metadata_editor_paths_and_scripts():
    source = b"""\xef\xbb\xbf<?xml version="1.0"?>\r\n<!-- canary -->
    <svg xmlns="http://www.w3.org/2000/svg" xmlns:i="http://www.inkscape.org/namespaces/inkscape"
    i:export-filename="/home/canary/a.png" onload="canary()"><metadata>canary</metadata><i:view a="canary"/><script
    >canary()</script><a href="javascript:canary()"><text x="1">a &lt; b</text></a></svg>"""
    clean = inspect("a.svg", source)
    assert clean.data == (
        b'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">'
        b'<a><text x="1">a &lt; b</text></a></svg>'
    )
    assert clean.text.split() == ["a", "<", "b", "<!--", "canary", "-->"]


def test_an_image_inside_an_svg_is_stripped_too():
    data = picture("PNG")
    clean = inspect("a.svg", svg(f'<image href="data:image/png;base64,{base64.b64encode(data).decode()}"/>'))
    assert base64.b64encode(inspect("a.png", data).data) + b'"' in clean.data


@pytest.mark.parametrize("extension", ["json", "csv", "txt", "md"])
def test_text_is_stored_as_sent_and_read_without_bom_or_crlf(extension):
    data = '\ufeff["é",\r\nNaN]'.encode()
    clean = inspect(f"a.{extension}", data)
    assert (clean.data, clean.text, clean.extension) == (data, '["é",\nNaN]', extension)


def test_names_within_archives_are_reported():
    clean = inspect("code.tar.gz", tarred())
    assert (clean.extension, clean.names) == ("tar.gz", ("mine.tar", "code/run.py", "owner", "lab"))
    assert inspect("a.zip", zipped({"inner.tgz": tarred()})).names == ("inner.tgz", *clean.names)
    assert inspect("a.csv.gz", gzip.compress(b"1,2")).extension == "gz"


NESTED_USES = '<g id="0"/>' + "".join(
    f'<g id="{n + 1}">' + f'<use href="#{n}"/>' * 10 + "</g>" for n in range(9)
)
REFUSALS = [
    ("a.exe", b"MZ", "must end in one of"),
    ("a.txt", b"", "empty"),
    ("a.png", picture("JPEG"), "not a PNG"),
    ("a.jpg", picture("PNG"), "not a JPEG"),
    ("a.png", picture("PNG")[:-30], "cut short"),
    ("a.jpg", picture("JPEG")[:-30], "cut short"),
    ("a.png", giant_png(), "2,500,000,000 pixels"),
    ("a.csv", "a,b".encode("utf-16"), "not UTF-8"),
    ("a.json", b'{"a": 1}\n{"a": 2}', "line 2"),
    ("a.json", b"[" * 100_000, "nested too deeply"),
    ("a.svg", b"<html/>", "not an SVG"),
    ("a.svg", b'<!DOCTYPE svg [<!ENTITY a "b">]><svg/>', "entities"),
    ("a.svg", svg(NESTED_USES), "draws more than"),
    ("a.svg", svg('<g id="a"><use href="#a"/></g>'), "loop"),
    ("a.zip", tarred(), "not a ZIP"),
    ("a.zip", zipped({"../a": ""}), "outside its folder"),
    ("a.zip", zipped({"a": ""}, zipfile.ZIP_BZIP2), "deflate"),
    ("a.zip", zipped({"a": zipped({"b": zipped({"c": zipped({})})})}), "nested"),
    ("a.gz", tarred()[:-9], "cut short"),
    ("a.gz", tarred("a" * 20_000), "oversized tar header"),
]


@pytest.mark.parametrize(("name", "data", "cause"), REFUSALS, ids=[cause for *_, cause in REFUSALS])
def test_a_refusal_names_its_cause(name, data, cause):
    with pytest.raises(UnsupportedFile, match=cause):
        inspect(name, data)


def test_inner_archives_share_one_allowance(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    inner = gzip.compress(bytes(600_000))
    assert inspect("a.zip", zipped({"a": inner})).names == ("a",)
    with pytest.raises(UnsupportedFile, match="more than 1 MB"):
        inspect("a.zip", zipped({"a": inner, "b": inner}))


SAMPLES = {
    "a.png": picture("PNG"),
    "a.jpg": picture("JPEG"),
    "a.svg": svg('<g id="a"><text>b</text></g><use href="#a"/>'),
    "a.zip": zipped({"a": "text", "b": tarred()}),
    "a.gz": tarred(),
}


@pytest.mark.filterwarnings("ignore::UserWarning")  # Pillow's remarks on damaged EXIF.
@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(list(SAMPLES)), st.integers(0, 2000), st.binary(min_size=1, max_size=4))
def test_a_damaged_file_is_refused_or_comes_out_stable(name, position, noise):
    data = bytearray(SAMPLES[name])
    position %= len(data)
    data[position : position + len(noise)] = noise
    try:
        clean = inspect(name, bytes(data))
    except UnsupportedFile:
        return
    assert inspect(name, clean.data).data == clean.data
