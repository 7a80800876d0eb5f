"""Images as people have them, to H×W×3 RGB arrays."""

import io
import os
import re
import warnings
from contextlib import suppress
from typing import Any, BinaryIO

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from sensors._depth import to_eight_bits
from sensors._errors import InputError
from sensors._files import as_path

Picture = ArrayLike | Image.Image | str | os.PathLike[str] | bytes

MAX_PIXELS = 64_000_000  # above a phone's 50 MP; decoding that many takes about half a gigabyte

# Still-image formats only: some of Pillow's other readers hand the file to an outside program.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "JPEG2000", "AVIF", "HEIF")

# The x and y of red, green and blue. The keys are ITU-T H.273's codes for BT.2020 and Display P3.
_SRGB_PRIMARIES = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_WIDE_PRIMARIES = {
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
}
_D65 = (0.3127, 0.3290)


def read_image(path: str | os.PathLike[str]) -> np.ndarray:
    """Read an image file as H×W×3 uint8 sRGB, turned upright, with transparency laid on white."""
    try:
        with as_path(path, InputError).open("rb") as file:
            return decode_image(file, str(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error


def decode_image(source: BinaryIO | bytes, name: str) -> np.ndarray:
    """Like `read_image`, for bytes or an open file. `name` is what messages call it."""
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    if not file.seekable():
        file = io.BytesIO(file.read())
    head = file.read(12)
    if not head:
        raise InputError(f"{name}: the file is empty")
    has_heic = head[4:8] != b"ftyp" or _register_heic()
    too_large = f"{name}: over the limit of {MAX_PIXELS // 10**6} megapixels; scale it down"
    Image.init()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about odd metadata, and sizes that we refuse below
            image: Image.Image = Image.open(
                file, formats=[each for each in _FORMATS if each in Image.OPEN]
            )
            if image.width * image.height <= MAX_PIXELS:
                is_deep = _is_deep_colour(image)
                image.load()
                image = _deep_colour(image, file) if is_deep else image
                ImageOps.exif_transpose(image, in_place=True)
                return _to_rgb(image)
    except Image.DecompressionBombError:
        pass
    except UnidentifiedImageError:
        if not has_heic:
            raise InputError(
                f"{name}: HEIC needs pillow-heif; run: pip install pillow-heif "
                '(or, in the project\'s folder: pip install ".[heic]")'
            ) from None
        raise InputError(
            f"{name}: not an image (JPEG, PNG, WebP, TIFF, BMP, GIF, PPM or HEIC), or cut off"
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{name}: the image is cut off or damaged: {error}") from error
    raise InputError(too_large)


def checked_rgb(picture: Picture) -> np.ndarray:
    """An array, a PIL image, or a file's path or bytes as H×W×3 uint8 RGB."""
    if isinstance(picture, str | os.PathLike):
        return read_image(picture)
    if isinstance(picture, bytes):
        return decode_image(picture, "the picture")
    if isinstance(picture, Image.Image):
        try:
            picture = _to_rgb(ImageOps.exif_transpose(picture) or picture)
        except (OSError, ValueError) as error:
            raise InputError(f"the PIL image cannot be read: {error}") from error
    try:
        rgb = np.asarray(picture)
    except (ValueError, TypeError):  # ragged, or a tensor on another device
        rgb = np.array(None)
    if not rgb.ndim or rgb.dtype == object:
        raise InputError(
            "expected a picture (an H×W×3 uint8 RGB array, a PIL image or a file's path), "
            f"not {type(picture).__name__}"
        )
    if rgb.ndim == 2:
        rgb = np.dstack([rgb] * 3)
    if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3 or not rgb.size:
        raise InputError(
            f"expected an H×W×3 uint8 RGB image, not {rgb.dtype} of shape {rgb.shape}; "
            + _remedy(rgb)
        )
    return rgb


def _remedy(rgb: np.ndarray) -> str:
    if rgb.ndim == 3 and rgb.shape[2] == 4:
        return "drop the fourth channel with image[..., :3]"
    if rgb.ndim == 3 and rgb.shape[0] == 3 != rgb.shape[2]:
        return "put the channels last with numpy.moveaxis(image, 0, -1)"
    if rgb.ndim == 3 and rgb.shape[2] == 3 and rgb.size:
        return 'scale it to 0–255, and convert it with .astype("uint8")'
    return "sensors.read_image(path) gives one"


def _register_heic() -> bool:
    with suppress(ImportError):
        import pillow_heif

        pillow_heif.register_heif_opener()
        return True
    return False


def _to_rgb(image: Image.Image) -> np.ndarray:
    # Colour words are defined in sRGB, and a phone's wider Display P3 would read as duller.
    if (profile := image.info.get("icc_profile")) and image.mode in ("RGB", "RGBA", "CMYK"):
        srgb, mode = ImageCms.createProfile("sRGB"), image.mode.replace("CMYK", "RGB")
        with suppress(ImageCms.PyCMSError):  # viewers too pass over a broken profile
            converted = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
            image = converted or image
    elif nclx := image.info.get("nclx_profile"):
        image = _from_primaries(image, nclx)
    if image.mode.startswith(("I", "F")):
        image = Image.fromarray(to_eight_bits(np.asarray(image)))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return np.array(image if image.mode == "RGB" else image.convert("RGB"))


def _is_deep_colour(image: Image.Image) -> bool:
    """Whether it has 16 bits a colour, of which Pillow would keep the upper eight."""
    return image.format in ("PNG", "TIFF") and any(
        re.search(r"RGB[AX]?;16", str(tile[3])) for tile in getattr(image, "tile", ())
    )


def _deep_colour(image: Image.Image, file: BinaryIO) -> Image.Image:
    file.seek(0)
    pixels = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None or pixels.shape[:2] != (image.height, image.width):
        return image
    deep = Image.fromarray(to_eight_bits(pixels[..., 2::-1]))
    if image.mode == "RGBA":
        deep.putalpha(Image.fromarray(to_eight_bits(pixels[..., 3])))
    deep.info = image.info
    return deep


def _from_primaries(image: Image.Image, nclx: dict[str, Any]) -> Image.Image:
    """To sRGB, from a HEIC that names its primaries by a code and has no ICC profile."""
    primaries = _WIDE_PRIMARIES.get(nclx.get("color_primaries", 0))
    if primaries is None or image.mode not in ("RGB", "RGBA"):
        return image
    matrix = np.linalg.solve(_to_xyz(_SRGB_PRIMARIES), _to_xyz(primaries))
    levels = np.arange(256, dtype=np.float32) / 255
    linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    thresholds = (linear[1:] + linear[:-1]) / 2
    pixels = np.array(image)
    for row in pixels:  # a row at a time, since a whole photo in floats takes gigabytes
        row[:, :3] = np.searchsorted(thresholds, linear[row[:, :3]] @ matrix.T)
    return Image.fromarray(pixels)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> np.ndarray:
    *columns, white = (np.array([x / y, 1, (1 - x - y) / y]) for x, y in (*primaries, _D65))
    return np.transpose(columns) * np.linalg.solve(np.transpose(columns), white)
