class Lessons:
    def __init__(self, window: object) -> None:
        pass
