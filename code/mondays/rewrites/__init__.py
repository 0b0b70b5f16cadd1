"""Extensions of PyTensor and Numba that shorten the wait for a small model, and change no result.

Such a model samples in a tenth of a second, after Numba has spent seconds compiling general
routines. Importing this package registers plainer ones.
"""

from . import assignment, kernel, products  # noqa: F401
