"""Providers and their quirks as data, cached clients, and the embedded model."""
