import io

import numpy as np
import pytest
from PIL import Image, PngImagePlugin
from scenetally import make_sample
from scenetally.addon import png

IMAGE = np.random.RandomState(0).randint(0, 256, (9, 14, 3)).astype(np.uint8)
MASK = (np.add.outer(np.arange(40) ** 2, np.arange(30) * 1500) + IMAGE.ravel()[:30]).astype(np.uint16)


def saved_by_pillow(array, **options):
    file = io.BytesIO()
    Image.fromarray(array).save(file, "PNG", **options)
    return file.getvalue()


def test_another_reader_gets_the_same_pixels():
    assert (np.asarray(Image.open(io.BytesIO(png.encode_image(IMAGE)))) == IMAGE).all()
    assert (np.asarray(Image.open(io.BytesIO(png.encode_mask(MASK)))) == MASK).all()


@pytest.mark.parametrize("data", [png.encode_mask(MASK), saved_by_pillow(MASK), saved_by_pillow(MASK, optimize=True)])
def test_a_mask_reads_back_whoever_saved_it(data):
    assert (png.decode_mask(data) == MASK).all()


@pytest.mark.parametrize("library", ["zlib", "isal.isal_zlib"])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_an_image_of_many_strips_is_written_by_either_library(monkeypatch, library, channels):
    module = pytest.importorskip(library)
    monkeypatch.setattr(png, "_deflate", lambda: module)
    monkeypatch.setattr(png, "STRIP_BYTES", 50)
    image = IMAGE[..., np.arange(channels) % 3]
    assert (np.atleast_3d(Image.open(io.BytesIO(png.encode_image(image)))) == image).all()


@pytest.mark.parametrize("data", [png.encode_image(IMAGE), saved_by_pillow(IMAGE, optimize=True)])
def test_an_image_reads_back_whoever_saved_it(data):
    assert (png.decode_image(data) == IMAGE).all()
    with pytest.raises(png.BrokenPng, match="8-bit RGB"):
        png.decode_image(png.encode_mask(MASK))


def test_metadata_is_stripped():
    text = PngImagePlugin.PngInfo()
    text.add_text("Date", "today")
    assert png.without_metadata(saved_by_pillow(IMAGE, pnginfo=text)) == saved_by_pillow(IMAGE)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"GIF89a", "not a PNG"),
        (png.encode_mask(MASK)[:-1], "cut short"),
        (png.encode_mask(MASK).replace(b"IDAT", b"IDAt"), "damaged"),
        (png.encode_image(IMAGE), "16-bit grey"),
    ],
    ids=range(4),
)
def test_a_broken_mask_says_how(data, message):
    with pytest.raises(png.BrokenPng, match=message):
        png.decode_mask(data)


def test_the_bytes_do_not_depend_on_where_the_packer_lies_in_memory():
    isal_zlib = pytest.importorskip("isal.isal_zlib")
    mask, files, packers = make_sample("carousel.count", 0, "256x256").mask, set(), []
    for _ in range(8000):
        # Each packer that is kept moves the next one to another address.
        packers.append(isal_zlib.compressobj(0))
        files.add(png.encode_mask(mask))
    assert len(files) == 1
