import struct
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageCms, ImageFile

from sensors import InputError, read_image
from tests.sensors.tables import RED, block, table

PICTURE = block(table(size=(64, 48)), (8, 8, 24, 16), RED)
GREY = np.dstack([PICTURE[..., 1]] * 3)


def alike(path, expected=PICTURE):
    read = read_image(path)
    return read.shape == expected.shape and np.abs(read - expected.astype(int)).mean() < 3


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.png", "RGB"),
        ("a.png", "RGBA"),
        ("a.png", "P"),
        ("a.gif", "P"),
        ("a.jpg", "CMYK"),
        ("a.tif", "CMYK"),
        ("a.webp", "RGB"),
        ("a.bmp", "RGB"),
        ("a.ppm", "RGB"),
        ("Würfel 積み木.JPG", "RGB"),
    ],
)
def test_every_usual_format_reads_alike(tmp_path, name, mode):
    image = Image.fromarray(PICTURE).convert(mode, palette=Image.Palette.ADAPTIVE)
    image.save(tmp_path / name)
    assert alike(tmp_path / name)


def test_the_content_decides_and_not_the_name(tmp_path):
    Image.fromarray(PICTURE).save(tmp_path / "a.jpg", "PNG")
    assert alike(tmp_path / "a.jpg")


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_a_photo_is_turned_upright(tmp_path, suffix, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(np.rot90(PICTURE, turns)).save(tmp_path / f"a.{suffix}", exif=exif)
    assert alike(tmp_path / f"a.{suffix}")


def test_a_colour_profile_is_applied_unless_it_is_broken(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    for profile, expected in (swapped, PICTURE[..., ::-1]), (b"broken", PICTURE):
        Image.fromarray(PICTURE).save(tmp_path / "a.png", icc_profile=profile)
        assert alike(tmp_path / "a.png", expected)


def test_a_transparent_red_pixel_is_white(tmp_path):
    Image.new("RGBA", (4, 4), (255, 0, 0, 0)).save(tmp_path / "a.png")
    assert (read_image(tmp_path / "a.png") == 255).all()


@pytest.mark.parametrize("bits", [8, 10, 12, 16])
def test_deep_greys_are_scaled_and_not_clipped(tmp_path, bits):
    deep = (GREY[..., 0] / 255 * (2**bits - 1)).astype(np.uint8 if bits == 8 else np.uint16)
    cv2.imwrite(str(tmp_path / "a.png"), deep)
    assert alike(tmp_path / "a.png", GREY)


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_sixteen_bit_colour(tmp_path, suffix):
    cv2.imwrite(str(tmp_path / f"a.{suffix}"), PICTURE[..., ::-1] * np.uint16(257))
    assert alike(tmp_path / f"a.{suffix}")


def test_heic_reads_with_the_extra(tmp_path):
    pytest.importorskip("pillow_heif").from_pillow(Image.fromarray(PICTURE)).save(
        tmp_path / "a.heic"
    )
    assert alike(tmp_path / "a.heic")


def test_heic_without_the_extra_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(40))
    monkeypatch.delitem(Image.OPEN, "HEIF", raising=False)
    with pytest.raises(InputError, match=r'pip install "\.\[heic\]"'):
        read_image(tmp_path / "a.heic")


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "bmp"])
def test_a_cut_off_file_is_refused(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match=rf"a\.{suffix}: .*cut off"):
        read_image(path)


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "cannot be read"), (b"", "empty"), (b"red cube", "not an image")]
)
def test_what_is_no_image_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.png: .*{cause}"):
        read_image(tmp_path / "a.png")


@pytest.mark.parametrize("side", [8001, 60_000])
def test_too_many_pixels_are_refused_before_decoding(tmp_path, monkeypatch, side):
    path = tmp_path / "a.png"
    Image.fromarray(PICTURE).save(path)
    png = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    path.write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("it was decoded"))
    with pytest.raises(InputError, match="limit of 64 megapixels"):
        read_image(path)


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_twelve_bit_colour_in_sixteen(tmp_path, suffix):
    deep = (PICTURE[..., ::-1] / 255 * 4095).astype(np.uint16)
    cv2.imwrite(str(tmp_path / f"a.{suffix}"), deep)
    assert alike(tmp_path / f"a.{suffix}")


@pytest.mark.parametrize("step", [256, 257])
def test_a_dark_sixteen_bit_grey_stays_dark(tmp_path, step):
    cv2.imwrite(str(tmp_path / "a.png"), GREY[..., 0] // 20 * np.uint16(step))
    assert alike(tmp_path / "a.png", GREY // 20)


def test_heic_that_names_display_p3_by_its_code_is_converted(tmp_path):
    red = Image.new("RGB", (64, 64), (234, 51, 35))  # sRGB's red, in Display P3
    tags = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6}
    heif = pytest.importorskip("pillow_heif").from_pillow(red)
    heif.save(tmp_path / "a.heic", quality=95, save_nclx_profile=True, full_range_flag=1, **tags)
    assert read_image(tmp_path / "a.heic")[9, 9].tolist() == pytest.approx([255, 0, 0], abs=12)
