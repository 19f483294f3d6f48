"""Co-manifold learning with missing data (Mishne, Chi and Coifman, 2019).

The public names are listed in __init__.pyi, where editors see them. Each is imported on first use,
so a script pays only for what it calls.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
