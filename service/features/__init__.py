"""One folder for each feature. Docstrings of routes and schemas appear in the OpenAPI document."""
