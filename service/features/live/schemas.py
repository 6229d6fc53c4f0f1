"""The data of events that belong to no other feature."""

from service.web.schemas import Reply


class Gone(Reply):
    """The data of a `gone` event: an id that is unknown, or was deleted."""

    id: str
