"""Builds the project in consumer/ outside the checkout, as a user of cleat would."""
import shutil
from pathlib import Path

from programs import output_of

SUM_OF_SQUARES = f"{sum(i * i for i in range(1000))}\n"


def copy_consumer(folder):
    return shutil.copytree(Path(__file__).resolve().parent / "consumer", folder / "my project")


def build_with_cmake(project, *settings):
    """Returns the program."""
    output_of("cmake", "-S", project, "-B", project / "build", *settings)
    output_of("cmake", "--build", project / "build", timeout=1200)
    return project / "build" / "squares"
