"""Images as people have them, to H×W×3 RGB arrays."""

import io
import os
import warnings
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from sensors._errors import InputError

MAX_PIXELS = 64_000_000  # above a phone's 50 MP; decoding that many takes about half a gigabyte

# Still-image formats only: some of Pillow's other readers hand the file to an outside program.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "JPEG2000", "AVIF", "HEIF")


def read_image(path: str | os.PathLike[str]) -> np.ndarray:
    """Read an image file as H×W×3 uint8 sRGB, turned upright, with transparency laid on white."""
    try:
        with Path(path).open("rb") as file:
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
            image = Image.open(file, formats=[each for each in _FORMATS if each in Image.OPEN])
            if image.width * image.height <= MAX_PIXELS:
                image.load()
                ImageOps.exif_transpose(image, in_place=True)
                return _to_rgb(image)
    except Image.DecompressionBombError:
        pass
    except UnidentifiedImageError:
        if not has_heic:
            raise InputError(
                f"{name}: HEIC needs pillow-heif; in the project's folder, run: "
                'pip install ".[heic]"'
            ) from None
        raise InputError(
            f"{name}: not an image (JPEG, PNG, WebP, TIFF, BMP, GIF, PPM or HEIC), or cut off"
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{name}: the image is cut off or damaged: {error}") from error
    raise InputError(too_large)


def checked_rgb(rgb: np.ndarray) -> np.ndarray:
    """The caller's array as H×W×3 uint8, or an error that says what it is instead."""
    rgb = np.asarray(rgb)
    if rgb.ndim == 2:
        rgb = np.dstack([rgb] * 3)
    if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3 or not rgb.size:
        raise InputError(
            f"expected an H×W×3 uint8 RGB image, not {rgb.dtype} of shape {rgb.shape}; "
            "sensors.read_image(path) gives one"
        )
    return rgb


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
    if image.mode.startswith(("I", "F")):
        image = Image.fromarray(_to_eight_bits(np.asarray(image)))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return np.array(image if image.mode == "RGB" else image.convert("RGB"))


def _to_eight_bits(grey: np.ndarray) -> np.ndarray:
    """Pillow would clip deep greys at 255. Cameras store 10 or 12 bits in 16 without scaling."""
    grey = np.nan_to_num(grey.astype(np.float32), posinf=0).clip(0)
    peak = float(grey.max())
    full = next((2**bits - 1 for bits in (1, 8, 10, 12, 16) if peak < 2**bits), peak)
    return (grey * (255 / full)).round().clip(0, 255).astype(np.uint8)
