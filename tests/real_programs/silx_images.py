"""Runs silx's OpenCL image operations on a small picture, and prints a digest of each result."""
import hashlib

import numpy as np
from silx.opencl.codec.byte_offset import ByteOffset
from silx.opencl.convolution import Convolution
from silx.opencl.medfilt import medfilt2d
from silx.opencl.statistics import Statistics

counts = np.random.default_rng(1).poisson(300, (32, 48)).astype(np.int32)
picture = counts.astype(np.float32)
codec = ByteOffset()
packed = codec.encode_to_bytes(counts)
decoder = ByteOffset(len(packed), counts.size)  # it owns the buffer that it returns
convolve = Convolution(picture.shape, np.float32([1, 2, 1]))
results = {
    "median": medfilt2d(picture, 3),
    "convolution": convolve(picture),
    "statistics": np.float32(Statistics(template=picture)(picture)[:4]),
    "packed": np.frombuffer(packed, np.uint8),
    "unpacked": decoder.decode(packed).get(),
}
for name, values in results.items():
    print(name, hashlib.sha256(values.tobytes()).hexdigest())
