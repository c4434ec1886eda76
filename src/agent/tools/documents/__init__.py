"""Reads documents, from the operator's folder or the web, into sections of prose and tables."""
