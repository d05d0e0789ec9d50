class Overlays:
    def __init__(self, window: object) -> None:
        pass
