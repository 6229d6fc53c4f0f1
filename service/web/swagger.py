"""Swagger UI, served from this package's own dependencies so that it works offline."""

from functools import lru_cache
from importlib.resources import files

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, RedirectResponse
from pydantic_core import to_json

router = APIRouter(include_in_schema=False)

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
    script, style, icon = (f"/docs/{name}" for name in _ASSETS)
    return get_swagger_ui_html(
        openapi_url="/openapi.json",
        title="Minesweeper API",
        swagger_js_url=script,
        swagger_css_url=style,
        swagger_favicon_url=icon,
        swagger_ui_parameters={
            "tryItOutEnabled": True,
            "validatorUrl": None,
            "showExtensions": False,
        },
    )


@router.get("/docs/{name}")
async def asset(name: str) -> Response:
    if name not in _ASSETS:
        raise HTTPException(404, "Swagger UI has no such file.")
    return FileResponse(str(files("fastapi_swagger.resources") / name))
