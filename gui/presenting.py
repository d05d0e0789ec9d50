class Presenting:
    def __init__(self, window: object) -> None:
        pass
