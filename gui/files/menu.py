class Files:
    def __init__(self, window: object) -> None:
        pass

    def start(self, args: object) -> None:
        pass
