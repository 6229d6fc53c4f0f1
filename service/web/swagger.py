"""Swagger UI, served from this package's own dependencies so that it works offline."""

from functools import lru_cache
from importlib.resources import files

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse
from pydantic_core import to_json

router = APIRouter(include_in_schema=False)

_PAGE = (files("service.web") / "swagger.html").read_bytes()
_ASSETS = ("swagger-ui-bundle.js", "swagger-ui.css", "favicon-32x32.png")


@router.get("/")
async def home() -> Response:
    return RedirectResponse("/docs")


@router.get("/openapi.json")
async def spec(request: Request) -> Response:
    return Response(_encoded_spec(request.app), media_type="application/json")


@lru_cache(maxsize=1)
def _encoded_spec(app: FastAPI) -> bytes:
    return to_json(app.openapi())


@router.get("/docs")
async def swagger_ui() -> Response:
    return HTMLResponse(_PAGE)


@router.get("/docs/{name}")
async def asset(name: str) -> Response:
    if name not in _ASSETS:
        raise HTTPException(404, "Swagger UI has no such file.")
    return FileResponse(str(files("fastapi_swagger.resources") / name))
