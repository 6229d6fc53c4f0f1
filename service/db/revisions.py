"""A challenge's `revision`, which tells the streams of every node that it has changed."""

from sqlalchemy import ColumnElement, Connection, select, update

from service.db.tables import challenges


def mark_changed(connection: Connection, chosen: ColumnElement[bool], **values: object) -> None:
    """Also locks those challenges, in the order of their ids as every transaction does."""
    locked = select(challenges.c.key).where(chosen)
    locked = locked.order_by(challenges.c.id).with_for_update(key_share=True)
    changing = update(challenges).where(challenges.c.key.in_(locked))
    connection.execute(changing.values(revision=challenges.c.revision + 1, **values))
