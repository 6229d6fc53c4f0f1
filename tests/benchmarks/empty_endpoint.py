"""The yardstick: a FastAPI endpoint that takes a move's body and does nothing."""

from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()


class Cell(BaseModel):
    row: int
    col: int


@app.post("/empty")
async def empty(cell: Cell) -> Cell:
    return cell
