class Manners:
    def __init__(self, window: object) -> None:
        pass
