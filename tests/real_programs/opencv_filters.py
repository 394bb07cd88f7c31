"""Filters a small picture with OpenCV's OpenCL kernels, and prints a digest of each result."""
import hashlib

import cv2
import numpy as np

assert cv2.ocl.useOpenCL(), "OpenCV found no OpenCL device"
colors = cv2.UMat(np.random.default_rng(1).integers(0, 256, (60, 84, 3), dtype=np.uint8))
gray = cv2.cvtColor(colors, cv2.COLOR_BGR2GRAY)
results = {
    "gray": gray,
    "resize": cv2.resize(colors, (50, 37)),
    "threshold": cv2.threshold(gray, 128, 255, cv2.THRESH_BINARY)[1],
    "blur": cv2.GaussianBlur(gray, (5, 5), 1.2),
    "erode": cv2.erode(gray, np.ones((3, 3), np.uint8)),
    "median": cv2.medianBlur(gray, 3),
    "equalize": cv2.equalizeHist(gray),
    "integral": cv2.integral(gray),
    "transpose": cv2.transpose(gray),
}
for name, picture in results.items():
    print(name, hashlib.sha256(picture.get().tobytes()).hexdigest())
print(cv2.minMaxLoc(gray)[:2], cv2.countNonZero(results["threshold"]), cv2.sumElems(gray))
