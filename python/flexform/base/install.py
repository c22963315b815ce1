"""Where the installed package keeps its C++ library."""

from pathlib import Path

from flexform import _core


def cmake_dir() -> Path:
    """Return the folder of ``flexformConfig.cmake``, to give to CMake as ``flexform_DIR``.

    ``find_package(flexform)`` then gives the target ``flexform::flexform``, with the library, its
    headers and Eigen's, all from this package.
    """
    # In an editable install, only the compiled module lies beside the library.
    return Path(_core.__file__).parent / "lib" / "cmake" / "flexform"
