"""The window. Views read a scene and its solution; the mathematics is in `solver`."""

if __name__ == "gui":  # imported from a checkout
    from importlib import import_module

    import_module("solver.basics.checkout").alias(__name__)
