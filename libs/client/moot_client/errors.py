"""What the client raises. Each message is one line."""


class ClientError(Exception):
    pass


class Unreachable(ClientError):
    """The gateway did not answer for as long as the client kept trying."""


class ApiError(ClientError):
    """The gateway refused a request. `code` is stable."""

    def __init__(self, status: int, code: str, detail: str, retry_after_s: float | None = None) -> None:
        super().__init__(detail)
        self.status, self.code, self.retry_after_s = status, code, retry_after_s


class TurnFailed(ClientError):
    """A turn ended with an error. `text` is what had been said by then."""

    def __init__(self, code: str, message: str, text: str) -> None:
        super().__init__(message)
        self.code, self.text = code, text
