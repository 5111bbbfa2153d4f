"""The shapes of requests and responses. Their class names are public, in the OpenAPI document."""
