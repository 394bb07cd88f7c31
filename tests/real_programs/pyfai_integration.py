"""Integrates a small diffraction picture over rings with pyFAI's OpenCL methods."""
import numpy as np
from pyFAI.azimuthalIntegrator import AzimuthalIntegrator
from pyFAI.detectors import Detector

picture = np.random.default_rng(1).poisson(100, (48, 64)).astype(np.float32)
integrator = AzimuthalIntegrator(dist=0.1, poni1=2e-3, poni2=3e-3, wavelength=1e-10,
                                 detector=Detector(1e-4, 1e-4, max_shape=picture.shape))
for method in (("bbox", "csr", "opencl"), ("bbox", "lut", "opencl"), ("no", "histogram", "opencl")):
    result = integrator.integrate1d(picture, 20, method=method, unit="2th_deg")
    assert result.method.impl_lower == "opencl", result.method
    print(method, np.array2string(result.intensity, precision=2))
