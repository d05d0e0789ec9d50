"""MarginLab's Qt interface. It shows the data and the SVM; `solver` does the mathematics."""

if __name__ == "gui":  # imported from a checkout
    from importlib import import_module

    import_module("solver.basics.checkout").alias_package(__name__)
