"""What requests and replies are made of."""

from typing import Any

Message = dict[str, Any]
# Of NumPy, which is imported only once its absence can be reported.
Array = Any
Arrays = dict[str, Array]


class MethodError(Exception):
    """Its arguments are a cause and a remedy, which say more than a traceback would."""
