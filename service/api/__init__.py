"""The HTTP API: routes, schemas, problems and middleware. Thin."""
